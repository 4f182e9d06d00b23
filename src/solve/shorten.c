/* Makes a plan cheaper, after Nakhost and Müller: by dropping steps, and by searching the states near it. */
#include "solve/graph.h"
#include "solve/search.h"

#include <string.h>

enum {
    DROPPING_WORK = 30000000 /* it is quadratic, and this covers some thousands of steps */
};

typedef struct dropper {
    const lern_ground_task *task;
    lern_numbers *plan;
    uint64_t *before; /* the state before the step that is in question */
    uint64_t *without;
    uint32_t *flipped, *kept;
} dropper;

/* Leaves out a step, and those that then cannot be taken. Keeps the result if it still reaches the goal. */
static bool try_dropping(dropper *d, size_t step)
{
    const lern_ground_task *task = d->task;
    lern_numbers *plan = d->plan;
    size_t kept = 0;
    memcpy(d->without, d->before, task->words * sizeof *d->without);
    for (size_t i = step + 1; i < plan->count; i++)
        if (lern_holds(task, d->without, task->rules.items[plan->items[i]].condition)) {
            lern_apply(task, plan->items[i], d->without, d->flipped);
            d->kept[kept++] = plan->items[i];
        }
    lern_spend(task->region, 5 * (plan->count - step));
    if (!lern_holds(task, d->without, task->goal))
        return false;
    memcpy(plan->items + step, d->kept, kept * sizeof *d->kept);
    plan->count = step + kept;
    return true;
}

static void drop_needless_steps(dropper *d, uint64_t last_work)
{
    const lern_ground_task *task = d->task;
    memcpy(d->before, task->start, task->words * sizeof *d->before);
    for (size_t step = 0; step < d->plan->count && task->region->work < last_work;)
        if (!try_dropping(d, step))
            lern_apply(task, d->plan->items[step++], d->before, d->flipped);
}

/* Gives whether the length changed. */
static bool take_short_cuts(const lern_matcher *matcher, lern_numbers *plan, uint64_t effort)
{
    lern_region *region = matcher->task->region;
    lern_graph graph;
    lern_graph_init(&graph, matcher->task, lern_list_from(plan, 0));
    lern_graph_grow(&graph, matcher, region->work + effort);
    lern_graph_find_routes(&graph);
    lern_numbers route = {0};
    for (uint32_t node = 0; graph.routes[node].length > 0;) {
        const lern_arc arc = graph.arcs.items[graph.routes[node].arc];
        LERN_PUSH(region, route, arc.rule);
        node = arc.to;
    }
    const bool changed = route.count != plan->count;
    *plan = route;
    return changed;
}

void lern_shorten(const lern_matcher *matcher, lern_numbers *plan, uint64_t effort)
{
    const lern_ground_task *task = matcher->task;
    lern_region *region = task->region;
    dropper d = {.task = task,
                 .plan = plan,
                 .before = LERN_TAKE(region, uint64_t, task->words),
                 .without = LERN_TAKE(region, uint64_t, task->words),
                 .flipped = LERN_TAKE(region, uint32_t, task->most_changes),
                 .kept = LERN_TAKE(region, uint32_t, plan->count)};
    drop_needless_steps(&d, region->work + DROPPING_WORK + effort);
    if (take_short_cuts(matcher, plan, effort)) {
        d.kept = LERN_TAKE(region, uint32_t, plan->count);
        drop_needless_steps(&d, region->work + DROPPING_WORK + effort);
    }
}
