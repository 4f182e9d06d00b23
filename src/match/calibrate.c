/* Column weights with no labels, after Fellegi and Sunter: a column counts for as much as partners agree in
 * it more than their rivals do. The likely partners come from the weights before. */
#include "base/logarithm.h"
#include "match/trial.h"
#include "match/tuning.h"

#include <math.h>

enum {
    ROUNDS = 2,
    RIVALS = 5, /* for each partner */
    SMALL_SAMPLE = LERN_MATCH_SAMPLE / 4
};

typedef struct mean {
    double sum, count;
} mean;

static void add(mean *of, double value, double weight)
{
    of->sum += weight * value;
    of->count += weight;
}

static double value(mean of)
{
    return of.sum / of.count;
}

/* What the partners, and then their rivals, show in one pairing. */
typedef struct evidence {
    mean fit[2], gap_bits[2];
    mean present; /* on both sides */
} evidence;

static void observe(evidence *seen, const lern_rule *rule, lern_comparison comparison, size_t side,
                    double weight)
{
    if (side == 0)
        add(&seen->present, comparison.blanks == 0, weight * (comparison.blanks < 2));
    if (comparison.blanks)
        return;
    add(&seen->fit[side], lern_comparison_fit(rule, comparison), weight);
    if (comparison.gap > 0)
        add(&seen->gap_bits[side], lern_rough_log2(comparison.gap), weight);
}

static evidence gather(const lern_trial *trial, size_t pairing)
{
    /* As if from a few ordinary pairs, so that a small sample changes little. */
    const double prior = 4;
    evidence seen = {.fit = {{0.85 * prior, prior}, {0.15 * prior, prior}}, .present = {prior, prior}};
    const lern_rule *rule = &trial->matcher->rules[pairing];
    for (size_t query = 0; query < trial->queries; query++) {
        const lern_lead *lead = &trial->leads[query];
        if (trial->counts[query])
            observe(&seen, rule, lern_trial_comparison(trial, query, 0, pairing), 0, lead->chance);
        for (size_t rank = lead->rival_rank; rank < lern_min(trial->counts[query], lead->rival_rank + RIVALS);
             rank++)
            observe(&seen, rule, lern_trial_comparison(trial, query, rank, pairing), 1, lead->chance);
    }
    return seen;
}

/* Prices are near where they are not equal, but a mistyped postcode is anywhere. So numbers score by their
 * gap if partners' often differ, and by less than rivals' do. */
static double usual_gap(const evidence *seen)
{
    const double enough = 10, least_bits = 1;
    if (seen->gap_bits[0].count < fmax(enough, seen->fit[0].count / 4) || seen->gap_bits[1].count < enough ||
        value(seen->gap_bits[1]) - value(seen->gap_bits[0]) < least_bits)
        return 0;
    return ldexp(1, (int)ceil((value(seen->gap_bits[0]) + value(seen->gap_bits[1])) / 2));
}

/* The learnt weights keep the share that they had beside the given ones. */
static void learn_weights(lern_matcher *matcher, const lern_trial *trial, const double *first_weights)
{
    const double least_worth = 0.02;
    double before = 0, after = 0;
    for (size_t i = 0; i < matcher->count; i++) {
        lern_rule *rule = &matcher->rules[i];
        evidence seen = gather(trial, i);
        rule->usual_gap = usual_gap(&seen);
        if (rule->usual_gap > 0)
            seen = gather(trial, i);
        const double worth = fmax(value(seen.fit[0]) - value(seen.fit[1]), least_worth);
        rule->neutral = fmin(value(seen.fit[1]), value(seen.fit[0]) / 2) + LERN_BLANK_PLACE * worth;
        if (rule->weight_is_given)
            continue;
        before += matcher->pairings[i].weight;
        after += matcher->pairings[i].weight = first_weights[i] * worth * sqrt(value(seen.present));
    }
    for (size_t i = 0; i < matcher->count; i++)
        if (!matcher->rules[i].weight_is_given)
            matcher->pairings[i].weight *= before / after;
}

lern_status lern_matcher_calibrate(lern_matcher *matcher, lern_source queries, const lern_run *run)
{
    double first_weights[LERN_MOST_PAIRINGS];
    for (size_t i = 0; i < matcher->count; i++)
        first_weights[i] = matcher->pairings[i].weight;
    const size_t size = lern_min(lern_max(lern_source_count(queries) / 16, SMALL_SAMPLE), LERN_MATCH_SAMPLE);
    lern_trial trial;
    const lern_status status = lern_trial_run(&trial, matcher, queries, size, run);
    for (size_t round = 0; status == LERN_OK && round <= ROUNDS; round++) {
        if (round > 0)
            learn_weights(matcher, &trial, first_weights);
        lern_trial_rank(&trial);
        matcher->line = trial.line;
    }
    lern_trial_free(&trial);
    return status;
}
