/* Finds the bindings under which an action may apply, if nothing were ever deleted.
 *
 * This is semi-naive evaluation, as in Datalog. Each atom that is reached is joined with those before it,
 * over the atoms that a precondition plainly requires, always through the shortest list of candidates. The
 * rest of the precondition is taken on trust, and lern_task_simplify drops what that lets through. */
#include "pddl/ground.h"

#include <string.h>

#define UNBOUND LERN_NONE

/* A part of a precondition's outermost conjunction. */
typedef struct demand {
    const lern_pddl_formula *formula; /* an atom or an equality */
    bool wanted;
    bool done; /* within the current join */
} demand;

typedef LERN_ARRAY(demand) demands;

/* Atoms, linked in the order they were reached. */
typedef struct chain {
    uint32_t first, last, count;
} chain;

typedef struct link {
    uint32_t atom, next;
} link;

typedef struct relation {
    chain all;
    chain *by_argument;     /* [position * objects + object] */
    lern_numbers triggered; /* pairs of action and demand */
    bool is_joined;
} relation;

typedef struct joiner {
    lern_pddl_grounder g;
    demands *demands;    /* of each action */
    relation *relations; /* of each symbol */
    LERN_ARRAY(link) links;
    lern_numbers finished; /* the demands that are done, so as to undo them */
    uint32_t action;
    /* Only atoms of a rank below `horizon` count. So that no binding is found twice, the last of them does
     * not count for the demands before `trigger`. */
    uint32_t horizon, trigger;
} joiner;

static void gather_demands(joiner *j, demands *all, const lern_pddl_formula *formula, bool wanted)
{
    if (formula->kind == LERN_PDDL_NOT) {
        gather_demands(j, all, formula->parts, !wanted);
    } else if (formula->kind == (wanted ? LERN_PDDL_AND : LERN_PDDL_OR)) {
        for (uint32_t i = 0; i < formula->count; i++)
            gather_demands(j, all, &formula->parts[i], wanted);
    } else if (formula->kind == LERN_PDDL_EQUAL ||
               (formula->kind == LERN_PDDL_ATOM &&
                (wanted || !j->g.pddl->symbols.items[formula->symbol].changes))) {
        LERN_PUSH(j->g.region, *all, {formula, wanted, false});
    }
}

static bool offers_candidates(const demand *d)
{
    return d->wanted && d->formula->kind == LERN_PDDL_ATOM;
}

static void append(joiner *j, chain *to, uint32_t atom)
{
    const uint32_t at = (uint32_t)j->links.count;
    LERN_PUSH(j->g.region, j->links, {atom, 0});
    *(to->count++ ? &j->links.items[to->last].next : &to->first) = at;
    to->last = at;
}

static void index_atom(joiner *j, uint32_t atom)
{
    const lern_list tuple = lern_tuple(&j->g.atoms, atom);
    const size_t objects = j->g.pddl->objects.count;
    relation *r = &j->relations[tuple.items[0]];
    if (!r->is_joined)
        return;
    if (!r->by_argument)
        r->by_argument = LERN_TAKE(j->g.region, chain, (tuple.count - 1) * objects);
    append(j, &r->all, atom);
    for (uint32_t i = 1; i < tuple.count; i++)
        append(j, &r->by_argument[(i - 1) * objects + tuple.items[i]], atom);
}

static bool counts(const joiner *j, uint32_t atom, uint32_t position)
{
    return atom != LERN_NONE && j->g.ranks.items[atom] < j->horizon - (position < j->trigger);
}

/* Of a demand whose variables are all bound. */
static bool is_met(const joiner *j, const demand *d, uint32_t position)
{
    lern_pddl_key key;
    const lern_list tuple = lern_pddl_bind(d->formula, j->g.binding, key);
    if (d->formula->kind == LERN_PDDL_EQUAL)
        return (tuple.count == 3 && key[1] == key[2]) == d->wanted;
    return counts(j, lern_tuples_find(&j->g.atoms, tuple), position) == d->wanted;
}

/* Gives whether any variable is unbound and, if so, the fewest atoms among which its matches must be. */
static bool is_open(const joiner *j, const demand *d, chain *candidates)
{
    const relation *r = offers_candidates(d) ? &j->relations[d->formula->symbol] : NULL;
    bool open = false;
    *candidates = r ? r->all : (chain){.count = UINT32_MAX};
    for (uint32_t i = 0; i < d->formula->count; i++) {
        const uint32_t object = lern_pddl_object(d->formula->terms[i], j->g.binding);
        if (object == UNBOUND)
            open = true;
        else if (r && r->by_argument &&
                 r->by_argument[i * j->g.pddl->objects.count + object].count < candidates->count)
            *candidates = r->by_argument[i * j->g.pddl->objects.count + object];
    }
    return open;
}

static void join(joiner *j);

/* Binds a demand's variables to an atom's objects, if they fit, and joins the other demands. */
static void join_through(joiner *j, demand *d, uint32_t atom)
{
    const lern_pddl *pddl = j->g.pddl;
    const uint32_t *objects = lern_tuple(&j->g.atoms, atom).items + 1,
                   *types = pddl->actions.items[j->action].types;
    uint32_t *binding = j->g.binding;
    uint64_t bound_here = 0;
    bool fits = true;
    for (uint32_t i = 0; i < d->formula->count && fits; i++) {
        const uint32_t term = d->formula->terms[i], object = lern_pddl_object(term, binding);
        fits = object == UNBOUND
                   ? lern_bit(pddl->types.items[types[term - LERN_PDDL_VARIABLE]].has, objects[i])
                   : object == objects[i];
        if (fits && object == UNBOUND) {
            binding[term - LERN_PDDL_VARIABLE] = objects[i];
            bound_here |= (uint64_t)1 << i;
        }
    }
    lern_spend(j->g.region, 10);
    if (fits) {
        d->done = true;
        join(j);
        d->done = false;
    }
    for (; bound_here; bound_here &= bound_here - 1)
        binding[d->formula->terms[__builtin_ctzll(bound_here)] - LERN_PDDL_VARIABLE] = UNBOUND;
}

/* A parameter that no atom binds takes every object of its type. */
static void bind_the_rest(joiner *j)
{
    const lern_pddl_action *action = &j->g.pddl->actions.items[j->action];
    uint32_t parameter = 0;
    while (parameter < action->parameter_count && j->g.binding[parameter] != UNBOUND)
        parameter++;
    if (parameter == action->parameter_count) {
        lern_pddl_instantiate_action(&j->g, j->action);
        return;
    }
    const lern_numbers *members = &j->g.pddl->types.items[action->types[parameter]].members;
    for (size_t i = 0; i < members->count; i++) {
        j->g.binding[parameter] = members->items[i];
        join(j);
    }
    j->g.binding[parameter] = UNBOUND;
}

static void join(joiner *j)
{
    const demands *all = &j->demands[j->action];
    const size_t finished_before = j->finished.count;
    chain shortest = {.count = UINT32_MAX};
    uint32_t chosen = LERN_NONE, position = 0;
    for (; position < all->count && shortest.count; position++) {
        demand *d = &all->items[position];
        chain candidates;
        if (d->done)
            continue;
        if (!is_open(j, d, &candidates)) {
            if (!candidates.count || !is_met(j, d, position))
                break;
            d->done = true;
            LERN_PUSH(j->g.region, j->finished, position);
        } else if (candidates.count < shortest.count) {
            shortest = candidates;
            chosen = position;
        }
    }
    lern_spend(j->g.region, 10 + 10 * (uint64_t)position);
    if (position == all->count && chosen == LERN_NONE)
        bind_the_rest(j);
    else if (position == all->count)
        for (uint32_t at = shortest.first; shortest.count-- > 0; at = j->links.items[at].next)
            if (counts(j, j->links.items[at].atom, chosen))
                join_through(j, &all->items[chosen], j->links.items[at].atom);
    while (j->finished.count > finished_before)
        all->items[j->finished.items[--j->finished.count]].done = false;
}

static void prepare(joiner *j)
{
    const lern_pddl *pddl = j->g.pddl;
    j->demands = LERN_TAKE(j->g.region, demands, pddl->actions.count);
    j->relations = LERN_TAKE(j->g.region, relation, pddl->symbols.count);
    for (uint32_t action = 0; action < pddl->actions.count; action++) {
        gather_demands(j, &j->demands[action], &pddl->actions.items[action].precondition, true);
        for (uint32_t position = 0; position < j->demands[action].count; position++) {
            const demand *d = &j->demands[action].items[position];
            if (!offers_candidates(d))
                continue;
            relation *r = &j->relations[d->formula->symbol];
            r->is_joined = true;
            LERN_PUSH(j->g.region, r->triggered, action);
            LERN_PUSH(j->g.region, r->triggered, position);
        }
    }
}

static void start_action(joiner *j, uint32_t action, uint32_t trigger)
{
    j->action = action;
    j->trigger = trigger;
    memset(j->g.binding, 0xFF, j->g.pddl->actions.items[action].parameter_count * sizeof *j->g.binding);
}

/* Most often the :init lacks a fact, and this says where to start looking. */
static void name_unreached_goal(joiner *j)
{
    const lern_pddl *pddl = j->g.pddl;
    lern_string *obstacle = &j->g.task->obstacle;
    demands goals = {0};
    gather_demands(j, &goals, &pddl->goal, true);
    for (size_t i = 0; i < goals.count && obstacle->count == 0; i++) {
        const lern_pddl_formula *atom = goals.items[i].formula;
        if (!offers_candidates(&goals.items[i]) || is_met(j, &goals.items[i], j->trigger))
            continue;
        lern_print(j->g.region, obstacle, "no action that can ever be taken makes ");
        lern_pddl_print(pddl, pddl->symbols.items[atom->symbol].name, (lern_list){atom->terms, atom->count},
                        j->g.region, obstacle);
        lern_print(j->g.region, obstacle, " true");
    }
}

void lern_pddl_ground(const void *model, lern_ground_task *task, lern_numbers *labels)
{
    joiner j = {.g = {.pddl = model, .region = task->region, .task = task, .labels = labels}};
    prepare(&j);
    lern_pddl_instantiate_start(&j.g);
    while (j.horizon < j.g.reached.count)
        index_atom(&j, j.g.reached.items[j.horizon++]);
    for (uint32_t action = 0; action < j.g.pddl->actions.count; action++) {
        start_action(&j, action, 0);
        join(&j);
    }
    while (j.horizon < j.g.reached.count) {
        const uint32_t atom = j.g.reached.items[j.horizon++];
        index_atom(&j, atom);
        const lern_numbers *triggered = &j.relations[task->atoms.items[atom].family].triggered;
        for (size_t i = 0; i < triggered->count; i += 2) {
            start_action(&j, triggered->items[i], triggered->items[i + 1]);
            join_through(&j, &j.demands[j.action].items[j.trigger], atom);
        }
    }
    name_unreached_goal(&j);
    task->goal = lern_pddl_instantiate_condition(&j.g, &j.g.pddl->goal);
    lern_pddl_describe_objects(&j.g);
}
