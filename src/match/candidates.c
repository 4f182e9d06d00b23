#include "match/candidates.h"

#include "match/relation.h"
#include "match/tuning.h"
#include "table/tuning.h"
#include "table/workspace.h"

enum {
    /* More than all the other features together, so that no row without it reaches the least sum. */
    REQUIRED_WEIGHT = 2048
};

static bool is_small(const lern_matcher *matcher)
{
    return matcher->table->contents.rows <= LERN_SMALL_TABLE;
}

static size_t keep_for(const lern_matcher *matcher, size_t k, lern_shape shape)
{
    const lern_contents *contents = &matcher->table->contents;
    const size_t more = lern_min(lern_max(k, LERN_MATCH_RESULTS) - LERN_MATCH_RESULTS, LERN_MAX_ROWS);
    const size_t usual = is_small(matcher) ? LERN_FINE_CANDIDATES : LERN_CANDIDATES;
    /* A table's own row will take one place. */
    return lern_min(usual + 2 * more + matcher->within, contents->shape_rows[shape]);
}

size_t lern_most_candidates(const lern_matcher *matcher, size_t k)
{
    return keep_for(matcher, k, LERN_WORDS) + keep_for(matcher, k, LERN_PHRASES);
}

/* A blank on either side never excludes a row. */
static lern_status admit(const void *context, lern_workspace *space, size_t row, bool *admitted)
{
    const lern_match_query *query = context;
    const lern_matcher *matcher = query->matcher;
    const lern_segment *segment = lern_contents_segment(&matcher->table->contents, row);
    *admitted = !query->groups || query->groups[row] != query->groups[query->own_row];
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
        *admitted = relation == LERN_UNRELATED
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
        if (exact || query->groups)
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

lern_status lern_candidates_start(lern_coded_query *coded, const lern_match_query *query, size_t k)
{
    LERN_TRY(pool_keys(coded, query));
    for (size_t shape = 0; shape < LERN_SHAPES; shape++)
        LERN_TRY(lern_shortlist_start(&coded->shortlists[shape], keep_for(query->matcher, k, shape)));
    return LERN_OK;
}

/* The worst entry that is worth comparing. */
static uint64_t least_worthy(const uint64_t *entries, size_t count, uint32_t most_lag)
{
    uint64_t best = 0, least = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        best = entries[i] > best ? entries[i] : best;
    for (size_t i = 0; i < count; i++) {
        size_t betters = 0;
        for (size_t other = 0; other < count; other++)
            betters += entries[other] > entries[i];
        if (entries[i] < least && (betters < LERN_FEWEST_CANDIDATES || (best - entries[i]) >> 32 < most_lag))
            least = entries[i];
    }
    return least;
}

static void drop_laggards(lern_coded_query *coded)
{
    lern_shortlist *list = &coded->shortlists[LERN_PHRASES];
    uint64_t *whole = list->common.count ? list->common.items : list->entries.items;
    uint32_t weight = 0;
    for (size_t i = 0; i < coded->keys.count; i++)
        weight += coded->weights.items[i] % REQUIRED_WEIGHT;
    const uint64_t least =
        least_worthy(whole, list->entries.count, (uint32_t)(LERN_MOST_LAG * weight * LERN_PHRASE_GAIN));
    for (size_t i = 0; i < list->entries.count; i++) {
        whole[i] *= whole[i] >= least;
        list->entries.items[i] *= list->entries.items[i] >= least;
    }
}

static void drop_row(lern_shortlist *list, size_t row)
{
    for (size_t i = 0; i < list->entries.count; i++)
        list->entries.items[i] *= (uint32_t)~list->entries.items[i] != row;
    for (size_t i = 0; i < list->common.count; i++)
        list->common.items[i] *= (uint32_t)~list->common.items[i] != row;
}

void lern_candidates_thin(lern_coded_query *coded, const lern_match_query *query, size_t k)
{
    for (size_t shape = 0; query->own_row >= 0 && shape < LERN_SHAPES; shape++)
        drop_row(&coded->shortlists[shape], (size_t)query->own_row);
    if (is_small(query->matcher) && k <= LERN_MATCH_RESULTS)
        drop_laggards(coded);
}
