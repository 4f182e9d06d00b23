#include "match/line.h"

#include "base/alloc.h"
#include "match/matcher.h"
#include "match/tuning.h"

#include <math.h>

enum {
    ROUNDS = 60,
    STEPS = 200 /* lines tried, from 0 to 1 */
};

/* A few imagined scores of each kind, which decide for a handful of queries and vanish among many. */
#define PRIOR_COUNT 3.0
#define PRIOR_PARTNER 0.8
#define PRIOR_STRANGER 0.25
#define PRIOR_SPREAD 0.15
/* Exact copies all score 1, which must not make a single slip look impossible. */
#define LEAST_SPREAD 0.07
#define LEAST_PARTNER_SPREAD 0.09
#define LEAST_PARTNER_MEAN 0.6
#define LOWEST_LINE 0.35
#define HIGHEST_LINE 0.95

lern_lead lern_lead_of(const lern_hit *ranked, size_t count, double least_copy)
{
    lern_lead lead = {.best = count ? ranked[0].score : 0, .rival_rank = count};
    /* Copies of the query and then near copies, all the way down: the strangers are out of sight. */
    const double copy = 0.99, near_copy = 0.7;
    if (count >= LERN_MATCH_RESULTS && ranked[1].score >= copy &&
        ranked[LERN_MATCH_RESULTS - 1].score >= near_copy) {
        lead.rival = PRIOR_STRANGER;
        return lead;
    }
    double widest = -1;
    for (size_t rank = 1; rank <= count && rank < LERN_MATCH_RESULTS; rank++) {
        /* In a tiny table the strangers run out, which is no gap unless there are none at all. */
        if (rank > 1 && (rank == count || ranked[rank - 1].score < least_copy))
            break;
        const double next = rank < count ? ranked[rank].score : 0;
        /* Scores crowd together further down, so a gap there means more. */
        const double gap = (ranked[rank - 1].score - next) * (1 + LERN_GAP_GROWTH * (double)(rank - 1));
        if (gap > widest)
            widest = gap, lead.rival_rank = rank, lead.rival = next;
    }
    return lead;
}

typedef struct bell {
    double count, sum, squares; /* of its scores */
    double mean, spread;
} bell;

static void add_score(bell *curve, double score, double weight)
{
    curve->count += weight;
    curve->sum += weight * score;
    curve->squares += weight * score * score;
}

static bell imagined(double mean)
{
    bell curve = {0};
    add_score(&curve, mean - PRIOR_SPREAD, PRIOR_COUNT / 2);
    add_score(&curve, mean + PRIOR_SPREAD, PRIOR_COUNT / 2);
    return curve;
}

static void settle(bell *curve, double least_spread)
{
    curve->mean = curve->sum / curve->count;
    curve->spread =
        sqrt(fmax(curve->squares / curve->count - curve->mean * curve->mean, least_spread * least_spread));
}

typedef struct mixture {
    bell partners, strangers;
    double share; /* of queries with a partner */
} mixture;

static mixture fit_mixture(const lern_lead *leads, size_t count, bool has_look_alikes)
{
    mixture model = {imagined(PRIOR_PARTNER), imagined(PRIOR_STRANGER), 0};
    double partnered = 1, queries = 2, rivals = 2 * PRIOR_STRANGER, their_rivals = PRIOR_STRANGER;
    for (const lern_lead *lead = leads; lead < leads + count; lead++) {
        /* Blank rows and rows with nothing in common would drag the strangers' curve out of shape. */
        if (lead->best == 0)
            continue;
        add_score(&model.partners, lead->best, lead->chance);
        add_score(&model.strangers, lead->best, 1 - lead->chance);
        add_score(&model.strangers, lead->rival, LERN_RIVAL_WEIGHT * lead->chance);
        partnered += lead->chance, rivals += lead->rival, queries++;
        their_rivals += lead->chance * lead->rival;
    }
    settle(&model.partners, LEAST_PARTNER_SPREAD);
    settle(&model.strangers, LEAST_SPREAD);
    /* With no partners at all, their curve would otherwise settle on the best strangers. */
    const double usual_rival = fmax(rivals / queries, has_look_alikes ? their_rivals / partnered : 0);
    const double least_mean = fmax(usual_rival + LERN_LEAST_LEAD, LEAST_PARTNER_MEAN);
    model.partners.mean = fmax(model.partners.mean, fmin(least_mean, 1));
    model.share = partnered / queries;
    return model;
}

/* exp(power) as (1 + power / n)^n, which has the same bits on every machine. */
static double steady_exp(double power)
{
    double result = 1 + fmin(fmax(power, -200), 200) * 0x1p-12;
    for (int squaring = 0; squaring < 12; squaring++)
        result *= result;
    return result;
}

/* Each curve is flat beyond its peak on the far side, so the chance never falls as the score rises. */
static double chance_at(const mixture *model, double score)
{
    const double below = fmax(model->partners.mean - score, 0) / model->partners.spread;
    const double above = fmax(score - model->strangers.mean, 0) / model->strangers.spread;
    const double odds = model->share / (1 - model->share) * model->strangers.spread / model->partners.spread *
                        steady_exp((above * above - below * below) / 2);
    return odds / (1 + odds);
}

/* The queries whose best stands out most are the first to be taken for partners. */
static void guess(lern_lead *leads, size_t count)
{
    size_t with_gap[STEPS + 1] = {0}, least = STEPS;
    for (size_t i = 0; i < count; i++)
        with_gap[(size_t)((leads[i].best - leads[i].rival) * STEPS)]++;
    for (size_t taken = with_gap[least]; least > 0 && 10 * taken < 3 * count;)
        taken += with_gap[--least];
    for (size_t i = 0; i < count; i++)
        leads[i].chance = (size_t)((leads[i].best - leads[i].rival) * STEPS) >= least;
}

static double best_f1(const lern_lead *leads, size_t count)
{
    double accepted[STEPS + 1] = {0}, right[STEPS + 1] = {0}, partners = 0, best = 0;
    for (size_t i = 0; i < count; i++) {
        accepted[(size_t)(leads[i].best * STEPS)]++;
        right[(size_t)(leads[i].best * STEPS)] += leads[i].chance;
        partners += leads[i].chance;
    }
    for (size_t step = STEPS; step > 0; step--) {
        if (accepted[step] > 0)
            best = fmax(best, 2 * right[step] / (accepted[step] + partners));
        accepted[step - 1] += accepted[step];
        right[step - 1] += right[step];
    }
    return best;
}

/* A handful of queries shows little, and then the line stays near the middle. */
static double line_at(const mixture *model, double least_chance, size_t queries)
{
    size_t step = (size_t)(LOWEST_LINE * STEPS);
    while (step < (size_t)(HIGHEST_LINE * STEPS) && chance_at(model, (double)step / STEPS) < least_chance)
        step++;
    const double doubt = 12, middle = 0.6 * STEPS;
    return round(((double)queries * (double)step + doubt * middle) / ((double)queries + doubt)) / STEPS;
}

lern_lines lern_draw_lines(lern_lead *leads, size_t count, double queries_per_row, bool has_look_alikes)
{
    guess(leads, count);
    mixture model = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        model = fit_mixture(leads, count, has_look_alikes);
        for (size_t i = 0; i < count; i++)
            leads[i].chance = leads[i].best > 0 ? chance_at(&model, leads[i].best) : 0;
    }
    /* Accepting a query raises F1 if its chance is over half of F1. With few partners that is a low bar, and
     * nobody wants partners that are mostly wrong. */
    const double least_chance = fmax(best_f1(leads, count) / 2, 0.4);
    const double free_rows = fmax(1 - model.share * queries_per_row, LERN_FEWEST_FREE);
    const double least_odds = least_chance / (1 - least_chance) * free_rows;
    return (lern_lines){line_at(&model, least_chance, count),
                        line_at(&model, least_odds / (1 + least_odds), count)};
}
