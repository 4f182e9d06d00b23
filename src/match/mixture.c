#include "match/mixture.h"

#include "match/tuning.h"

#include <math.h>

enum {
    MOST_ROUNDS = 60
};

/* A few imagined scores of each kind, which decide for a handful of queries and vanish among many. */
#define PRIOR_COUNT 3.0
#define PRIOR_PARTNER 0.8
#define PRIOR_SPREAD 0.15
/* Exact copies all score 1, which must not make a single slip look impossible. */
#define LEAST_SPREAD 0.07
#define LEAST_PARTNER_SPREAD 0.09
#define LEAST_PARTNER_MEAN 0.6

typedef struct moments {
    double count, sum, squares;
} moments;

static void add_score(moments *scores, double score, double weight)
{
    scores->count += weight;
    scores->sum += weight * score;
    scores->squares += weight * score * score;
}

static moments imagined(double mean)
{
    moments scores = {0};
    add_score(&scores, mean - PRIOR_SPREAD, PRIOR_COUNT / 2);
    add_score(&scores, mean + PRIOR_SPREAD, PRIOR_COUNT / 2);
    return scores;
}

static lern_bell bell_of(moments scores, double least_spread)
{
    const double mean = scores.sum / scores.count;
    return (lern_bell){mean,
                       sqrt(fmax(scores.squares / scores.count - mean * mean, least_spread * least_spread))};
}

static void add_excess(moments *excesses, double excess, double weight)
{
    if (excess > 0)
        add_score(excesses, excess, weight);
}

/* Among common names, most strangers share two columns of three and the rest share one. Those below widen the
 * curve, though only its upper side is ever in question. So that side may be measured alone. */
static double upper_spread(const lern_lead *leads, size_t count, double mean)
{
    moments above = {0};
    add_excess(&above, PRIOR_SPREAD, PRIOR_COUNT / 2);
    for (const lern_lead *lead = leads; lead < leads + count; lead++) {
        add_excess(&above, lead->scores[0] - mean, 1 - lead->chance);
        add_excess(&above, lead->rival - mean, LERN_RIVAL_WEIGHT * lead->chance);
    }
    return fmax(sqrt(above.squares / above.count), LEAST_SPREAD);
}

static lern_mixture fit_to_chances(const lern_lead *leads, size_t count)
{
    moments partners = imagined(PRIOR_PARTNER), strangers = imagined(LERN_USUAL_STRANGER);
    double partnered = 1, queries = 2, rivals = 2 * LERN_USUAL_STRANGER;
    for (const lern_lead *lead = leads; lead < leads + count; lead++) {
        /* Blank rows and rows with nothing in common would drag the strangers' curve out of shape. */
        if (lead->scores[0] == 0)
            continue;
        add_score(&partners, lead->scores[0], lead->chance);
        add_score(&strangers, lead->scores[0], 1 - lead->chance);
        add_score(&strangers, lead->rival, LERN_RIVAL_WEIGHT * lead->chance);
        partnered += lead->chance, rivals += lead->rival, queries++;
    }
    lern_mixture mixture = {bell_of(partners, LEAST_PARTNER_SPREAD), bell_of(strangers, LEAST_SPREAD),
                            partnered / queries};
    mixture.strangers.spread =
        fmin(mixture.strangers.spread, upper_spread(leads, count, mixture.strangers.mean));
    /* With no partners at all, their curve would otherwise settle on the best strangers. */
    const double least_mean = fmax(rivals / queries + LERN_LEAST_LEAD, LEAST_PARTNER_MEAN);
    mixture.partners.mean = fmax(mixture.partners.mean, fmin(least_mean, 1));
    return mixture;
}

/* The curve's height `distance` from its peak, but flat on the other side. It takes exp(x) as (1 + x / n)^n,
 * which has the same bits on every machine. */
static double height(const lern_bell *bell, double distance)
{
    const double spreads = distance > 0 ? distance / bell->spread : 0;
    double result = 1 - spreads * spreads / 2 * 0x1p-12;
    for (int squaring = 0; squaring < 12; squaring++)
        result *= result;
    return result / bell->spread;
}

/* The flat sides keep the chance from falling as the score rises. */
double lern_mixture_chance(const lern_mixture *mixture, double score, double luck)
{
    const double partner = mixture->share * height(&mixture->partners, mixture->partners.mean - score);
    const double usual = height(&mixture->strangers, score - mixture->strangers.mean),
                 lucky = LERN_LUCK_DENSITY * luck;
    return partner / (partner + (1 - mixture->share) * (usual > lucky ? usual : lucky));
}

/* The first to be taken for partners are the queries whose best stands out most, and any more whose best
 * stands out clearly. Left among the strangers, a crowd of rough partners would widen that curve and stay
 * there. */
static void guess(lern_lead *leads, size_t count)
{
    size_t with_gap[LERN_SCORE_STEPS + 1] = {0}, least = LERN_SCORE_STEPS;
    for (size_t i = 0; i < count; i++)
        with_gap[lern_score_step(leads[i].scores[0] - leads[i].rival)]++;
    for (size_t taken = with_gap[least]; least > 0 && 10 * taken < 3 * count;)
        taken += with_gap[--least];
    least = lern_min(least, lern_score_step(LERN_LEAST_LEAD));
    for (size_t i = 0; i < count; i++)
        leads[i].chance = lern_score_step(leads[i].scores[0] - leads[i].rival) >= least;
}

lern_mixture lern_mixture_fit(lern_lead *leads, size_t count)
{
    const double settled = 0.02; /* of a query, in all */
    double moved = 1;
    lern_mixture mixture = {0};
    guess(leads, count);
    for (size_t round = 0; round < MOST_ROUNDS && moved > settled; round++) {
        mixture = fit_to_chances(leads, count);
        moved = 0;
        for (lern_lead *lead = leads; lead < leads + count; lead++) {
            const double before = lead->chance;
            lead->chance =
                lead->scores[0] > 0 ? lern_mixture_chance(&mixture, lead->scores[0], lead->lucks[0]) : 0;
            moved += fabs(lead->chance - before);
        }
    }
    return mixture;
}
