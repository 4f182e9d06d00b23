/* Tables, as a kind of memory. */
#include "kinds/kind.h"

#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "kinds/each.h"
#include "table/queries.h"
#include "table/recall.h"
#include "table/source.h"

#include <stdlib.h>
#include <unistd.h>

static void report(const lern_table *table, const char *source, const char *target)
{
    lern_table_info info;
    lern_table_describe(table, &info);
    if (team_divides_matrix())
        return;
    if (info.rows == 0)
        note("%s has no rows, so nothing can be recalled from %s", input_name(source), target);
    else if (isatty(STDERR_FILENO))
        note("learnt %zu row%s into %s", info.rows, info.rows == 1 ? "" : "s", target);
}

static void save(lern_table *table, const arguments *given, const char *source, const char *target)
{
    source_save(table, target, given);
    report(table, source, target);
    lern_table_free(table);
}

static void learn(const arguments *given, const char *source, const char *target)
{
    save(source_learn(source, given, false), given, source, target);
}

static void append(const arguments *given, const char *source, const char *target)
{
    lern_table *table = source_open(target, given, false);
    source_append(table, source, given);
    save(table, given, source, target);
}

static void merge_in(lern_table *table, const char *path, const arguments *given)
{
    lern_table *other = source_open_learnt(path);
    const lern_run run = progress_begin("merging", option_threads(given));
    const lern_status status = lern_table_merge(table, other, &run);
    progress_end();
    if (status != LERN_OK)
        fail("%s: %s", input_name(path), lern_error());
    lern_table_info info;
    lern_table_describe(other, &info);
    if (info.id_column == LERN_NO_COLUMN && info.rows > 0)
        note("%s has no id column, so its rows get new numbers, after those before it", input_name(path));
    lern_table_free(other);
}

static void merge(const arguments *given, const char *target)
{
    lern_table *table = source_open_learnt(given->operands[0]);
    for (size_t i = 1; i < given->operand_count; i++)
        merge_in(table, given->operands[i], given);
    save(table, given, given->operands[0], target);
}

static lern_text name_or_blank(const lern_table *table, int column)
{
    return column == LERN_NO_COLUMN ? (lern_text){0} : lern_table_column_name(table, (size_t)column);
}

static void describe(writer *out, const char *path)
{
    static const char *const facts[] = {"kind", "rows",      "columns", "id",    "prior",
                                        "code", "word_rows", "weights", "bytes", "unicode"};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        writer_add_own_column(out, facts[i], COLUMN_TEXT);

    lern_table *table = source_open_learnt(path);
    lern_table_info info;
    lern_table_describe(table, &info);
    lern_text *names = allocate(info.columns, sizeof *names);
    for (size_t i = 0; i < info.columns; i++)
        names[i] = lern_table_column_name(table, i);
    write_text(out, lern_text_of(table_kind.name));
    write_count(out, info.rows);
    write_list(out, names, info.columns);
    write_text(out, name_or_blank(table, info.id_column));
    write_text(out, name_or_blank(table, info.prior_column));
    write_text(out, lern_text_of(lern_code_name(info.code)));
    write_count(out, info.word_rows);
    write_count(out, info.weights);
    write_count(out, info.bytes);
    write_text(out, lern_text_of(info.unicode_version));
    free(names);
    lern_table_free(table);
}

const memory_kind table_kind = {
    .name = "table",
    .noun = "a table",
    .stored_as = LERN_KIND_TABLE,
    .suits_teams = true,
    .learn_usage =
        {
            .description = "SOURCE is a list (a row a line), CSV, TSV or JSON lines.\n",
            .examples = "  lern learn words.txt -o words.lern\n"
                        "  lern learn people.csv --id number -o people.lern\n"
                        "  lern learn counts.tsv --prior count -o counts.lern\n"
                        "  cat people.csv | lern learn - --input-format csv -o people.lern\n",
            .options = (const option *const[]){LEARNING_OPTIONS, READING_OPTIONS, NULL},
        },
    .recall_usage =
        {
            .description =
                "Gives the rows that best fit all the cues together. Cues may be misspelt or partial.\n"
                "An --each file holds a query a line, with tabs between its cues. In CSV, its header\n"
                "names each cue's column.\n",
            .examples = "  lern recall words.txt recieve -k 3\n"
                        "  lern recall people.csv nurse oslo\n"
                        "  lern recall people.lern --in name='jon smyth' --in city=berln --explain\n"
                        "  lern recall words.lern --each typos.txt -k 1 > corrected.csv\n"
                        "  echo wierd | lern recall words.lern --each - --format json\n",
            .options = (const option *const[]){&in_option, &each_option, &results_option, &method_option,
                                               &min_score_option, &explain_option, LEARNING_OPTIONS,
                                               READING_OPTIONS, &each_format_option, NULL},
        },
    .learn = learn,
    .append = append,
    .recall = table_recall,
    .info = describe,
    .merge = merge,
};
