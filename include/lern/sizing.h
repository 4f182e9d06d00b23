/* How much a pattern memory holds: Wichert's estimates, and the exact forecast for random patterns. */
#ifndef LERN_SIZING_H
#define LERN_SIZING_H

#include <lern/patterns.h>

#define LERN_MAX_FORECAST_CUE 256U /* ones */

/* ---- The paper's figures, which are upper estimates ---- */

/* log2(units / 4), rounded, and at least 1. */
LERN_API size_t lern_paper_ones(size_t units);

/* ln 2 * units^2 / ones^2, rounded down. */
LERN_API uint64_t lern_paper_pairs(size_t units, size_t ones);

/* The cells for each object of a scene: 4 * 2^objects / objects, rounded down. 0 for none, or over 60. */
LERN_API uint64_t lern_paper_scene_cells(size_t objects);

/* ---- The exact forecast ---- */

/* Random patterns in a memory, recalled by the paper's rule from a part of a question. */
typedef struct lern_design {
    size_t inputs, outputs;
    size_t question_ones, answer_ones;
    size_t cue_ones; /* 0 is half of the question's, rounded down, and at least 1 */
    bool symmetric;  /* each pattern is stored with itself, so the two sides must be alike */
} lern_design;

typedef struct lern_forecast {
    size_t cue_ones;
    double noise;         /* false ones for each true one; none is ever missing */
    double load;          /* the share of the weights that are set */
    uint64_t bytes;       /* that the weights take here, at most */
    uint64_t dense_bytes; /* at a bit for each weight */
} lern_forecast;

LERN_API lern_status lern_design_forecast(const lern_design *design, uint64_t patterns,
                                          lern_forecast *forecast);

/* The most patterns whose noise is at most `noise`, up to 2^62. */
LERN_API lern_status lern_design_capacity(const lern_design *design, double noise, uint64_t *patterns);

/* Sets both sides of `design` to the fewest units that hold `patterns` at `noise`. If `question_ones` is 0,
 * it sets the ones too, as the paper would for that many units. */
LERN_API lern_status lern_design_fit(lern_design *design, uint64_t patterns, double noise);

#endif
