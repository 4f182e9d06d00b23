/* A distributed memory's matrices. */
#ifndef LERN_CUES_DISTRIBUTED_H
#define LERN_CUES_DISTRIBUTED_H

#include "cues/blas.h"

#include <lern/distributed.h>

/* What a link adds to each matrix. The scaled method mixes the first two, once it knows how many cues there
 * are. Logarithms are taken less the floor's, so that a missing link adds nothing. */
typedef enum lern_weighting {
    LERN_BY_STRENGTH,
    LERN_BY_PRESENCE,
    LERN_BY_LOGARITHM,
    LERN_WEIGHTINGS
} lern_weighting;

struct lern_distributed {
    size_t words, dimensions;
    double floor;
    float *vectors;
    float *matrices[LERN_WEIGHTINGS];

    size_t targets; /* the words that links reach, in order */
    uint32_t *target_words;
    float *target_vectors, *inverse_lengths;
};

static inline const float *lern_vector_of(const lern_distributed *memory, size_t word)
{
    return memory->vectors + word * memory->dimensions;
}

static inline void lern_add_scaled(float *restrict sum, const float *vector, float scale, size_t dimensions)
{
    for (size_t i = 0; i < dimensions; i++)
        sum[i] += scale * vector[i];
}

#endif
