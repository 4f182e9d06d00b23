/* The columns that a recall has found. */
#ifndef LERN_MATRIX_UNITS_H
#define LERN_MATRIX_UNITS_H

#include <lern/patterns.h>

/* Columns in rising order, with their sums. Start from {0}. */
typedef struct lern_units {
    uint32_t *positions, *sums;
    size_t count, capacity;
} lern_units;

/* Keeps the units that are there. */
lern_status lern_units_reserve(lern_units *units, size_t wanted);
void lern_units_free(lern_units *units);

/* Adds `more` at the end. */
lern_status lern_units_add(lern_units *units, const lern_units *more);

/* Replaces them with a pattern, which is not empty, sorted and without repeats. The sums are left unset. */
lern_status lern_units_set(lern_units *units, lern_pattern pattern);

static inline lern_pattern lern_units_pattern(const lern_units *units)
{
    return (lern_pattern){units->positions, units->count};
}

/* The largest sum that at least `keep` units reach, or 0 if there are fewer. */
uint32_t lern_units_cutoff(const lern_units *units, size_t keep);

/* Drops those whose sum is below `least`. */
void lern_units_cut(lern_units *units, uint32_t least);

#endif
