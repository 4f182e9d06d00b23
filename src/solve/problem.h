/* What a reader of problems gives the solver, and what readers share. */
#ifndef LERN_SOLVE_PROBLEM_H
#define LERN_SOLVE_PROBLEM_H

#include "solve/task.h"

typedef struct lern_language {
    /* Adds the atoms, rules and goal. Each rule's origin is where it wrote that rule's label in `labels`.
     * A label starts with lern_step's `rule`. */
    void (*ground)(const void *model, lern_ground_task *task, lern_numbers *labels);
    /* Appends the step that a label stands for, such as "(move a b)". */
    void (*name)(const void *model, const uint32_t *label, lern_region *region, lern_string *step);
    /* Judges a plan by the problem as it was written, not as it was grounded. */
    void (*replay)(const void *model, lern_region *region, lern_source plan, lern_verdict *verdict);
} lern_language;

struct lern_problem {
    lern_region region;
    const lern_language *language;
    void *model; /* in the region */
    bool unit_cost;
};

/* Makes a problem by calling `read` within its region. */
lern_status lern_problem_make(lern_problem **problem, void (*read)(lern_problem *, const void *),
                              const void *input);

/* The ground task, simplified as lern_task_simplify does it. */
void lern_problem_ground(const lern_problem *problem, lern_region *region, lern_ground_task *task,
                         lern_numbers *labels, bool whole_world);

#endif
