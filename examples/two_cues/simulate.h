/* The experiments of Wiles, Humphreys, Bain and Dennis, "Direct memory access using two cues" (1991). */
#ifndef EXAMPLE_SIMULATE_H
#define EXAMPLE_SIMULATE_H

#include <lern/lern.h>

enum {
    MOST_CUES = 3,
    MOST_TARGETS = 4
};

/* Cues and targets are named C1, C2... and T1, T2... */
typedef struct design {
    double strengths[MOST_CUES][MOST_TARGETS];
} design;

/* How often one target wins, given some of the cues. */
typedef struct outcome {
    const char *cues; /* their numbers, such as "13" */
    int target;
    double paper, ours; /* percent of trials */
} outcome;

typedef struct experiment {
    const char *title;
    const design *links;
    lern_cue_method method;
    bool centre;
    outcome *outcomes; /* one with no cues ends them */
} experiment;

/* Prints the tensor method's output for C1 and C2 on orthonormal vectors. */
void print_intersection(const design *links);

/* Fills in `ours`. Each trial draws new vectors. */
void simulate(const experiment *what, unsigned trials);

#endif
