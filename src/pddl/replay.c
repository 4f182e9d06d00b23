/* Runs a plan on the formulas themselves. It shares nothing with the grounder, so as to check that too. */
#include "pddl/model.h"

#include <stdio.h>

typedef struct replay {
    const lern_pddl *pddl;
    lern_region *region;
    lern_lexicon words; /* the plan's */
    lern_tuples added;  /* atoms that were not there at the start, numbered after those that were */
    LERN_ARRAY(bool) is_true;
    lern_numbers removals, additions;
    lern_string reason;
    uint32_t binding[LERN_PDDL_MAX_VARIABLES];
} replay;

static uint32_t find_atom(replay *r, const lern_pddl_formula *atom, bool may_be_new)
{
    lern_pddl_key key;
    const lern_list tuple = lern_pddl_bind(atom, r->binding, key);
    uint32_t number = lern_tuples_find(&r->pddl->start, tuple);
    if (number != LERN_NONE)
        return number;
    number = may_be_new ? lern_tuples_add(r->region, &r->added, tuple) : lern_tuples_find(&r->added, tuple);
    if (number == LERN_NONE)
        return LERN_NONE;
    number += r->pddl->start.count;
    if (number == r->is_true.count)
        LERN_PUSH(r->region, r->is_true, false);
    return number;
}

static bool is_quantifier(const lern_pddl_formula *formula)
{
    return formula->kind == LERN_PDDL_FORALL || formula->kind == LERN_PDDL_EXISTS;
}

/* The parts of a connective, or a quantifier's one part under each binding in turn; then NULL. */
static const lern_pddl_formula *instance(replay *r, const lern_pddl_formula *formula, size_t number)
{
    lern_spend(r->region, 20);
    if (!is_quantifier(formula))
        return number < formula->count ? &formula->parts[number] : NULL;
    const lern_numbers *members = &r->pddl->types.items[formula->type].members;
    if (number == members->count)
        return NULL;
    r->binding[formula->symbol] = members->items[number];
    return formula->parts;
}

static bool is_conjunction(const lern_pddl_formula *formula)
{
    return formula->kind == LERN_PDDL_AND || formula->kind == LERN_PDDL_FORALL;
}

static bool holds(replay *r, const lern_pddl_formula *formula)
{
    if (formula->kind == LERN_PDDL_ATOM) {
        const uint32_t atom = find_atom(r, formula, false);
        return atom != LERN_NONE && r->is_true.items[atom];
    }
    if (formula->kind == LERN_PDDL_EQUAL)
        return lern_pddl_object(formula->terms[0], r->binding) ==
               lern_pddl_object(formula->terms[1], r->binding);
    if (formula->kind == LERN_PDDL_NOT)
        return !holds(r, formula->parts);
    const bool all = is_conjunction(formula);
    const lern_pddl_formula *part = NULL;
    for (size_t i = 0; (part = instance(r, formula, i)); i++)
        if (holds(r, part) != all)
            return !all;
    return all;
}

/* Names the smallest part that is to blame for a formula's not being `wanted`. */
static void explain(replay *r, const lern_pddl_formula *formula, bool wanted)
{
    const lern_pddl *pddl = r->pddl;
    lern_pddl_key key;
    if (formula->kind == LERN_PDDL_NOT) {
        explain(r, formula->parts, !wanted);
    } else if (formula->kind == LERN_PDDL_ATOM) {
        lern_pddl_bind(formula, r->binding, key);
        lern_pddl_print(pddl, pddl->symbols.items[formula->symbol].name, (lern_list){key + 1, formula->count},
                        r->region, &r->reason);
        lern_print(r->region, &r->reason, " is %s", wanted ? "false" : "true");
    } else if (formula->kind == LERN_PDDL_EQUAL) {
        const uint32_t first = pddl->objects.items[lern_pddl_object(formula->terms[0], r->binding)];
        const uint32_t second = pddl->objects.items[lern_pddl_object(formula->terms[1], r->binding)];
        lern_print(r->region, &r->reason, "(= %s %s) is %s", lern_word(&pddl->words, first),
                   lern_word(&pddl->words, second), wanted ? "false" : "true");
    } else {
        const lern_pddl_formula *part = NULL;
        for (size_t i = 0; (part = instance(r, formula, i)) && holds(r, part) == wanted;)
            i++;
        if (is_conjunction(formula) != wanted)
            lern_print(r->region, &r->reason, "none of its alternatives holds%s", part ? "; for one, " : "");
        if (part)
            explain(r, part, wanted);
    }
}

static void gather_effects(replay *r, const lern_pddl_formula *effect)
{
    if (effect->kind == LERN_PDDL_ATOM) {
        LERN_PUSH(r->region, r->additions, find_atom(r, effect, true));
    } else if (effect->kind == LERN_PDDL_NOT) {
        LERN_PUSH(r->region, r->removals, find_atom(r, effect->parts, true));
    } else if (effect->kind == LERN_PDDL_WHEN) {
        if (holds(r, &effect->parts[0]))
            gather_effects(r, &effect->parts[1]);
    } else {
        const lern_pddl_formula *part = NULL;
        for (size_t i = 0; (part = instance(r, effect, i)); i++)
            gather_effects(r, part);
    }
}

static lern_pddl_meaning meaning_of(const replay *r, const lern_form *word)
{
    const uint32_t known = lern_lexicon_find(&r->pddl->words, &r->words, word->word);
    return known == LERN_NONE ? (lern_pddl_meaning){.object = LERN_NONE, .action = LERN_NONE}
                              : r->pddl->meanings[known];
}

/* Binds the action's parameters, or says in `reason` why the step cannot be this action. */
static bool can_take(replay *r, const lern_pddl_action *action, const lern_form *step)
{
    r->reason.count = 0;
    if (step->count != action->parameter_count + 1) {
        lern_print(r->region, &r->reason, "the action takes %u argument%s", action->parameter_count,
                   action->parameter_count == 1 ? "" : "s");
        return false;
    }
    for (uint32_t i = 0; i < action->parameter_count; i++) {
        const uint32_t object = r->binding[i] = meaning_of(r, &step->parts[i + 1]).object;
        if (object == LERN_NONE || !lern_bit(r->pddl->types.items[action->types[i]].has, object)) {
            lern_print(r->region, &r->reason, "%s is %s", lern_word(&r->words, step->parts[i + 1].word),
                       object == LERN_NONE ? "not an object" : "of the wrong type");
            return false;
        }
    }
    if (!holds(r, &action->precondition)) {
        lern_print(r->region, &r->reason, "the precondition fails: ");
        explain(r, &action->precondition, true);
    } else if (lern_pddl_cost(r->pddl, action, r->binding) < 0) {
        lern_print(r->region, &r->reason, "the problem gives no value for its cost");
    }
    return r->reason.count == 0;
}

static bool take_step(replay *r, const lern_form *step, lern_verdict *verdict)
{
    const lern_pddl_action *actions = r->pddl->actions.items;
    const uint32_t named = meaning_of(r, step->parts).action;
    uint32_t number = named;
    while (number != LERN_NONE && !can_take(r, &actions[number], step))
        number = actions[number].namesake;
    if (number == LERN_NONE) {
        lern_verdict_fail(verdict, &r->words, step, "%s",
                          named == LERN_NONE ? "the domain has no such action" : r->reason.items);
        return false;
    }
    verdict->cost += lern_pddl_cost(r->pddl, &actions[number], r->binding);
    verdict->length++;
    r->removals.count = r->additions.count = 0;
    gather_effects(r, &actions[number].effect);
    for (size_t i = 0; i < r->removals.count; i++)
        r->is_true.items[r->removals.items[i]] = false;
    for (size_t i = 0; i < r->additions.count; i++)
        r->is_true.items[r->additions.items[i]] = true;
    return true;
}

void lern_pddl_replay(const void *model, lern_region *region, lern_source plan, lern_verdict *verdict)
{
    replay r = {.pddl = model, .region = region};
    LERN_ROOM(region, r.is_true, r.pddl->start.count);
    while (r.is_true.count < r.pddl->start.count)
        r.is_true.items[r.is_true.count++] = true;
    const lern_form steps = lern_steps_read(region, &plan, &r.words);
    for (uint32_t i = 0; i < steps.count; i++)
        if (!take_step(&r, &steps.parts[i], verdict))
            return;
    verdict->valid = holds(&r, &r.pddl->goal);
    if (!verdict->valid) {
        r.reason.count = 0;
        explain(&r, &r.pddl->goal, true);
        (void)snprintf(verdict->reason, sizeof verdict->reason, "the goal is not reached: %s",
                       r.reason.items);
    }
}
