/* Recall by Tversky's similarity of the plain codes. The matrices give it exactly, for every row. */
#ifndef LERN_TABLE_TVERSKY_H
#define LERN_TABLE_TVERSKY_H

#include "table/workspace.h"

/* Fills the query's shortlists, which are started. */
lern_status lern_tversky_scan(const lern_table *table, lern_workspace *space, lern_coded_query *query,
                              const lern_similarity *similarity);

/* As lern_fit_cue. */
lern_status lern_tversky_fit(const lern_table *table, lern_workspace *space, const lern_coded_cue *cue,
                             const lern_similarity *similarity, const lern_hit *rows, size_t count,
                             double *fits);

#endif
