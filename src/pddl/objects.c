/* What sets a problem's objects apart, for telling which are interchangeable. */
#include "pddl/ground.h"
#include "solve/states.h"
#include "solve/symmetry.h"

enum {
    WANTED = 1,
    UNWANTED,
    NAMED,
    TYPED,
    VALUED
};

/* An object that a formula names is like no other. */
static void set_apart(uint64_t *traits, const lern_pddl_formula *formula)
{
    for (uint32_t i = 0; i < formula->count; i++) {
        if (formula->parts)
            set_apart(traits, &formula->parts[i]);
        else if (!(formula->terms[i] & LERN_PDDL_VARIABLE))
            lern_sign(traits, (lern_list){(uint32_t[]){formula->terms[i], formula->terms[i]}, 2}, NAMED);
    }
}

static void sign_goal(uint64_t *traits, const lern_pddl_formula *goal)
{
    lern_pddl_key key;
    const lern_pddl_formula *atom = goal->kind == LERN_PDDL_NOT ? goal->parts : goal;
    if (goal->kind == LERN_PDDL_AND) {
        for (uint32_t i = 0; i < goal->count; i++)
            sign_goal(traits, &goal->parts[i]);
    } else if (atom->kind == LERN_PDDL_ATOM) {
        lern_sign(traits, lern_pddl_bind(atom, &(uint32_t){0}, key), atom == goal ? WANTED : UNWANTED);
    } else {
        set_apart(traits, goal);
    }
}

void lern_pddl_describe_objects(const lern_pddl_grounder *g)
{
    const lern_pddl *pddl = g->pddl;
    lern_objects *objects = LERN_TAKE(g->region, lern_objects, 1);
    *objects = (lern_objects){.count = (uint32_t)pddl->objects.count,
                              .traits = LERN_TAKE(g->region, uint64_t, pddl->objects.count),
                              .atoms = g->atoms,
                              .start_count = pddl->start.count,
                              .labels = g->labels,
                              .arities = LERN_TAKE(g->region, uint32_t, pddl->actions.count)};
    for (uint32_t type = 0; type < pddl->types.count; type++)
        for (size_t i = 0; i < pddl->types.items[type].members.count; i++)
            lern_sign(objects->traits,
                      (lern_list){(uint32_t[]){type, pddl->types.items[type].members.items[i]}, 2}, TYPED);
    for (uint32_t term = 0; term < pddl->valued.count; term++)
        lern_sign(objects->traits, lern_tuple(&pddl->valued, term),
                  VALUED + lern_key_of(pddl->values.items[term]));
    for (size_t i = 0; i < pddl->actions.count; i++) {
        const lern_pddl_action *action = &pddl->actions.items[i];
        objects->arities[i] = action->parameter_count;
        set_apart(objects->traits, &action->precondition);
        set_apart(objects->traits, &action->effect);
        for (size_t j = 0; j < action->cost_terms.count; j++)
            set_apart(objects->traits, &action->cost_terms.items[j]);
    }
    sign_goal(objects->traits, &pddl->goal);
    g->task->objects = objects;
}
