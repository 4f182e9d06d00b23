/* Adding up rows of a lern_weights, and keeping the best columns. */
#ifndef LERN_MATRIX_TALLY_H
#define LERN_MATRIX_TALLY_H

#include "base/alloc.h"
#include "matrix/units.h"
#include "matrix/weights.h"

/* Working memory for one thread. It soon stops growing. */
typedef struct lern_tally lern_tally;
lern_tally *lern_tally_new(void);
void lern_tally_free(lern_tally *tally);

/* The pattern without repeats: itself, or a copy that lives until the next such call. */
lern_status lern_tally_distinct(lern_tally *tally, lern_pattern *pattern);

typedef struct lern_selection {
    lern_pattern rows;  /* no two alike */
    size_t keep;        /* the best columns, and any that tie with the last of them. SIZE_MAX keeps all */
    uint32_t least;     /* sum, from 1 up */
    lern_pattern ahead; /* a hint: the rows of the next call */
} lern_selection;

/* Replaces `best`. It refuses more than LERN_MAX_ONES rows. */
lern_status lern_tally_best(lern_tally *tally, const lern_weights *weights, const lern_selection *wanted,
                            lern_units *best);

/* The same among one share of the columns, which is all that it reads. The best of the shares' best are the
 * best of all. */
lern_status lern_tally_best_of_share(lern_tally *tally, const lern_weights *weights, lern_share share,
                                     const lern_selection *wanted, lern_units *best);

/* Fills `sums` for each of `columns`, which rise; or, if those have no positions, for every column. */
lern_status lern_tally_sums(lern_tally *tally, const lern_weights *weights, lern_pattern rows,
                            lern_pattern columns, uint32_t *sums);

/* The same, but columns outside the share get 0. */
lern_status lern_tally_sums_of_share(lern_tally *tally, const lern_weights *weights, lern_share share,
                                     lern_pattern rows, lern_pattern columns, uint32_t *sums);

#endif
