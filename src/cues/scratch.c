#include "cues/scratch.h"

lern_status lern_marks_renew(lern_marks *marks, size_t words)
{
    lern_free(marks->of);
    *marks = (lern_marks){.of = lern_alloc_zeroed(words, sizeof *marks->of), .words = words, .end = 1};
    return marks->of ? LERN_OK : LERN_NO_MEMORY;
}

void lern_cue_scratch_free(lern_cue_scratch *scratch)
{
    if (!scratch)
        return;
    lern_free(scratch->reach_marks.of);
    lern_free(scratch->marks.of);
    lern_free(scratch->reached.items);
    lern_free(scratch->meetings.items);
    lern_free(scratch->tallies.items);
    lern_free(scratch->hits.items);
    lern_free(scratch);
}
