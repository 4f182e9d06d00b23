/* Recall: code each query, shortlist rows from the matrices, rescore those, and keep the best. */
#include "base/pool.h"
#include "code/similarity.h"
#include "table/fit.h"
#include "table/hits.h"
#include "table/scan.h"
#include "table/tuning.h"
#include "table/tversky.h"

#include <math.h>
#include <stdlib.h>

enum {
    USUAL_RESULTS = 10,
    LENGTH_CLASSES = 32
};

static const lern_recall_options defaults = LERN_RECALL_OPTIONS_INIT;

static lern_status check_options(const lern_recall_options *options)
{
    LERN_TRY(lern_check_options_version(options->version));
    if (options->k == 0)
        return lern_fail(LERN_INVALID, "k, the number of hits for each query, must be at least 1");
    return lern_similarity_check(&options->similarity);
}

static lern_status fit_cue(const lern_table *table, lern_workspace *space, const lern_coded_query *query,
                           size_t cue, const lern_similarity *similarity, const lern_hit *rows, size_t count,
                           double *fits)
{
    if (similarity->measure == LERN_MEASURE_TVERSKY)
        return lern_tversky_fit(table, space, &query->cues.items[cue], similarity, rows, count, fits);
    return lern_fit_cue(table, space, query, &query->cues.items[cue], rows, count, fits);
}

/* An unlikely row loses in proportion to its misfit, so a prior never overturns an exact match. */
static lern_status apply_prior(const lern_contents *contents, lern_hit *hit)
{
    const double on_misfit = 0.9, on_any = 1e-6;
    const lern_segment *segment = lern_contents_segment(contents, (size_t)hit->row);
    double likelihood = 0;
    LERN_TRY(lern_segment_likelihood(segment, (size_t)hit->row - segment->first_row, contents->top_prior,
                                     &likelihood));
    hit->score *= 1 - (1 - likelihood) * (on_misfit * (1 - hit->score) + on_any);
    return LERN_OK;
}

/* Scores the candidates from `first` on. */
static lern_status score_candidates(const lern_table *table, lern_workspace *space,
                                    const lern_coded_query *query, const lern_similarity *similarity,
                                    size_t first)
{
    const lern_outside *outside = &query->outside;
    lern_hit *rows = space->candidates.items + first;
    const size_t count = space->candidates.count - first, cues = query->cues.count;
    LERN_TRY(LERN_RESERVE(space->fits, (cues + outside->count) * count));
    double *fits = space->fits.items;
    for (size_t cue = 0; cue < cues; cue++)
        LERN_TRY(fit_cue(table, space, query, cue, similarity, rows, count, fits + cue * count));
    for (size_t i = 0; i < count; i++) {
        for (size_t cue = 0; cue < outside->count; cue++)
            fits[(cues + cue) * count + i] =
                outside->strengths.items[(size_t)rows[i].row * outside->count + cue];
        rows[i].score = lern_fits_intersect(fits + i, cues + outside->count, count);
        if (table->schema.prior_column >= 0 && similarity->measure == LERN_MEASURE_ALIGN)
            LERN_TRY(apply_prior(&table->contents, &rows[i]));
    }
    return LERN_OK;
}

static lern_status add_candidates(lern_workspace *space, const lern_shortlist *list)
{
    LERN_TRY(LERN_RESERVE(space->candidates, space->candidates.count + list->entries.count));
    space->candidates.count += lern_shortlist_rows(list, space->candidates.items + space->candidates.count);
    return LERN_OK;
}

/* Whether the cue may be the start of a word, since no row fits as well as such a word would. */
static bool wants_completions(const lern_workspace *space, const lern_coded_query *query)
{
    const size_t fewest_letters = 3;
    if (query->cues.count != 1 || query->words.count != 1 || query->word_keys.count == 0 ||
        query->cues.items[0].letters.count < fewest_letters ||
        query->cues.items[0].letters.count >= LERN_LONGEST_WORD)
        return false;
    const double completion = lern_completion_fit(query->cues.items[0].letters.count);
    bool wanted = true;
    for (size_t i = 0; i < space->candidates.count; i++)
        wanted &= space->candidates.items[i].score <= completion;
    return wanted;
}

/* Scores a further shortlist: the rows that the outside cues favour, or else any completions. */
static lern_status widen(const lern_table *table, lern_workspace *space, lern_coded_query *query,
                         const lern_recall_options *options)
{
    lern_shortlist *list = &query->shortlists[LERN_WORDS];
    const size_t scored = space->candidates.count;
    const size_t keep = lern_min(lern_max(options->k, USUAL_RESULTS), table->contents.rows);
    if (keep == 0 || (query->outside.count == 0 && !wants_completions(space, query)))
        return LERN_OK;
    LERN_TRY(lern_shortlist_start(list, keep));
    if (query->outside.count)
        lern_outside_scan(&query->outside, list);
    else
        LERN_TRY(lern_scan_completions(table, space, query));
    LERN_TRY(add_candidates(space, list));
    if (space->candidates.count == scored)
        return LERN_OK;
    LERN_TRY(score_candidates(table, space, query, &options->similarity, scored));
    space->candidates.count = lern_hits_unique(space->candidates.items, space->candidates.count);
    return LERN_OK;
}

static lern_status choose_hits(const lern_table *table, lern_workspace *space, lern_coded_query *query,
                               const lern_recall_options *options, lern_hit *hits)
{
    space->candidates.count = 0;
    for (size_t shape = 0; shape < LERN_SHAPES; shape++)
        LERN_TRY(add_candidates(space, &query->shortlists[shape]));
    LERN_TRY(score_candidates(table, space, query, &options->similarity, 0));
    if (options->similarity.measure == LERN_MEASURE_ALIGN)
        LERN_TRY(widen(table, space, query, options));
    lern_hits_choose(space->candidates.items, space->candidates.count, hits, options->k);
    return LERN_OK;
}

typedef struct batch {
    const lern_table *table;
    const lern_query *queries;
    size_t count;
    const lern_recall_options *options;
    lern_hit *hits;
    const size_t *order; /* of the queries, or NULL for their own */
    size_t tile;
} batch;

static size_t query_at(const batch *work, size_t place)
{
    return work->order ? work->order[place] : place;
}

static lern_status start_query(const batch *work, size_t index, lern_coded_query *coded)
{
    const lern_status status = lern_query_code(coded, work->table, &work->queries[index]);
    if (status != LERN_OK)
        return work->count > 1 ? lern_fail(status, "query %zu: %s", index + 1, lern_error()) : status;
    if (coded->outside.count && work->options->similarity.measure != LERN_MEASURE_ALIGN)
        return lern_fail(LERN_INVALID, "outside cues need the align method");
    const size_t *rows = work->table->contents.shape_rows;
    const size_t pairs = lern_max(coded->word_keys.count, 1),
                 words = LERN_WORD_SHORTLIST_BUDGET / (pairs * pairs);
    const size_t usual[LERN_SHAPES] = {
        lern_min(lern_max(words, LERN_FEWEST_WORD_SHORTLIST), LERN_MOST_WORD_SHORTLIST),
        LERN_PHRASE_SHORTLIST};
    const size_t more = lern_min(lern_max(work->options->k, USUAL_RESULTS) - USUAL_RESULTS, LERN_MAX_ROWS);
    for (size_t shape = 0; shape < LERN_SHAPES; shape++) {
        const size_t keep = usual[shape] * (coded->cues.count + coded->outside.count > 1 ? 4 : 1) + 2 * more;
        LERN_TRY(lern_shortlist_start(&coded->shortlists[shape], lern_min(keep, rows[shape])));
    }
    return LERN_OK;
}

static lern_status recall_tile(const batch *work, lern_workspace *space, size_t first, size_t count)
{
    const lern_recall_options *options = work->options;
    LERN_TRY(lern_workspace_widen(space, count));
    for (size_t i = 0; i < count; i++) {
        LERN_TRY(start_query(work, query_at(work, first + i), &space->queries.items[i]));
        if (options->similarity.measure == LERN_MEASURE_TVERSKY)
            LERN_TRY(lern_tversky_scan(work->table, space, &space->queries.items[i], &options->similarity));
    }
    if (options->similarity.measure == LERN_MEASURE_ALIGN)
        LERN_TRY(lern_scan(work->table, space, count));
    for (size_t i = 0; i < count; i++)
        LERN_TRY(choose_hits(work->table, space, &space->queries.items[i], options,
                             work->hits + query_at(work, first + i) * options->k));
    return LERN_OK;
}

static lern_status run_tile(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const batch *work = context;
    const size_t first = task * work->tile;
    lern_workspace *space = NULL;
    LERN_TRY(lern_workspace_take(work->table, &space));
    const lern_status status = recall_tile(work, space, first, lern_min(work->count - first, work->tile));
    lern_workspace_return(work->table, space);
    return status;
}

static size_t length_class(const lern_query *query)
{
    return query->count ? lern_min(query->cues[0].text.size, LENGTH_CLASSES - 1) : 0;
}

/* Cues of one length visit the same blocks of words. */
static void order_by_length(const lern_query *queries, size_t count, size_t *order)
{
    size_t starts[LENGTH_CLASSES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[length_class(&queries[i]) + 1]++;
    for (size_t length = 1; length < LENGTH_CLASSES; length++)
        starts[length] += starts[length - 1];
    for (size_t i = 0; i < count; i++)
        order[starts[length_class(&queries[i])]++] = i;
}

/* Tiles that are sorted by length meet bad queries out of order, which would let threads change the message.
 */
static lern_status find_first_refusal(const batch *work, lern_status met)
{
    lern_coded_query coded = {0};
    lern_status status = LERN_OK;
    for (size_t i = 0; status == LERN_OK && i < work->count; i++)
        status = start_query(work, i, &coded);
    lern_query_free(&coded);
    return status == LERN_OK ? met : status;
}

lern_status lern_table_recall(const lern_table *table, const lern_query *queries, size_t count,
                              const lern_recall_options *options, lern_hit *hits)
{
    batch work = {table, queries, count, options ? options : &defaults, hits, NULL, 0};
    LERN_TRY(check_options(work.options));
    size_t *order = NULL;
    lern_table_begin_reading(table);
    work.tile = lern_tile_size(table, count, &work.options->run);
    lern_table_end_reading(table);
    /* Each query with outside cues holds a strength for every row. */
    for (size_t i = 0; i < count; i++)
        work.tile = queries[i].outside_count ? 1 : work.tile;
    if (count > work.tile) {
        if (!(work.order = order = lern_alloc(count, sizeof *order)))
            return LERN_NO_MEMORY;
        order_by_length(queries, count, order);
    }
    lern_table_begin_reading(table);
    lern_status status =
        lern_pool_run(&work.options->run, (count + work.tile - 1) / work.tile, run_tile, &work);
    if (order && (status == LERN_INVALID || status == LERN_TOO_LARGE))
        status = find_first_refusal(&work, status);
    lern_table_end_reading(table);
    lern_free(order);
    return status;
}

static lern_status explain(const lern_table *table, lern_workspace *space, const lern_query *query,
                           size_t row, const lern_similarity *similarity, double *scores)
{
    LERN_TRY(lern_workspace_widen(space, 1));
    lern_coded_query *coded = space->queries.items;
    LERN_TRY(lern_table_check_row(table, row));
    LERN_TRY(lern_query_code(coded, table, query));
    for (size_t place = 0; place < query->count; place++)
        scores[place] = NAN;
    for (size_t cue = 0; cue < coded->cues.count; cue++) {
        double fit = 0;
        LERN_TRY(fit_cue(table, space, coded, cue, similarity, &(lern_hit){(int64_t)row, 0}, 1, &fit));
        scores[coded->cues.items[cue].place] = fit < 0 ? 0 : fit;
    }
    for (size_t cue = 0; cue < query->outside_count; cue++)
        scores[query->count + cue] = coded->outside.strengths.items[row * query->outside_count + cue];
    return LERN_OK;
}

lern_status lern_table_explain(const lern_table *table, const lern_query *query, size_t row,
                               const lern_recall_options *options, double *scores)
{
    options = options ? options : &defaults;
    LERN_TRY(check_options(options));
    lern_workspace *space = NULL;
    LERN_TRY(lern_workspace_take(table, &space));
    lern_table_begin_reading(table);
    const lern_status status = explain(table, space, query, row, &options->similarity, scores);
    lern_table_end_reading(table);
    lern_workspace_return(table, space);
    return status;
}
