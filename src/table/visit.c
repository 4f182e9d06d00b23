#include "table/visit.h"

#include "base/logarithm.h"
#include "base/text.h"
#include "table/tuning.h"

enum {
    BASE_RANK = 1 << 24 /* keeps every rank above 0 */
};

#define EXACT_RANK UINT32_MAX

static uint32_t most_bonus(const lern_visit *at)
{
    return at->prior_bonus + at->outside_bonus * (uint32_t)at->query->outside.count;
}

uint32_t lern_phrase_cost(uint32_t size)
{
    return (uint32_t)(lern_rough_log2(size + 1) * LERN_PHRASE_PENALTY);
}

int64_t lern_visit_least_worth(const lern_visit *at)
{
    /* A tie loses if every row still to be offered comes after the list's last. */
    const uint32_t floor = lern_shortlist_floor(at->list);
    const bool loses_ties = !lern_shortlist_wants(at->list, floor, at->first_row);
    return (int64_t)floor + loses_ties - BASE_RANK - most_bonus(at);
}

uint32_t lern_visit_needed_sum(const lern_visit *at)
{
    const int64_t lacking = lern_visit_least_worth(at) + at->least_cost;
    const uint32_t needed = lacking <= 0 ? 1 : (uint32_t)(lacking - 1) / at->gain + 1;
    return (uint32_t)lern_max(at->whole_sum && at->whole_sum < needed ? at->whole_sum : needed,
                              at->query->pooling.least_sum);
}

static lern_status is_spelt_exactly(const lern_visit *at, size_t row, bool *exact)
{
    lern_text cell = {0};
    LERN_TRY(lern_segment_cell(at->block->segment, row, lern_first_searched(&at->table->schema), &cell));
    LERN_TRY(lern_stored_status(at->block->segment, lern_spell(&at->space->folded, cell, &cell)));
    *exact = lern_text_equal(cell, at->query->cues.items[0].text);
    return LERN_OK;
}

static lern_status offer(const lern_visit *at, lern_column_sum found)
{
    const lern_segment *segment = at->block->segment;
    const lern_outside *outside = &at->query->outside;
    const lern_pooling *pooling = &at->query->pooling;
    uint32_t size = 0;
    LERN_TRY(lern_block_size(at->block, at->sized_in, found.column, &size));
    const lern_block_header *header = &at->block->header;
    const uint32_t cost =
        header->shape == LERN_PHRASES ? lern_phrase_cost(size) : at->least_cost - header->least_size + size;
    uint32_t rank = BASE_RANK + found.sum * at->gain - cost;
    bool exact = found.sum == at->whole_sum;
    if (!exact && rank + most_bonus(at) < lern_shortlist_floor(at->list))
        return LERN_OK;

    size_t row = 0;
    LERN_TRY(lern_block_row(at->block, found.column, &row));
    if (exact)
        LERN_TRY(is_spelt_exactly(at, row, &exact));
    if (exact)
        rank = EXACT_RANK - most_bonus(at);
    if (at->prior_bonus) {
        double likelihood = 0;
        LERN_TRY(lern_segment_likelihood(segment, row, at->table->contents.top_prior, &likelihood));
        rank += (uint32_t)(likelihood * at->prior_bonus);
    }
    row += segment->first_row;
    if (outside->count)
        rank += (uint32_t)(lern_outside_level(outside, row) * at->outside_bonus);
    bool admitted = lern_shortlist_wants(at->list, rank, row);
    if (admitted && pooling->admit)
        LERN_TRY(pooling->admit(pooling->context, at->space, row, &admitted));
    if (admitted)
        lern_shortlist_offer(at->list, rank, row);
    return LERN_OK;
}

lern_status lern_visit_offer(const lern_visit *at, size_t count, uint32_t least, uint32_t below)
{
    const uint32_t *rows = at->block->parts[LERN_BLOCK_ROWS].bytes;
    const uint16_t *sizes = (const uint16_t *)at->block->parts[LERN_BLOCK_SIZES].bytes +
                            (size_t)at->sized_in * at->block->header.columns;
    /* The chosen move to the front, with no branch to mispredict. */
    lern_column_sum *found = at->space->found;
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        const lern_column_sum next = found[i];
        found[i] = found[chosen];
        found[chosen] = next;
        chosen += next.sum - least < below - least;
    }
    for (size_t i = 0; i < chosen; i++) {
        __builtin_prefetch(&rows[found[i].column]);
        __builtin_prefetch(&sizes[found[i].column]);
    }
    for (size_t i = 0; i < chosen; i++)
        LERN_TRY(offer(at, found[i]));
    return LERN_OK;
}
