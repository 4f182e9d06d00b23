/* The first stage of recall: sums over the matrices fill each query's shortlists. */
#ifndef LERN_TABLE_SCAN_H
#define LERN_TABLE_SCAN_H

#include "table/workspace.h"

/* For the workspace's first `count` queries, whose shortlists are started. */
lern_status lern_scan(const lern_table *table, lern_workspace *space, size_t count);

/* How many of `count` queries to scan together. */
size_t lern_tile_size(const lern_table *table, size_t count, const lern_run *run);

/* Selects the rows for some keys in a block of phrases, into the workspace. */
lern_status lern_select_rows(lern_workspace *space, const lern_block *block, const lern_key *keys,
                             size_t count);

/* Starts `sums` afresh from the selected rows, over all the block's columns. */
void lern_sum_selected(lern_sums *sums, lern_workspace *space, const lern_block *block);

#endif
