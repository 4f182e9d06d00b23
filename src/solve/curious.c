/* Best-first width search, after Lipovetzky and Geffner's BFWS(f5): novel states first, then those most
 * similar to the goal. Novelty is judged among states with as many goals unmet and as many atoms reached of
 * the latest relaxed plan, which is made afresh only when a goal is gained. A state with nothing new is
 * dropped, and one is stored only when it is expanded. */
#include "solve/lanes.h"
#include "solve/novelty.h"
#include "solve/states.h"

enum {
    REACHED_BITS = 12,
    UNMET_BITS = 18
};

/* A node's notes. */
typedef struct progress {
    uint32_t unmet, reached;
    uint64_t awaited[]; /* the relaxed plan's atoms that are not yet reached */
} progress;

typedef struct curious {
    lern_guides *guides;
    const lern_ground_task *task;
    bool dives;
    lern_states states;
    lern_novelty novelty;
    lern_queue queue; /* of parents and rules */
    lern_numbers rules;
    uint32_t attempt, queued, least_unmet;
    lern_random random;
} curious;

static curious *make(lern_guides *guides, bool dives)
{
    const lern_ground_task *task = guides->task;
    curious *c = LERN_TAKE(task->region, curious, 1);
    *c = (curious){.guides = guides, .task = task, .dives = dives, .novelty = {.task = task}};
    lern_states_init(&c->states, task, 1 + task->words);
    return c;
}

static void *make_wide(lern_guides *guides)
{
    return make(guides, false);
}

static void *make_deep(lern_guides *guides)
{
    return make(guides, true);
}

static void begin(void *search, uint32_t attempt)
{
    curious *c = search;
    lern_states_clear(&c->states);
    lern_novelty_clear(&c->novelty);
    c->queue.count = c->queued = 0;
    c->least_unmet = UINT32_MAX;
    c->attempt = attempt;
    c->random.state = attempt;
    lern_queue_push(c->task->region, &c->queue, (lern_entry){0, LERN_NONE, LERN_NONE});
}

static progress *progress_of(const curious *c, uint32_t node)
{
    return (progress *)lern_notes(&c->states, node);
}

/* Gives false at a dead end. */
static bool note_progress(curious *c, uint32_t node)
{
    const lern_node made = c->states.nodes.items[node];
    progress *own = progress_of(c, node);
    own->unmet = lern_landmarks_unsettled(&c->guides->landmarks, made.state);
    if (made.parent != LERN_NONE && own->unmet >= progress_of(c, made.parent)->unmet) {
        const progress *before = progress_of(c, made.parent);
        own->reached = before->reached;
        for (size_t word = 0; word < c->task->words; word++) {
            for (uint64_t rest = before->awaited[word] & made.state[word]; rest; rest &= rest - 1)
                own->reached++;
            own->awaited[word] = before->awaited[word] & ~made.state[word];
        }
        return true;
    }
    lern_relaxed *relaxed = &c->guides->relaxed;
    if (lern_relaxed_plan(relaxed, made.state) == LERN_DEAD_END)
        return false;
    for (size_t i = 0; i < relaxed->facts.count; i++)
        if (relaxed->facts.items[i] < c->task->atoms.count)
            lern_set_bit(own->awaited, relaxed->facts.items[i]);
    return true;
}

/* Judges the state in `next`, which a rule has just made by flipping these atoms. */
static void consider(curious *c, uint32_t parent, uint32_t rule, lern_list flipped)
{
    const progress *before = progress_of(c, parent);
    uint32_t reached = before->reached;
    bool touches_goal = false;
    for (uint32_t i = 0; i < flipped.count; i++) {
        reached += lern_bit(before->awaited, flipped.items[i]);
        touches_goal |= lern_bit(c->guides->landmarks.goal_atoms, flipped.items[i]);
    }
    const uint32_t unmet =
        touches_goal ? lern_landmarks_unsettled(&c->guides->landmarks, c->states.next) : before->unmet;
    reached = unmet < before->unmet ? 0 : (uint32_t)lern_min(reached, (1U << REACHED_BITS) - 1);
    const uint32_t context = (uint32_t)lern_min(unmet, (1U << UNMET_BITS) - 1) << REACHED_BITS;
    const uint32_t width = lern_novelty_learn(&c->novelty, context | reached, c->states.next, flipped);
    if (width == LERN_NOTHING_NEW && unmet > 0)
        return;
    const uint32_t behind = c->dives ? (1U << REACHED_BITS) - 1 - reached : 0;
    const uint64_t key = unmet ? width << (UNMET_BITS + REACHED_BITS) | context | behind : 0;
    lern_queue_push(c->task->region, &c->queue, (lern_entry){key << 32 | c->queued++, parent, rule});
}

static void expand(curious *c, uint32_t node)
{
    uint64_t *state = c->states.next;
    lern_matcher_list(&c->guides->matcher, state, &c->rules);
    c->task->region->expanded++;
    if (c->attempt > 0)
        lern_shuffle(&c->rules, &c->random);
    lern_symmetry_prune(&c->guides->symmetry, state, &c->rules);
    for (size_t i = 0; i < c->rules.count; i++) {
        const uint32_t count = lern_apply(c->task, c->rules.items[i], state, c->states.flipped);
        consider(c, node, c->rules.items[i], (lern_list){c->states.flipped, count});
        lern_undo(state, c->states.flipped, count);
        lern_spend(c->task->region, 20);
    }
}

static lern_lane_result step(void *search, lern_numbers *plan)
{
    curious *c = search;
    if (c->queue.count == 0)
        return LERN_LANE_DRY;
    const lern_entry best = lern_queue_pop(&c->queue);
    bool is_new = false;
    if (lern_states_step_wins(&c->states, best.node, best.extra, &is_new, plan))
        return LERN_LANE_SOLVED;
    const uint32_t node = (uint32_t)c->states.nodes.count - 1;
    if (!is_new || !note_progress(c, node))
        return LERN_LANE_GOES_ON;
    expand(c, node);
    if (progress_of(c, node)->unmet >= c->least_unmet)
        return LERN_LANE_GOES_ON;
    c->least_unmet = progress_of(c, node)->unmet;
    return LERN_LANE_ADVANCED;
}

const lern_lane_kind lern_wide_lane = {make_wide, begin, step}, lern_deep_lane = {make_deep, begin, step};
