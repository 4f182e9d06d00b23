/* The states that a search has seen, how it came to each, and the queue of what to try next. */
#ifndef LERN_SOLVE_STATES_H
#define LERN_SOLVE_STATES_H

#include "solve/task.h"

typedef struct lern_node {
    uint64_t *state;       /* never moves; the search's own notes follow it, at first zero */
    uint32_t parent, rule; /* LERN_NONE at the start */
} lern_node;

typedef struct lern_states {
    const lern_ground_task *task;
    size_t note_words;
    LERN_ARRAY(lern_node) nodes;
    lern_slots slots;
    LERN_ARRAY(uint64_t *) chunks;
    uint64_t *spare;
    size_t spare_states;
    /* The latest successor, and the atoms that were flipped to make it. */
    uint64_t *next;
    uint32_t *flipped, flip_count;
} lern_states;

void lern_states_init(lern_states *states, const lern_ground_task *task, size_t note_words);

/* Forgets them all. */
void lern_states_clear(lern_states *states);

/* Leaves in `next` the state that a rule makes of a node's, or the start if `parent` is LERN_NONE, and gives
 * its node. Sets `is_new` if it had none before. */
uint32_t lern_states_step(lern_states *states, uint32_t parent, uint32_t rule, bool *is_new);

/* Likewise, but gives whether the state is a new one that meets the goal, and if so the plan. */
bool lern_states_step_wins(lern_states *states, uint32_t parent, uint32_t rule, bool *is_new,
                           lern_numbers *plan);

static inline uint64_t *lern_notes(const lern_states *states, uint32_t node)
{
    return states->nodes.items[node].state + states->task->words;
}

/* The rules that lead from the start to `node`. */
void lern_states_trace(const lern_states *states, uint32_t node, lern_numbers *plan);

typedef struct lern_entry {
    uint64_t key;
    uint32_t node, extra;
} lern_entry;

/* A binary heap: items[0] has the least key. */
typedef LERN_ARRAY(lern_entry) lern_queue;

void lern_queue_push(lern_region *region, lern_queue *queue, lern_entry entry);
lern_entry lern_queue_pop(lern_queue *queue);

/* Numbers from 0 up have the same order as their keys. */
static inline uint64_t lern_key_of(double number)
{
    return (union {
               double number;
               uint64_t key;
           }){number + 0.0}
        .key;
}

#endif
