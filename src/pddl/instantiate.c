/* Formulas under a binding become conditions and changes. Equality and the atoms that no effect names are
 * decided on the way. */
#include "pddl/ground.h"

static uint32_t intern_atom(lern_pddl_grounder *g, lern_list tuple)
{
    const uint32_t atom = lern_tuples_add(g->region, &g->atoms, tuple);
    if (atom == g->ranks.count) {
        lern_task_add_atom(g->task, tuple.items[0], atom < g->pddl->start.count);
        LERN_PUSH(g->region, g->ranks, LERN_PDDL_UNREACHED);
    }
    return atom;
}

static void reach(lern_pddl_grounder *g, uint32_t atom)
{
    if (g->ranks.items[atom] == LERN_PDDL_UNREACHED) {
        g->ranks.items[atom] = (uint32_t)g->reached.count;
        LERN_PUSH(g->region, g->reached, atom);
    }
}

void lern_pddl_instantiate_start(lern_pddl_grounder *g)
{
    for (uint32_t i = 0; i < g->pddl->start.count; i++) {
        reach(g, intern_atom(g, lern_tuple(&g->pddl->start, i)));
        lern_spend(g->region, 50);
    }
}

static size_t count_instances(const lern_pddl_grounder *g, const lern_pddl_formula *formula)
{
    return formula->kind == LERN_PDDL_AND || formula->kind == LERN_PDDL_OR
               ? formula->count
               : g->pddl->types.items[formula->type].members.count;
}

static const lern_pddl_formula *enter_instance(lern_pddl_grounder *g, const lern_pddl_formula *formula,
                                               size_t i)
{
    lern_spend(g->region, 20);
    if (formula->kind == LERN_PDDL_AND || formula->kind == LERN_PDDL_OR)
        return &formula->parts[i];
    g->binding[formula->symbol] = g->pddl->types.items[formula->type].members.items[i];
    return formula->parts;
}

static bool require(lern_pddl_grounder *g, const lern_pddl_formula *formula, bool wanted);

static uint32_t condition_for(lern_pddl_grounder *g, const lern_pddl_formula *formula, bool wanted)
{
    const size_t first = g->stack.count;
    if (require(g, formula, wanted))
        return lern_task_all_of(g->task, &g->stack, first);
    g->stack.count = first;
    return LERN_NEVER;
}

/* Pushes the literals that make `formula` come out as `wanted`. Gives false, perhaps having pushed some, if
 * it never can. */
static bool require(lern_pddl_grounder *g, const lern_pddl_formula *formula, bool wanted)
{
    if (formula->kind == LERN_PDDL_ATOM) {
        lern_pddl_key key;
        const lern_list tuple = lern_pddl_bind(formula, g->binding, key);
        if (!g->pddl->symbols.items[formula->symbol].changes)
            return (lern_tuples_find(&g->pddl->start, tuple) != LERN_NONE) == wanted;
        LERN_PUSH(g->region, g->stack, (wanted ? LERN_PRESENT : LERN_ABSENT) | intern_atom(g, tuple));
        return true;
    }
    if (formula->kind == LERN_PDDL_EQUAL)
        return (lern_pddl_object(formula->terms[0], g->binding) ==
                lern_pddl_object(formula->terms[1], g->binding)) == wanted;
    if (formula->kind == LERN_PDDL_NOT)
        return require(g, formula->parts, !wanted);

    const size_t count = count_instances(g, formula), first = g->stack.count;
    if ((formula->kind == LERN_PDDL_AND || formula->kind == LERN_PDDL_FORALL) == wanted) {
        for (size_t i = 0; i < count; i++)
            if (!require(g, enter_instance(g, formula, i), wanted))
                return false;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t condition = condition_for(g, enter_instance(g, formula, i), wanted);
        if (condition == LERN_ALWAYS) {
            g->stack.count = first;
            return true;
        }
        if (condition != LERN_NEVER)
            LERN_PUSH(g->region, g->stack, condition);
    }
    return lern_task_any_of(g->task, &g->stack, first);
}

uint32_t lern_pddl_instantiate_condition(lern_pddl_grounder *g, const lern_pddl_formula *formula)
{
    return condition_for(g, formula, true);
}

static void add_changes(lern_pddl_grounder *g, const lern_pddl_formula *effect, uint32_t condition)
{
    lern_pddl_key key;
    if (effect->kind == LERN_PDDL_ATOM) {
        const uint32_t atom = intern_atom(g, lern_pddl_bind(effect, g->binding, key));
        reach(g, atom);
        lern_task_add_change(g->task, atom, condition);
    } else if (effect->kind == LERN_PDDL_NOT) {
        const uint32_t atom = intern_atom(g, lern_pddl_bind(effect->parts, g->binding, key));
        lern_task_add_change(g->task, LERN_ABSENT | atom, condition);
    } else if (effect->kind == LERN_PDDL_WHEN) {
        const size_t first = g->stack.count;
        const lern_list outer = lern_literals(g->task, condition);
        for (uint32_t i = 0; i < outer.count; i++)
            LERN_PUSH(g->region, g->stack, outer.items[i]);
        const uint32_t inner =
            require(g, &effect->parts[0], true) ? lern_task_all_of(g->task, &g->stack, first) : LERN_NEVER;
        g->stack.count = first;
        if (inner != LERN_NEVER)
            add_changes(g, &effect->parts[1], inner);
    } else {
        for (size_t i = 0, count = count_instances(g, effect); i < count; i++)
            add_changes(g, enter_instance(g, effect, i), condition);
    }
}

void lern_pddl_instantiate_action(lern_pddl_grounder *g, uint32_t number)
{
    const lern_pddl_action *action = &g->pddl->actions.items[number];
    const double cost = lern_pddl_cost(g->pddl, action, g->binding);
    const uint32_t condition = cost < 0 ? LERN_NEVER : condition_for(g, &action->precondition, true);
    if (condition == LERN_NEVER)
        return;
    add_changes(g, &action->effect, LERN_ALWAYS);
    lern_task_add_rule(g->task, condition, cost, (uint32_t)g->labels->count);
    LERN_PUSH(g->region, *g->labels, number);
    for (uint32_t i = 0; i < action->parameter_count; i++)
        LERN_PUSH(g->region, *g->labels, g->binding[i]);
}
