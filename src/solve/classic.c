/* The paper's searches, which recall their rules from the matrix, and the two that are exact. */
#include "solve/relaxed.h"
#include "solve/search.h"
#include "solve/states.h"

#include <math.h>
#include <string.h>

static bool is_goal(const lern_ground_task *task, const uint64_t *state)
{
    return lern_holds(task, state, task->goal);
}

lern_outcome lern_search_climb(lern_ground_task *task, lern_numbers *plan)
{
    lern_rule_memory memory;
    lern_rule_memory_learn(&memory, task);
    uint64_t *state = lern_region_copy(task->region, task->start, task->words, sizeof *state);
    uint32_t *flipped = LERN_TAKE(task->region, uint32_t, task->most_changes);
    lern_recaller recalled = {.region = task->region};
    for (double height = lern_similarity_to_goal(task, state); !is_goal(task, state);) {
        uint32_t best = LERN_NONE;
        lern_recall_by_state(&memory, &recalled, state);
        task->region->expanded++;
        for (size_t i = 0; i < recalled.rules.count; i++) {
            const uint32_t count = lern_apply(task, recalled.rules.items[i], state, flipped);
            const double similarity = is_goal(task, state) ? INFINITY : lern_similarity_to_goal(task, state);
            lern_undo(state, flipped, count);
            lern_spend(task->region, 10);
            if (similarity > height) {
                height = similarity;
                best = recalled.rules.items[i];
            }
        }
        if (best == LERN_NONE)
            return LERN_STUCK;
        lern_apply(task, best, state, flipped);
        LERN_PUSH(task->region, *plan, best);
    }
    return LERN_SOLVED;
}

lern_outcome lern_search_similarity(lern_ground_task *task, lern_numbers *plan)
{
    lern_rule_memory memory;
    lern_states states;
    lern_queue queue = {0};
    lern_recaller recalled = {.region = task->region};
    bool is_new = false;
    lern_rule_memory_learn(&memory, task);
    lern_states_init(&states, task, 0);
    if (lern_states_step_wins(&states, LERN_NONE, LERN_NONE, &is_new, plan))
        return LERN_SOLVED;
    lern_queue_push(task->region, &queue, (lern_entry){0});
    while (queue.count) {
        const uint32_t parent = lern_queue_pop(&queue).node;
        lern_recall_by_state(&memory, &recalled, states.nodes.items[parent].state);
        task->region->expanded++;
        for (size_t i = 0; i < recalled.rules.count; i++) {
            if (lern_states_step_wins(&states, parent, recalled.rules.items[i], &is_new, plan))
                return LERN_SOLVED;
            if (!is_new)
                continue;
            const uint32_t node = (uint32_t)states.nodes.count - 1;
            const uint64_t unlikeness =
                (uint64_t)((1 - lern_similarity_to_goal(task, states.next)) * UINT32_MAX);
            lern_queue_push(task->region, &queue, (lern_entry){unlikeness << 32 | node, node, 0});
        }
    }
    return LERN_UNSOLVABLE;
}

lern_outcome lern_search_breadth(lern_ground_task *task, lern_numbers *plan)
{
    lern_matcher matcher;
    lern_states states;
    lern_numbers rules = {0};
    bool is_new = false;
    lern_matcher_init(&matcher, task);
    lern_states_init(&states, task, 0);
    if (lern_states_step_wins(&states, LERN_NONE, LERN_NONE, &is_new, plan))
        return LERN_SOLVED;
    for (uint32_t parent = 0; parent < states.nodes.count; parent++) {
        lern_matcher_list(&matcher, states.nodes.items[parent].state, &rules);
        task->region->expanded++;
        for (size_t i = 0; i < rules.count; i++)
            if (lern_states_step_wins(&states, parent, rules.items[i], &is_new, plan))
                return LERN_SOLVED;
    }
    return LERN_UNSOLVABLE;
}

typedef struct costs {
    double so_far, at_least; /* to come; negative at a dead end */
} costs;

/* A* on the h-max bound. */
lern_outcome lern_search_optimal(lern_ground_task *task, lern_numbers *plan)
{
    lern_relaxed relaxed;
    lern_matcher matcher;
    lern_states states;
    lern_queue queue = {0};
    lern_numbers rules = {0};
    LERN_ARRAY(costs) known = {0};
    bool is_new = false;
    lern_relaxed_init(&relaxed, task);
    lern_matcher_init(&matcher, task);
    lern_states_init(&states, task, 0);
    lern_states_step(&states, LERN_NONE, LERN_NONE, &is_new);
    LERN_PUSH(task->region, known, {0, 0});
    lern_queue_push(task->region, &queue, (lern_entry){0});
    while (queue.count) {
        const lern_entry best = lern_queue_pop(&queue);
        const costs parent = known.items[best.node];
        if (best.key != lern_key_of(parent.so_far + parent.at_least))
            continue; /* it has since been reached more cheaply */
        if (is_goal(task, states.nodes.items[best.node].state)) {
            lern_states_trace(&states, best.node, plan);
            return LERN_SOLVED;
        }
        lern_matcher_list(&matcher, states.nodes.items[best.node].state, &rules);
        task->region->expanded++;
        for (size_t i = 0; i < rules.count; i++) {
            const uint32_t node = lern_states_step(&states, best.node, rules.items[i], &is_new);
            if (is_new)
                LERN_PUSH(task->region, known, {INFINITY, lern_relaxed_bound(&relaxed, states.next)});
            costs *child = &known.items[node];
            const double so_far = parent.so_far + task->rules.items[rules.items[i]].cost;
            if (child->at_least < 0 || so_far >= child->so_far)
                continue;
            child->so_far = so_far;
            states.nodes.items[node].parent = best.node;
            states.nodes.items[node].rule = rules.items[i];
            lern_queue_push(task->region, &queue,
                            (lern_entry){lern_key_of(so_far + child->at_least), node, 0});
        }
    }
    return LERN_UNSOLVABLE;
}
