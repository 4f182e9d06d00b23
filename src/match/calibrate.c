/* Column weights with no labels, after Fellegi and Sunter: a column counts for as much as partners agree in
 * it more than their rivals do. The likely partners are picked once, by weights that owe nothing to the
 * result. Picking again would let a column such as price prove itself by choosing the pairs. */
#include "base/logarithm.h"
#include "match/trial.h"
#include "match/tuning.h"
#include "table/hits.h"

#include <math.h>

enum {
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
    mean differing; /* partners, in their numbers or dates */
    mean present;   /* on both sides */
} evidence;

static void observe(evidence *seen, const lern_match_rule *rule, lern_comparison comparison, size_t side,
                    double weight)
{
    if (side == 0)
        add(&seen->present, comparison.blanks == 0, weight * (comparison.blanks < 2));
    if (comparison.blanks || lern_lacks_value(rule, comparison))
        return;
    if (side == 0)
        add(&seen->differing, comparison.differs, weight);
    add(&seen->fit[side], lern_comparison_fit(rule, comparison), weight);
    if (comparison.gap > 0)
        add(&seen->gap_bits[side], lern_rough_log2(comparison.gap), weight);
}

static evidence gather(const lern_trial *trial, size_t pairing)
{
    /* As if from a few ordinary pairs, so that a small sample changes little. */
    const double prior = 4;
    evidence seen = {.fit = {{0.85 * prior, prior}, {0.15 * prior, prior}},
                     .present = {prior, prior},
                     .differing = {0.25 * prior, prior}};
    const lern_match_rule *rule = &trial->matcher->rules[pairing];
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

static void learn_weights(lern_matcher *matcher, const lern_trial *trial, double *weights)
{
    const double least_worth = 0.02;
    for (size_t i = 0; i < matcher->count; i++) {
        lern_match_rule *rule = &matcher->rules[i];
        evidence seen = gather(trial, i);
        rule->usual_gap = usual_gap(&seen);
        if (rule->usual_gap > 0)
            seen = gather(trial, i);
        rule->veto =
            rule->weight_is_given ? 0 : LERN_VETO * fmax(1 - value(seen.differing) / LERN_VETO_RATE, 0);
        const double worth = fmax(value(seen.fit[0]) - value(seen.fit[1]), least_worth);
        rule->neutral = fmin(value(seen.fit[1]), value(seen.fit[0]) / 2) + LERN_BLANK_PLACE * worth;
        /* Rivals may agree only because that made them rivals. If partners all do, not agreeing still tells.
         */
        const double least = LERN_AGREED_WORTH * (2 * value(seen.fit[0]) - 1);
        weights[i] *= fmax(worth, least) * sqrt(value(seen.present));
    }
}

/* A long value is far less likely to agree by chance than a short one, whatever a sample's variety says. */
static void favour_long_values(const lern_matcher *matcher, double *weights)
{
    for (size_t i = 0; i < matcher->count; i++) {
        const double length = matcher->query_profiles[matcher->pairings[i].query_column].length;
        weights[i] *= sqrt(fmin(fmax(length, 1), LERN_TELLING_BYTES));
    }
}

/* The learnt weights keep the share that they had beside the given ones. */
static void adopt(lern_matcher *matcher, const double *weights)
{
    double before = 0, after = 0;
    for (size_t i = 0; i < matcher->count; i++)
        if (!matcher->rules[i].weight_is_given)
            before += matcher->pairings[i].weight, after += weights[i];
    for (size_t i = 0; i < matcher->count; i++)
        if (!matcher->rules[i].weight_is_given)
            matcher->pairings[i].weight = weights[i] * before / after;
}

static lern_status keep_answers(lern_matcher *matcher, const lern_trial *trial, lern_row_source queries)
{
    LERN_TRY(LERN_RESERVE(matcher->answers, trial->queries));
    for (size_t place = 0; place < trial->queries; place++) {
        lern_match_query query;
        LERN_TRY(
            lern_match_query_at(&query, matcher, queries, lern_sampled_row(queries, place, trial->queries)));
        lern_known_answer *answer = &matcher->answers.items[matcher->answers.count++];
        answer->fingerprint = lern_match_fingerprint(&query);
        const lern_lead *lead = &trial->leads[place];
        lern_hit best[LERN_MATCH_RESULTS];
        for (size_t rank = 0; rank < lead->count; rank++)
            best[rank] =
                (lern_hit){(int64_t)trial->rows[lern_trial_place(trial, place, rank)], lead->scores[rank]};
        lern_hits_choose(best, lead->count, answer->hits, LERN_MATCH_RESULTS);
    }
    lern_known_answers_sort(&matcher->answers);
    return LERN_OK;
}

static void calibrate(lern_matcher *matcher, lern_trial *trial)
{
    double picking[LERN_MOST_PAIRINGS], weights[LERN_MOST_PAIRINGS];
    for (size_t i = 0; i < matcher->count; i++)
        picking[i] = weights[i] = matcher->pairings[i].weight;
    favour_long_values(matcher, picking);
    adopt(matcher, picking);
    lern_trial_rank(trial);
    learn_weights(matcher, trial, weights);
    adopt(matcher, weights);
    lern_trial_rank(trial);
    matcher->lines = trial->lines;
}

lern_status lern_matcher_calibrate(lern_matcher *matcher, lern_row_source queries, const lern_run *run)
{
    const size_t size = lern_min(lern_max(lern_source_count(queries) / 16, SMALL_SAMPLE), LERN_MATCH_SAMPLE);
    lern_trial trial;
    lern_status status = lern_trial_run(&trial, matcher, queries, size, run);
    if (status == LERN_OK) {
        calibrate(matcher, &trial);
        status = keep_answers(matcher, &trial, queries);
    }
    lern_trial_free(&trial);
    return status;
}
