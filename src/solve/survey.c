/* Sets every state's similarity to the goal beside its true distance. */
#include "solve/graph.h"
#include "solve/problem.h"

#include <stdlib.h>
#include <string.h>

typedef struct surveyor {
    lern_region region;
    const lern_problem *problem;
    LERN_ARRAY(lern_survey_entry) entries;
} surveyor;

static int compare_entries(const void *first, const void *second)
{
    const lern_survey_entry *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->similarity > b->similarity) - (a->similarity < b->similarity);
}

static void count_states(void *context)
{
    surveyor *s = context;
    lern_ground_task task;
    lern_numbers labels = {0};
    lern_matcher matcher;
    lern_graph graph;
    lern_problem_ground(s->problem, &s->region, &task, &labels, true);
    lern_matcher_init(&matcher, &task);
    lern_graph_init(&graph, &task, (lern_list){0});
    lern_graph_grow(&graph, &matcher, UINT64_MAX);
    lern_graph_find_routes(&graph);

    lern_tuples pairs = {0};
    for (size_t node = 0; node < graph.states.nodes.count; node++) {
        const double pair[2] = {lern_similarity_to_goal(&task, graph.states.nodes.items[node].state),
                                graph.routes[node].cost};
        uint32_t key[4];
        memcpy(key, pair, sizeof key);
        const uint32_t entry =
            lern_tuples_add(&s->region, &pairs, (lern_list){key, sizeof key / sizeof *key});
        if (entry == s->entries.count)
            LERN_PUSH(&s->region, s->entries, {pair[0], pair[1], 0});
        s->entries.items[entry].states++;
        lern_spend(&s->region, 30);
    }
}

lern_status lern_problem_survey(lern_survey **survey, const lern_problem *problem,
                                const lern_solve_options *options)
{
    surveyor s = {.problem = problem};
    *survey = NULL;
    LERN_TRY(lern_region_limit(&s.region, options));
    lern_status status = lern_region_run(&s.region, count_states, &s);
    const size_t bytes = s.entries.count * sizeof *s.entries.items;
    if (status == LERN_OK && !(*survey = lern_alloc(sizeof **survey + bytes, 1)))
        status = LERN_NO_MEMORY;
    if (status == LERN_OK) {
        qsort(s.entries.items, s.entries.count, sizeof *s.entries.items, compare_entries);
        **survey = (lern_survey){memcpy(*survey + 1, s.entries.items, bytes), s.entries.count};
    }
    lern_region_free(&s.region);
    return status;
}

void lern_survey_free(lern_survey *survey)
{
    lern_free(survey);
}
