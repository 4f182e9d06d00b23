/* Tables: recall, learning, changes, opening and matching. A first column named "id" holds the ids. */
#include "timer.h"

#include <stdlib.h>
#include <string.h>

static const lern_recall_options first_ten = {LERN_OPTIONS_VERSION, .k = RESULTS, .run.threads = 1};

static lern_table *learn(sheet given, lern_code code)
{
    const char *id = strcmp(given.names[0].bytes, "id") == 0 ? "id" : NULL;
    const lern_learn_options options = {LERN_OPTIONS_VERSION, .code = code, .id = id, .run = one_thread};
    lern_rows *rows = rows_of(given);
    lern_table *table = NULL;
    check(lern_table_learn(&table, rows, &options));
    lern_rows_free(rows);
    return table;
}

/* A list's cues are free, and a table's are aimed at the columns of the same names. */
static void recall(const lern_table *table, sheet given, size_t batch, const lern_recall_options *options,
                   lern_hit *hits)
{
    lern_cue *cues = zeroed(given.rows * given.columns, sizeof *cues);
    lern_query *queries = zeroed(given.rows, sizeof *queries);
    for (size_t place = 0; place < given.columns; place++) {
        int column = LERN_NO_COLUMN;
        if (!given.is_list)
            check(lern_table_find_column(table, given.names[place], &column));
        for (size_t at = place; at < given.rows * given.columns; at += given.columns)
            cues[at] = (lern_cue){given.cells[at], column};
    }
    for (size_t row = 0; row < given.rows; row++)
        queries[row] = (lern_query){cues + row * given.columns, given.columns};
    for (size_t done = 0; done < given.rows; done += batch) {
        const size_t count = given.rows - done < batch ? given.rows - done : batch;
        check(lern_table_recall(table, queries + done, count, options, hits + done * options->k));
    }
    free(queries);
    free(cues);
}

/* Shows that a table was rightly learnt or changed. */
static void answer_and_free(lern_table *table, const char *cues_path)
{
    const sheet cues = read_sheet(cues_path);
    lern_hit *hits = zeroed(cues.rows * RESULTS, sizeof *hits);
    recall(table, cues, cues.rows, &first_ten, hits);
    put_hits(hits, cues.rows, RESULTS);
    free(hits);
    lern_table_free(table);
}

void time_recall(char **arguments)
{
    lern_recall_options options = {LERN_OPTIONS_VERSION, .k = number_of(arguments[2]),
                                   .run.threads = (unsigned)number_of(arguments[4])};
    lern_code code = LERN_CODE_AUTO;
    check(lern_code_parse(&code, arguments[5]));
    check(lern_similarity_parse(&options.similarity, arguments[6]));
    lern_table *table = learn(read_sheet(arguments[0]), code);
    const sheet cues = read_sheet(arguments[1]);
    lern_hit *hits = zeroed(cues.rows * options.k, sizeof *hits);
    while (next_lap()) {
        start_clock();
        recall(table, cues, number_of(arguments[3]), &options, hits);
        stop_clock();
    }
    put_hits(hits, cues.rows, options.k);
    free(hits);
    lern_table_free(table);
}

void time_learn(char **arguments)
{
    const sheet rows = read_sheet(arguments[0]);
    lern_table *table = NULL;
    while (next_lap()) {
        lern_table_free(table);
        start_clock();
        table = learn(rows, LERN_CODE_AUTO);
        stop_clock();
    }
    answer_and_free(table, arguments[1]);
}

void time_change(char **arguments)
{
    const char *change = arguments[0];
    const sheet rows = read_sheet(arguments[1]), other = read_sheet(arguments[2]);
    lern_table *table = NULL, *merged = strcmp(change, "merge") == 0 ? learn(other, LERN_CODE_AUTO) : NULL;
    while (next_lap()) {
        lern_table_free(table);
        table = learn(rows, LERN_CODE_AUTO);
        start_clock();
        if (merged) {
            check(lern_table_merge(table, merged, &one_thread));
        } else if (strcmp(change, "forget") == 0) {
            check(lern_table_forget(table, other.cells, other.rows, &one_thread));
        } else {
            lern_rows *added = rows_of(other);
            check(lern_table_append(table, added, &one_thread));
            lern_rows_free(added);
        }
        stop_clock();
    }
    lern_table_free(merged);
    answer_and_free(table, arguments[3]);
}

void time_open(char **arguments)
{
    const sheet cues = read_sheet(arguments[1]);
    lern_hit *hits = zeroed(cues.rows * RESULTS, sizeof *hits);
    while (next_lap()) {
        start_clock();
        for (size_t row = 0; row < cues.rows; row++) {
            const lern_cue cue = {cues.cells[row], LERN_NO_COLUMN};
            lern_table *table = NULL;
            check(lern_table_open(&table, arguments[0]));
            check(lern_table_recall(table, &(lern_query){&cue, 1}, 1, &first_ten, hits + row * RESULTS));
            lern_table_free(table);
        }
        stop_clock();
    }
    put_hits(hits, cues.rows, RESULTS);
    free(hits);
}

void time_match(char **arguments)
{
    const sheet rows = read_sheet(arguments[0]), right = read_sheet(arguments[1]);
    const lern_match_options options = {LERN_OPTIONS_VERSION, .query_id_column = 0, .run = one_thread};
    lern_hit *hits = zeroed(right.rows, sizeof *hits);
    while (next_lap()) {
        start_clock();
        lern_table *table = learn(rows, LERN_CODE_AUTO);
        lern_rows *queries = rows_of(right);
        lern_matcher *matcher = NULL;
        check(lern_matcher_new(&matcher, table, queries, &options));
        check(lern_matcher_find(matcher, queries, 1, &one_thread, hits));
        stop_clock();
        lern_matcher_free(matcher);
        lern_rows_free(queries);
        lern_table_free(table);
    }
    put_hits(hits, right.rows, 1);
    free(hits);
}

void time_group(char **arguments)
{
    const sheet rows = read_sheet(arguments[0]);
    lern_match_options options = LERN_MATCH_OPTIONS_INIT;
    options.run = one_thread;
    lern_membership *members = zeroed(rows.rows, sizeof *members);
    while (next_lap()) {
        start_clock();
        lern_table *table = learn(rows, LERN_CODE_AUTO);
        lern_matcher *matcher = NULL;
        lern_matcher_info info;
        check(lern_matcher_new(&matcher, table, NULL, &options));
        lern_matcher_describe(matcher, &info);
        check(lern_matcher_group(matcher, info.line, &one_thread, members));
        stop_clock();
        lern_matcher_free(matcher);
        lern_table_free(table);
    }
    for (size_t row = 0; row < rows.rows; row++)
        put_answer(row, members[row].group);
    free(members);
}
