/* How the strengths that several cues give one target, or one row of a table, become its score.
 *
 *     lern_tally tally = lern_tally_start(rule);
 *     for each cue: lern_tally_add(rule, &tally, strength);
 *     score = lern_merit_score(rule, lern_tally_merit(rule, tally, cues));
 *
 * A merit ranks as its score does, and has the same bits on every machine. The two differ only for the log
 * method, whose merit is the product of the floored strengths: its n-th root is their geometric mean. */
#ifndef LERN_CUES_COMBINE_H
#define LERN_CUES_COMBINE_H

#include <lern/cues.h>

#include <math.h>

typedef struct lern_combining {
    lern_cue_method method;
    double floor; /* for the log method */
} lern_combining;

typedef struct lern_tally {
    double total;
    uint32_t reached; /* by how many cues */
    uint32_t linked;  /* by how many of those directly */
} lern_tally;

/* Whether a target needs every cue. */
static inline bool lern_is_strict(lern_combining rule)
{
    return rule.method == LERN_CUES_PRODUCT || rule.method == LERN_CUES_TENSOR;
}

static inline bool lern_is_additive(lern_combining rule)
{
    return rule.method == LERN_CUES_SCALED || rule.method == LERN_CUES_SUM;
}

static inline double lern_floored(double floor, double strength)
{
    return floor + (1 - floor) * strength;
}

static inline lern_tally lern_tally_start(lern_combining rule)
{
    return (lern_tally){.total = lern_is_additive(rule) ? 0 : 1};
}

/* `strength` is above 0. One that came by spreading is not `direct`, and lacks the scaled method's reward
 * for being linked at all: nearly everything is within two links of a cue. */
static inline void lern_tally_reach(lern_combining rule, lern_tally *tally, double strength, bool direct)
{
    if (lern_is_additive(rule))
        tally->total += strength;
    else
        tally->total *= rule.method == LERN_CUES_LOG ? lern_floored(rule.floor, strength) : strength;
    tally->reached++;
    tally->linked += direct;
}

/* `strength` is from 0, which is a missing link, to 1. */
static inline void lern_tally_add(lern_combining rule, lern_tally *tally, double strength)
{
    if (strength > 0)
        lern_tally_reach(rule, tally, strength, true);
}

/* `cues` counts those that did not reach the target too. */
static inline double lern_tally_merit(lern_combining rule, lern_tally tally, uint32_t cues)
{
    if (rule.method == LERN_CUES_SCALED)
        return (tally.linked * (cues - 1) + tally.total) / cues;
    if (lern_is_strict(rule))
        return tally.reached == cues ? tally.total : 0;
    for (uint32_t missing = tally.reached; rule.method == LERN_CUES_LOG && missing < cues; missing++)
        tally.total *= rule.floor;
    return tally.total;
}

static inline double lern_merit_score(lern_combining rule, double merit)
{
    return rule.method == LERN_CUES_LOG ? log(merit) : merit;
}

#endif
