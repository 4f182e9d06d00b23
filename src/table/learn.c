#include "table/learn.h"

#include "base/team.h"
#include "base/text.h"
#include "table/ids.h"
#include "table/plan.h"

#include <math.h>

enum {
    PLANNING_PERCENT = 20
};

typedef struct learning {
    const lern_schema *schema;
    const lern_lesson *lesson;
    lern_segment **segments; /* the new ones; for now, each `first_row` is in the lesson */
    size_t rows_before;
    LERN_ARRAY(lern_block *) blocks;
    lern_learner *learners;
} learning;

static void *new_part(lern_segment *segment, size_t part, size_t count, size_t item_size)
{
    void *items = lern_alloc(count, item_size);
    segment->parts[part] = (lern_span){items, count * item_size};
    return items;
}

static lern_status copy_rows(lern_segment *segment, const lern_lesson *lesson)
{
    const size_t first = segment->first_row * segment->columns, cells = segment->rows * segment->columns;
    const size_t start = lern_texts_start(lesson->cells, first);
    const size_t size = lern_texts_start(lesson->cells, first + cells) - start;
    char *text = new_part(segment, LERN_SEGMENT_TEXT, size, 1);
    uint32_t *bounds = new_part(segment, LERN_SEGMENT_BOUNDS, cells + 1, sizeof *bounds);
    uint64_t *numbers = new_part(segment, LERN_SEGMENT_NUMBERS, segment->rows, sizeof *numbers);
    if (!text || !bounds || !numbers)
        return LERN_NO_MEMORY;
    memcpy(text, lesson->cells->bytes.items + start, size);
    for (size_t cell = 0; cell <= cells; cell++)
        bounds[cell] = (uint32_t)(lern_texts_start(lesson->cells, first + cell) - start);
    for (size_t row = 0, at = segment->first_row; row < segment->rows; row++, at++)
        numbers[row] = lesson->numbers ? lesson->numbers[at] : lesson->first_number + at;
    return LERN_OK;
}

bool lern_prior_read(lern_text cell, int16_t *steps)
{
    double prior = 0;
    cell = lern_text_trim(cell);
    if (cell.size && (!lern_text_to_number(cell, &prior) || prior < 0))
        return false;
    *steps = (int16_t)(prior > 0 ? lround(LERN_PRIOR_STEPS * log2(prior)) : LERN_NO_PRIOR);
    return true;
}

static lern_status read_priors(lern_segment *segment, size_t column, size_t rows_before)
{
    int16_t *priors = new_part(segment, LERN_SEGMENT_PRIORS, segment->rows, sizeof *priors);
    if (!priors)
        return LERN_NO_MEMORY;
    for (size_t row = 0; row < segment->rows; row++) {
        lern_text cell = {0};
        LERN_TRY(lern_segment_cell(segment, row, column, &cell));
        cell = lern_text_trim(cell);
        if (!lern_prior_read(cell, &priors[row]))
            return lern_fail(LERN_INVALID, "the prior of row %zu is \"%.*s\", not a plain number from 0 up",
                             rows_before + row + 1, LERN_QUOTE(cell));
        if (priors[row] > segment->top_prior)
            segment->top_prior = priors[row];
    }
    return LERN_OK;
}

static const lern_origin *origins_of(const learning *work, const lern_segment *segment)
{
    return work->lesson->origins ? work->lesson->origins + segment->first_row : NULL;
}

static lern_status plan_segment(void *context, size_t task, unsigned worker)
{
    const learning *work = context;
    lern_segment *segment = work->segments[task];
    LERN_TRY(copy_rows(segment, work->lesson));
    if (work->schema->prior_column >= 0)
        LERN_TRY(
            read_priors(segment, (size_t)work->schema->prior_column, work->rows_before + segment->first_row));
    return lern_blocks_plan(segment, work->schema, origins_of(work, segment), &work->learners[worker]);
}

static lern_status learn_block(void *context, size_t task, unsigned worker)
{
    const learning *work = context;
    lern_block *block = work->blocks.items[task];
    return lern_block_learn(block, work->schema, origins_of(work, block->segment), &work->learners[worker]);
}

static lern_status run_stage(learning *work, lern_stage stage, size_t tasks, lern_task task)
{
    lern_run run = lern_stage_run(&stage);
    run.threads = lern_pool_size(&run, tasks);
    work->learners = lern_alloc_zeroed(run.threads, sizeof *work->learners);
    if (!work->learners)
        return LERN_NO_MEMORY;
    const lern_status status = lern_pool_run(&run, tasks, task, work);
    for (size_t i = 0; i < run.threads; i++)
        lern_learner_free(&work->learners[i]);
    lern_free(work->learners);
    return status;
}

static lern_status add_empty_segments(lern_contents *contents, const lern_texts *cells, size_t columns)
{
    const size_t rows = cells->ends.count / columns;
    for (size_t first = 0, end = 0; first < rows; first = end) {
        const size_t start = lern_texts_start(cells, first * columns);
        while (end < rows && end - first < LERN_SEGMENT_ROWS &&
               lern_texts_start(cells, end * columns) - start + (end - first) * columns < LERN_SEGMENT_BYTES)
            end++;
        LERN_TRY(LERN_RESERVE(contents->segments, contents->segments.count + 1));
        lern_segment *segment = lern_alloc(1, sizeof *segment);
        if (!segment)
            return LERN_NO_MEMORY;
        *segment = (lern_segment){
            .first_row = first, .rows = end - first, .columns = columns, .top_prior = LERN_NO_PRIOR};
        contents->segments.items[contents->segments.count++] = segment;
    }
    return LERN_OK;
}

static lern_status write_header(lern_segment *segment)
{
    lern_segment_header *header = new_part(
        segment, LERN_SEGMENT_HEADER, sizeof *header + segment->block_count * sizeof(lern_block_header), 1);
    if (!header)
        return LERN_NO_MEMORY;
    *header =
        (lern_segment_header){(uint32_t)segment->rows, (uint32_t)segment->block_count, segment->top_prior,
                              lern_text_is_ascii((lern_text){segment->parts[LERN_SEGMENT_TEXT].bytes,
                                                             segment->parts[LERN_SEGMENT_TEXT].size})};
    for (size_t i = 0; i < segment->block_count; i++)
        header->block_headers[i] = segment->blocks[i].header;
    return LERN_OK;
}

static lern_status learn_segments(learning *work, lern_contents *contents, const lern_run *run)
{
    const size_t old = contents->segments.count;
    for (size_t i = 0; i < old; i++)
        work->rows_before += contents->segments.items[i]->rows;
    LERN_TRY(add_empty_segments(contents, work->lesson->cells, work->schema->columns));
    const size_t count = contents->segments.count - old;
    if (count == 0)
        return LERN_OK;
    work->segments = contents->segments.items + old;

    LERN_TRY(run_stage(work, (lern_stage){run, 0, PLANNING_PERCENT}, count, plan_segment));
    for (size_t i = 0; i < count; i++) {
        if (work->schema->id_column >= 0)
            LERN_TRY(lern_ids_learn(contents->segments.items, old + i + 1, (size_t)work->schema->id_column,
                                    work->lesson->rows_elsewhere));
        LERN_TRY(lern_report(run, PLANNING_PERCENT, 100));
        LERN_TRY(LERN_RESERVE(work->blocks, work->blocks.count + work->segments[i]->block_count));
        for (size_t block = 0; block < work->segments[i]->block_count; block++)
            work->blocks.items[work->blocks.count++] = &work->segments[i]->blocks[block];
    }
    LERN_TRY(run_stage(work, (lern_stage){run, PLANNING_PERCENT, 100}, work->blocks.count, learn_block));
    for (size_t i = 0; i < count; i++)
        LERN_TRY(write_header(work->segments[i]));
    return LERN_OK;
}

lern_status lern_segments_learn(lern_contents *contents, const lern_schema *schema, const lern_lesson *lesson,
                                const lern_run *run)
{
    learning work = {.schema = schema, .lesson = lesson, .rows_before = lesson->rows_elsewhere};
    const lern_status status = learn_segments(&work, contents, run);
    lern_free(work.blocks.items);
    return status;
}

static lern_status choose_schema(lern_schema *schema, const lern_rows *rows,
                                 const lern_learn_options *options)
{
    LERN_TRY(lern_check_options_version(options->version));
    if ((unsigned)options->code > LERN_CODE_TRIPLES)
        return lern_fail(LERN_INVALID, "there is no code number %d", (int)options->code);
    *schema = (lern_schema){(uint32_t)lern_rows_columns(rows), LERN_NO_COLUMN, LERN_NO_COLUMN, options->code};
    if (options->id)
        LERN_TRY(lern_names_find(&rows->names, lern_text_of(options->id), &schema->id_column));
    if (options->prior)
        LERN_TRY(lern_names_find(&rows->names, lern_text_of(options->prior), &schema->prior_column));
    if (options->id && schema->id_column == schema->prior_column)
        return lern_fail(LERN_INVALID, "column \"%.*s\" cannot be both the id and the prior",
                         LERN_QUOTE(lern_text_of(options->id)));
    if (lern_searched_columns(schema) == 0)
        return lern_fail(LERN_INVALID,
                         "no column is left to search: an id or a prior is never compared with cues");
    return LERN_OK;
}

static lern_status learn_table(lern_table *table, const lern_rows *rows, const lern_learn_options *options)
{
    LERN_TRY(choose_schema(&table->schema, rows, options));
    for (size_t column = 0; column < table->schema.columns; column++) {
        const lern_text name = lern_texts_at(&rows->names, column);
        LERN_TRY(lern_texts_add(&table->names, &name, 1));
    }
    uint64_t elsewhere = 0;
    if (lern_dividing_team(&options->run))
        LERN_TRY(lern_team_total_before(options->run.team, lern_rows_count(rows), &elsewhere));
    table->next_number += elsewhere;
    const lern_lesson lesson = {
        .cells = &rows->cells, .first_number = table->next_number, .rows_elsewhere = elsewhere};
    LERN_TRY(lern_segments_learn(&table->contents, &table->schema, &lesson, &options->run));
    LERN_TRY(lern_contents_derive(&table->contents));
    lern_contents_place(&table->contents);
    table->next_number += table->contents.rows;
    return LERN_OK;
}

lern_status lern_table_learn(lern_table **table, const lern_rows *rows, const lern_learn_options *options)
{
    const lern_learn_options defaults = LERN_LEARN_OPTIONS_INIT;
    LERN_TRY(lern_table_new(table));
    const lern_status status = learn_table(*table, rows, options ? options : &defaults);
    if (status != LERN_OK) {
        lern_table_free(*table);
        *table = NULL;
    }
    return status;
}
