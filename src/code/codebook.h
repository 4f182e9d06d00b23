/* The cells of a mask: patches of bytes, learnt by k-means and searched for the nearest. */
#ifndef LERN_CODE_CODEBOOK_H
#define LERN_CODE_CODEBOOK_H

#include <lern/masks.h>

typedef struct lern_cell_rank {
    uint32_t brightness; /* the sum of its bytes */
    uint32_t cell;
} lern_cell_rank;

typedef struct lern_codebook {
    size_t bytes, count; /* in a patch; of cells */
    uint8_t *cells;
    lern_cell_rank *ranks; /* darkest first */
} lern_codebook;

/* Each fills in a zeroed codebook, which is to be freed even after a failure. */
lern_status lern_codebook_copy(lern_codebook *book, const uint8_t *cells, size_t count, size_t bytes);
lern_status lern_codebook_learn(lern_codebook *book, const uint8_t *patches, size_t count, size_t bytes,
                                const lern_mask_options *options);
void lern_codebook_free(lern_codebook *book);

/* By squared distance. Ties go to the lower cell. */
uint32_t lern_codebook_nearest(const lern_codebook *book, const uint8_t *patch);

#endif
