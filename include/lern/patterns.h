/* Sparse binary patterns, each given by the positions of its ones, counted from 0. */
#ifndef LERN_PATTERNS_H
#define LERN_PATTERNS_H

#include <lern/base.h>

#define LERN_MAX_UNITS (1U << 26) /* positions in a pattern's vector */
#define LERN_MAX_ONES 65535U      /* in one pattern */

/* Borrowed. A pattern is a set: order and repeats do not matter. */
typedef struct lern_pattern {
    const uint32_t *positions;
    size_t count;
} lern_pattern;

/* Many patterns, borrowed: compressed sparse rows, or a two-dimensional array. */
typedef struct lern_patterns {
    const uint32_t *positions;
    size_t count;
    const uint64_t *starts; /* count + 1 offsets into `positions`, or NULL */
    size_t ones;            /* without `starts`: the positions in each pattern */
} lern_patterns;

static inline lern_pattern lern_patterns_at(const lern_patterns *patterns, size_t index)
{
    const uint64_t *starts = patterns->starts;
    const size_t start = starts ? (size_t)starts[index] : index * patterns->ones;
    const lern_pattern pattern = {start ? patterns->positions + start : patterns->positions,
                                  starts ? (size_t)starts[index + 1] - start : patterns->ones};
    return pattern;
}

/* Fills `positions` with `count` patterns, each `ones` different positions below `units`, in random order.
 * So the start of a pattern is a random part of it. `seed` is advanced, so that another call carries on
 * where this one stopped. A seed gives the same patterns on every machine. */
LERN_API lern_status lern_patterns_random(uint32_t *positions, size_t count, size_t units, size_t ones,
                                          uint64_t *seed);

#endif
