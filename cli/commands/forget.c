#include "commands/command.h"

#include "base/message.h"
#include "base/progress.h"
#include "table/source.h"

#include <stdlib.h>
#include <unistd.h>

static void check_usage(const arguments *given, const char *path)
{
    if (given->operand_count == 1)
        fail("forget needs the id of a row; usage: lern forget %s", forget_command.usage);
    if (strcmp(path, "-") == 0)
        fail("forget changes its file, so it cannot be standard input");
    const memory_kind *kind = kind_of_learnt(path);
    if (kind != &table_kind)
        fail("%s holds %s; only a table's rows can be forgotten", path, kind->noun);
}

static size_t row_count(const lern_table *table)
{
    lern_table_info info;
    lern_table_describe(table, &info);
    return info.rows;
}

static void forget(lern_table *table, const arguments *given, const char *path)
{
    const size_t count = given->operand_count - 1;
    lern_text *ids = allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = lern_text_of(given->operands[i + 1]);
    const lern_run run = progress_begin("forgetting", option_threads(given));
    const lern_status status = lern_table_forget(table, ids, count, &run);
    progress_end();
    if (status != LERN_OK)
        fail("%s: %s; nothing was forgotten", path, lern_error());
    free(ids);
}

static int run(const arguments *given)
{
    const char *path = given->operands[0];
    check_usage(given, path);
    lern_lock *lock = NULL;
    check(lern_lock_file(&lock, path));
    lern_table *table = source_open_learnt(path);
    const size_t before = row_count(table);
    forget(table, given, path);
    source_save(table, path, given);
    lern_unlock_file(lock);
    if (isatty(STDERR_FILENO))
        note("forgot %zu of the %zu rows of %s", before - row_count(table), before, path);
    lern_table_free(table);
    return STATUS_DONE;
}

const command forget_command = {
    .name = "forget",
    .summary = "remove rows from a learnt table",
    .usage = "FILE ID... [OPTION]...",
    .description =
        "Removes the rows that have these ids, and leaves no trace of them in FILE. The other rows keep\n"
        "their ids. If any id is unknown, nothing is removed.\n",
    .examples = "  lern learn people.csv --id number -o staff.lern\n"
                "  lern forget staff.lern 012 044\n",
    .options = (const option *const[]){&threads_option, &help_option, NULL},
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
