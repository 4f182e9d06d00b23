/* The recall rules, for one cue. */
#ifndef LERN_MEMORY_RULES_H
#define LERN_MEMORY_RULES_H

#include "memory/memory.h"

/* Options with their defaults filled in. It holds while the memory is being read. */
typedef struct lern_rule_plan {
    lern_rule rule;
    const lern_weights *onward; /* from the cue's side to the answer's */
    const lern_weights *back;   /* for the bidirectional rule */
    bool symmetric;
    uint32_t threshold;
    size_t k, question_k, cells;
    unsigned rounds;
} lern_rule_plan;

lern_status lern_rule_plan_make(lern_rule_plan *plan, const lern_memory *memory,
                                const lern_memory_options *options);

/* Leaves the answer in `recaller->first`. `ahead` is the next cue, as a hint. */
lern_status lern_rule_apply(const lern_rule_plan *plan, lern_recaller *recaller, lern_pattern cue,
                            lern_pattern ahead);

#endif
