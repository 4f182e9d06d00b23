/* The fast recall, for words alone with no spreading. lern_gather defines its answers. */
#ifndef LERN_CUES_INTERSECT_H
#define LERN_CUES_INTERSECT_H

#include "cues/scratch.h"

/* The query is checked. Fills up to k `hits`, with merits, and gives their `count`. */
lern_status lern_intersect(const lern_network *network, const lern_cue_query *query,
                           const lern_cue_options *options, lern_cue_scratch *scratch, lern_cue_hit *hits,
                           size_t *count);

#endif
