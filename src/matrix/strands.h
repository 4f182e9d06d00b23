/* The rows of several matrices as one list, in the order of their keys' hashes. */
#ifndef LERN_MATRIX_STRANDS_H
#define LERN_MATRIX_STRANDS_H

#include "matrix/splice.h"

/* One piece's part of a row. */
typedef struct lern_strand {
    uint64_t hash; /* of its key */
    uint32_t start;
    uint32_t ones : 24, piece : 8;
} lern_strand;

typedef struct lern_strands {
    lern_strand *items; /* by hash, and then by piece */
    size_t count;
    lern_strand *room; /* that they lie at the end of; the caller frees it with lern_free */
} lern_strands;

lern_status lern_strands_gather(lern_strands *strands, const lern_piece *pieces, size_t count);

#endif
