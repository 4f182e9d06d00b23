/* Making a matrix out of the columns of others, without knowing what their keys stand for. */
#ifndef LERN_MATRIX_SPLICE_H
#define LERN_MATRIX_SPLICE_H

#include "matrix/matrix.h"

enum {
    LERN_MOST_PIECES = 32
};

typedef struct lern_piece {
    lern_matrix matrix;
    const bool *kept; /* for each of its columns */
} lern_piece;

/* Lays the pieces' kept columns side by side, and counts their ones. If any column is dropped, the bytes of
 * the result depend on the kept ones alone. The caller frees its two spans with lern_free, even after a
 * failure. */
lern_status lern_matrix_splice(lern_matrix *matrix, uint64_t *ones, const lern_piece *pieces, size_t count);

#endif
