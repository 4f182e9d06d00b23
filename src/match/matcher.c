#include "match/matcher.h"

#include "base/pool.h"
#include "base/text.h"
#include "match/find.h"

#include <math.h>

enum {
    PAIRING_PERCENT = 20
};

static lern_status learn(lern_matcher *matcher, lern_row_source queries, const lern_match_options *options)
{
    const lern_table *table = matcher->table;
    matcher->changes = table->changes;
    matcher->query_columns = lern_source_names(queries)->ends.count;
    if (options->query_id_column < LERN_NO_COLUMN || options->query_id_column >= (int)matcher->query_columns)
        return lern_fail(LERN_INVALID, "the queries have no column %d, counting from 0",
                         options->query_id_column);
    matcher->profiles = lern_alloc(table->schema.columns, sizeof *matcher->profiles);
    matcher->query_profiles = lern_alloc(matcher->query_columns, sizeof *matcher->query_profiles);
    matcher->is_compared = lern_alloc(table->schema.columns, sizeof *matcher->is_compared);
    if (!matcher->profiles || !matcher->query_profiles || !matcher->is_compared)
        return LERN_NO_MEMORY;
    LERN_TRY(lern_profile_columns((lern_row_source){.table = table}, matcher->profiles));
    if (matcher->within)
        memcpy(matcher->query_profiles, matcher->profiles,
               matcher->query_columns * sizeof *matcher->profiles);
    else
        LERN_TRY(lern_profile_columns(queries, matcher->query_profiles));
    LERN_TRY(lern_ready_cells_fill(&matcher->ready, table, matcher->profiles, lern_source_count(queries)));

    lern_stage pairing = {&options->run, 0, PAIRING_PERCENT},
               calibrating = {&options->run, PAIRING_PERCENT, 100};
    const lern_run pairing_run = lern_stage_run(&pairing), calibrating_run = lern_stage_run(&calibrating);
    LERN_TRY(lern_matcher_pair(matcher, queries, options, &pairing_run));
    return lern_matcher_calibrate(matcher, queries, &calibrating_run);
}

lern_status lern_matcher_new(lern_matcher **matcher, const lern_table *table, const lern_rows *sample,
                             const lern_match_options *options)
{
    const lern_match_options defaults = LERN_MATCH_OPTIONS_INIT;
    options = options ? options : &defaults;
    *matcher = NULL;
    LERN_TRY(lern_check_options_version(options->version));
    lern_matcher *made = lern_alloc_zeroed(1, sizeof *made);
    if (!made)
        return LERN_NO_MEMORY;
    made->table = table;
    made->within = !sample;
    lern_table_begin_reading(table);
    const lern_status status = learn(made, (lern_row_source){table, sample}, options);
    lern_table_end_reading(table);
    if (status == LERN_OK)
        *matcher = made;
    else
        lern_matcher_free(made);
    return status;
}

void lern_matcher_free(lern_matcher *matcher)
{
    if (!matcher)
        return;
    lern_free(matcher->profiles);
    lern_free(matcher->query_profiles);
    lern_ready_cells_free(&matcher->ready);
    lern_free(matcher->is_compared);
    lern_free(matcher->answers.items);
    lern_free(matcher);
}

void lern_matcher_describe(const lern_matcher *matcher, lern_matcher_info *info)
{
    *info = (lern_matcher_info){matcher->pairings, matcher->count, matcher->lines.plain,
                                matcher->lines.one_to_one};
}

lern_status lern_matcher_begin(const lern_matcher *matcher, bool needs_within)
{
    if (needs_within && !matcher->within)
        return lern_fail(LERN_INVALID, "finding duplicates needs a matcher that was made with no sample");
    lern_table_begin_reading(matcher->table);
    if (matcher->table->changes == matcher->changes)
        return LERN_OK;
    lern_table_end_reading(matcher->table);
    return lern_fail(LERN_INVALID, "the table has changed since the matcher was made");
}

static lern_status find(const lern_matcher *matcher, const lern_rows *rows, size_t first, size_t count,
                        size_t k, const lern_run *run, lern_hit *hits)
{
    const lern_row_source queries = {matcher->table, rows};
    if (k == 0)
        return lern_fail(LERN_INVALID, "k, the number of candidates for each query, must be at least 1");
    if (lern_source_names(queries)->ends.count != matcher->query_columns)
        return lern_fail(LERN_INVALID, "the queries have %zu columns, and the matcher's sample had %zu",
                         lern_source_names(queries)->ends.count, matcher->query_columns);
    LERN_TRY(lern_matcher_begin(matcher, !rows));
    const size_t total = lern_source_count(queries);
    const lern_search search = {
        .matcher = matcher, .queries = queries, .first = first, .count = count, .k = k};
    const lern_status status = first <= total && count <= total - first
                                   ? lern_find_hits(search, run, hits)
                                   : lern_fail(LERN_INVALID, "the table has only %zu rows", total);
    lern_table_end_reading(matcher->table);
    return status;
}

lern_status lern_matcher_find(const lern_matcher *matcher, const lern_rows *queries, size_t k,
                              const lern_run *run, lern_hit *hits)
{
    return find(matcher, queries, 0, lern_rows_count(queries), k, run, hits);
}

lern_status lern_matcher_find_within(const lern_matcher *matcher, size_t first, size_t count, size_t k,
                                     const lern_run *run, lern_hit *hits)
{
    return find(matcher, NULL, first, count, k, run, hits);
}

static lern_status explain(const lern_matcher *matcher, lern_workspace *space, const lern_text *cells,
                           size_t row, double *scores)
{
    lern_match_query query;
    lern_comparison comparisons[LERN_MOST_PAIRINGS];
    LERN_TRY(lern_table_check_row(matcher->table, row));
    LERN_TRY(lern_workspace_widen(space, 1));
    lern_match_query_of(&query, matcher, cells);
    LERN_TRY(lern_match_code(space->queries.items, &query));
    LERN_TRY(lern_compare(space, &query, space->queries.items, &(lern_hit){(int64_t)row, 0}, 1, comparisons));
    for (size_t i = 0; i < matcher->count; i++) {
        const bool found_elsewhere = comparisons[i].fit > matcher->rules[i].neutral;
        scores[i] = comparisons[i].blanks && !found_elsewhere
                        ? NAN
                        : lern_comparison_fit(&matcher->rules[i], comparisons[i]);
    }
    return LERN_OK;
}

lern_status lern_matcher_explain(const lern_matcher *matcher, const lern_text *cells, size_t row,
                                 double *scores)
{
    lern_workspace *space = NULL;
    LERN_TRY(lern_matcher_begin(matcher, false));
    lern_status status = lern_workspace_take(matcher->table, &space);
    if (status == LERN_OK)
        status = explain(matcher, space, cells, row, scores);
    lern_workspace_return(matcher->table, space);
    lern_table_end_reading(matcher->table);
    return status;
}
