/* Learns a matrix a column at a time. Start from {0}. */
#ifndef LERN_MATRIX_BUILDER_H
#define LERN_MATRIX_BUILDER_H

#include "base/alloc.h"
#include "matrix/matrix.h"

typedef struct lern_builder_row {
    lern_key key;
    uint32_t seen;     /* the number, from 1, of the last column that had it */
    uint32_t untagged; /* for a key with a tag, the row of that key without it */
} lern_builder_row;

typedef struct lern_matrix_builder {
    uint32_t *slots; /* a hash table of rows, with 0 where it is free */
    size_t slot_count;
    LERN_ARRAY(lern_builder_row) rows; /* in order of first sight, after one that is never used */
    LERN_ARRAY(uint32_t) ones;         /* their rows, column after column */
    LERN_ARRAY(size_t) ends;           /* of each finished column, in `ones` */
} lern_matrix_builder;

/* Sets ones in the current column, and adds to `fresh`, if not NULL, how many were not set already. */
lern_status lern_builder_set(lern_matrix_builder *builder, const lern_key *keys, size_t count, size_t *fresh);

enum {
    LERN_FRESH = 1,
    LERN_FRESH_UNTAGGED = 2
};

/* Sets each key, and that key without its tag, in little more time than one. Its tag is what it has of
 * `tag_bits`, which is not 0, and lern_builder_set must never be given it. Each of `fresh` tells which of the
 * two were not set already. */
lern_status lern_builder_set_tagged(lern_matrix_builder *builder, const lern_key *keys, size_t count,
                                    lern_key tag_bits, uint8_t *fresh);

lern_status lern_builder_end_column(lern_matrix_builder *builder);

/* The caller frees the matrix's two spans with lern_free, even after a failure. */
lern_status lern_builder_finish(lern_matrix_builder *builder, lern_matrix *matrix);

/* Starts a new matrix, keeping the memory. */
void lern_builder_clear(lern_matrix_builder *builder);
void lern_builder_free(lern_matrix_builder *builder);

#endif
