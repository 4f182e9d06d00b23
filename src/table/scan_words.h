/* Shortlisting the rows that are one word. */
#ifndef LERN_TABLE_SCAN_WORDS_H
#define LERN_TABLE_SCAN_WORDS_H

#include "table/workspace.h"

/* For queries whose shortlists are started. */
lern_status lern_scan_words(const lern_table *table, lern_workspace *space, lern_coded_query *queries,
                            size_t count);

/* Shortlists the words that have every pair of a query's one cue, but for its end. The cue has several
 * letters, and the query cannot be scanned again. */
lern_status lern_scan_completions(const lern_table *table, lern_workspace *space, lern_coded_query *query);

#endif
