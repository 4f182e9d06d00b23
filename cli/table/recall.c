#include "table/recall.h"

#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "kinds/each.h"
#include "output/cells.h"
#include "table/hits.h"
#include "table/source.h"

const option results_option = {"results", 'k', "N", "give up to N rows for each query (default: 10)"};
const option method_option = {"method", 0, "NAME",
                              "align (the default), paper, jaccard, dice or tversky:A,B"};
const option min_score_option = {"min-score", 0, "SCORE", "leave out rows that score less, from 0 to 1"};
const option explain_option = {"explain", 0, NULL, "add each cue's own score"};

enum {
    BATCH_QUERIES = 1 << 14, /* enough for the library to share work between cues and among threads */
    BATCH_HITS = 1 << 20     /* bounds memory when k is large */
};

typedef struct tally {
    uint64_t queries, hits;
} tally;

static void check_usage(const arguments *given)
{
    if (given->operand_count == 1 && !option_value(given, &each_option) && !option_value(given, &in_option))
        fail("recall needs a cue, --in COLUMN=CUE or --each FILE; see 'lern recall --help'");
    each_check(given);
}

static double least_score(const arguments *given)
{
    const double least = option_share(given, &min_score_option, 0);
    if (least < 0 || least > 1)
        fail("--min-score takes a number from 0 to 1, such as 0.8, not %g", least);
    return least - HALF_LAST_DIGIT;
}

static lern_recall_options recall_options(const arguments *given)
{
    lern_recall_options options = LERN_RECALL_OPTIONS_INIT;
    options.k = option_count(given, &results_option, options.k);
    options.run.threads = option_threads(given);
    if (option_value(given, &method_option))
        check(lern_similarity_parse(&options.similarity, option_value(given, &method_option)));
    return options;
}

static size_t batch_size(size_t k)
{
    if (k <= BATCH_HITS / BATCH_QUERIES)
        return BATCH_QUERIES;
    return k < BATCH_HITS ? BATCH_HITS / k : 1;
}

static tally answer_all(queries *asked, const hit_writer *results)
{
    lern_recall_options options = *results->options;
    buffer room = {0};
    tally total = {0};
    while (queries_next(asked, batch_size(options.k))) {
        lern_hit *hits = (lern_hit *)buffer_room(&room, asked->count * options.k * sizeof *hits);
        const bool is_only_batch = total.queries == 0 && asked->finished;
        options.run = progress_begin(is_only_batch ? "recalling" : NULL, options.run.threads);
        const lern_status status =
            lern_table_recall(results->table, asked->batch, asked->count, &options, hits);
        progress_end();
        check(status);
        total.queries += asked->count;
        total.hits += team_leads() ? hits_write(results, hits) : 0;
        if (!asked->finished)
            each_report(results->out, asked->input_paused, total.queries);
    }
    buffer_free(&room);
    return total;
}

static bool is_asked_for_an_id(const hit_writer *results)
{
    int64_t found = -1;
    if (results->info.id_column != LERN_NO_COLUMN && results->asked->common_cues.count == 1)
        check(lern_table_find_id(results->table, text_list_at(&results->asked->common_cues, 0), &found));
    return found >= 0;
}

static void explain_silence(const hit_writer *results, tally total)
{
    if (results->info.rows == 0)
        note("nothing found: the table has no rows");
    else if (total.queries == 0 && results->asked->file)
        note("nothing found: %s holds no cues", results->asked->file->source.name);
    else if (total.queries == 0)
        note("nothing found: every cue is blank");
    else if (is_asked_for_an_id(results))
        note("nothing found: that is a row's id, and cues are not compared with ids; learn without --id for "
             "that");
    else if (results->for_people)
        note("nothing found");
}

int table_recall(const arguments *given, const char *path)
{
    check_usage(given);
    const double least = least_score(given);
    lern_recall_options options = recall_options(given);
    writer *out = writer_new(given);
    lern_table *table = source_open(path, given, queries_need_columns(given));
    queries asked;
    queries_open(&asked, table, given);

    hit_writer results = {.out = out, .table = table, .asked = &asked, .options = &options, .least = least};
    if (option_value(given, &explain_option))
        results.explained = queries_count_places(&asked);
    hits_open(&results);
    if (options.k > results.info.rows)
        options.k = results.info.rows > 0 ? results.info.rows : 1;
    const tally total = answer_all(&asked, &results);
    writer_close(out);
    if (total.hits == 0)
        explain_silence(&results, total);

    hits_close(&results);
    queries_close(&asked);
    lern_table_free(table);
    return total.hits > 0 ? STATUS_DONE : STATUS_NOTHING_FOUND;
}
