#include "match/search.h"

#include "base/team.h"
#include "match/candidates.h"
#include "match/shared_scan.h"
#include "table/agree.h"
#include "table/scan.h"

size_t lern_search_width(const lern_search *search)
{
    return lern_most_candidates(search->matcher, search->k);
}

static lern_status start_query(const lern_search *search, size_t place, lern_match_query *query,
                               lern_coded_query *coded)
{
    const size_t row = search->sampled ? lern_sampled_row(search->queries, place, search->count)
                       : search->rows  ? search->rows[place]
                                       : search->first + place;
    LERN_TRY(lern_match_query_at(query, search->matcher, search->queries, row));
    query->groups = search->groups;
    query->word_counts = search->word_counts;
    LERN_TRY(lern_match_code(coded, query));
    return lern_candidates_start(coded, query, search->k);
}

typedef struct tile {
    const lern_search *search;
    const lern_team *team; /* if it divides the matrix */
    size_t size, first;
    lern_workspace *space;
    lern_match_query *queries;
    lern_comparison *comparisons;
} tile;

static lern_status finish_query(const tile *self, size_t index, size_t place)
{
    const lern_matcher *matcher = self->search->matcher;
    lern_coded_query *coded = &self->space->queries.items[index];
    lern_candidates_thin(coded, &self->queries[index], self->search->k);
    lern_candidates found = {place, self->space->candidates.items, self->comparisons, 0, coded->shortlists};
    for (size_t shape = 0; shape < LERN_SHAPES; shape++)
        found.count += lern_shortlist_rows(&coded->shortlists[shape], found.rows + found.count);
    LERN_TRY(
        lern_compare(self->space, &self->queries[index], coded, found.rows, found.count, self->comparisons));
    for (size_t i = 0; i < found.count; i++)
        found.rows[i].score = lern_match_score(matcher, self->comparisons + i * matcher->count);
    self->search->receive(self->search->context, &found);
    return LERN_OK;
}

static lern_status start_in_tile(const void *context, lern_workspace *space, size_t index)
{
    const tile *self = context;
    return start_query(self->search, self->first + index, &self->queries[index],
                       &space->queries.items[index]);
}

static lern_status search_tile(const tile *self, size_t count, unsigned channel)
{
    self->space->census.team = self->team;
    self->space->channel = channel;
    LERN_TRY(LERN_RESERVE(self->space->candidates, lern_search_width(self->search)));
    LERN_TRY(lern_start_tile(self->space, count, start_in_tile, self));
    LERN_TRY(lern_shared_scan(self->search->matcher->table, self->space, count));
    LERN_TRY(lern_agree_shortlists(self->space, count));
    for (size_t i = 0; i < count; i++)
        LERN_TRY(finish_query(self, i, self->first + i));
    return LERN_OK;
}

static lern_status run_tile(void *context, size_t task, unsigned worker)
{
    tile self = *(const tile *)context;
    const lern_matcher *matcher = self.search->matcher;
    self.first = task * self.size;
    const size_t count = lern_min(self.search->count - self.first, self.size);
    self.queries = lern_alloc(count, sizeof *self.queries);
    self.comparisons = lern_alloc(lern_search_width(self.search) * matcher->count, sizeof *self.comparisons);
    lern_status status =
        self.queries && self.comparisons ? lern_workspace_take(matcher->table, &self.space) : LERN_NO_MEMORY;
    if (status == LERN_OK)
        status = search_tile(&self, count, worker);
    lern_workspace_return(matcher->table, self.space);
    lern_free(self.queries);
    lern_free(self.comparisons);
    return status;
}

lern_status lern_search_run(const lern_search *search, const lern_run *run)
{
    tile model = {
        .search = search,
        .team = lern_dividing_team(run),
        .size = lern_min(lern_tile_size(search->matcher->table, search->count, run), LERN_WIDEST_MATCH_TILE)};
    return lern_team_run(run, (search->count + model.size - 1) / model.size, run_tile, &model);
}
