/* Checking and ordering lists of positions. */
#ifndef LERN_MATRIX_PATTERN_H
#define LERN_MATRIX_PATTERN_H

#include <lern/patterns.h>

/* Hot loops take this many positions in a straight line, so that a usual pattern has no jump until its end.
 */
#define LERN_STRAIGHT_RUN 16

/* Refuses 0, and more than LERN_MAX_UNITS. `noun` is plural, such as "inputs". */
lern_status lern_units_check(size_t units, const char *noun);
lern_status lern_ones_check(size_t ones, size_t units);

/* `noun` is what a message calls one of them, such as "cue". */
lern_status lern_patterns_check(const lern_patterns *patterns, size_t units, const char *noun);
/* The part of that which reads no position. */
lern_status lern_patterns_check_sizes(const lern_patterns *patterns, const char *noun);

static inline lern_patterns lern_patterns_of(lern_pattern only)
{
    return (lern_patterns){.positions = only.positions, .count = 1, .ones = only.count};
}

static inline lern_patterns lern_patterns_part(const lern_patterns *all, size_t first, size_t count)
{
    if (all->starts)
        return (lern_patterns){all->positions, count, all->starts + first, 0};
    return (lern_patterns){lern_patterns_at(all, first).positions, count, NULL, all->ones};
}

/* The positions of them all, as one list. */
static inline lern_pattern lern_patterns_joined(const lern_patterns *patterns)
{
    if (patterns->count == 0)
        return (lern_pattern){0};
    const uint64_t *starts = patterns->starts;
    return (lern_pattern){lern_patterns_at(patterns, 0).positions,
                          starts ? starts[patterns->count] - starts[0] : patterns->count * patterns->ones};
}

/* Sorts, drops repeats and gives the new count. `scratch` holds as many as `positions`. */
size_t lern_positions_sort(uint32_t *positions, size_t count, uint32_t *scratch);

#endif
