/* A bit matrix of up to 65,536 columns. Its rows are named by 64-bit keys, and exist if they have a one. */
#ifndef LERN_MATRIX_MATRIX_H
#define LERN_MATRIX_MATRIX_H

#include "kernel/sums.h"
#include "store/file.h"

/* Never 0, which marks a free slot. */
typedef uint64_t lern_key;

typedef struct lern_row {
    const void *data; /* a bitmap, or a rising list of uint16_t columns: lern_row_is_list says which */
    uint32_t ones;    /* 0 for a row that does not exist */
    uint32_t weight;  /* in a sum; the caller's to set */
} lern_row;

/* A list takes an eighth of the bitmap's room at the changeover, and about as long to add. */
static inline bool lern_row_is_list(size_t ones, size_t columns)
{
    return ones < lern_bitmap_words(columns) / 2;
}

/* Adds rows of a matrix with this many columns to `sums`, whose ceiling must stay within LERN_MAX_SUM. */
void lern_rows_sum(lern_sums *sums, const lern_row *rows, size_t count, size_t columns);

/* An entry of the directory, which is a hash table with linear probing. */
typedef struct lern_matrix_slot {
    lern_key key;
    uint32_t start; /* in the rows' data, in units of two bytes */
    uint32_t ones;
} lern_matrix_slot;

/* A view: whoever built or mapped the two spans owns them. */
typedef struct lern_matrix {
    const lern_file *file; /* NULL if built in memory */
    lern_span directory, data;
    size_t columns;
} lern_matrix;

/* No two keys have the same. */
static inline uint64_t lern_key_hash(lern_key key)
{
    return (key ^ key >> 29) * 0x9E3779B97F4A7C15U;
}

static inline lern_key lern_key_of_hash(uint64_t hash)
{
    hash *= 0xF1DE83E19937733DU; /* the inverse of the factor above */
    return hash ^ hash >> 29 ^ hash >> 58;
}

static inline size_t lern_matrix_home(lern_key key, size_t slots)
{
    return (size_t)(((lern_key_hash(key) >> 32) * slots) >> 32);
}

/* As they are written. */
static inline size_t lern_directory_slots(size_t rows)
{
    return 2 * rows + 1;
}

/* Bitmaps are written an odd number of lines apart, so that the rows of a sum do not fall in the same cache
 * sets. This is in units of two bytes. */
static inline size_t lern_bitmap_units(size_t columns)
{
    return (lern_bitmap_words(columns) | LERN_LINE_WORDS) * (sizeof(uint64_t) / sizeof(uint16_t));
}

/* Verifies all of a mapped matrix, so that it may be read without further checks on its slots. */
lern_status lern_matrix_verify(const lern_matrix *matrix);

/* Looks up a row for each key, with weight 1, and verifies its data. */
lern_status lern_matrix_select(const lern_matrix *matrix, const lern_key *keys, size_t count, lern_row *rows);

/* Adds each row's number of ones to `totals`, without reading the rows. */
lern_status lern_matrix_count(const lern_matrix *matrix, const lern_key *keys, size_t count,
                              uint64_t *totals);

#endif
