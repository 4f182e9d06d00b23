#include "match/lead.h"

#include "match/tuning.h"

/* Copies of the query and then near copies, all the way down. */
static bool has_only_copies(const lern_lead *lead)
{
    const double copy = 0.99, near_copy = 0.7, most_luck = 0.5;
    const size_t last = LERN_MATCH_RESULTS - 1;
    return lead->scores[1] >= copy && lead->scores[last] >= near_copy && lead->lucks[last] < most_luck;
}

/* A stranger called Novak fits every Novak about equally, and the rest far worse. That looks like a partner
 * with copies, but luck explains it. */
static bool may_be_copy(const lern_lead *lead, size_t rank, double least_copy)
{
    return lead->lucks[rank] <= LERN_COPY_LUCK && lead->scores[rank] >= least_copy * lead->scores[0];
}

void lern_find_rival(lern_lead *lead, double least_copy)
{
    lead->rival_rank = lead->count;
    lead->rival = has_only_copies(lead) ? LERN_USUAL_STRANGER : 0;
    if (lead->rival > 0)
        return;
    double widest = -1;
    for (size_t rank = 1; rank <= lead->count && rank < LERN_MATCH_RESULTS; rank++) {
        /* In a tiny table the strangers run out, which is no gap unless there are none at all. */
        if (rank > 1 && (rank == lead->count || !may_be_copy(lead, rank - 1, least_copy)))
            break;
        /* Scores crowd together further down, so a gap there means more. */
        const double gap =
            (lead->scores[rank - 1] - lead->scores[rank]) * (1 + LERN_GAP_GROWTH * (double)(rank - 1));
        if (gap > widest)
            widest = gap, lead->rival_rank = rank, lead->rival = lead->scores[rank];
    }
}
