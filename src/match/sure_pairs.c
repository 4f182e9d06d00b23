#include "match/sure_pairs.h"

#include "base/text.h"
#include "match/relation.h"
#include "match/trial.h"

enum {
    FIRST_QUERIES = 64,
    ENOUGH_PAIRS = 24,
    MOST_QUERIES = 256
};

lern_status lern_fold_alike(lern_folded *folded, lern_text a, lern_text b, bool *alike)
{
    folded->letters.count = 0;
    LERN_TRY(lern_fold(folded, a));
    const size_t split = folded->letters.count;
    LERN_TRY(lern_fold(folded, b));
    *alike = split > 0 &&
             lern_same_letters((lern_letters){folded->letters.items, split}, lern_folded_from(folded, split));
    return LERN_OK;
}

static void note_sure_pairs(lern_sure_pairs *pairs, const lern_trial *trial)
{
    pairs->count = 0;
    for (size_t query = 0; query < trial->queries && pairs->count < LERN_MOST_SURE_PAIRS; query++) {
        const lern_lead *lead = &trial->leads[query];
        if (lead->chance > 0.8 && lead->rival_rank == 1 && lead->scores[0] - lead->rival > 0.1) {
            pairs->query_rows[pairs->count] = lern_sampled_row(pairs->queries, query, trial->queries);
            pairs->rows[pairs->count++] = trial->rows[lern_trial_place(trial, query, 0)];
        }
    }
}

static void note_found_columns(lern_sure_pairs *pairs, const lern_trial *trial)
{
    pairs->found_count = 0;
    for (size_t i = 0; i < pairs->matcher->count; i++) {
        bool found = false;
        for (size_t query = 0; query < trial->queries; query++)
            found |= trial->counts[query] && lern_trial_comparison(trial, query, 0, i).fit > 0.5;
        if (found)
            pairs->found_columns[pairs->found_count++] = pairs->matcher->pairings[i].query_column;
    }
}

static lern_status try_queries(lern_sure_pairs *pairs, size_t count, const lern_run *run)
{
    lern_trial trial;
    const lern_status status = lern_trial_run(&trial, pairs->matcher, pairs->queries, count, run);
    if (status == LERN_OK) {
        lern_trial_rank(&trial);
        note_sure_pairs(pairs, &trial);
        note_found_columns(pairs, &trial);
    }
    lern_trial_free(&trial);
    return status;
}

lern_status lern_sure_pairs_find(lern_sure_pairs *pairs, const lern_run *run)
{
    if (lern_source_count(pairs->queries) > MOST_QUERIES) {
        LERN_TRY(try_queries(pairs, FIRST_QUERIES, run));
        if (pairs->count >= ENOUGH_PAIRS)
            return LERN_OK;
    }
    return try_queries(pairs, MOST_QUERIES, run);
}

static lern_status cells_agree(lern_sure_pairs *pairs, const lern_pairing *pairing, size_t pair, bool *agree)
{
    const lern_matcher *matcher = pairs->matcher;
    lern_text cell = {0}, other = {0};
    LERN_TRY(lern_source_cell(pairs->queries, pairs->query_rows[pair], (size_t)pairing->query_column, &cell));
    LERN_TRY(lern_source_cell((lern_row_source){.table = matcher->table}, pairs->rows[pair],
                              (size_t)pairing->column, &other));
    cell = lern_profile_clean(&matcher->query_profiles[pairing->query_column], cell);
    LERN_TRY(lern_fold_alike(&pairs->folded, cell, other, agree));
    *agree |= cell.size && lern_relate(matcher, pairing, cell, lern_text_trim(other)) == LERN_SAME;
    return LERN_OK;
}

lern_status lern_sure_pairs_agreement(lern_sure_pairs *pairs, const lern_pairing *pairing, double *share)
{
    *share = 0;
    for (size_t pair = 0; pair < pairs->count; pair++) {
        bool agree = false;
        LERN_TRY(cells_agree(pairs, pairing, pair, &agree));
        *share += (double)agree / (double)pairs->count;
    }
    return LERN_OK;
}
