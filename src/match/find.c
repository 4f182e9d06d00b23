#include "match/find.h"

#include "base/best.h"
#include "base/team.h"
#include "match/copies.h"
#include "table/agree.h"
#include "table/hits.h"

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
    lern_pad_hits(hits, 0, search.count * search.k);
    LERN_TRY(lern_search_run(&search, run));
    return lern_agree_hits(lern_team_of(run), 0, hits, search.count, search.k);
}

/* What becomes of each query of a batch. */
typedef struct plan {
    uint32_t *models;                  /* the place of the query whose hits it shares, which may be its own */
    const lern_known_answer **answers; /* that the matcher has for it, or NULL */
    uint32_t *rows;                    /* of those that are left to search for, in order */
    size_t count;
} plan;

static lern_status make_plan(plan *self, const lern_search *search)
{
    self->models = lern_alloc(search->count, sizeof *self->models);
    self->answers = lern_alloc_zeroed(search->count, sizeof(lern_known_answer *));
    self->rows = lern_alloc(search->count, sizeof *self->rows);
    if (!self->models || !self->answers || !self->rows)
        return LERN_NO_MEMORY;
    LERN_TRY(lern_copies_find(search, self->models));
    for (size_t place = 0; place < search->count; place++) {
        if (self->models[place] != place)
            continue;
        lern_match_query query;
        LERN_TRY(lern_match_query_at(&query, search->matcher, search->queries, search->first + place));
        if (search->k <= LERN_MATCH_RESULTS)
            self->answers[place] =
                lern_known_answers_find(&search->matcher->answers, lern_match_fingerprint(&query));
        if (!self->answers[place])
            self->rows[self->count++] = (uint32_t)(search->first + place);
    }
    return LERN_OK;
}

/* The hits that were searched for lie at the front. */
static void spread_hits(const plan *self, const lern_search *search, lern_hit *hits)
{
    const size_t k = search->k;
    /* From the end, so that no hits are overwritten before they have moved. */
    for (size_t i = self->count; i-- > 0;)
        memmove(hits + (self->rows[i] - search->first) * k, hits + i * k, k * sizeof *hits);
    for (size_t place = 0; place < search->count; place++)
        memmove(hits + place * k,
                self->answers[place] ? self->answers[place]->hits : hits + self->models[place] * k,
                k * sizeof *hits);
}

lern_status lern_find_hits(lern_search search, const lern_run *run, lern_hit *hits)
{
    if (search.rows || search.count == 0)
        return search_each(search, run, hits);
    plan batch = {0};
    lern_status status = make_plan(&batch, &search);
    if (lern_team_of(run))
        status = lern_team_agree(run->team, status);
    lern_search left = search;
    left.rows = batch.rows;
    left.count = batch.count;
    if (status == LERN_OK)
        status = search_each(left, run, hits);
    if (status == LERN_OK)
        spread_hits(&batch, &search, hits);
    lern_free(batch.models);
    lern_free((void *)batch.answers);
    lern_free(batch.rows);
    return status;
}
