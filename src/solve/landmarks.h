/* Landmarks: small sets of facts, one of which must hold at some point of every plan. How many are still
 * to come is an estimate of distance. After Richter and Westphal's LAMA. */
#ifndef LERN_SOLVE_LANDMARKS_H
#define LERN_SOLVE_LANDMARKS_H

#include "solve/relaxed.h"

typedef struct lern_landmarks {
    const lern_ground_task *task;
    lern_tuples sets; /* of literals. The goal's come first. */
    uint32_t goal_count;
    lern_groups enables;  /* of each, those that first come true only by a step taken while it holds */
    lern_groups follows;  /* of each, those that are better reached before it */
    lern_groups precedes; /* the other way round */
    uint64_t *goal_atoms; /* all on which the goal depends */
    size_t words;         /* in a bitmap of landmarks */
    uint64_t *marks;      /* room for one */
} lern_landmarks;

/* `companions` is from lern_find_companions, and may be NULL. */
void lern_landmarks_find(lern_landmarks *landmarks, lern_relaxed *relaxed, const uint64_t *companions);

/* Fills `passed` for a state, from its parent's or NULL, and counts the landmarks that are still to come. */
uint32_t lern_landmarks_count(lern_landmarks *landmarks, const uint64_t *state, const uint64_t *passed_before,
                              uint64_t *passed);

/* The goals that are unmet, or that will have to be undone for the sake of one that is. */
uint32_t lern_landmarks_unsettled(lern_landmarks *landmarks, const uint64_t *state);

/* Adds to `follows` and `precedes`, for lern_landmarks_find. */
void lern_landmarks_order(lern_landmarks *landmarks, const uint64_t *companions);

#endif
