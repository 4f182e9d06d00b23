#include "match/trial.h"

#include "base/team.h"
#include "match/tuning.h"
#include "table/hits.h"

#include <string.h>

enum {
    CROWDS_READ = 64
};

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

lern_status lern_trial_run(lern_trial *trial, const lern_matcher *matcher, lern_source queries, size_t size,
                           const lern_run *run)
{
    const lern_search search = {.matcher = matcher,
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
    lern_free(trial->counts);
    lern_free(trial->rows);
    lern_free(trial->comparisons);
    lern_free(trial->ranked);
    lern_free(trial->leads);
}

static void rank(lern_trial *trial)
{
    const double least_copy = trial->has_look_alikes ? LERN_LEAST_COPY : 0;
    for (size_t query = 0; query < trial->queries; query++) {
        lern_hit *ranked = trial->ranked + query * trial->width;
        const lern_comparison *comparisons =
            trial->comparisons + query * trial->width * trial->matcher->count;
        for (size_t i = 0; i < trial->counts[query]; i++)
            ranked[i] = (lern_hit){(int64_t)i,
                                   lern_match_score(trial->matcher, comparisons + i * trial->matcher->count)};
        lern_hits_sort(ranked, trial->counts[query]);
        trial->leads[query] = lern_lead_of(ranked, trial->counts[query], least_copy);
    }
    trial->lines =
        lern_draw_lines(trial->leads, trial->queries, trial->queries_per_row, trial->has_look_alikes);
}

static lern_status sketch_row(const lern_matcher *matcher, size_t row, lern_sketch *sketch)
{
    *sketch = (lern_sketch){0};
    for (size_t column = 0; column < matcher->table->schema.columns; column++) {
        lern_text cell = {0};
        if (matcher->is_compared[column])
            LERN_TRY(lern_source_cell((lern_source){.table = matcher->table}, row, column, &cell));
        for (size_t i = 1; i < lern_min(cell.size, LERN_ROW_CELL_BYTES); i++) {
            const unsigned place =
                lern_sketch_place((uint8_t)cell.bytes[i - 1] | ' ', (uint8_t)cell.bytes[i] | ' ');
            sketch->bits[place / 64] |= (uint64_t)1 << place % 64;
        }
    }
    return LERN_OK;
}

/* Dice's measure of the first and last rows above a query's rival. */
static lern_status measure_crowd(const lern_trial *trial, size_t query, double *likeness)
{
    lern_sketch first, last;
    LERN_TRY(sketch_row(trial->matcher, trial->rows[lern_trial_place(trial, query, 0)], &first));
    LERN_TRY(sketch_row(trial->matcher,
                        trial->rows[lern_trial_place(trial, query, trial->leads[query].rival_rank - 1)],
                        &last));
    int shared = 0, all = 0;
    for (size_t i = 0; i < sizeof first.bits / sizeof *first.bits; i++) {
        shared += __builtin_popcountll(first.bits[i] & last.bits[i]);
        all += __builtin_popcountll(first.bits[i]) + __builtin_popcountll(last.bits[i]);
    }
    *likeness = all ? 2.0 * shared / all : 1;
    return LERN_OK;
}

/* A stranger called Novak fits every Novak about equally, and the rest far worse. That looks like a partner
 * with copies, and if it is believed then every query has one. */
static lern_status find_look_alikes(lern_trial *trial)
{
    double partners = 0, crowded = 0, scores = 0, read = 0, likenesses = 0;
    for (size_t query = 0; query < trial->queries; query++) {
        const lern_lead *lead = &trial->leads[query];
        partners += lead->chance;
        if (lead->rival_rank < 2)
            continue;
        crowded += lead->chance, scores += lead->chance * lead->best;
        if (lead->chance > 0.5 && read < CROWDS_READ) {
            double likeness = 0;
            LERN_TRY(measure_crowd(trial, query, &likeness));
            likenesses += likeness, read++;
        }
    }
    trial->has_look_alikes = crowded > LERN_CROWDED_SHARE * partners && scores < LERN_NEAR_CROWD * crowded &&
                             likenesses < LERN_ALIKE_CROWD * read;
    return LERN_OK;
}

lern_status lern_trial_rank(lern_trial *trial)
{
    rank(trial);
    if (trial->has_look_alikes)
        return LERN_OK;
    LERN_TRY(find_look_alikes(trial));
    if (trial->has_look_alikes)
        rank(trial);
    return LERN_OK;
}
