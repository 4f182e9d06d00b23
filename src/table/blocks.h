/* Learning the matrix of a block of rows. */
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

/* Folds a cell into the learner, in place of the last. */
lern_status lern_learner_fold(lern_learner *learner, const lern_segment *segment, size_t row, size_t column,
                              lern_text *cell);

/* For a block that has only its shape, length and rows. */
lern_status lern_block_learn(lern_block *block, const lern_schema *schema, lern_learner *learner);

#endif
