/* The first stage of recall: sums over the matrices fill each query's shortlists. */
#ifndef LERN_TABLE_SCAN_H
#define LERN_TABLE_SCAN_H

#include "table/workspace.h"

/* For the workspace's first `count` queries, whose shortlists are started. */
lern_status lern_scan(const lern_table *table, lern_workspace *space, size_t count);

/* Selects a block's rows for some keys, into the workspace. */
static inline lern_status lern_select_rows(lern_workspace *space, const lern_block *block,
                                           const lern_key *keys, size_t count)
{
    const lern_matrix matrix = lern_block_matrix(block);
    LERN_TRY(LERN_RESERVE(space->rows, count));
    space->rows.count = count;
    return lern_matrix_select(&matrix, keys, count, space->rows.items);
}

/* Starts `sums` afresh from the selected rows. */
static inline void lern_sum_selected(lern_sums *sums, const lern_workspace *space, const lern_block *block)
{
    lern_sums_clear(sums, block->header.columns);
    lern_rows_sum(sums, space->rows.items, space->rows.count, block->header.columns);
}

#endif
