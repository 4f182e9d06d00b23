/* The table's cells as they are compared: cleaned, and with their starts folded. In a small table each row is
 * the candidate of many queries, so all are made ready once. */
#ifndef LERN_MATCH_CELLS_H
#define LERN_MATCH_CELLS_H

#include "match/profile.h"

/* Start from {0}. */
typedef struct lern_ready_cells {
    lern_text *cells;    /* [row * columns + column]; NULL if none are kept */
    lern_letters *texts; /* the same */
    lern_folded folded;
} lern_ready_cells;

/* Appends the letters of a cell to `folded`. It gives only their count, as they may yet move. */
lern_status lern_cell_read(const lern_table *table, const lern_profile *profiles, size_t row, size_t column,
                           lern_folded *folded, lern_text *cell, lern_letters *text);

/* Points each of the texts that were read into `folded`, in order, at its letters. */
void lern_letters_place(lern_letters *texts, size_t count, const lern_folded *folded);

/* Keeps every cell, if that will repay so many queries. Free them even after a failure. */
lern_status lern_ready_cells_fill(lern_ready_cells *ready, const lern_table *table,
                                  const lern_profile *profiles, size_t queries);
void lern_ready_cells_free(lern_ready_cells *ready);

#endif
