#include "table/source.h"

#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "kinds/kind.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

const option id_option = {"id", 0, "COLUMN", "name rows by this column (default: numbers from 1)"};
const option prior_option = {"prior", 0, "COLUMN", "let these numbers, such as counts, tip close calls"};
const option code_option = {"code", 0, "NAME", "auto, pairs or triples (default: auto)"};

enum {
    ROWS_PER_REPORT = 1 << 14,
    MEMORY_PER_TEXT_BYTE = 16 /* about, while a table of short cells is learnt */
};

lern_table *source_open_learnt(const char *path)
{
    lern_table *table = NULL;
    check(lern_table_open(&table, mappable(path)));
    return table;
}

lern_rows *source_new_rows(const reader *file)
{
    lern_text *names = allocate(file->names.count, sizeof *names);
    for (size_t i = 0; i < file->names.count; i++)
        names[i] = text_list_at(&file->names, i);
    lern_rows *rows = NULL;
    if (lern_rows_new(&rows, names, file->names.count) != LERN_OK)
        fail("%s: %s", file->source.name, lern_error());
    free(names);
    return rows;
}

void source_add_row(lern_rows *rows, const reader *file, const row *latest)
{
    if (lern_rows_add(rows, latest->cells) != LERN_OK)
        lines_fail(&file->source, latest->line, "%s", lern_error());
}

static uint64_t count_rows(const char *path, read_options reading)
{
    reader *file = reader_open(path, reading);
    uint64_t count = 0;
    for (row next; reader_next(file, &next);)
        count++;
    reader_close(file);
    return count;
}

/* A member of a team that divides the matrix keeps only its share. */
static lern_rows *read_rows(const char *path, const arguments *given, bool needs_columns)
{
    read_options reading = read_options_for(path, given);
    if (reading.format == INPUT_UNKNOWN && needs_columns)
        reading.format = INPUT_CSV;
    uint64_t first = 0, end = UINT64_MAX, passed = 0;
    team_check_file(path);
    if (team_divides_matrix())
        team_share(count_rows(path, reading), &first, &end);
    reader *file = reader_open(path, reading);
    lern_rows *rows = source_new_rows(file);
    for (row next; passed < end && reader_next(file, &next);) {
        if (passed++ >= first)
            source_add_row(rows, file, &next);
        if (next.number % ROWS_PER_REPORT == 0)
            progress_count("read", next.number, "rows");
    }
    reader_close(file);
    return rows;
}

lern_table *source_learn(const char *path, const arguments *given, bool needs_columns)
{
    lern_learn_options learning = LERN_LEARN_OPTIONS_INIT;
    learning.id = option_value(given, &id_option);
    learning.prior = option_value(given, &prior_option);
    if (option_value(given, &code_option))
        check(lern_code_parse(&learning.code, option_value(given, &code_option)));
    const unsigned threads = option_threads(given);

    lern_rows *rows = read_rows(path, given, needs_columns || learning.id || learning.prior);

    lern_table *table = NULL;
    learning.run = progress_begin("learning", threads);
    const lern_status status = lern_table_learn(&table, rows, &learning);
    progress_end();
    if (status != LERN_OK)
        fail("%s: %s", input_name(path), lern_error());
    lern_rows_free(rows);
    return table;
}

void source_append(lern_table *table, const char *path, const arguments *given)
{
    lern_table_info info;
    lern_table_describe(table, &info);
    lern_rows *rows = read_rows(path, given, info.columns > 1);
    const lern_run run = progress_begin("learning", option_threads(given));
    const lern_status status = lern_table_append(table, rows, &run);
    progress_end();
    if (status != LERN_OK)
        fail("%s: %s", input_name(path), lern_error());
    lern_rows_free(rows);
}

void source_save(const lern_table *table, const char *path, const arguments *given)
{
    const lern_run saving = progress_begin("saving", option_threads(given));
    const lern_status status = lern_table_save(table, path, &saving);
    progress_end();
    check(status);
}

static bool is_learnt_with(const lern_table *table, const option *which, const char *value)
{
    lern_table_info info;
    lern_table_describe(table, &info);
    if (which == &code_option) {
        lern_code code = LERN_CODE_AUTO;
        check(lern_code_parse(&code, value));
        return code == info.code;
    }
    int column = LERN_NO_COLUMN;
    check(lern_table_find_column(table, lern_text_of(value), &column));
    return column == (which == &id_option ? info.id_column : info.prior_column);
}

/* Gives the whole table, mapped from every member's share. */
static lern_table *join_shares(lern_table *share, const char *source, const arguments *given)
{
    const char *path = team_begin_scratch();
    const lern_run run = progress_begin("sharing", option_threads(given));
    const lern_status status = lern_table_save(share, path, &run);
    progress_end();
    if (status != LERN_OK)
        fail("%s: %s", input_name(source), lern_error());
    lern_table_free(share);
#ifdef __GLIBC__
    malloc_trim(0); /* or what learning freed stays resident beside the mapped shards */
#endif
    lern_table *whole = source_open_learnt(path);
    team_end_scratch();
    return whole;
}

lern_table *source_open(const char *path, const arguments *given, bool needs_columns)
{
    static const option *const fixed[] = {LEARNING_OPTIONS, NULL};
    const uint64_t bytes = team_check_file(path);
    if (!is_learnt(path)) {
        team_choose_division(bytes * MEMORY_PER_TEXT_BYTE);
        lern_table *learnt = source_learn(path, given, needs_columns);
        return team_divides_matrix() ? join_shares(learnt, path, given) : learnt;
    }
    lern_table *table = source_open_learnt(path);
    lern_table_info info;
    lern_table_describe(table, &info);
    team_choose_division(info.bytes);
    for (const option *const *each = fixed; *each; each++) {
        const char *value = option_value(given, *each);
        if (value && !is_learnt_with(table, *each, value))
            fail("%s was not learnt with --%s %s; learn it again to change that", input_name(path),
                 (*each)->name, value);
    }
    return table;
}
