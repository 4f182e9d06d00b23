/* Candidate pairs in order of merit, for the decisions that take the best first. */
#ifndef LERN_MATCH_LINKS_H
#define LERN_MATCH_LINKS_H

#include <lern/table.h>

/* Lists the hits that reach `line`, best first and then in order. Each link's `row` is its place in `hits`.
 * The caller frees `links`. */
lern_status lern_links_rank(const lern_hit *hits, size_t count, double line, lern_hit **links,
                            size_t *link_count);

#endif
