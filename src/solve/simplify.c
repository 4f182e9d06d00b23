/* Cuts a task down to what can happen and what matters, and numbers that afresh. */
#include "solve/task.h"

#define UNMAPPED (LERN_NONE - 1)

/* A fact that is reached once both conditions are. */
typedef struct promise {
    uint32_t fact, conditions[2];
    uint32_t checked; /* the literals known to be reached */
    uint32_t next;    /* from 1, among those that wait for the same fact */
} promise;

typedef struct simplifier {
    const lern_ground_task *old;
    lern_region *region;
    bool *reached, *needed; /* of each fact */
    bool *possible;         /* of each condition */
    bool *useful;           /* of each rule */
    uint8_t *visited;       /* of each condition: bit 0 if it is needed to hold, bit 1 to fail */
    lern_groups makers; /* of each fact, the rules that bring it about; then again, the changes' conditions */
    lern_numbers stack;
    lern_ground_task fresh;
    uint32_t *atom_map, *condition_map;
} simplifier;

/* ---- Forwards: what can be reached if nothing is ever undone ---- */

static uint32_t first_unreached(const simplifier *s, promise *p)
{
    const lern_list first = lern_literals(s->old, p->conditions[0]);
    const lern_list second = lern_literals(s->old, p->conditions[1]);
    for (; p->checked < first.count + second.count; p->checked++) {
        const uint32_t literal =
            p->checked < first.count ? first.items[p->checked] : second.items[p->checked - first.count];
        if (!s->reached[lern_fact_of(s->old, literal)])
            return lern_fact_of(s->old, literal);
    }
    return LERN_NONE;
}

typedef struct waiting_room {
    LERN_ARRAY(promise) promises;
    uint32_t *first; /* of each fact, from 1 */
} waiting_room;

/* Keeps a promise, or files it under a fact that it lacks. Gives whether it now waits. */
static bool settle(simplifier *s, waiting_room *room, uint32_t number)
{
    promise *p = &room->promises.items[number];
    lern_spend(s->region, 10);
    if (s->reached[p->fact])
        return false;
    const uint32_t lacking = first_unreached(s, p);
    if (lacking == LERN_NONE) {
        s->reached[p->fact] = true;
        LERN_PUSH(s->region, s->stack, p->fact);
        return false;
    }
    p->next = room->first[lacking];
    room->first[lacking] = number + 1;
    return true;
}

static void make_promise(simplifier *s, waiting_room *room, uint32_t literal, uint32_t first, uint32_t second)
{
    LERN_PUSH(s->region, room->promises, {lern_fact_of(s->old, literal), {first, second}, 0, 0});
    if (!settle(s, room, (uint32_t)room->promises.count - 1))
        room->promises.count--;
    while (s->stack.count)
        for (uint32_t at = room->first[s->stack.items[--s->stack.count]], next = 0; at; at = next) {
            next = room->promises.items[at - 1].next;
            settle(s, room, at - 1);
        }
}

static void find_reachable(simplifier *s)
{
    const lern_ground_task *task = s->old;
    waiting_room room = {.first = LERN_TAKE(s->region, uint32_t, lern_fact_count(task))};
    for (uint32_t atom = 0; atom < task->atoms.count; atom++)
        s->reached[lern_fact_of(task, task->atoms.items[atom].at_start ? atom : LERN_ABSENT | atom)] = true;
    for (uint32_t choice = 0; choice < task->choices.count; choice++) {
        const lern_list conditions = lern_tuple(&task->choices, choice);
        for (uint32_t i = 0; i < conditions.count; i++)
            make_promise(s, &room, LERN_CHOICE | choice, conditions.items[i], LERN_ALWAYS);
    }
    for (size_t r = 0; r < task->rules.count; r++) {
        const lern_rule *rule = &task->rules.items[r];
        for (uint32_t i = 0; i < rule->change_count; i++) {
            const lern_change change = task->changes.items[rule->first_change + i];
            if (!s->reached[lern_fact_of(task, change.literal)])
                make_promise(s, &room, change.literal, rule->condition, change.condition);
        }
    }
    lern_region_release(s->region, room.promises.items);
    for (uint32_t condition = 0; condition < task->conditions.count; condition++)
        s->possible[condition] = first_unreached(s, &(promise){.conditions = {condition}}) == LERN_NONE;
}

static bool varies(const simplifier *s, uint32_t atom)
{
    return s->reached[atom] && s->reached[s->old->atoms.count + atom];
}

/* ---- Backwards: what the goal may need ---- */

static void need_condition(simplifier *s, uint32_t condition, bool to_fail)
{
    if (!s->possible[condition] || s->visited[condition] >> to_fail & 1)
        return;
    s->visited[condition] |= 1 << to_fail;
    const lern_list literals = lern_literals(s->old, condition);
    for (uint32_t i = 0; i < literals.count; i++) {
        const uint32_t literal = literals.items[i];
        if (literal >= LERN_CHOICE) {
            const lern_list conditions = lern_tuple(&s->old->choices, lern_index_of(literal));
            for (uint32_t j = 0; j < conditions.count; j++)
                need_condition(s, conditions.items[j], to_fail);
            continue;
        }
        const uint32_t fact = lern_fact_of(s->old, to_fail ? literal ^ LERN_ABSENT : literal);
        if (!s->needed[fact] && varies(s, lern_index_of(literal))) {
            s->needed[fact] = true;
            LERN_PUSH(s->region, s->stack, fact);
        }
    }
}

/* A rule is useful if it can bring about a needed fact. The condition of a change that would undo one is
 * needed to fail. */
static void find_needed(simplifier *s)
{
    const lern_ground_task *task = s->old;
    for (uint32_t r = 0; r < task->rules.count; r++) {
        const lern_rule *rule = &task->rules.items[r];
        for (uint32_t i = 0; i < rule->change_count && s->possible[rule->condition]; i++) {
            const lern_change change = task->changes.items[rule->first_change + i];
            lern_groups_add(s->region, &s->makers, lern_fact_of(task, change.literal), r);
            if (change.condition != LERN_ALWAYS)
                lern_groups_add(s->region, &s->makers,
                                (uint32_t)lern_fact_count(task) + lern_fact_of(task, change.literal),
                                change.condition);
        }
    }
    lern_groups_close(s->region, &s->makers, 2 * lern_fact_count(task));

    need_condition(s, task->goal, false);
    while (s->stack.count) {
        const uint32_t fact = s->stack.items[--s->stack.count];
        const lern_list rules = lern_group(&s->makers, fact);
        for (uint32_t i = 0; i < rules.count; i++) {
            s->useful[rules.items[i]] = true;
            need_condition(s, task->rules.items[rules.items[i]].condition, false);
        }
        for (uint32_t undoing = 0; undoing < 2; undoing++) {
            const uint32_t made = lern_fact_of(task, lern_literal_of(task, fact) ^ (undoing * LERN_ABSENT));
            const lern_list conditions = lern_group(&s->makers, (uint32_t)lern_fact_count(task) + made);
            for (uint32_t i = 0; i < conditions.count; i++)
                need_condition(s, conditions.items[i], undoing);
        }
        lern_spend(s->region, 20 * (uint64_t)rules.count);
    }
}

/* ---- The new task ---- */

static uint32_t map_condition(simplifier *s, uint32_t condition)
{
    if (condition == LERN_NEVER || !s->possible[condition])
        return LERN_NEVER;
    if (s->condition_map[condition] != UNMAPPED)
        return s->condition_map[condition];
    const size_t first = s->stack.count;
    const lern_list literals = lern_literals(s->old, condition);
    for (uint32_t i = 0; i < literals.count; i++) {
        const uint32_t literal = literals.items[i], index = lern_index_of(literal);
        if (literal >= LERN_CHOICE) {
            const lern_list conditions = lern_tuple(&s->old->choices, index);
            const size_t first_condition = s->stack.count;
            for (uint32_t j = 0; j < conditions.count; j++)
                LERN_PUSH(s->region, s->stack, map_condition(s, conditions.items[j]));
            if (!lern_task_any_of(&s->fresh, &s->stack, first_condition)) {
                s->stack.count = first;
                return s->condition_map[condition] = LERN_NEVER;
            }
        } else if (varies(s, index)) {
            LERN_PUSH(s->region, s->stack, (literal & LERN_ABSENT) | s->atom_map[index]);
        }
    }
    return s->condition_map[condition] = lern_task_all_of(&s->fresh, &s->stack, first);
}

static void map_atoms(simplifier *s, bool whole_world)
{
    const lern_ground_task *old = s->old;
    lern_ground_task *fresh = &s->fresh;
    for (uint32_t atom = 0; atom < old->atoms.count; atom++) {
        const bool kept =
            varies(s, atom) && (whole_world || s->needed[atom] || s->needed[old->atoms.count + atom]);
        s->atom_map[atom] = kept ? (uint32_t)fresh->atoms.count : LERN_NONE;
        if (kept)
            LERN_PUSH(s->region, fresh->atoms, old->atoms.items[atom]);
        else if (old->atoms.items[atom].at_start)
            fresh->base_likeness += old->atoms.items[atom].likeness;
    }
    fresh->words = lern_words_for(fresh->atoms.count);
    fresh->start = LERN_TAKE(s->region, uint64_t, fresh->words);
    for (size_t atom = 0; atom < fresh->atoms.count; atom++)
        if (fresh->atoms.items[atom].at_start)
            lern_set_bit(fresh->start, atom);
}

/* `added_by` has, for each atom, the last rule to add it whatever the state, from 1. */
static void map_rule(simplifier *s, uint32_t number, uint32_t *added_by)
{
    const lern_rule *rule = &s->old->rules.items[number];
    const uint32_t condition = map_condition(s, rule->condition);
    const size_t first = s->fresh.changes.count;
    for (uint32_t i = rule->change_count; i-- > 0 && condition != LERN_NEVER;) {
        const lern_change change = s->old->changes.items[rule->first_change + i];
        const uint32_t atom = s->atom_map[lern_index_of(change.literal)];
        if (atom == LERN_NONE || added_by[atom] == number + 1)
            continue;
        const uint32_t when = map_condition(s, change.condition);
        if (when == LERN_ALWAYS && change.literal < LERN_ABSENT)
            added_by[atom] = number + 1;
        if (when != LERN_NEVER)
            lern_task_add_change(&s->fresh, (change.literal & LERN_ABSENT) | atom, when);
    }
    if (s->fresh.changes.count > first)
        lern_task_add_rule(&s->fresh, condition, rule->cost, rule->origin);
}

void lern_task_simplify(lern_ground_task *task, bool whole_world)
{
    lern_region *region = task->region;
    simplifier s = {
        .old = task,
        .region = region,
        .reached = LERN_TAKE(region, bool, lern_fact_count(task)),
        .needed = LERN_TAKE(region, bool, lern_fact_count(task)),
        .possible = LERN_TAKE(region, bool, task->conditions.count),
        .useful = LERN_TAKE(region, bool, task->rules.count),
        .visited = LERN_TAKE(region, uint8_t, task->conditions.count),
        .atom_map = LERN_TAKE(region, uint32_t, task->atoms.count),
        .condition_map = LERN_TAKE(region, uint32_t, task->conditions.count),
    };
    find_reachable(&s);
    if (!whole_world && task->goal != LERN_NEVER)
        find_needed(&s);

    lern_task_init(&s.fresh, region);
    s.fresh.objects = task->objects;
    s.fresh.obstacle = task->obstacle;
    s.fresh.graded = task->graded;
    s.fresh.full_likeness = task->full_likeness;
    map_atoms(&s, whole_world);
    for (uint32_t condition = 0; condition < task->conditions.count; condition++)
        s.condition_map[condition] = UNMAPPED;
    s.fresh.goal = map_condition(&s, task->goal);
    uint32_t *added_by = LERN_TAKE(region, uint32_t, s.fresh.atoms.count);
    for (uint32_t rule = 0; rule < task->rules.count; rule++)
        if (whole_world || s.useful[rule])
            map_rule(&s, rule, added_by);

    lern_tuples_release(region, &task->conditions);
    lern_region_release(region, task->rules.items);
    lern_region_release(region, task->changes.items);
    *task = s.fresh;
}
