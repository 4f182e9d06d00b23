#include "table/scan.h"

#include "base/logarithm.h"
#include "base/text.h"
#include "kernel/kernel.h"
#include "table/tuning.h"

enum {
    BASE_RANK = 1 << 24, /* keeps every rank above 0 */
    FEW_COLUMNS = 128    /* quicker to offer than to thin out */
};

#define EXACT_RANK UINT32_MAX

/* One query's visit to one block. A column's rank is its sum times `gain`, less a cost for its size, plus
 * up to `prior_bonus`. */
typedef struct visit {
    const lern_table *table;
    const lern_block *block;
    lern_workspace *space;
    lern_shortlist *list;
    unsigned sized_in; /* the space of the sizes */
    uint32_t gain, prior_bonus;
    /* A word with this sum and size has all the cue's pairs, and goes first if it is spelt the same. */
    uint32_t whole_sum;
    lern_text spelling;
} visit;

static uint32_t size_cost(const visit *at, uint32_t size)
{
    if (at->block->header.shape == LERN_WORDS)
        return size * LERN_WORD_PENALTY;
    return (uint32_t)(lern_rough_log2(size + 1) * LERN_PHRASE_PENALTY);
}

/* No column with a lower sum can get on the shortlist. */
static uint32_t needed_sum(const visit *at)
{
    const lern_block_header *header = &at->block->header;
    const int64_t lacking = (int64_t)lern_shortlist_floor(at->list) - BASE_RANK - at->prior_bonus +
                            size_cost(at, lern_block_least_size(at->block, at->sized_in));
    const uint32_t needed = lacking <= 0 ? 1 : (uint32_t)((lacking - 1) / at->gain + 1);
    const bool may_be_exact =
        at->whole_sum && header->least_size <= at->whole_sum && at->whole_sum <= header->most_size;
    return may_be_exact && at->whole_sum < needed ? at->whole_sum : needed;
}

static lern_status is_spelt_exactly(const visit *at, size_t row, bool *exact)
{
    lern_text cell = {0};
    LERN_TRY(lern_segment_cell(at->block->segment, row, lern_first_searched(&at->table->schema), &cell));
    *exact = lern_text_equal(lern_text_trim(cell), at->spelling);
    return LERN_OK;
}

static lern_status offer(const visit *at, lern_column_sum found)
{
    const lern_segment *segment = at->block->segment;
    uint32_t size = 0;
    LERN_TRY(lern_block_size(at->block, at->sized_in, found.column, &size));
    uint32_t rank = BASE_RANK + found.sum * at->gain - size_cost(at, size);
    bool exact = found.sum == at->whole_sum && size == at->whole_sum;
    if (!exact && rank + at->prior_bonus < lern_shortlist_floor(at->list))
        return LERN_OK;

    size_t row = 0;
    LERN_TRY(lern_block_row(at->block, found.column, &row));
    if (exact)
        LERN_TRY(is_spelt_exactly(at, row, &exact));
    if (exact)
        rank = EXACT_RANK - at->prior_bonus;
    if (at->prior_bonus) {
        double likelihood = 0;
        LERN_TRY(lern_segment_likelihood(segment, row, at->table->contents.top_prior, &likelihood));
        rank += (uint32_t)(likelihood * at->prior_bonus);
    }
    lern_shortlist_offer(at->list, rank, segment->first_row + row);
    return LERN_OK;
}

static lern_status offer_found(const visit *at, size_t count, uint32_t below)
{
    for (size_t i = 0; i < count; i++)
        if (at->space->found[i].sum < below)
            LERN_TRY(offer(at, at->space->found[i]));
    return LERN_OK;
}

/* Offers every column that might get on the shortlist. If those are many, the best go first, to raise the
 * floor for the rest. */
static lern_status harvest(const visit *at)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    const lern_sums *sums = &at->space->sums;
    lern_column_sum *found = at->space->found;
    uint32_t needed = needed_sum(at);
    if (lern_shortlist_floor(at->list) > 0) {
        const size_t count = kernel->collect(sums, needed, found, FEW_COLUMNS);
        if (count < FEW_COLUMNS)
            return offer_found(at, count, UINT32_MAX);
    }
    const uint32_t cutoff = (uint32_t)lern_max(lern_sums_cutoff(sums, at->list->keep), needed);
    LERN_TRY(offer_found(at, kernel->collect(sums, cutoff, found, LERN_MAX_COLUMNS_AT_ONCE), UINT32_MAX));
    needed = needed_sum(at);
    if (needed >= cutoff)
        return LERN_OK;
    return offer_found(at, kernel->collect(sums, needed, found, LERN_MAX_COLUMNS_AT_ONCE), cutoff);
}

static lern_status visit_words(const lern_table *table, lern_workspace *space, const lern_block *block,
                               lern_coded_query *query)
{
    const size_t pairs = query->word_keys.count;
    const visit at = {.table = table,
                      .block = block,
                      .space = space,
                      .list = &query->shortlists[LERN_WORDS],
                      .gain = LERN_WORD_GAIN,
                      .prior_bonus = table->schema.prior_column < 0 ? 0 : LERN_WORD_PRIOR_BONUS,
                      .whole_sum = (uint32_t)pairs,
                      .spelling = query->cues.items[0].text};
    if (needed_sum(&at) > lern_min(pairs, block->header.most_size))
        return LERN_OK;
    LERN_TRY(lern_select_rows(space, block, query->word_keys.items, pairs));
    lern_sum_selected(&space->sums, space, block);
    return harvest(&at);
}

static lern_status sum_cue(lern_sums *sums, lern_workspace *space, const lern_block *block,
                           const lern_coded_query *query, const lern_coded_cue *cue)
{
    LERN_TRY(lern_select_rows(space, block, query->keys.items + cue->first_key, cue->keys));
    for (size_t i = 0; i < cue->keys; i++)
        space->rows.items[i].weight = query->weights.items[cue->first_key + i];
    lern_sum_selected(sums, space, block);
    return LERN_OK;
}

/* Adding several cues' sums would let one strong cue beat two weak ones. So each adds a rough logarithm of
 * its sum instead: a weight for each of these percentages of itself that it reaches. */
static const struct {
    uint32_t percent, weight;
} levels[LERN_LEVELS] = {{12, 4}, {20, 4}, {30, 2}, {42, 2}, {55, 2}, {70, 1}, {85, 1}, {93, 1}, {100, 1}};

static lern_status add_levels(const visit *at, const lern_coded_query *query, const lern_coded_cue *cue)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    lern_workspace *space = at->space;
    LERN_TRY(sum_cue(&space->cue_sums, space, at->block, query, cue));
    lern_addend reached[LERN_LEVELS];
    size_t count = 0;
    for (; count < LERN_LEVELS; count++) {
        /* The lowest level takes any likeness at all, or a row with only that would never be found. */
        const uint32_t threshold = count ? (cue->weight * levels[count].percent + 99) / 100 : 1;
        if (threshold > space->cue_sums.ceiling)
            break;
        kernel->reach(&space->cue_sums, threshold, space->levels[count]);
        reached[count] = (lern_addend){space->levels[count], levels[count].weight};
    }
    kernel->add(&space->sums, reached, count);

    const unsigned cue_space = lern_space_of(&at->table->schema, cue->column);
    if (cue_space == 0)
        return LERN_OK;
    const lern_key blank = lern_in_space(lern_make_key(LERN_KEY_BLANK, 0), cue_space);
    LERN_TRY(lern_select_rows(space, at->block, &blank, 1));
    space->rows.items[0].weight = levels[0].weight;
    lern_rows_sum(&space->sums, space->rows.items, 1, at->block->header.columns);
    return LERN_OK;
}

static lern_status visit_phrases(const lern_table *table, lern_workspace *space, const lern_block *block,
                                 lern_coded_query *query)
{
    const lern_coded_cue *cues = query->cues.items;
    visit at = {.table = table,
                .block = block,
                .space = space,
                .list = &query->shortlists[LERN_PHRASES],
                .gain = LERN_PHRASE_GAIN,
                .prior_bonus = table->schema.prior_column < 0 ? 0 : LERN_PHRASE_PRIOR_BONUS};
    if (query->cues.count == 1) {
        at.sized_in = lern_space_of(&table->schema, cues[0].column);
        LERN_TRY(sum_cue(&space->sums, space, block, query, &cues[0]));
        return harvest(&at);
    }
    at.gain *= 4; /* a level is a coarser step than a feature */
    lern_sums_clear(&space->sums, block->header.columns);
    for (size_t i = 0; i < query->cues.count; i++)
        LERN_TRY(add_levels(&at, query, &cues[i]));
    return harvest(&at);
}

static lern_status visit_block(const lern_table *table, lern_workspace *space, const lern_block *block,
                               size_t count)
{
    for (lern_coded_query *query = space->queries; query < space->queries + count; query++)
        if (query->cues.count)
            LERN_TRY((block->header.shape == LERN_WORDS ? visit_words : visit_phrases)(table, space, block,
                                                                                       query));
    return LERN_OK;
}

/* Words of the cue's own size come first, as they raise the floor most. */
static lern_status scan_words(const lern_table *table, lern_workspace *space, size_t count)
{
    const lern_block *const *blocks = table->contents.blocks[LERN_WORDS].items;
    const size_t block_count = table->contents.blocks[LERN_WORDS].count;
    const size_t size = space->queries[count / 2].word_keys.count;
    size_t above = 0;
    while (above < block_count && blocks[above]->header.most_size < size)
        above++;
    for (size_t below = above; below > 0 || above < block_count;) {
        const bool upwards =
            below == 0 ||
            (above < block_count &&
             blocks[above]->header.least_size + blocks[below - 1]->header.most_size <= 2 * size);
        LERN_TRY(visit_block(table, space, blocks[upwards ? above++ : --below], count));
    }
    return LERN_OK;
}

lern_status lern_scan(const lern_table *table, lern_workspace *space, size_t count)
{
    for (size_t i = 0; i < table->contents.blocks[LERN_PHRASES].count; i++)
        LERN_TRY(visit_block(table, space, table->contents.blocks[LERN_PHRASES].items[i], count));
    return scan_words(table, space, count);
}
