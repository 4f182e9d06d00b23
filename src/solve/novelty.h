/* The novelty table of width-based planning (Lipovetzky and Geffner), which is a Lernmatrix that stores each
 * state with itself: a state is novel if it sets a new weight. Each context has a matrix of its own.
 *
 * Only the rows of the atoms that a step has just added are learnt, since the parent has brought the other
 * pairs. A row exists from when it is first set, and a table that grows too large starts again. */
#ifndef LERN_SOLVE_NOVELTY_H
#define LERN_SOLVE_NOVELTY_H

#include "solve/task.h"

typedef enum lern_width {
    LERN_NEW_ATOM,
    LERN_NEW_PAIR,
    LERN_NOTHING_NEW
} lern_width;

/* Start from {task}. */
typedef struct lern_novelty {
    const lern_ground_task *task;
    lern_tuples rows; /* a context, then an atom or LERN_NONE for the diagonal */
    LERN_ARRAY(uint64_t) weights;
} lern_novelty;

/* Learns a state that was just made by flipping these atoms. */
lern_width lern_novelty_learn(lern_novelty *novelty, uint32_t context, const uint64_t *state,
                              lern_list flipped);

void lern_novelty_clear(lern_novelty *novelty);

#endif
