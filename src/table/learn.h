/* Turning rows into segments. */
#ifndef LERN_TABLE_LEARN_H
#define LERN_TABLE_LEARN_H

#include "table/blocks.h"
#include "table/table.h"

/* Rows in the order of the schema's columns. */
typedef struct lern_lesson {
    const lern_texts *cells;
    const uint64_t *numbers;    /* or NULL, to count from `first_number` */
    const lern_origin *origins; /* or NULL, if every row is new */
    uint64_t first_number;
    size_t rows_elsewhere; /* that lower ranks of a team have, for messages */
} lern_lesson;

/* Appends new segments to the list in `contents`, with ids that differ from all those before. Even after a
 * failure, the caller owns whatever was appended. */
lern_status lern_segments_learn(lern_contents *contents, const lern_schema *schema, const lern_lesson *lesson,
                                const lern_run *run);

/* A prior's cell as a segment stores it. False unless it is blank, or a number from 0 up. */
bool lern_prior_read(lern_text cell, int16_t *steps);

#endif
