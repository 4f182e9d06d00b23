#include "match/search.h"

#include "base/team.h"
#include "match/copies.h"
#include "match/tuning.h"
#include "table/agree.h"
#include "table/hits.h"
#include "table/scan.h"

enum {
    WIDEST_TILE = 256,
    /* More than all the other features together, so that no row without it reaches the least sum. */
    REQUIRED_WEIGHT = 2048
};

static bool is_small(const lern_matcher *matcher)
{
    return matcher->table->contents.rows <= LERN_SMALL_TABLE;
}

static size_t keep_for(const lern_search *search, lern_shape shape)
{
    const lern_contents *contents = &search->matcher->table->contents;
    const size_t more = lern_min(lern_max(search->k, LERN_MATCH_RESULTS) - LERN_MATCH_RESULTS, LERN_MAX_ROWS);
    const size_t usual = (size_t)LERN_CANDIDATES * (is_small(search->matcher) ? 2 : 1);
    return lern_min(usual + 2 * more, contents->shape_rows[shape]);
}

size_t lern_search_width(const lern_search *search)
{
    return keep_for(search, LERN_WORDS) + keep_for(search, LERN_PHRASES);
}

/* A blank on either side never excludes a row. */
static lern_status admit(const void *context, lern_workspace *space, size_t row, bool *admitted)
{
    const lern_match_query *query = context;
    const lern_matcher *matcher = query->matcher;
    const lern_segment *segment = lern_contents_segment(&matcher->table->contents, row);
    *admitted =
        query->groups ? query->groups[row] != query->groups[query->own_row] : (int64_t)row != query->own_row;
    for (size_t i = 0; *admitted && i < matcher->count; i++) {
        if (!matcher->pairings[i].exact)
            continue;
        lern_text cell = {0};
        space->folded.letters.count = 0;
        LERN_TRY(lern_fold(&space->folded, query->cells[i]));
        const size_t letters = space->folded.letters.count;
        LERN_TRY(lern_segment_fold(segment, row - segment->first_row, (size_t)matcher->pairings[i].column,
                                   &space->folded, &cell));
        const lern_letters stored = lern_folded_from(&space->folded, letters);
        cell = lern_profile_clean(&matcher->profiles[matcher->pairings[i].column], cell);
        if (letters == 0 || stored.count == 0 || cell.size == 0)
            continue;
        const lern_relation relation = lern_relate(matcher, &matcher->pairings[i], query->cells[i], cell);
        *admitted = relation == LERN_OTHER_TEXT
                        ? lern_same_letters((lern_letters){space->folded.letters.items, letters}, stored)
                        : relation == LERN_SAME;
    }
    return LERN_OK;
}

/* Whether the rows that an exact column admits are either empty there or spelt as the query is. */
static bool is_spelt_alike(const lern_matcher *matcher, const lern_pairing *pairing)
{
    const lern_profile *own = &matcher->profiles[pairing->column],
                       *query = &matcher->query_profiles[pairing->query_column];
    const bool by_value =
        (own->numbers && query->numbers) || (own->dates && query->dates) || (own->serials && query->serials);
    return !(own->markers & own->blanks) &&
           (!by_value || (own->form && own->form == query->form && own->day_order == query->day_order));
}

/* Leaves an exact cue one feature that every equal cell has, and puts the blank cells' feature beside it. */
static void require(lern_coded_query *coded, const lern_coded_cue *cue, const lern_schema *schema)
{
    uint16_t *weights = coded->weights.items + cue->first_key;
    const lern_key *keys = coded->keys.items + cue->first_key;
    size_t rarest = cue->keys;
    for (size_t i = 0; i < cue->keys; i++)
        if (lern_kind_of(keys[i]) <= LERN_KEY_TRIPLE && (rarest == cue->keys || weights[i] > weights[rarest]))
            rarest = i;
    for (size_t i = 0; i < cue->keys; i++)
        weights[i] = i == rarest ? REQUIRED_WEIGHT : 0;
    coded->keys.items[coded->keys.count] =
        lern_in_space(lern_make_key(LERN_KEY_BLANK, 0), lern_space_of(schema, cue->column));
    coded->weights.items[coded->keys.count++] = REQUIRED_WEIGHT;
    coded->pooling.least_sum += REQUIRED_WEIGHT;
}

/* Leaves a weight for only the `most` heaviest of a cue's features, and gives their total. */
static uint32_t keep_rarest(uint16_t *weights, size_t count, size_t most)
{
    size_t wanted[LERN_HEAVIEST + 1] = {0};
    for (size_t i = 0; i < count; i++)
        wanted[weights[i]]++;
    for (size_t weight = LERN_HEAVIEST; weight > 0; most -= wanted[weight--])
        wanted[weight] = lern_min(wanted[weight], most);
    /* From the end, where the features of whole words are. */
    uint32_t total = 0;
    for (size_t i = count; i-- > 0; total += weights[i]) {
        if (wanted[weights[i]])
            wanted[weights[i]]--;
        else
            weights[i] = 0;
    }
    return total;
}

/* Gives a cue's features their column's share of the sum, however long the cell. In a large table each
 * feature is dear, so only the rarest are used, and with weights of one bit, which are added in one pass. */
static void share_out(lern_coded_query *coded, const lern_coded_cue *cue, double share, bool small)
{
    uint16_t *weights = coded->weights.items + cue->first_key;
    const size_t most =
        lern_max((size_t)(share * (small ? LERN_FINE_FEATURES : LERN_FEATURES)) + 1, cue->keys / 4);
    const double whole = share * (small ? LERN_FINE_SEARCH_WEIGHT : LERN_SEARCH_WEIGHT);
    const double scale = whole / (keep_rarest(weights, cue->keys, most) + LERN_SLACK_WEIGHT);
    for (size_t i = 0; i < cue->keys; i++) {
        const double weight = weights[i] * scale;
        weights[i] = (uint16_t)(small ? weight + 0.5 : 1U << lern_bit_length((uint32_t)(weight * 1.41)) >> 1);
    }
}

static lern_status pool_keys(lern_coded_query *coded, const lern_match_query *query)
{
    const lern_matcher *matcher = query->matcher;
    LERN_TRY(LERN_RESERVE(coded->keys, coded->keys.count + LERN_MOST_EXACT));
    LERN_TRY(LERN_RESERVE(coded->weights, coded->keys.count + LERN_MOST_EXACT));
    coded->pooling = (lern_pooling){.is_on = true, .context = query};
    double shares = 0;
    for (size_t i = 0; i < coded->cues.count; i++)
        shares += matcher->rules[coded->cues.items[i].place].search_share;
    for (const lern_coded_cue *cue = coded->cues.items; cue < coded->cues.items + coded->cues.count; cue++) {
        const bool exact = matcher->pairings[cue->place].exact;
        if (exact || query->own_row >= 0)
            coded->pooling.admit = admit;
        if (exact && lern_space_count(&matcher->table->schema) > 1 &&
            is_spelt_alike(matcher, &matcher->pairings[cue->place]))
            require(coded, cue, &matcher->table->schema);
        else if (cue->keys)
            share_out(coded, cue, matcher->rules[cue->place].search_share / shares, is_small(matcher));
    }
    size_t kept = 0;
    for (size_t i = 0; i < coded->keys.count; i++) {
        coded->keys.items[kept] = coded->keys.items[i];
        coded->weights.items[kept] = coded->weights.items[i];
        kept += coded->weights.items[i] > 0;
    }
    coded->keys.count = kept;
    return LERN_OK;
}

static lern_status start_query(const lern_search *search, size_t place, lern_match_query *query,
                               lern_coded_query *coded)
{
    const size_t row = search->sampled ? lern_sampled_row(search->queries, place, search->count)
                       : search->rows  ? search->rows[place]
                                       : search->first + place;
    LERN_TRY(lern_match_query_at(query, search->matcher, search->queries, row));
    query->groups = search->groups;
    LERN_TRY(lern_match_code(coded, query));
    LERN_TRY(pool_keys(coded, query));
    for (size_t shape = 0; shape < LERN_SHAPES; shape++)
        LERN_TRY(lern_shortlist_start(&coded->shortlists[shape], keep_for(search, shape)));
    return LERN_OK;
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
    const lern_coded_query *coded = &self->space->queries.items[index];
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
    LERN_TRY(lern_scan(self->search->matcher->table, self->space, count));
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
    tile model = {.search = search,
                  .team = lern_dividing_team(run),
                  .size = lern_min(lern_tile_size(search->matcher->table, search->count, run), WIDEST_TILE)};
    return lern_team_run(run, (search->count + model.size - 1) / model.size, run_tile, &model);
}

typedef struct results {
    lern_hit *hits;
    size_t k;
} results;

static void keep_best(void *context, const lern_candidates *found)
{
    const results *into = context;
    lern_hits_choose(found->rows, found->count, into->hits + found->place * into->k, into->k);
}

static lern_status search_each(lern_search search, const lern_run *run, lern_hit *hits)
{
    results into = {hits, search.k};
    search.receive = keep_best;
    search.context = &into;
    for (size_t i = 0; i < search.count * search.k; i++)
        hits[i] = (lern_hit){-1, 0};
    LERN_TRY(lern_search_run(&search, run));
    return lern_agree_hits(lern_team_of(run), 0, hits, search.count, search.k);
}

lern_status lern_search_hits(lern_search search, const lern_run *run, lern_hit *hits)
{
    if (search.rows || search.count < 2)
        return search_each(search, run, hits);
    lern_copies copies = {0};
    lern_search distinct = search;
    lern_status status = lern_copies_find(&copies, &search);
    if (lern_team_of(run))
        status = lern_team_agree(run->team, status);
    distinct.rows = copies.rows;
    distinct.count = copies.count;
    if (status == LERN_OK)
        status = search_each(distinct, run, hits);
    /* From the end, so that no hits are overwritten before they have moved. */
    for (size_t i = copies.count; status == LERN_OK && i-- > 0;)
        memmove(hits + (copies.rows[i] - search.first) * search.k, hits + i * search.k,
                search.k * sizeof *hits);
    for (size_t place = 0; status == LERN_OK && place < search.count; place++)
        memmove(hits + place * search.k, hits + copies.models[place] * search.k, search.k * sizeof *hits);
    lern_copies_free(&copies);
    return status;
}
