#include "commands/command.h"

#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "match/columns.h"
#include "match/files.h"

static const option min_score_option = {"min-score", 0, "SCORE", "set the line by hand, from 0 to 1"};
static const option candidates_option = {"results", 'k', "N", "list N candidates a row instead of deciding"};
static const option one_to_one_option = {"one-to-one", 0, NULL, "give each row to one query at most"};
static const option groups_option = {"groups", 0, NULL, "with one table, number its groups of duplicates"};
static const option explain_option = {"explain", 0, NULL, "add each column's own score"};

static void check_usage(const arguments *given)
{
    const bool one_to_one = option_value(given, &one_to_one_option);
    const bool groups = option_value(given, &groups_option), lists = option_value(given, &candidates_option);
    if (groups && given->operand_count == 2)
        fail("--groups takes one table; join the two first");
    if (one_to_one && given->operand_count == 1)
        fail("--one-to-one takes two tables; with one, --groups puts each row in one group");
    if (lists && (one_to_one || groups))
        fail("-k lists candidates, and --%s decides between them; give one or the other",
             groups ? groups_option.name : one_to_one_option.name);
    if (groups && option_value(given, &explain_option))
        fail("--explain is for pairs; leave out --groups to see them");
}

static void take_line(match_job *job, const arguments *given)
{
    const char *value = option_value(given, &min_score_option);
    if (!value)
        return;
    const double line = number_in(value);
    if (!(line >= 0 && line <= 1))
        fail("--min-score takes a number from 0 to 1, such as 0.8, not '%s'", value);
    job->line = line - HALF_LAST_DIGIT;
    job->line_was_given = true;
}

static void learn_matcher(match_job *job, const arguments *given)
{
    buffer pairings = {0};
    columns_parse(job, given, &pairings);
    if (job->stream)
        stream_read_sample(job->stream);
    lern_match_options options = LERN_MATCH_OPTIONS_INIT;
    options.pairings = (const lern_pairing *)pairings.bytes;
    options.pairing_count = pairings.size / sizeof(lern_pairing);
    options.query_id_column = job->query_id_column;
    options.run = progress_begin("weighing the columns", job->threads);
    const lern_status status =
        lern_matcher_new(&job->matcher, job->table, job->stream ? job->stream->sample : NULL, &options);
    progress_end();
    check(status);
    buffer_free(&pairings);
    lern_matcher_describe(job->matcher, &job->learnt);
    if (!job->line_was_given)
        job->line = option_value(given, &one_to_one_option) ? job->learnt.one_to_one_line : job->learnt.line;
    columns_report(job);
}

static int run(const arguments *given)
{
    check_usage(given);
    team_join(true);
    match_job job = {.threads = option_threads(given),
                     .listed = option_count(given, &candidates_option, 0),
                     .explains = option_value(given, &explain_option)};
    take_line(&job, given);
    const bool one_to_one = option_value(given, &one_to_one_option);
    files_open(&job, given, one_to_one);
    if (job.listed > job.info.rows)
        job.listed = job.info.rows + 1;
    learn_matcher(&job, given);

    bool found = false;
    if (job.stream)
        found = one_to_one ? match_one_to_one(&job) : match_queries(&job);
    else
        found = option_value(given, &groups_option) ? match_groups(&job) : match_duplicates(&job);
    lern_matcher_free(job.matcher);
    files_close(&job);
    return found ? STATUS_DONE : STATUS_NOTHING_FOUND;
}

const command match_command = {
    .name = "match",
    .summary = "pair the rows of two tables, or find the duplicates in one",
    .usage = "FILE [QUERIES] [OPTION]...",
    .description =
        "Gives each row of QUERIES its partner in FILE, or none. With no QUERIES, finds FILE's duplicates.\n"
        "FILE is a learnt file or a table; '-' is standard input. The columns to compare, their weights, "
        "and\n"
        "the line that a partner's score must reach are all worked out from the tables.\n",
    .examples = "  lern match people.csv visitors.csv\n"
                "  lern match people.csv visitors.csv --id number=badge --one-to-one -o matches.csv\n"
                "  lern match people.csv visitors.csv --on name:2 --on city -k 3 --explain\n"
                "  lern match contacts.csv --groups\n",
    .options = (const option *const[]){&match_id_option, &on_option, &exact_option, &min_score_option,
                                       &candidates_option, &one_to_one_option, &groups_option,
                                       &explain_option, &match_output_option, &format_option, READING_OPTIONS,
                                       QUERY_READING_OPTIONS, &threads_option, &help_option, NULL},
    .suits_teams = true,
    .fewest_operands = 1,
    .most_operands = 2,
    .run = run,
};
