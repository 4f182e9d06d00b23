/* Dividing a segment's rows among blocks. */
#ifndef LERN_TABLE_PLAN_H
#define LERN_TABLE_PLAN_H

#include "table/blocks.h"

/* Gives a segment that has its cells its blocks, each with only its shape, length and rows. `origins`
 * is as for lern_block_learn. */
lern_status lern_blocks_plan(lern_segment *segment, const lern_schema *schema, const lern_origin *origins,
                             lern_learner *learner);

#endif
