#include "table/outside.h"

#include "base/logarithm.h"
#include "cues/combine.h"
#include "table/tuning.h"

#include <lern/team.h>

static lern_status read_cue(lern_outside *outside, const lern_outside_cue *cue, size_t place)
{
    if (!cue->targets && cue->count != outside->rows && cue->count > 0)
        return lern_fail(LERN_INVALID, "an outside cue has %zu strengths for %zu rows", cue->count,
                         outside->rows);
    for (size_t i = 0; i < cue->count; i++) {
        const size_t row = cue->targets ? cue->targets[i] : i;
        if (row >= outside->rows)
            return lern_fail(LERN_INVALID, "an outside cue names row %zu among %zu, counting from 0", row,
                             outside->rows);
        if (!(cue->strengths[i] >= 0 && cue->strengths[i] <= 1))
            return lern_fail(LERN_INVALID,
                             "an outside cue gives row %zu the strength %g, not one from 0 to 1", row,
                             cue->strengths[i]);
        float *strength = &outside->strengths.items[row * outside->count + place];
        *strength = cue->strengths[i] > *strength ? cue->strengths[i] : *strength;
    }
    return LERN_OK;
}

lern_status lern_outside_read(lern_outside *outside, const lern_query *query, size_t rows)
{
    outside->count = query->outside_count;
    outside->rows = rows;
    if (outside->count == 0)
        return LERN_OK;
    LERN_TRY(LERN_RESERVE(outside->strengths, rows * outside->count));
    memset(outside->strengths.items, 0, rows * outside->count * sizeof *outside->strengths.items);
    for (size_t place = 0; place < outside->count; place++)
        LERN_TRY(read_cue(outside, &query->outside[place], place));
    return LERN_OK;
}

double lern_outside_level(const lern_outside *outside, size_t row)
{
    const float *strengths = outside->strengths.items + row * outside->count;
    double level = 0;
    for (size_t cue = 0; cue < outside->count; cue++)
        level += 1 - lern_rough_log2(lern_floored(LERN_CUE_FLOOR, strengths[cue])) /
                         lern_rough_log2(LERN_CUE_FLOOR);
    return level;
}

void lern_outside_scan(const lern_outside *outside, const lern_team *team, lern_shortlist *list)
{
    for (size_t row = team ? team->rank : 0; row < outside->rows; row += team ? team->size : 1) {
        const double level = lern_outside_level(outside, row) / (double)outside->count;
        if (level > 0)
            lern_shortlist_offer(list, (uint32_t)(level * INT32_MAX) + 1, row);
    }
}
