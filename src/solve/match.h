/* Two ways to list the rules that apply in a state. They find the same rules. */
#ifndef LERN_SOLVE_MATCH_H
#define LERN_SOLVE_MATCH_H

#include "matrix/matrix.h"
#include "solve/task.h"

/* The paper's way: recall from a matrix with a row for each literal and a column for each rule. */
typedef struct lern_rule_memory {
    const lern_ground_task *task;
    struct lern_rule_tile *tiles;
    size_t tile_count;
    lern_numbers derived; /* the literals with a row that are not plain atoms */
} lern_rule_memory;

void lern_rule_memory_learn(lern_rule_memory *memory, const lern_ground_task *task);

/* One thread's room to recall in. Start from {region}. */
typedef struct lern_recaller {
    lern_region *region;
    lern_numbers cue;
    lern_numbers rules; /* the answer, in order of number */
    lern_sums *sums;
    lern_column_sum *found;
} lern_recaller;

/* The first is asked with the literals in `cue`, which are all different; the second makes that of a state.
 */
void lern_recall_by_cue(const lern_rule_memory *memory, lern_recaller *recaller);
void lern_recall_by_state(const lern_rule_memory *memory, lern_recaller *recaller, const uint64_t *state);

/* The quick way, for tasks with many rules: a condition is tried only when its rarest atom is present. */
typedef struct lern_matcher {
    const lern_ground_task *task;
    lern_groups watchers; /* of each atom, then the conditions with no atom to watch */
    lern_groups rules;    /* of each condition */
    uint64_t *watched;
} lern_matcher;

void lern_matcher_init(lern_matcher *matcher, const lern_ground_task *task);
/* Replaces `rules`. */
void lern_matcher_list(const lern_matcher *matcher, const uint64_t *state, lern_numbers *rules);

#endif
