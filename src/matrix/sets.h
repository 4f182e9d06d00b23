/* Patterns as sets, in which order and repeats do not matter. */
#ifndef LERN_MATRIX_SETS_H
#define LERN_MATRIX_SETS_H

#include "matrix/pattern.h"

#define LERN_SIGHTINGS 4096

/* Working memory for finding repeats: for a position's low bits, the turn that last had them. Start from {0}.
 */
typedef struct lern_sightings {
    uint8_t turns[LERN_SIGHTINGS];
    uint8_t turn;
} lern_sightings;

/* Exact for a short pattern. A long one is cleared only if it rises. */
bool lern_pattern_may_repeat(lern_pattern pattern, lern_sightings *seen);

/* Patterns without repeats. They are those that were given, unless any had some. */
typedef struct lern_sets {
    lern_patterns patterns;
    uint32_t *positions; /* of a copy, or NULL */
    uint64_t *starts;
} lern_sets;

/* It refuses what lern_patterns_check does. Free `sets` even after a failure. */
lern_status lern_sets_of(lern_sets *sets, const lern_patterns *given, size_t units, const char *noun);
void lern_sets_free(lern_sets *sets);

/* Whether any of the first is not the same set as its partner in the second. */
lern_status lern_sets_differ(const lern_sets *first, const lern_sets *second, bool *differ);

#endif
