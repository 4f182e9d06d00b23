#include "match/trial.h"

#include "base/team.h"
#include "match/tuning.h"
#include "table/hits.h"

#include <string.h>

static void record(void *context, const lern_candidates *found)
{
    const lern_trial *trial = context;
    const size_t first = found->place * trial->width, pairings = trial->matcher->count;
    trial->counts[found->place] = found->count;
    /* In the order of the rows, so that ties between places fall as they would between rows. */
    for (size_t i = 0; i < found->count; i++) {
        size_t place = first;
        for (size_t shape = 0; shape < LERN_SHAPES; shape++)
            place += lern_shortlist_before(&found->shortlists[shape], (size_t)found->rows[i].row);
        trial->rows[place] = (size_t)found->rows[i].row;
        memcpy(trial->comparisons + place * pairings, found->comparisons + i * pairings,
               pairings * sizeof *found->comparisons);
    }
}

lern_status lern_trial_run(lern_trial *trial, const lern_matcher *matcher, lern_row_source queries,
                           size_t size, const lern_run *run)
{
    lern_search search = {.matcher = matcher,
                          .queries = queries,
                          .count = lern_min(size, lern_source_count(queries)),
                          .sampled = true,
                          .receive = record,
                          .context = trial};
    *trial = (lern_trial){.matcher = matcher, .queries = search.count, .width = lern_search_width(&search)};
    trial->queries_per_row = (double)lern_source_count(queries) / (double)(matcher->table->contents.rows + 1);
    const size_t places = trial->queries * trial->width;
    trial->counts = lern_alloc_zeroed(trial->queries, sizeof *trial->counts);
    trial->rows = lern_alloc_zeroed(places, sizeof *trial->rows);
    trial->comparisons = lern_alloc_zeroed(places * matcher->count, sizeof *trial->comparisons);
    trial->ranked = lern_alloc(places, sizeof *trial->ranked);
    trial->leads = lern_alloc(trial->queries, sizeof *trial->leads);
    if (!trial->counts || !trial->rows || !trial->comparisons || !trial->ranked || !trial->leads)
        return LERN_NO_MEMORY;
    LERN_TRY(lern_word_counts_new(&trial->word_counts, matcher));
    search.word_counts = trial->word_counts;
    LERN_TRY(lern_search_run(&search, run));
    const lern_team *team = lern_team_of(run);
    if (team) {
        team->sum(team->context, 0, trial->counts, trial->queries);
        team->sum(team->context, 0, trial->rows, places);
        lern_team_unite(team, 0, trial->comparisons, places * matcher->count * sizeof *trial->comparisons);
    }
    return LERN_OK;
}

void lern_trial_free(lern_trial *trial)
{
    lern_free(trial->word_counts);
    lern_free(trial->counts);
    lern_free(trial->rows);
    lern_free(trial->comparisons);
    lern_free(trial->ranked);
    lern_free(trial->leads);
}

static double luck_of(const lern_trial *trial, size_t query, size_t rank)
{
    unsigned surprise = 0;
    for (size_t i = 0; i < trial->matcher->count; i++)
        if (!trial->matcher->rules[i].is_skimmed)
            surprise += lern_trial_comparison(trial, query, rank, i).surprise;
    return lern_luck(trial->word_counts, surprise);
}

static void rank_query(lern_trial *trial, size_t query)
{
    const lern_matcher *matcher = trial->matcher;
    lern_hit *ranked = trial->ranked + query * trial->width;
    const lern_comparison *comparisons = trial->comparisons + query * trial->width * matcher->count;
    for (size_t i = 0; i < trial->counts[query]; i++)
        ranked[i] = (lern_hit){(int64_t)i, lern_match_score(matcher, comparisons + i * matcher->count)};
    lern_hits_sort(ranked, trial->counts[query]);
    lern_lead *lead = &trial->leads[query];
    *lead = (lern_lead){.count = lern_min(trial->counts[query], LERN_MATCH_RESULTS)};
    for (size_t rank = 0; rank < lead->count; rank++)
        lead->scores[rank] = ranked[rank].score, lead->lucks[rank] = luck_of(trial, query, rank);
}

/* Gives the share of queries with a partner. */
static double judge(lern_trial *trial, double least_copy)
{
    double partners = 0;
    for (size_t query = 0; query < trial->queries; query++)
        lern_find_rival(&trial->leads[query], least_copy);
    trial->lines =
        lern_draw_lines(trial->leads, trial->queries, trial->queries_per_row, trial->matcher->within);
    for (size_t query = 0; query < trial->queries; query++)
        partners += trial->leads[query].chance;
    return partners / (double)lern_max(trial->queries, 1);
}

void lern_trial_rank(lern_trial *trial)
{
    for (size_t query = 0; query < trial->queries; query++)
        rank_query(trial, query);
    /* Where partners are few, a best candidate with others close behind is more likely one of a crowd of
     * strangers. */
    if (judge(trial, 0) < LERN_FEW_PARTNERS && !trial->matcher->within)
        judge(trial, LERN_LEAST_COPY);
}
