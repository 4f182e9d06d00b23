/* Grounding by reachability: join.c finds the bindings, and instantiate.c turns each into a rule. */
#ifndef LERN_PDDL_GROUND_H
#define LERN_PDDL_GROUND_H

#include "pddl/model.h"

#define LERN_PDDL_UNREACHED LERN_NONE

typedef struct lern_pddl_grounder {
    const lern_pddl *pddl;
    lern_region *region;
    lern_ground_task *task;
    lern_numbers *labels;
    lern_tuples atoms;    /* numbered as in the task */
    lern_numbers reached; /* the atoms that may come true, in the order they were found */
    lern_numbers ranks;   /* of each atom, its place in `reached` or LERN_PDDL_UNREACHED */
    lern_numbers stack;   /* literals and conditions being gathered */
    uint32_t binding[LERN_PDDL_MAX_VARIABLES];
} lern_pddl_grounder;

void lern_pddl_instantiate_start(lern_pddl_grounder *grounder);

/* Adds the rule for the current binding, unless it can never apply, and reaches the atoms that it adds. */
void lern_pddl_instantiate_action(lern_pddl_grounder *grounder, uint32_t action);

uint32_t lern_pddl_instantiate_condition(lern_pddl_grounder *grounder, const lern_pddl_formula *formula);

/* Gives the task its `objects`, once every atom is known. */
void lern_pddl_describe_objects(const lern_pddl_grounder *grounder);

#endif
