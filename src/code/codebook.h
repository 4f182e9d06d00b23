/* The cells of a mask: patches of bytes, learnt by k-means and searched for the nearest. */
#ifndef LERN_CODE_CODEBOOK_H
#define LERN_CODE_CODEBOOK_H

#include <lern/masks.h>

typedef struct lern_cell_rank {
    uint32_t brightness; /* the sum of its bytes */
    uint32_t cell;
} lern_cell_rank;

/* The search takes the cells in groups of neighbouring ranks. */
#define LERN_GROUP_CELLS 16

typedef struct lern_cell_group {
    /* For each cell, its squared length times LERN_MAX_MASK_CELLS, plus its number. A last group repeats its
     * last cell. */
    double keys[LERN_GROUP_CELLS];
    uint32_t darkest, brightest;
} lern_cell_group;

typedef struct lern_codebook {
    size_t bytes, count; /* in a patch; of cells */
    uint8_t *cells;
    lern_cell_rank *ranks; /* darkest first */
    lern_cell_group *groups;
    float *columns; /* for each group and each byte, that byte of each cell */
} lern_codebook;

/* Each fills in a zeroed codebook, which is to be freed even after a failure. */
lern_status lern_codebook_copy(lern_codebook *book, const uint8_t *cells, size_t count, size_t bytes);
lern_status lern_codebook_learn(lern_codebook *book, const uint8_t *patches, size_t count, size_t bytes,
                                const lern_mask_options *options);
void lern_codebook_free(lern_codebook *book);

/* The steps of those: room for `count` cells, and, whenever the cells have changed, the ranks and groups. */
lern_status lern_codebook_reserve(lern_codebook *book, size_t count, size_t bytes);
void lern_codebook_index(lern_codebook *book);

/* Fills `cells` with each patch's nearest, by squared distance. Ties go to the lower cell. */
lern_status lern_codebook_find(const lern_codebook *book, const uint8_t *patches, size_t count,
                               uint32_t *cells);

#endif
