/* Recall in full: every target of every cue, with spreading and outside cues. Queries are already checked. */
#ifndef LERN_CUES_GATHER_H
#define LERN_CUES_GATHER_H

#include "cues/scratch.h"

/* Lists in scratch->reached what one of the query's cues reaches. Its words come first. */
lern_status lern_reach_from(const lern_network *network, const lern_cue_query *query, size_t cue,
                            double spread, lern_cue_scratch *scratch);

/* The word's place in that list, or NULL. */
static inline lern_reach *lern_reach_of(const lern_cue_scratch *scratch, uint32_t word)
{
    const lern_marks *marks = &scratch->reach_marks;
    return marks->of[word] < marks->first ? NULL : &scratch->reached.items[marks->of[word] - marks->first];
}

/* Lists every hit in scratch->hits, unsorted. */
lern_status lern_gather(const lern_network *network, const lern_cue_query *query,
                        const lern_cue_options *options, lern_cue_scratch *scratch);

#endif
