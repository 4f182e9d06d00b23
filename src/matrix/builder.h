/* Learns a matrix a column at a time. Start from {0}. */
#ifndef LERN_MATRIX_BUILDER_H
#define LERN_MATRIX_BUILDER_H

#include "base/alloc.h"
#include "matrix/matrix.h"

typedef struct lern_builder_slot {
    lern_key key;
    uint32_t row;  /* numbered in order of first sight */
    uint32_t seen; /* the number, from 1, of the last column that had it */
} lern_builder_slot;

typedef struct lern_matrix_builder {
    lern_builder_slot *slots;
    size_t slot_count;
    LERN_ARRAY(lern_key) keys; /* of each row */
    LERN_ARRAY(uint32_t) ones; /* their rows, column after column */
    LERN_ARRAY(size_t) ends;   /* of each finished column, in `ones` */
} lern_matrix_builder;

/* Sets ones in the current column, and adds to `fresh`, if not NULL, how many were not set already. */
lern_status lern_builder_set(lern_matrix_builder *builder, const lern_key *keys, size_t count, size_t *fresh);
lern_status lern_builder_end_column(lern_matrix_builder *builder);

/* The caller frees the matrix's two spans with lern_free, even after a failure. */
lern_status lern_builder_finish(const lern_matrix_builder *builder, lern_matrix *matrix);

/* Starts a new matrix, keeping the memory. */
void lern_builder_clear(lern_matrix_builder *builder);
void lern_builder_free(lern_matrix_builder *builder);

#endif
