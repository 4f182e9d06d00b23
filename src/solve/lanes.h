/* The searches that take turns in the default one. A step expands about one state. */
#ifndef LERN_SOLVE_LANES_H
#define LERN_SOLVE_LANES_H

#include "solve/landmarks.h"
#include "solve/match.h"
#include "solve/symmetry.h"

typedef struct lern_guides {
    const lern_ground_task *task;
    lern_matcher matcher;
    lern_symmetry symmetry;
    lern_relaxed relaxed;
    lern_landmarks landmarks;
} lern_guides;

typedef enum lern_lane_result {
    LERN_LANE_GOES_ON,
    LERN_LANE_ADVANCED, /* to a state that it judges the nearest since it began */
    LERN_LANE_SOLVED,
    LERN_LANE_DRY,       /* it has nothing left to try, but has passed some states over */
    LERN_LANE_UNSOLVABLE /* it has tried them all */
} lern_lane_result;

typedef struct lern_lane_kind {
    void *(*make)(lern_guides *guides);
    /* Forgets any earlier attempt. Each number breaks ties in its own way. */
    void (*begin)(void *search, uint32_t attempt);
    lern_lane_result (*step)(void *search, lern_numbers *plan);
} lern_lane_kind;

/* Careful, slow and complete. */
extern const lern_lane_kind lern_greedy_lane;

/* Quick and curious. Among equals the first takes the oldest state, and the second the one that has come
 * furthest along its relaxed plan. */
extern const lern_lane_kind lern_wide_lane, lern_deep_lane;

#endif
