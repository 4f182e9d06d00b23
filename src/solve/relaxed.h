/* The task as it would be if nothing were ever undone, which gives estimates of the distance to the goal
 * (Bonet and Geffner's h-add and h-max; Hoffmann and Nebel's relaxed plan).
 *
 * Rules with the same condition share one counter, and of those that then make the same fact only the
 * cheapest is kept. That is most of why an estimate is quick. */
#ifndef LERN_SOLVE_RELAXED_H
#define LERN_SOLVE_RELAXED_H

#include "solve/task.h"

#define LERN_DEAD_END LERN_NONE

/* A fact that comes about when a condition holds. */
typedef struct lern_support {
    uint32_t condition, rule; /* LERN_NONE for the rule of a choice, or of the goal */
} lern_support;

typedef struct lern_relaxed {
    const lern_ground_task *task;
    uint32_t goal_fact; /* one past the task's own facts */
    lern_groups users;  /* of each fact, the conditions that have it */
    lern_groups made;   /* of each condition, facts; `supports` and `weights` run alongside */
    lern_support *supports;
    uint8_t *weights;
    lern_numbers absences; /* the atoms whose absence some condition has */
    double cost_unit;

    uint64_t *tallies, *fresh_tallies; /* of each condition: the sum of costs, above the literals awaited */
    uint32_t *costs, *supporters;      /* of each fact */
    struct lern_buckets *buckets;

    /* The latest relaxed plan. */
    lern_numbers facts; /* those that it makes */
    lern_numbers rules; /* each after those that it needs */
    uint32_t *fact_stamps, *rule_stamps, stamp;
    lern_numbers stack;
} lern_relaxed;

/* Adds conditions to the task. */
void lern_relaxed_init(lern_relaxed *relaxed, lern_ground_task *task);

/* The number of rules in a relaxed plan from `state`, or LERN_DEAD_END. */
uint32_t lern_relaxed_plan(lern_relaxed *relaxed, const uint64_t *state);

static inline bool lern_relaxed_uses(const lern_relaxed *relaxed, uint32_t rule)
{
    return relaxed->rule_stamps[rule] == relaxed->stamp;
}

/* No plan from `state` costs less. Negative at a dead end. */
double lern_relaxed_bound(lern_relaxed *relaxed, const uint64_t *state);

/* Finds all that can be reached from the start without the `banned` facts, which are false there. */
void lern_relaxed_reach(lern_relaxed *relaxed, lern_list banned);

static inline bool lern_relaxed_reached(const lern_relaxed *relaxed, uint32_t condition)
{
    return (uint32_t)relaxed->tallies[condition] == 0;
}

#endif
