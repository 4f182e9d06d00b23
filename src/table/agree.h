/* What the members of a team settle between them, so that a divided table answers as a whole one does. Each
 * scans its own blocks, and scores those of its own rows that reach the common shortlist. */
#ifndef LERN_TABLE_AGREE_H
#define LERN_TABLE_AGREE_H

#include "table/workspace.h"

/* Calls `start` for each of a tile's queries. A team calls it twice: first to count the rows that have each
 * feature, and then with the totals. */
lern_status lern_start_tile(lern_workspace *space, size_t count,
                            lern_status (*start)(const void *context, lern_workspace *space, size_t index),
                            const void *context);

/* Leaves on each shortlist of the tile only this member's part of the common one, and sets its `common`. */
lern_status lern_agree_shortlists(lern_workspace *space, size_t count);

/* Replaces each query's k hits with the best of all the members'. */
lern_status lern_agree_hits(const lern_team *team, unsigned channel, lern_hit *hits, size_t count, size_t k);

#endif
