#include "solve/graph.h"

#include <math.h>

static uint32_t add_arc(lern_graph *graph, uint32_t from, uint32_t rule)
{
    bool is_new = false;
    const uint32_t to = lern_states_step(&graph->states, from, rule, &is_new);
    LERN_PUSH(graph->states.task->region, graph->arcs, {from, to, rule});
    return to;
}

void lern_graph_init(lern_graph *graph, const lern_ground_task *task, lern_list plan)
{
    bool is_new = false;
    *graph = (lern_graph){0};
    lern_states_init(&graph->states, task, 0);
    uint32_t node = lern_states_step(&graph->states, LERN_NONE, LERN_NONE, &is_new);
    for (uint32_t i = 0; i < plan.count; i++)
        node = add_arc(graph, node, plan.items[i]);
}

void lern_graph_grow(lern_graph *graph, const lern_matcher *matcher, uint64_t last_work)
{
    const lern_region *region = matcher->task->region;
    for (; graph->expanded < graph->states.nodes.count && region->work < last_work; graph->expanded++) {
        lern_matcher_list(matcher, graph->states.nodes.items[graph->expanded].state, &graph->rules);
        for (size_t i = 0; i < graph->rules.count; i++)
            add_arc(graph, graph->expanded, graph->rules.items[i]);
    }
}

/* Dijkstra's algorithm, backwards. Of two routes that cost the same, the shorter wins. */
void lern_graph_find_routes(lern_graph *graph)
{
    const lern_ground_task *task = graph->states.task;
    lern_region *region = task->region;
    const size_t nodes = graph->states.nodes.count;
    lern_groups incoming = {0};
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        lern_groups_add(region, &incoming, graph->arcs.items[arc].to, arc);
    lern_groups_close(region, &incoming, nodes);

    lern_queue queue = {0};
    lern_route *routes = graph->routes = LERN_TAKE(region, lern_route, nodes);
    for (uint32_t node = 0; node < nodes; node++) {
        if (task->goal != LERN_NEVER && lern_holds(task, graph->states.nodes.items[node].state, task->goal))
            lern_queue_push(region, &queue, (lern_entry){0, node, 0});
        else
            routes[node].cost = INFINITY;
        lern_spend(region, 10);
    }
    while (queue.count) {
        const lern_entry best = lern_queue_pop(&queue);
        const lern_route rest = routes[best.node];
        if (best.key != lern_key_of(rest.cost) || best.extra != rest.length)
            continue;
        const lern_list arcs = lern_group(&incoming, best.node);
        for (uint32_t i = 0; i < arcs.count; i++) {
            const lern_arc arc = graph->arcs.items[arcs.items[i]];
            const lern_route route = {rest.cost + task->rules.items[arc.rule].cost, rest.length + 1,
                                      arcs.items[i]};
            lern_route *known = &routes[arc.from];
            if (route.cost < known->cost || (route.cost == known->cost && route.length < known->length)) {
                *known = route;
                lern_queue_push(region, &queue,
                                (lern_entry){lern_key_of(route.cost), arc.from, route.length});
            }
        }
        lern_spend(region, 10 * (uint64_t)arcs.count);
    }
}
