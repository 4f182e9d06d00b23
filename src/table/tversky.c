#include "table/tversky.h"

#include "code/similarity.h"
#include "kernel/kernel.h"
#include "table/fit.h"
#include "table/scan.h"

#include <string.h>

/* Leaves the cue's distinct features in the workspace's keys. */
static lern_status code_cue(const lern_schema *schema, lern_workspace *space, const lern_coded_cue *cue,
                            lern_shape shape)
{
    space->keys.count = 0;
    LERN_TRY(lern_code_text(&space->keys, cue->letters, lern_code_of(schema, shape)));
    LERN_TRY(lern_keys_unique(&space->keys, 0));
    space->keys.count = lern_min(space->keys.count, LERN_MAX_SUM);
    return LERN_OK;
}

static lern_status sum_cue(const lern_schema *schema, lern_workspace *space, const lern_block *block,
                           const lern_coded_cue *cue)
{
    LERN_TRY(code_cue(schema, space, cue, block->header.shape));
    for (size_t i = 0; i < space->keys.count; i++)
        space->keys.items[i] = lern_in_space(space->keys.items[i], lern_space_of(schema, cue->column));
    LERN_TRY(lern_select_rows(space, block, space->keys.items, space->keys.count));
    lern_sum_selected(&space->sums, space, block);
    return LERN_OK;
}

/* Positive floats are in the order of their bits. */
static uint32_t rank_of(double score)
{
    const float rounded = (float)score;
    uint32_t rank = 0;
    memcpy(&rank, &rounded, sizeof rank);
    return rank;
}

static lern_status offer(lern_shortlist *list, const lern_block *block, size_t column, double score)
{
    size_t row = 0;
    if (rank_of(score) < lern_shortlist_floor(list))
        return LERN_OK;
    LERN_TRY(lern_block_row(block, column, &row));
    lern_shortlist_offer(list, rank_of(score), block->segment->first_row + row);
    return LERN_OK;
}

static lern_status visit_with_one(const lern_schema *schema, lern_workspace *space, const lern_block *block,
                                  lern_coded_query *query, const lern_similarity *similarity)
{
    lern_shortlist *list = &query->shortlists[block->header.shape];
    const unsigned cue_space = lern_space_of(schema, query->cues.items[0].column);
    LERN_TRY(sum_cue(schema, space, block, &query->cues.items[0]));
    const size_t features = space->keys.count, least = lern_block_least_size(block, cue_space);
    uint32_t needed = 1;
    while (needed <= features && rank_of(lern_tversky(similarity, needed, lern_max(least, needed),
                                                      features)) < lern_shortlist_floor(list))
        needed++;
    const size_t count =
        lern_kernel_chosen()->collect(&space->sums, needed, space->found, LERN_MAX_COLUMNS_AT_ONCE);
    for (const lern_column_sum *found = space->found; found < space->found + count; found++) {
        uint32_t size = 0;
        LERN_TRY(lern_block_size(block, cue_space, found->column, &size));
        LERN_TRY(offer(
            list, block, found->column,
            lern_tversky(similarity, lern_min(found->sum, features), lern_max(size, found->sum), features)));
    }
    return LERN_OK;
}

static lern_status visit_with_several(const lern_schema *schema, lern_workspace *space,
                                      const lern_block *block, lern_coded_query *query,
                                      const lern_similarity *similarity)
{
    const size_t columns = block->header.columns, cues = query->cues.count;
    LERN_TRY(LERN_RESERVE(space->fits, cues * columns));
    double *fit = space->fits.items;
    for (const lern_coded_cue *cue = query->cues.items; cue < query->cues.items + cues; cue++) {
        LERN_TRY(sum_cue(schema, space, block, cue));
        for (size_t column = 0; column < columns; column++) {
            const size_t shared = lern_min(lern_sums_at(&space->sums, column), space->keys.count);
            uint32_t size = 0;
            LERN_TRY(lern_block_size(block, lern_space_of(schema, cue->column), column, &size));
            *fit++ = size == 0 && cue->column >= 0
                         ? LERN_FIT_BLANK
                         : lern_tversky(similarity, shared, lern_max(size, shared), space->keys.count);
        }
    }
    for (size_t column = 0; column < columns; column++) {
        const double score = lern_fits_intersect(space->fits.items + column, cues, columns);
        if (score > 0)
            LERN_TRY(offer(&query->shortlists[block->header.shape], block, column, score));
    }
    return LERN_OK;
}

lern_status lern_tversky_scan(const lern_table *table, lern_workspace *space, lern_coded_query *query,
                              const lern_similarity *similarity)
{
    for (size_t shape = 0; query->cues.count && shape < LERN_SHAPES; shape++)
        for (size_t i = 0; i < table->contents.blocks[shape].count; i++)
            if (lern_owns(space->census.team, &table->contents, table->contents.blocks[shape].items[i]))
                LERN_TRY((query->cues.count == 1 ? visit_with_one : visit_with_several)(
                    &table->schema, space, table->contents.blocks[shape].items[i], query, similarity));
    return LERN_OK;
}

static lern_status fit_row(const lern_table *table, lern_workspace *space, const lern_coded_cue *cue,
                           const lern_similarity *similarity, size_t row, double *fit)
{
    const lern_schema *schema = &table->schema;
    const lern_segment *segment = lern_contents_segment(&table->contents, row);
    space->folded.letters.count = 0;
    for (size_t column = 0; column < schema->columns; column++)
        if (cue->column < 0 ? lern_is_searched(schema, column) : column == (size_t)cue->column) {
            lern_text cell = {0};
            LERN_TRY(lern_segment_fold(segment, row - segment->first_row, column, &space->folded, &cell));
        }
    const lern_letters text = lern_folded_from(&space->folded, 0);
    const lern_shape shape = lern_shape_of(schema, text);

    lern_keys *keys = &space->keys;
    LERN_TRY(code_cue(schema, space, cue, shape));
    const size_t features = keys->count;
    LERN_TRY(lern_code_text(keys, text, lern_code_of(schema, shape)));
    LERN_TRY(lern_keys_unique(keys, features));
    const size_t both = keys->count;
    LERN_TRY(lern_keys_unique(keys, 0));
    *fit = text.count == 0 && cue->column >= 0
               ? LERN_FIT_BLANK
               : lern_tversky(similarity, both - keys->count, both - features, features);
    return LERN_OK;
}

lern_status lern_tversky_fit(const lern_table *table, lern_workspace *space, const lern_coded_cue *cue,
                             const lern_similarity *similarity, const lern_hit *rows, size_t count,
                             double *fits)
{
    for (size_t i = 0; i < count; i++)
        LERN_TRY(fit_row(table, space, cue, similarity, (size_t)rows[i].row, &fits[i]));
    return LERN_OK;
}
