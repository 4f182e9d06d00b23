#include "table/scan.h"

#include "base/logarithm.h"
#include "base/team.h"
#include "base/text.h"
#include "kernel/kernel.h"
#include "matrix/stripes.h"
#include "table/tuning.h"

enum {
    BASE_RANK = 1 << 24, /* keeps every rank above 0 */
    FEW_COLUMNS = 128    /* quicker to offer than to thin out */
};

#define EXACT_RANK UINT32_MAX

lern_status lern_select_rows(lern_workspace *space, const lern_block *block, const lern_key *keys,
                             size_t count)
{
    const lern_matrix matrix = lern_block_matrix(block);
    LERN_TRY(LERN_RESERVE(space->rows, count));
    LERN_TRY(LERN_RESERVE(space->addends, count));
    space->rows.count = count;
    return lern_matrix_select(&matrix, keys, count, space->rows.items);
}

static void sum_stripes(lern_sums *sums, lern_workspace *space, const lern_block *block,
                        const lern_stripes *stripes)
{
    lern_stripes_sum(sums, stripes, space->rows.items, space->rows.count, block->header.columns,
                     block->header.most_size, space->addends.items);
}

void lern_sum_selected(lern_sums *sums, lern_workspace *space, const lern_block *block)
{
    if (block->header.shape == LERN_PHRASES) {
        lern_sums_clear(sums, block->header.columns);
        lern_rows_sum(sums, space->rows.items, space->rows.count, block->header.columns);
        return;
    }
    lern_stripes all = {0};
    for (; all.count * LERN_STRIPE < block->header.columns; all.count++)
        all.items[all.count] = (uint8_t)all.count;
    sum_stripes(sums, space, block, &all);
}

/* One query's visit to one block. A column's rank is its sum times `gain`, less a cost for its size, plus
 * up to `prior_bonus`, and up to `outside_bonus` for each outside cue. */
typedef struct visit {
    const lern_table *table;
    const lern_block *block;
    lern_workspace *space;
    lern_shortlist *list;
    const lern_pooling *pooling;
    lern_stripes *stripes; /* that the sums are of, or NULL for all */
    size_t first_row;      /* no row of the block comes before it */
    unsigned sized_in;     /* the space of the sizes */
    const lern_outside *outside;
    uint32_t gain, prior_bonus, outside_bonus;
    /* A word with this sum and size has all the cue's pairs, and goes first if it is spelt the same. */
    uint32_t whole_sum;
    lern_text spelling;
} visit;

static uint32_t most_bonus(const visit *at)
{
    return at->prior_bonus + at->outside_bonus * (uint32_t)at->outside->count;
}

static uint32_t size_cost(const visit *at, uint32_t size)
{
    if (at->block->header.shape == LERN_PHRASES)
        return (uint32_t)(lern_rough_log2(size + 1) * LERN_PHRASE_PENALTY);
    const uint32_t gap = size > at->whole_sum ? size - at->whole_sum : at->whole_sum - size;
    return size * LERN_WORD_PENALTY + (gap > LERN_FREE_GAP ? (gap - LERN_FREE_GAP) * LERN_GAP_PENALTY : 0);
}

static uint32_t least_size_cost(const visit *at)
{
    const size_t cheapest = at->whole_sum > LERN_FREE_GAP ? at->whole_sum - LERN_FREE_GAP : 0;
    const size_t least = lern_block_least_size(at->block, at->sized_in);
    return size_cost(at, (uint32_t)lern_min(lern_max(cheapest, least), at->block->header.most_size));
}

/* No column with a lower sum can get on the shortlist. */
static uint32_t needed_sum(const visit *at)
{
    const lern_block_header *header = &at->block->header;
    /* A tie loses if every row still to be offered comes after the list's last. */
    const uint32_t floor = lern_shortlist_floor(at->list);
    const bool loses_ties = !lern_shortlist_wants(at->list, floor, at->first_row);
    const int64_t lacking = (int64_t)floor + loses_ties - BASE_RANK - most_bonus(at) + least_size_cost(at);
    const uint32_t needed = lacking <= 0 ? 1 : (uint32_t)((lacking - 1) / at->gain + 1);
    const bool may_be_exact =
        at->whole_sum && header->least_size <= at->whole_sum && at->whole_sum <= header->most_size;
    return (uint32_t)lern_max(may_be_exact && at->whole_sum < needed ? at->whole_sum : needed,
                              at->pooling->least_sum);
}

static lern_status is_spelt_exactly(const visit *at, size_t row, bool *exact)
{
    lern_text cell = {0};
    LERN_TRY(lern_segment_cell(at->block->segment, row, lern_first_searched(&at->table->schema), &cell));
    LERN_TRY(lern_stored_status(at->block->segment, lern_spell(&at->space->folded, cell, &cell)));
    *exact = lern_text_equal(cell, at->spelling);
    return LERN_OK;
}

static lern_status offer(const visit *at, lern_column_sum found)
{
    const lern_segment *segment = at->block->segment;
    uint32_t size = 0;
    LERN_TRY(lern_block_size(at->block, at->sized_in, found.column, &size));
    uint32_t rank = BASE_RANK + found.sum * at->gain - size_cost(at, size);
    bool exact = found.sum == at->whole_sum && size == at->whole_sum && at->outside->count == 0;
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
    if (at->outside->count)
        rank += (uint32_t)(lern_outside_level(at->outside, segment->first_row + row) * at->outside_bonus);
    bool admitted = lern_shortlist_wants(at->list, rank, segment->first_row + row);
    if (admitted && at->pooling->admit)
        LERN_TRY(at->pooling->admit(at->pooling->context, at->space, segment->first_row + row, &admitted));
    if (admitted)
        lern_shortlist_offer(at->list, rank, segment->first_row + row);
    return LERN_OK;
}

static lern_status offer_found(const visit *at, size_t count, uint32_t below)
{
    const uint32_t *rows = at->block->parts[LERN_BLOCK_ROWS].bytes;
    for (lern_column_sum *found = at->space->found; found < at->space->found + count; found++) {
        if (at->stripes)
            found->column = (uint16_t)lern_stripes_column(at->stripes, found->column);
        __builtin_prefetch(&rows[found->column]);
    }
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
    const uint32_t cutoff = (uint32_t)lern_max(lern_sums_cutoff(sums, at->list->entries.count), needed);
    LERN_TRY(offer_found(at, kernel->collect(sums, cutoff, found, LERN_MAX_COLUMNS_AT_ONCE), UINT32_MAX));
    needed = needed_sum(at);
    if (needed >= cutoff)
        return LERN_OK;
    return offer_found(at, kernel->collect(sums, needed, found, LERN_MAX_COLUMNS_AT_ONCE), cutoff);
}

/* The stripes' bounds are in the workspace's `cue_sums`. */
static lern_status harvest_stripes(const visit *at, uint32_t least, uint32_t below)
{
    if (least >= below)
        return LERN_OK;
    lern_stripes_choose(at->stripes, &at->space->cue_sums, least, below, at->block->header.columns);
    if (at->stripes->count == 0)
        return LERN_OK;
    sum_stripes(&at->space->sums, at->space, at->block, at->stripes);
    return harvest(at);
}

static lern_status visit_words(const lern_table *table, lern_workspace *space, const lern_block *block,
                               lern_coded_query *query)
{
    const size_t pairs = query->word_keys.count;
    if (pairs == 0 || !lern_owns(space->census.team, &table->contents, block))
        return LERN_OK;
    lern_stripes stripes;
    const visit at = {.table = table,
                      .stripes = &stripes,
                      .block = block,
                      .space = space,
                      .list = &query->shortlists[LERN_WORDS],
                      .pooling = &query->pooling,
                      .outside = &query->outside,
                      .gain = LERN_WORD_GAIN,
                      .outside_bonus = LERN_WORD_GAIN * (uint32_t)lern_min(pairs, LERN_LARGEST_WORD) * 3 / 4,
                      .prior_bonus = table->schema.prior_column < 0 ? 0 : LERN_WORD_PRIOR_BONUS,
                      .whole_sum = (uint32_t)pairs,
                      .spelling = query->cues.items[0].text};
    if (needed_sum(&at) > lern_min(pairs, block->header.most_size))
        return LERN_OK;
    LERN_TRY(lern_select_rows(space, block, query->word_keys.items, pairs));
    lern_sums *bounds = &space->cue_sums;
    lern_stripes_bound(bounds, space->rows.items, pairs, block->header.columns);
    uint32_t below = UINT32_MAX;
    if (lern_shortlist_floor(at.list) == 0 && query->pooling.least_sum == 0) {
        below = (uint32_t)lern_max(lern_sums_cutoff(bounds, LERN_FIRST_STRIPES), 1);
        LERN_TRY(harvest_stripes(&at, below, UINT32_MAX));
    }
    return harvest_stripes(&at, needed_sum(&at), below);
}

static lern_status sum_keys(lern_sums *sums, lern_workspace *space, const lern_block *block,
                            const lern_coded_query *query, size_t first, size_t count)
{
    LERN_TRY(lern_select_rows(space, block, query->keys.items + first, count));
    for (size_t i = 0; i < count; i++)
        space->rows.items[i].weight = query->weights.items[first + i];
    lern_sum_selected(sums, space, block);
    return LERN_OK;
}

/* Adding several cues' sums would let one strong cue beat two weak ones. So each adds a rough logarithm of
 * its sum instead: a weight for each of these percentages of itself that it reaches. One slip loses about
 * half of a word's features, so most of the weight lies below that. */
static const struct {
    uint32_t percent, weight;
} levels[LERN_LEVELS] = {{0, 4}, {20, 7}, {30, 7}, {42, 3}, {55, 2}, {70, 1}, {85, 1}, {93, 1}, {100, 1}};

static lern_status add_levels(const visit *at, const lern_coded_query *query, const lern_coded_cue *cue)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    lern_workspace *space = at->space;
    LERN_TRY(sum_keys(&space->cue_sums, space, at->block, query, cue->first_key, cue->keys));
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
    /* As in the final score, a blank lies between a mismatch and a near match. */
    space->rows.items[0].weight = levels[0].weight + levels[1].weight;
    lern_rows_sum(&space->sums, space->rows.items, 1, at->block->header.columns);
    return LERN_OK;
}

static lern_status visit_phrases(const lern_table *table, lern_workspace *space, const lern_block *block,
                                 lern_coded_query *query)
{
    if (query->cues.count == 0 || !lern_owns(space->census.team, &table->contents, block))
        return LERN_OK;
    const lern_coded_cue *cues = query->cues.items;
    visit at = {.table = table,
                .block = block,
                .space = space,
                .list = &query->shortlists[LERN_PHRASES],
                .pooling = &query->pooling,
                .outside = &query->outside,
                .gain = LERN_PHRASE_GAIN,
                .prior_bonus = table->schema.prior_column < 0 ? 0 : LERN_PHRASE_PRIOR_BONUS};
    /* Phrases lie in the order of their rows. */
    LERN_TRY(lern_block_row(block, 0, &at.first_row));
    at.first_row += block->segment->first_row;
    if (query->cues.count == 1 || query->pooling.is_on) {
        at.sized_in = query->pooling.is_on ? 0 : lern_space_of(&table->schema, cues[0].column);
        at.outside_bonus = at.gain * cues[0].weight * 5 / 4;
        LERN_TRY(sum_keys(&space->sums, space, block, query, 0, query->keys.count));
        return harvest(&at);
    }
    at.gain *= 4; /* a level is a coarser step than a feature */
    for (size_t level = 0; level < LERN_LEVELS; level++)
        at.outside_bonus += at.gain * levels[level].weight;
    lern_sums_clear(&space->sums, block->header.columns);
    for (size_t i = 0; i < query->cues.count; i++)
        LERN_TRY(add_levels(&at, query, &cues[i]));
    return harvest(&at);
}

/* The first of the blocks that are nearest in size. */
static size_t home_block(const lern_contents *contents, size_t size)
{
    size_t home = 0;
    while (home + 1 < contents->blocks[LERN_WORDS].count &&
           contents->blocks[LERN_WORDS].items[home]->header.most_size < size)
        home++;
    return home;
}

/* Words of a cue's own size raise its floor most, so each query starts at home. Then all visit the other
 * blocks together, working outwards from the middle query's. */
static lern_status scan_words(const lern_table *table, lern_workspace *space, size_t count)
{
    const lern_block *const *blocks = table->contents.blocks[LERN_WORDS].items;
    const size_t block_count = table->contents.blocks[LERN_WORDS].count;
    lern_coded_query *const first = space->queries.items, *const end = first + count;
    for (lern_coded_query *query = first; query < end; query++) {
        query->home = home_block(&table->contents, query->word_keys.count);
        LERN_TRY(visit_words(table, space, blocks[query->home], query));
    }
    const size_t twice_size = 2 * first[count / 2].word_keys.count;
    for (size_t below = first[count / 2].home, above = below; below > 0 || above < block_count;) {
        const bool upwards =
            below == 0 ||
            (above < block_count &&
             blocks[above]->header.least_size + blocks[below - 1]->header.most_size <= twice_size);
        const size_t next = upwards ? above++ : --below;
        for (lern_coded_query *query = first; query < end; query++)
            if (query->home != next)
                LERN_TRY(visit_words(table, space, blocks[next], query));
    }
    return LERN_OK;
}

lern_status lern_scan_completions(const lern_table *table, lern_workspace *space, lern_coded_query *query)
{
    query->word_keys.count -= 2; /* the pairs that mark the end come last */
    query->pooling.least_sum = (uint32_t)query->word_keys.count;
    for (size_t block = 0; block < table->contents.blocks[LERN_WORDS].count; block++)
        LERN_TRY(visit_words(table, space, table->contents.blocks[LERN_WORDS].items[block], query));
    return LERN_OK;
}

lern_status lern_scan(const lern_table *table, lern_workspace *space, size_t count)
{
    for (size_t block = 0; block < table->contents.blocks[LERN_PHRASES].count; block++)
        for (size_t i = 0; i < count; i++)
            LERN_TRY(visit_phrases(table, space, table->contents.blocks[LERN_PHRASES].items[block],
                                   &space->queries.items[i]));
    return table->contents.blocks[LERN_WORDS].count ? scan_words(table, space, count) : LERN_OK;
}

/* Large tiles share most, but each thread needs several, and one must end soon after a call is cancelled. */
size_t lern_tile_size(const lern_table *table, size_t count, const lern_run *run)
{
    const size_t worth_a_thread = 16, most_cells = (size_t)1 << 29;
    /* A team's members must agree, whatever their cores. */
    const size_t threads =
        run && run->team ? 2 * (size_t)run->team->size : lern_pool_size(run, count / worth_a_thread);
    const size_t share = threads > 1 ? lern_max(count / (8 * threads), worth_a_thread) : LERN_TILE;
    return lern_min(lern_min(share, LERN_TILE), most_cells / (table->contents.rows + 1) + 1);
}
