/* Dividing a segment's rows among blocks, and learning the matrix of each. */
#ifndef LERN_TABLE_BLOCKS_H
#define LERN_TABLE_BLOCKS_H

#include "code/text_code.h"
#include "matrix/builder.h"
#include "table/segment.h"

/* One thread's scratch memory. Start from {0}. */
typedef struct lern_learner {
    _Alignas(LERN_ALIGNMENT) lern_folded folded;
    lern_keys keys;
    lern_matrix_builder builder;
} lern_learner;

void lern_learner_free(lern_learner *learner);

/* Gives a segment that has its cells its blocks, each with only its shape and rows. */
lern_status lern_blocks_plan(lern_segment *segment, const lern_schema *schema, lern_learner *learner);

lern_status lern_block_learn(lern_block *block, const lern_schema *schema, lern_learner *learner);

#endif
