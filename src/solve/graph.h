/* A piece of the problem space with the steps inside it, and the cheapest way from each state to a goal. */
#ifndef LERN_SOLVE_GRAPH_H
#define LERN_SOLVE_GRAPH_H

#include "solve/match.h"
#include "solve/states.h"

typedef struct lern_arc {
    uint32_t from, to, rule;
} lern_arc;

typedef struct lern_route {
    double cost; /* infinite if there is none */
    uint32_t length;
    uint32_t arc; /* its first */
} lern_route;

typedef struct lern_graph {
    lern_states states; /* the start is node 0 */
    LERN_ARRAY(lern_arc) arcs;
    uint32_t expanded;
    lern_numbers rules;
    lern_route *routes; /* of each node */
} lern_graph;

/* Begins with the states along a plan, which may be empty. */
void lern_graph_init(lern_graph *graph, const lern_ground_task *task, lern_list plan);

/* Adds states breadth first, until the region's work passes `last_work`. */
void lern_graph_grow(lern_graph *graph, const lern_matcher *matcher, uint64_t last_work);

void lern_graph_find_routes(lern_graph *graph);

#endif
