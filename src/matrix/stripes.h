/* Summing only the promising parts of a matrix.
 *
 * In a striped matrix each bitmap is preceded by a summary, which has a bit for each bunch of neighbouring
 * columns that has a one. Adding the summaries bounds every sum in a bunch. If columns that are alike lie
 * together, few bunches come near the best, and only the stripes of 256 columns that hold those are summed.
 * Every weight counts as 1 here. */
#ifndef LERN_MATRIX_STRIPES_H
#define LERN_MATRIX_STRIPES_H

#include "matrix/matrix.h"

/* The stripes that some sums are of, in rising order. */
typedef struct lern_stripes {
    size_t count;
    uint8_t items[LERN_MAX_STRIPES + 1];
} lern_stripes;

/* Starts `bounds` afresh, with a column for each bunch. */
void lern_stripes_bound(lern_sums *bounds, const lern_row *rows, size_t count, size_t columns);

/* Lists the stripes whose highest bound is from `least`, which is not 0, up to but not including `below`. */
void lern_stripes_choose(lern_stripes *stripes, const lern_sums *bounds, uint32_t least, uint32_t below,
                         size_t columns);

/* Starts `sums` afresh, with the stripes side by side. No column has more than `most_ones`, which is below
 * 256. `scratch` has room for `count`. */
void lern_stripes_sum(lern_sums *sums, const lern_stripes *stripes, const lern_row *rows, size_t count,
                      size_t columns, uint32_t most_ones, lern_addend *scratch);

/* The matrix's column for one of such sums. */
static inline size_t lern_stripes_column(const lern_stripes *stripes, size_t column)
{
    return (size_t)stripes->items[column / LERN_STRIPE] * LERN_STRIPE + column % LERN_STRIPE;
}

#endif
