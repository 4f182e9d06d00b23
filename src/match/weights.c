#include "match/weights.h"

#include "match/tuning.h"

#include <math.h>

double lern_pairing_variety(const lern_matcher *matcher, const lern_pairing *pairing)
{
    return pairing->column < 0 ? matcher->query_profiles[pairing->query_column].variety
                               : matcher->profiles[pairing->column].variety;
}

static bool is_spare(const lern_matcher *matcher, size_t column)
{
    bool spare = matcher->is_compared[column] && matcher->profiles[column].length > 0;
    for (size_t i = 0; i < matcher->count; i++)
        spare &= matcher->pairings[i].column != (int)column;
    return spare;
}

/* Columns with no namesake can together tell no more than the table's spare ones hold, or a little where it
 * has none. Otherwise the columns that only the queries have would drown those that both do. */
static void restrain_unpaired(lern_matcher *matcher)
{
    double paired = 0, unpaired = 0, spare = 0;
    for (size_t column = 0; column < matcher->table->schema.columns; column++)
        spare += is_spare(matcher, column) ? matcher->profiles[column].variety : 0;
    for (size_t i = 0; i < matcher->count; i++)
        *(matcher->pairings[i].column < 0 ? &unpaired : &paired) += matcher->pairings[i].weight;
    const double most = fmax(spare, LERN_UNPAIRED_SHARE * paired);
    for (size_t i = 0; paired > 0 && unpaired > most && i < matcher->count; i++)
        if (matcher->pairings[i].column < 0)
            matcher->pairings[i].weight *= most / unpaired;
}

static bool is_side_prose(const lern_matcher *matcher, const lern_pairing *pairing)
{
    const double length = fmax(matcher->query_profiles[pairing->query_column].length,
                               pairing->column < 0 ? 0 : matcher->profiles[pairing->column].length);
    return length > LERN_PROSE_BYTES && pairing->weight < LERN_MAIN_WEIGHT;
}

static bool is_plain_text(const lern_matcher *matcher, const lern_pairing *pairing)
{
    return !lern_holds_values(&matcher->query_profiles[pairing->query_column]) &&
           !is_side_prose(matcher, pairing);
}

/* The columns with no namesake are measured together, against the table's spare ones. */
static bool is_wordy(const lern_matcher *matcher, const lern_pairing *pairing)
{
    double asked = 0, held = pairing->column < 0 ? 0 : matcher->profiles[pairing->column].length;
    for (size_t i = 0; i < matcher->count; i++)
        if (matcher->pairings[i].column == pairing->column && is_plain_text(matcher, &matcher->pairings[i]))
            asked += matcher->query_profiles[matcher->pairings[i].query_column].length;
    for (size_t column = 0; pairing->column < 0 && column < matcher->table->schema.columns; column++)
        held += is_spare(matcher, column) ? matcher->profiles[column].length : 0;
    return is_plain_text(matcher, pairing) && held > 0 && asked > LERN_WORDY * held;
}

/* A column starts with the weight of its variety, where 1 is the most that one can have. */
void lern_weigh_first(lern_matcher *matcher, bool by_hand)
{
    double total = 0;
    for (size_t i = 0; i < matcher->count; i++) {
        lern_pairing *pairing = &matcher->pairings[i];
        const double variety = fmax(lern_pairing_variety(matcher, pairing), 0.01), prose_bytes = 60;
        /* A long text differs from row to row whether or not it says anything about the row. */
        const double length = matcher->query_profiles[pairing->query_column].length;
        const double weight =
            variety * (length > prose_bytes ? sqrt(prose_bytes / fmin(length, 4 * prose_bytes)) : 1);
        matcher->rules[i] = (lern_match_rule){.weight_is_given = pairing->weight > 0, .neutral = 0.3};
        /* Every candidate agrees in an exact column, so it says next to nothing about which is right. */
        pairing->weight = pairing->weight > 0 ? pairing->weight : pairing->exact ? weight / 100 : weight;
    }
    if (!by_hand)
        restrain_unpaired(matcher);
    for (size_t i = 0; i < matcher->count; i++)
        total += matcher->pairings[i].weight;
    for (size_t i = 0; i < matcher->count; i++) {
        matcher->rules[i].search_share = matcher->pairings[i].weight /= total;
        matcher->rules[i].is_skimmed = is_side_prose(matcher, &matcher->pairings[i]);
    }
    for (size_t i = 0; i < matcher->count; i++)
        matcher->rules[i].is_wordy = is_wordy(matcher, &matcher->pairings[i]);
}
