/* Two tables: each query's partner, or its candidates. */
#include "base/message.h"
#include "base/progress.h"
#include "match/results.h"
#include "match/summary.h"

#include <inttypes.h>
#include <stdlib.h>

static const lern_hit no_partner = {.row = -1};

/* Adds k candidates to `found` for each query of the stream's batch. */
static void find_batch(const match_job *job, size_t k, buffer *found, score_tally *best)
{
    const size_t count = lern_rows_count(job->stream->batch), size = count * k * sizeof(lern_hit);
    lern_hit *hits = (lern_hit *)buffer_room(found, size);
    const lern_run run = progress_begin(stream_is_one_batch(job->stream) ? "matching" : NULL, job->threads);
    const lern_status status = lern_matcher_find(job->matcher, job->stream->batch, k, &run, hits);
    progress_end();
    check(status);
    found->size += size;
    for (size_t i = 0; i < count; i++)
        tally_add(best, hits[i * k].score);
}

static void summarise_partners(const match_job *job, const score_tally *best, uint64_t partnered)
{
    summarise(job, best, "%" PRIu64 " of %" PRIu64 " queries matched, %" PRIu64 " without a partner",
              partnered, best->count, best->count - partnered);
}

bool match_queries(const match_job *job)
{
    const size_t k = job->listed > 0 ? job->listed : 1;
    match_results results = results_open(job);
    score_tally best = {0};
    buffer found = {0};
    uint64_t partnered = 0, listed = 0;
    for (; stream_next(job->stream, batch_rows(k)); found.size = 0) {
        find_batch(job, k, &found, &best);
        const lern_hit *hits = (const lern_hit *)found.bytes;
        for (size_t i = 0; i < lern_rows_count(job->stream->batch); i++, hits += k) {
            results_set_query(&results, i);
            partnered += reaches_line(job, *hits);
            if (job->listed > 0)
                listed += results_list(&results, hits, k);
            else
                results_write(&results, 1, reaches_line(job, *hits) ? *hits : no_partner);
        }
    }
    results_close(&results);
    summarise_partners(job, &best, partnered);
    buffer_free(&found);
    return (job->listed > 0 ? listed : partnered) > 0;
}

/* Reads every query, and gives each one's partner. */
static lern_hit *assign(const match_job *job, score_tally *best)
{
    buffer found = {0};
    while (stream_next(job->stream, batch_rows(CANDIDATES)))
        find_batch(job, CANDIDATES, &found, best);
    lern_hit *partners = allocate(best->count, sizeof *partners);
    if (best->count > 0)
        check(lern_match_one_to_one((const lern_hit *)found.bytes, best->count, CANDIDATES, job->line,
                                    partners));
    buffer_free(&found);
    return partners;
}

bool match_one_to_one(const match_job *job)
{
    score_tally best = {0};
    lern_hit *partners = assign(job, &best);
    match_results results = results_open(job);
    uint64_t partnered = 0;
    for (stream_rewind(job->stream); stream_next(job->stream, batch_rows(1));)
        for (size_t i = 0; i < lern_rows_count(job->stream->batch); i++) {
            const lern_hit partner = partners[job->stream->first + i];
            results_set_query(&results, i);
            results_write(&results, 1, partner);
            partnered += partner.row >= 0;
        }
    results_close(&results);
    summarise_partners(job, &best, partnered);
    free(partners);
    return partnered > 0;
}
