#include "match/query.h"

#include "match/abbreviation.h"
#include "match/tuning.h"

#include <string.h>
#include <xxhash.h>

void lern_match_query_of(lern_match_query *query, const lern_matcher *matcher, const lern_text *cells)
{
    query->matcher = matcher;
    query->groups = NULL;
    query->word_counts = NULL;
    query->own_row = -1;
    for (size_t i = 0; i < matcher->count; i++) {
        const int column = matcher->pairings[i].query_column;
        query->cells[i] = lern_profile_clean(&matcher->query_profiles[column], cells[column]);
    }
}

lern_status lern_match_query_at(lern_match_query *query, const lern_matcher *matcher, lern_row_source source,
                                size_t row)
{
    query->matcher = matcher;
    query->groups = NULL;
    query->word_counts = NULL;
    query->own_row = source.rows ? -1 : (int64_t)row;
    for (size_t i = 0; i < matcher->count; i++) {
        const int column = matcher->pairings[i].query_column;
        LERN_TRY(lern_source_cell(source, row, (size_t)column, &query->cells[i]));
        query->cells[i] = lern_profile_clean(&matcher->query_profiles[column], query->cells[i]);
    }
    return LERN_OK;
}

uint64_t lern_match_fingerprint(const lern_match_query *query)
{
    uint64_t hash = (uint64_t)query->own_row;
    for (size_t i = 0; i < query->matcher->count; i++)
        hash = XXH3_64bits_withSeed(query->cells[i].bytes, query->cells[i].size, hash);
    return hash;
}

lern_text lern_start_of(lern_text text, size_t size)
{
    if (text.size <= size)
        return text;
    for (size_t end = size; end > size / 2; end--)
        if (text.bytes[end] == ' ')
            return (lern_text){text.bytes, end};
    while (size > 0 && (text.bytes[size] & 0xC0) == 0x80)
        size--;
    return (lern_text){text.bytes, size};
}

/* "Incorporated" says no more than "Inc", though it is longer. */
static void shorten_words(lern_coded_query *coded, const lern_coded_cue *cue)
{
    double *shares = coded->word_shares.items + cue->first_word, total = 0;
    bool shortened = false;
    for (size_t i = 0; i < cue->words; i++) {
        const lern_letters word = coded->words.items[cue->first_word + i].letters;
        const lern_abbreviation *abbreviation = cue->words > 1 ? lern_abbreviation_of(word) : NULL;
        if (abbreviation)
            shares[i] *= (double)strlen(abbreviation->brief) / (double)word.count, shortened = true;
        total += shares[i];
    }
    for (size_t i = 0; shortened && i < cue->words; i++)
        shares[i] /= total;
}

lern_status lern_match_code(lern_coded_query *coded, const lern_match_query *query)
{
    const lern_matcher *matcher = query->matcher;
    lern_cue cues[LERN_MOST_PAIRINGS];
    for (size_t i = 0; i < matcher->count; i++)
        cues[i] =
            (lern_cue){.text = lern_start_of(query->cells[i], LERN_QUERY_CELL_BYTES),
                       .column = matcher->pairings[i].exact ? matcher->pairings[i].column : LERN_NO_COLUMN};
    LERN_TRY(lern_query_code(coded, matcher->table, &(lern_query){cues, matcher->count}));
    for (size_t i = 0; i < coded->cues.count; i++)
        shorten_words(coded, &coded->cues.items[i]);
    return LERN_OK;
}
