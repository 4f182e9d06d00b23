/* A bit matrix with numbered rows, which can learn at any time. Its rows are sorted lists while that saves
 * much memory, and bitmaps from then on. It may be divided by columns into slices, as among a team. */
#ifndef LERN_MATRIX_WEIGHTS_H
#define LERN_MATRIX_WEIGHTS_H

#include "kernel/sums.h"
#include "matrix/pattern.h"
#include "store/file.h"

typedef struct lern_weight_list {
    uint32_t *columns; /* `count` in rising order */
    size_t capacity;
    uint32_t count;
    uint32_t pending; /* added after those, during a change; else 0 */
} lern_weight_list;

/* With only `rows` and `columns` set, it is empty. */
typedef struct lern_weights {
    size_t rows, columns;
    uint64_t writes; /* ones that were ever set, repeats included. It alone decides the form */

    uint64_t *bits;          /* the bitmaps, each of lern_bitmap_words; or NULL */
    lern_weight_list *lists; /* or NULL */

    /* A mapped matrix borrows its file, and has `bits` or else the lists below. */
    const lern_file *file;
    const uint64_t *starts; /* rows + 1 offsets into `listed` */
    lern_pattern listed;

    /* A divided matrix has these in place of rows. They are in order and of one form, and columns outside
     * them are empty. If it is mapped, `file` is one of theirs. */
    struct lern_weights *slices;
    size_t slice_count;
    size_t first; /* a slice's first column. Its bitmaps start there, but its lists count from column 0 */
} lern_weights;

#define LERN_WINDOW_STEP (LERN_LINE_WORDS * 64)

/* A run of columns, which starts at a multiple of LERN_WINDOW_STEP, and ends at one or with the matrix. */
typedef struct lern_window {
    size_t first, end;
} lern_window;

/* The `index`th of `count` equal shares. Some may be empty. */
typedef struct lern_share {
    unsigned index, count;
} lern_share;

#define LERN_WHOLE ((lern_share){0, 1})

lern_window lern_window_of(lern_share share, size_t columns);

/* A matrix that is not divided is its own only slice. */
static inline size_t lern_slice_count(const lern_weights *weights)
{
    return weights->slices ? weights->slice_count : 1;
}

static inline const lern_weights *lern_slice_at(const lern_weights *weights, size_t index)
{
    return weights->slices ? weights->slices + index : weights;
}

static inline bool lern_weights_are_dense(const lern_weights *weights)
{
    return lern_slice_at(weights, 0)->bits != NULL;
}

void lern_weights_free(lern_weights *weights);

/* The memory that such a matrix takes, at most. */
uint64_t lern_weights_bytes(size_t rows, size_t columns, uint64_t writes);

/* These two are for a slice. */
static inline const uint64_t *lern_weights_bitmap(const lern_weights *weights, size_t row)
{
    return weights->bits + row * lern_bitmap_words(weights->columns);
}

static inline lern_pattern lern_weights_list(const lern_weights *weights, size_t row)
{
    if (weights->lists)
        return (lern_pattern){weights->lists[row].columns, weights->lists[row].count};
    if (!weights->starts)
        return (lern_pattern){0};
    return (lern_pattern){weights->listed.positions + weights->starts[row],
                          weights->starts[row + 1] - weights->starts[row]};
}

/* A mapped row must pass one of these before it is read. */
lern_status lern_weights_verify_row(const lern_weights *slice, size_t row);
lern_status lern_weights_verify(const lern_weights *weights);

/* The ones in a row. */
size_t lern_weights_count(const lern_weights *weights, size_t row);

/* ---- Changes. Each is whole or absent, and refuses to grow past `most_bytes`. ---- */

/* Makes an empty matrix keep only one share of its columns, in the form that the whole would have after
 * `writes`. */
lern_status lern_weights_confine(lern_weights *weights, lern_share share, uint64_t writes,
                                 uint64_t most_bytes);

/* Joins every position of each question to every position of its answer. Both are checked already. It can be
 * cancelled only until the first weight changes. */
lern_status lern_weights_learn(lern_weights *weights, const lern_patterns *questions,
                               const lern_patterns *answers, uint64_t most_bytes, const lern_run *run);

/* `other` has the same shape. */
lern_status lern_weights_merge(lern_weights *weights, const lern_weights *other, uint64_t most_bytes);

/* Overwrites `turned`, which is empty after a failure. It gets only this share of its columns, which are the
 * only rows that are read. */
lern_status lern_weights_transpose(lern_weights *turned, const lern_weights *weights, lern_share share,
                                   uint64_t most_bytes);

#endif
