/* One table: its duplicate pairs, each row's candidates, or its groups. */
#include "base/message.h"
#include "base/progress.h"
#include "match/results.h"
#include "match/summary.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct row_pair {
    uint32_t earlier, later;
    double score;
} row_pair;

typedef struct duplicates {
    const match_job *job;
    match_results results;
    buffer pairs;
    uint64_t written;
    uint64_t crowded; /* rows whose every candidate is a duplicate, so that there may be more */
} duplicates;

static void gather_pairs(duplicates *self, uint32_t index, const lern_hit *hits)
{
    for (size_t i = 0; i < CANDIDATES && reaches_line(self->job, hits[i]); i++) {
        const uint32_t other = (uint32_t)hits[i].row;
        const row_pair pair = {index < other ? index : other, index < other ? other : index, hits[i].score};
        buffer_add(&self->pairs, &pair, sizeof pair);
    }
    self->crowded += reaches_line(self->job, hits[CANDIDATES - 1]);
}

/* By earlier row, then best first. */
static int compare_pairs(const void *one, const void *other)
{
    const row_pair *a = one, *b = other;
    if (a->earlier != b->earlier)
        return a->earlier < b->earlier ? -1 : 1;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->later > b->later) - (a->later < b->later);
}

/* Either row of a pair may have found the other, and with its own score. The better one is written. */
static void write_pairs(duplicates *self)
{
    row_pair *pairs = (row_pair *)self->pairs.bytes;
    const size_t count = self->pairs.size / sizeof *pairs;
    if (count == 0)
        return;
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    uint32_t *written_under = allocate(self->job->info.rows, sizeof *written_under); /* from 1 */
    for (size_t i = 0, rank = 0; i < count; i++) {
        const row_pair pair = pairs[i];
        if (i == 0 || pair.earlier != pairs[i - 1].earlier) {
            results_set_query(&self->results, pair.earlier);
            rank = 0;
        }
        if (written_under[pair.later] == pair.earlier + 1)
            continue;
        written_under[pair.later] = pair.earlier + 1;
        results_write(&self->results, ++rank, (lern_hit){pair.later, pair.score});
        self->written++;
    }
    free(written_under);
}

static void find_within(const match_job *job, size_t first, size_t count, size_t k, lern_hit *hits)
{
    if (first > 0)
        progress_count("matched", first, "rows");
    const lern_run run = progress_begin(count == job->info.rows ? "matching" : NULL, job->threads);
    const lern_status status = lern_matcher_find_within(job->matcher, first, count, k, &run, hits);
    progress_end();
    check(status);
}

static void search(duplicates *self, score_tally *best)
{
    const match_job *job = self->job;
    const size_t k = job->listed > 0 ? job->listed : CANDIDATES, most = batch_rows(k);
    lern_hit *hits = allocate(most * k, sizeof *hits);
    for (size_t first = 0; first < job->info.rows; first += most) {
        const size_t count = job->info.rows - first < most ? job->info.rows - first : most;
        find_within(job, first, count, k, hits);
        for (size_t i = 0; i < count; i++) {
            tally_add(best, hits[i * k].score);
            if (job->listed > 0) {
                results_set_query(&self->results, first + i);
                self->written += results_list(&self->results, hits + i * k, k);
            } else {
                gather_pairs(self, (uint32_t)(first + i), hits + i * k);
            }
        }
    }
    free(hits);
}

bool match_duplicates(const match_job *job)
{
    duplicates self = {.job = job, .results = results_open(job)};
    score_tally best = {0};
    search(&self, &best);
    write_pairs(&self);
    results_close(&self.results);
    if (self.crowded > 0)
        note("%" PRIu64
             " rows have %d duplicates or more, so some pairs may be missing; --groups joins them all",
             self.crowded, CANDIDATES);
    summarise(job, &best, "%" PRIu64 " %s%s among %zu rows", self.written,
              job->listed > 0 ? "candidate" : "duplicate pair", self.written == 1 ? "" : "s", job->info.rows);
    buffer_free(&self.pairs);
    return self.written > 0;
}

typedef struct group_place {
    uint32_t first, written;
} group_place;

bool match_groups(const match_job *job)
{
    const size_t rows = job->info.rows;
    lern_membership *members = allocate(rows, sizeof *members);
    const lern_run run = progress_begin("grouping", job->threads);
    const lern_status status = lern_matcher_group(job->matcher, job->line, &run, members);
    progress_end();
    check(status);

    match_results results = results_open_groups(job);
    score_tally best = {0};
    size_t groups = 0, alone = 0;
    group_place *places = allocate(rows + 1, sizeof *places);
    for (size_t i = 0; i < rows; i++) {
        group_place *place = &places[members[i].group];
        if (place->written++ == 0)
            place->first = (uint32_t)i;
        results_set_query(&results, place->first);
        results_write_member(&results, i, place->written, members[i]);
        tally_add(&best, members[i].score);
        groups = members[i].group > groups ? members[i].group : groups;
        alone += members[i].size == 1;
    }
    results_close(&results);
    summarise(job, &best, "%zu rows in %zu group%s, %zu with duplicates", rows, groups,
              groups == 1 ? "" : "s", groups - alone);
    free(places);
    free(members);
    return groups < rows;
}
