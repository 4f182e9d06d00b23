#include "kinds/each.h"

#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "kinds/kind.h"

const option each_option = {"each", 0, "FILE", "answer every query in this file"};
const option each_format_option = {"each-format", 0, "NAME", "as --input-format, for the --each file"};

void each_check(const arguments *given)
{
    const char *path = option_value(given, &each_option);
    if (!path)
        return;
    team_check_file(path);
    if (strcmp(path, "-") == 0 && strcmp(given->operands[0], "-") == 0)
        fail("the memory and the --each file cannot both be standard input");
}

read_options each_read_options(const arguments *given)
{
    const char *path = option_value(given, &each_option);
    read_options reading =
        is_learnt(given->operands[0]) ? read_options_for(path, given) : read_options_by_name(path, given);
    reading.format = option_input_format(given, &each_format_option, reading.format);
    return reading;
}

void each_report(writer *out, bool input_paused, uint64_t queries)
{
    if (input_paused) {
        progress_erase();
        writer_flush(out);
    } else {
        progress_count("answered", queries, "queries");
    }
}
