#include "solve/relaxed.h"

#include <float.h>
#include <string.h>

enum {
    BUCKETS = 1 << 13,           /* costs stop rising at the last one */
    UNITS_IN_DEAREST_RULE = 256, /* for the bound */
    LIGHTEST = 2,                /* for relaxed plans, where costs differ */
    HEAVIEST = 8
};

/* A queue of facts by cost. */
typedef struct lern_buckets {
    uint64_t filled[BUCKETS / 64];
    uint32_t tops[BUCKETS];
    struct waiting_fact {
        uint32_t fact, below;
    } facts[];
} lern_buckets;

/* ---- Building ---- */

typedef struct edge {
    uint32_t fact;
    lern_support support;
} edge;

typedef struct edges {
    LERN_ARRAY(edge) all;
    lern_groups by_condition;
} edges;

static void add_edge(lern_region *region, edges *to, uint32_t condition, uint32_t fact, uint32_t rule)
{
    if (condition == LERN_NEVER)
        return;
    lern_groups_add(region, &to->by_condition, condition, (uint32_t)to->all.count);
    LERN_PUSH(region, to->all, {fact, {condition, rule}});
}

static uint32_t both(lern_relaxed *relaxed, lern_ground_task *task, uint32_t first, uint32_t second)
{
    if (second == LERN_ALWAYS)
        return first;
    for (int i = 0; i < 2; i++) {
        const lern_list literals = lern_literals(task, i ? second : first);
        for (uint32_t j = 0; j < literals.count; j++)
            LERN_PUSH(task->region, relaxed->stack, literals.items[j]);
    }
    return lern_task_all_of(task, &relaxed->stack, 0);
}

static edges list_edges(lern_relaxed *relaxed, lern_ground_task *task)
{
    bool *wanted = LERN_TAKE(task->region, bool, lern_fact_count(task));
    for (size_t i = 0; i < task->conditions.items.count; i++)
        wanted[lern_fact_of(task, task->conditions.items.items[i])] = true;
    for (uint32_t atom = 0; atom < task->atoms.count; atom++)
        if (wanted[task->atoms.count + atom])
            LERN_PUSH(task->region, relaxed->absences, atom);

    edges found = {0};
    for (uint32_t r = 0; r < task->rules.count; r++) {
        const lern_rule *rule = &task->rules.items[r];
        for (uint32_t i = 0; i < rule->change_count; i++) {
            const lern_change change = task->changes.items[rule->first_change + i];
            const uint32_t fact = lern_fact_of(task, change.literal);
            if (wanted[fact])
                add_edge(task->region, &found, both(relaxed, task, rule->condition, change.condition), fact,
                         r);
        }
        lern_spend(task->region, 10 * (uint64_t)rule->change_count);
    }
    for (uint32_t choice = 0; choice < task->choices.count; choice++) {
        const lern_list conditions = lern_tuple(&task->choices, choice);
        for (uint32_t i = 0; i < conditions.count; i++)
            add_edge(task->region, &found, conditions.items[i], lern_fact_of(task, LERN_CHOICE | choice),
                     LERN_NONE);
    }
    add_edge(task->region, &found, task->goal, relaxed->goal_fact, LERN_NONE);
    lern_groups_close(task->region, &found.by_condition, task->conditions.count);
    return found;
}

/* Turns the edges' groups into `made`, in place. */
static void keep_cheapest(lern_relaxed *relaxed, const edges *found)
{
    const lern_ground_task *task = relaxed->task;
    lern_groups *made = &relaxed->made;
    *made = found->by_condition;
    relaxed->supports = LERN_TAKE(task->region, lern_support, found->all.count);
    uint32_t *kept_at = LERN_TAKE(task->region, uint32_t, relaxed->goal_fact + 1); /* from 1 */
    uint32_t kept = 0;
    for (uint32_t condition = 0; condition < task->conditions.count; condition++) {
        const lern_list numbers = lern_group(made, condition);
        made->starts[condition] = kept;
        for (uint32_t i = 0; i < numbers.count; i++) {
            const edge e = found->all.items[numbers.items[i]];
            if (kept_at[e.fact] <= made->starts[condition]) {
                made->values[kept] = e.fact;
                relaxed->supports[kept] = e.support;
                kept_at[e.fact] = ++kept;
                continue;
            }
            lern_support *rival = &relaxed->supports[kept_at[e.fact] - 1];
            if (e.support.rule != LERN_NONE &&
                task->rules.items[e.support.rule].cost < task->rules.items[rival->rule].cost)
                *rival = e.support;
        }
    }
    made->starts[task->conditions.count] = kept;
    lern_region_release(task->region, found->all.items);
}

/* Steps count alike but for a leaning to the cheap: weighing them by cost alone slows a search badly. */
static void weigh_supports(lern_relaxed *relaxed)
{
    const lern_ground_task *task = relaxed->task;
    double cheapest = LERN_MAX_COST, dearest = 0;
    bool whole = true;
    for (size_t rule = 0; rule < task->rules.count; rule++) {
        const double cost = task->rules.items[rule].cost;
        cheapest = cost < cheapest ? cost : cheapest;
        dearest = cost > dearest ? cost : dearest;
        whole &= cost < UNITS_IN_DEAREST_RULE && cost == (unsigned)cost;
    }
    relaxed->cost_unit = whole ? 1 : dearest / UNITS_IN_DEAREST_RULE + DBL_MIN;
    const uint32_t supports = relaxed->made.starts[task->conditions.count];
    relaxed->weights = LERN_TAKE(task->region, uint8_t, supports);
    for (uint32_t at = 0; at < supports; at++) {
        if (relaxed->supports[at].rule == LERN_NONE)
            continue;
        const double above = task->rules.items[relaxed->supports[at].rule].cost - cheapest;
        relaxed->weights[at] =
            dearest > cheapest
                ? (uint8_t)(LIGHTEST + (HEAVIEST - LIGHTEST) * above / (dearest - cheapest) + 0.49)
                : 1;
    }
}

void lern_relaxed_init(lern_relaxed *relaxed, lern_ground_task *task)
{
    lern_region *region = task->region;
    *relaxed = (lern_relaxed){.task = task, .goal_fact = (uint32_t)lern_fact_count(task)};
    const size_t facts = relaxed->goal_fact + (size_t)1;
    const edges found = list_edges(relaxed, task);
    keep_cheapest(relaxed, &found);

    relaxed->tallies = LERN_TAKE(region, uint64_t, task->conditions.count);
    relaxed->fresh_tallies = LERN_TAKE(region, uint64_t, task->conditions.count);
    for (uint32_t condition = 0; condition < task->conditions.count; condition++) {
        const lern_list literals = lern_literals(task, condition);
        relaxed->fresh_tallies[condition] = literals.count;
        for (uint32_t i = 0; i < literals.count && lern_group(&relaxed->made, condition).count; i++)
            lern_groups_add(region, &relaxed->users, lern_fact_of(task, literals.items[i]), condition);
    }
    lern_groups_close(region, &relaxed->users, facts);

    relaxed->costs = LERN_TAKE(region, uint32_t, facts);
    relaxed->supporters = LERN_TAKE(region, uint32_t, facts);
    relaxed->fact_stamps = LERN_TAKE(region, uint32_t, facts);
    relaxed->rule_stamps = LERN_TAKE(region, uint32_t, task->rules.count);
    const size_t most_waiting = 1 + facts + relaxed->made.starts[task->conditions.count];
    relaxed->buckets =
        lern_region_take(region, sizeof(lern_buckets) + most_waiting * sizeof(struct waiting_fact), 1);

    weigh_supports(relaxed);
}

/* ---- Exploring ---- */

typedef enum measure {
    SUM_OF_STEPS,
    DEAREST_LITERAL,
    REACH_ONLY
} measure;

typedef struct sweep {
    lern_relaxed *relaxed;
    uint32_t *costs;
    lern_buckets *buckets;
    uint32_t waiting; /* entries used, of which the first is none */
    uint32_t first_choice;
    uint64_t work;
} sweep;

static inline void enqueue(sweep *s, uint32_t fact, uint32_t cost)
{
    lern_buckets *buckets = s->buckets;
    s->costs[fact] = cost;
    buckets->facts[s->waiting] =
        (struct waiting_fact){fact, lern_bit(buckets->filled, cost) ? buckets->tops[cost] : 0};
    buckets->tops[cost] = s->waiting++;
    lern_set_bit(buckets->filled, cost);
}

static inline __attribute__((always_inline)) void fire(sweep *s, uint32_t condition, uint64_t base,
                                                       measure how)
{
    lern_relaxed *relaxed = s->relaxed;
    const uint32_t first = relaxed->made.starts[condition], end = relaxed->made.starts[condition + 1];
    const uint32_t *made = relaxed->made.values;
    for (uint32_t at = first; at < end; at++) {
        const uint32_t fact = made[at];
        uint64_t cost = base;
        if (how == SUM_OF_STEPS)
            cost += relaxed->weights[at];
        else if (how == DEAREST_LITERAL && fact < s->first_choice)
            cost +=
                (uint64_t)(relaxed->task->rules.items[relaxed->supports[at].rule].cost / relaxed->cost_unit);
        cost = lern_min(cost, BUCKETS - 1);
        if (cost < s->costs[fact]) {
            relaxed->supporters[fact] = at;
            enqueue(s, fact, (uint32_t)cost);
        }
    }
    s->work += 4 + (end - first);
}

static inline __attribute__((always_inline)) void settle(sweep *s, uint32_t fact, uint32_t cost, measure how)
{
    const lern_list users = lern_group(&s->relaxed->users, fact);
    uint64_t *tallies = s->relaxed->tallies;
    const uint64_t step = ((uint64_t)cost << 32) - 1;
    for (uint32_t i = 0; i < users.count; i++) {
        const uint64_t tally = tallies[users.items[i]] += step;
        if ((uint32_t)tally == 0)
            fire(s, users.items[i], how == SUM_OF_STEPS ? tally >> 32 : cost, how);
    }
    s->work += 12 + users.count;
}

/* Dijkstra's algorithm, as Knuth extended it to conditions that wait for several facts. */
static inline __attribute__((always_inline)) void explore(lern_relaxed *relaxed, const uint64_t *state,
                                                          lern_list banned, measure how)
{
    const lern_ground_task *task = relaxed->task;
    lern_buckets *buckets = relaxed->buckets;
    sweep s = {relaxed, relaxed->costs, buckets, 1, 2 * (uint32_t)task->atoms.count, 0};
    memcpy(relaxed->tallies, relaxed->fresh_tallies, task->conditions.count * sizeof *relaxed->tallies);
    memset(s.costs, 0xFF, (relaxed->goal_fact + (size_t)1) * sizeof *s.costs);
    memset(buckets->filled, 0, sizeof buckets->filled);
    for (uint32_t i = 0; i < banned.count; i++)
        s.costs[banned.items[i]] = 0;
    for (size_t word = 0; word < task->words; word++)
        for (uint64_t rest = state[word]; rest; rest &= rest - 1)
            enqueue(&s, (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(rest), 0);
    for (size_t i = 0; i < relaxed->absences.count; i++)
        if (!lern_bit(state, relaxed->absences.items[i]))
            enqueue(&s, (uint32_t)task->atoms.count + relaxed->absences.items[i], 0);
    fire(&s, LERN_ALWAYS, 0, how);

    for (uint32_t word = 0;
         word < BUCKETS / 64 && (how == REACH_ONLY || s.costs[relaxed->goal_fact] == LERN_NONE);) {
        if (!buckets->filled[word]) {
            word++;
            continue;
        }
        const uint32_t cost = word * 64 + (uint32_t)__builtin_ctzll(buckets->filled[word]);
        lern_flip_bit(buckets->filled, cost);
        for (uint32_t at = buckets->tops[cost]; at; at = buckets->facts[at].below)
            if (s.costs[buckets->facts[at].fact] == cost)
                settle(&s, buckets->facts[at].fact, cost, how);
    }
    lern_spend(task->region, 100 + s.work + task->conditions.count / 4 + relaxed->goal_fact / 8);
}

double lern_relaxed_bound(lern_relaxed *relaxed, const uint64_t *state)
{
    explore(relaxed, state, (lern_list){0}, DEAREST_LITERAL);
    const uint32_t cost = relaxed->costs[relaxed->goal_fact];
    return cost == LERN_NONE ? -1 : cost * relaxed->cost_unit;
}

void lern_relaxed_reach(lern_relaxed *relaxed, lern_list banned)
{
    explore(relaxed, relaxed->task->start, banned, REACH_ONLY);
}

/* Follows supporters back from the goal, depth first. A marked entry is a rule whose needs are met. */
static void extract_plan(lern_relaxed *relaxed)
{
    const lern_ground_task *task = relaxed->task;
    const uint32_t mark = 1U << 31, stamp = relaxed->stamp;
    lern_numbers *stack = &relaxed->stack;
    LERN_PUSH(task->region, *stack, relaxed->goal_fact);
    while (stack->count) {
        const uint32_t top = stack->items[--stack->count];
        if (top & mark) {
            if (relaxed->rule_stamps[top - mark] != stamp)
                LERN_PUSH(task->region, relaxed->rules, top - mark);
            relaxed->rule_stamps[top - mark] = stamp;
            continue;
        }
        if (relaxed->fact_stamps[top] == stamp)
            continue;
        relaxed->fact_stamps[top] = stamp;
        const lern_support support = relaxed->supports[relaxed->supporters[top]];
        const lern_list literals = lern_literals(task, support.condition);
        LERN_ROOM(task->region, *stack, literals.count + 1);
        if (support.rule != LERN_NONE) {
            LERN_PUSH(task->region, relaxed->facts, top);
            stack->items[stack->count++] = mark + support.rule;
        }
        for (uint32_t i = 0; i < literals.count; i++) {
            const uint32_t fact = lern_fact_of(task, literals.items[i]);
            if (relaxed->costs[fact] > 0)
                stack->items[stack->count++] = fact;
        }
        task->region->work += 15 + literals.count;
    }
}

uint32_t lern_relaxed_plan(lern_relaxed *relaxed, const uint64_t *state)
{
    if (++relaxed->stamp == 0) {
        memset(relaxed->fact_stamps, 0, (relaxed->goal_fact + (size_t)1) * sizeof(uint32_t));
        memset(relaxed->rule_stamps, 0, relaxed->task->rules.count * sizeof(uint32_t));
        relaxed->stamp = 1;
    }
    relaxed->facts.count = relaxed->rules.count = 0;
    explore(relaxed, state, (lern_list){0}, SUM_OF_STEPS);
    if (relaxed->costs[relaxed->goal_fact] == LERN_NONE)
        return LERN_DEAD_END;
    extract_plan(relaxed);
    return (uint32_t)relaxed->rules.count;
}
