/* Lazy greedy search on the relaxed plan's length and the count of landmarks, as in LAMA. Two more queues
 * get it off plateaus: one by novelty, as in Corrêa and Seipp's NOLAN, and one that favours rare pairs of
 * estimate and depth, after Xie, Müller, Holte and Imai.
 *
 * A state is judged only when it is taken from a queue, so a queue holds a parent and a place in its list of
 * moves, not each child. The moves that the relaxed plan prefers come first in that list. */
#include "solve/lanes.h"
#include "solve/novelty.h"
#include "solve/states.h"

enum {
    BY_PLAN,
    BY_LANDMARKS,
    BY_NOVELTY,
    BY_RARITY,
    PREFERRED_BY_PLAN,
    PREFERRED_BY_LANDMARKS,
    QUEUES
};

enum {
    BOOST = 1000,      /* extra turns for the preferred queues whenever an estimate is the best yet */
    ESTIMATE_BITS = 15 /* in a key, which has two of them below a width */
};

typedef struct visit {
    uint32_t preferred_end, end; /* in `moves` */
    uint32_t depth;
} visit;

typedef struct greedy {
    lern_guides *guides;
    lern_region *region;
    lern_states states;       /* noted with the landmarks passed */
    LERN_ARRAY(visit) visits; /* of each node */
    lern_numbers moves, rules;
    lern_novelty novelty;
    lern_tuples types;
    lern_numbers type_counts;
    lern_queue queues[QUEUES];
    int64_t turns[QUEUES];
    uint32_t least_steps, least_landmarks;
    uint32_t attempt;
    lern_random random;
} greedy;

static void *make(lern_guides *guides)
{
    greedy *g = LERN_TAKE(guides->task->region, greedy, 1);
    *g = (greedy){.guides = guides, .region = guides->task->region, .novelty = {.task = guides->task}};
    lern_states_init(&g->states, guides->task, guides->landmarks.words);
    return g;
}

static void begin(void *search, uint32_t attempt)
{
    greedy *g = search;
    lern_states_clear(&g->states);
    lern_novelty_clear(&g->novelty);
    lern_tuples_release(g->region, &g->types);
    g->visits.count = g->moves.count = g->type_counts.count = 0;
    for (unsigned queue = 0; queue < QUEUES; queue++) {
        g->queues[queue].count = 0;
        g->turns[queue] = 0;
    }
    g->least_steps = g->least_landmarks = UINT32_MAX;
    g->attempt = attempt;
    g->random.state = attempt;
}

static void list_moves(greedy *g, uint32_t node)
{
    const lern_relaxed *relaxed = &g->guides->relaxed;
    const uint64_t *state = g->states.nodes.items[node].state;
    lern_numbers *rules = &g->rules;
    lern_matcher_list(&g->guides->matcher, state, rules);
    g->region->expanded++;
    if (g->attempt != 1)
        lern_shuffle(rules, &g->random);
    for (size_t i = 0, preferred = 0; i < rules->count; i++)
        if (lern_relaxed_uses(relaxed, rules->items[i])) {
            const uint32_t rule = rules->items[i];
            rules->items[i] = rules->items[preferred];
            rules->items[preferred++] = rule;
        }
    g->region->work += 6 * rules->count;
    lern_symmetry_prune(&g->guides->symmetry, state, rules);

    visit *own = &g->visits.items[node];
    own->preferred_end = (uint32_t)g->moves.count;
    LERN_ROOM(g->region, g->moves, rules->count);
    for (size_t i = 0; i < rules->count; i++) {
        own->preferred_end += lern_relaxed_uses(relaxed, rules->items[i]);
        g->moves.items[g->moves.count++] = rules->items[i];
    }
    own->end = (uint32_t)g->moves.count;
}

static uint32_t end_of_moves(const greedy *g, unsigned queue, uint32_t node)
{
    return queue >= PREFERRED_BY_PLAN ? g->visits.items[node].preferred_end : g->visits.items[node].end;
}

static uint32_t judge_rarity(greedy *g, uint32_t steps, uint32_t depth)
{
    const uint32_t type = lern_tuples_add(g->region, &g->types, (lern_list){(uint32_t[]){steps, depth}, 2});
    if (type == g->type_counts.count)
        LERN_PUSH(g->region, g->type_counts, 0);
    return lern_bit_length(g->type_counts.items[type]++) << 24 | lern_random_below(&g->random, 1U << 24);
}

static uint32_t ranked(uint32_t first, uint32_t second)
{
    const uint32_t most = (1U << ESTIMATE_BITS) - 1;
    return (uint32_t)(lern_min(first, most) << ESTIMATE_BITS | lern_min(second, most));
}

static void queue_moves(greedy *g, uint32_t node, uint32_t steps, uint32_t landmarks)
{
    const uint32_t first_move = (uint32_t)g->moves.count;
    const lern_list flipped = {g->states.flipped, g->states.flip_count};
    const uint32_t width = lern_novelty_learn(&g->novelty, landmarks, g->states.next, flipped);
    /* Attempts differ in whether they break ties by the other estimate, and put off states with nothing new.
     */
    const uint32_t by_plan = ranked(steps, 0), by_landmarks = ranked(landmarks, g->attempt % 2 ? 0 : steps);
    const uint32_t stale = (uint32_t)(g->attempt % 4 % 3 == 0 && width == LERN_NOTHING_NEW)
                           << 2 * ESTIMATE_BITS;
    const uint64_t keys[QUEUES] = {
        [BY_PLAN] = by_plan,
        [BY_LANDMARKS] = by_landmarks,
        [BY_NOVELTY] = width << 2 * ESTIMATE_BITS | by_landmarks,
        [BY_RARITY] = judge_rarity(g, steps, g->visits.items[node].depth),
        [PREFERRED_BY_PLAN] = stale | by_plan,
        [PREFERRED_BY_LANDMARKS] = stale | by_landmarks,
    };
    list_moves(g, node);
    for (unsigned queue = 0; queue < QUEUES; queue++)
        if (first_move < end_of_moves(g, queue, node))
            lern_queue_push(g->region, &g->queues[queue],
                            (lern_entry){keys[queue] << 32 | node, node, first_move});
}

static lern_lane_result expand(greedy *g, uint32_t node)
{
    const lern_node made = g->states.nodes.items[node];
    const uint32_t steps = lern_relaxed_plan(&g->guides->relaxed, made.state);
    if (steps == LERN_DEAD_END)
        return LERN_LANE_GOES_ON;
    const uint64_t *passed_before = made.parent == LERN_NONE ? NULL : lern_notes(&g->states, made.parent);
    const uint32_t landmarks =
        lern_landmarks_count(&g->guides->landmarks, made.state, passed_before, lern_notes(&g->states, node));
    queue_moves(g, node, steps, landmarks);
    if (steps >= g->least_steps && landmarks >= g->least_landmarks)
        return LERN_LANE_GOES_ON;
    g->least_steps = (uint32_t)lern_min(steps, g->least_steps);
    g->least_landmarks = (uint32_t)lern_min(landmarks, g->least_landmarks);
    g->turns[PREFERRED_BY_PLAN] -= BOOST;
    g->turns[PREFERRED_BY_LANDMARKS] -= BOOST;
    return LERN_LANE_ADVANCED;
}

/* Gives false once every move has been taken. */
static bool take_move(greedy *g, uint32_t *parent, uint32_t *rule)
{
    unsigned chosen = BY_PLAN;
    if (g->queues[BY_PLAN].count == 0)
        return false;
    for (unsigned queue = 0; queue < QUEUES; queue++)
        if (g->queues[queue].count && g->turns[queue] < g->turns[chosen])
            chosen = queue;
    g->turns[chosen]++;
    lern_entry *best = g->queues[chosen].items;
    *parent = best->node;
    *rule = g->moves.items[best->extra++];
    if (best->extra == end_of_moves(g, chosen, best->node))
        lern_queue_pop(&g->queues[chosen]);
    return true;
}

static lern_lane_result step(void *search, lern_numbers *plan)
{
    greedy *g = search;
    uint32_t parent = LERN_NONE, rule = LERN_NONE;
    if (g->states.nodes.count && !take_move(g, &parent, &rule))
        return LERN_LANE_UNSOLVABLE;
    bool is_new = false;
    if (lern_states_step_wins(&g->states, parent, rule, &is_new, plan))
        return LERN_LANE_SOLVED;
    if (!is_new)
        return LERN_LANE_GOES_ON;
    LERN_PUSH(g->region, g->visits, {.depth = parent == LERN_NONE ? 0 : g->visits.items[parent].depth + 1});
    return expand(g, (uint32_t)g->visits.count - 1);
}

const lern_lane_kind lern_greedy_lane = {make, begin, step};
