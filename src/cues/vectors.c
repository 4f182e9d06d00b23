#include "cues/vectors.h"

#include "base/error.h"
#include "base/random.h"

#include <math.h>

enum {
    PAPER_DIMENSIONS = 100
};

static lern_status plan_orthonormal(const lern_vector_options *options, size_t words, size_t *dimensions)
{
    if (options->centre)
        return lern_fail(LERN_INVALID, "orthonormal vectors have no cross-talk, and centring would add some");
    if (*dimensions == 0)
        *dimensions = words ? words : 1;
    if (*dimensions < words)
        return lern_fail(LERN_INVALID, "%zu words need as many dimensions to be orthonormal, not %zu", words,
                         *dimensions);
    return LERN_OK;
}

lern_status lern_vectors_plan(const lern_vector_options *options, size_t words, size_t *dimensions)
{
    *dimensions = options->dimensions;
    if (options->kind == LERN_VECTORS_RANDOM) {
        *dimensions = *dimensions ? *dimensions : PAPER_DIMENSIONS;
        if (!(options->density > 0 && options->density < 1))
            return lern_fail(LERN_INVALID, "the density must be above 0 and below 1, not %g",
                             options->density);
    } else if (options->kind == LERN_VECTORS_ORTHONORMAL) {
        LERN_TRY(plan_orthonormal(options, words, dimensions));
    } else if (options->kind != LERN_VECTORS_GIVEN) {
        return lern_fail(LERN_INVALID, "there is no kind of vector %d", (int)options->kind);
    } else if (*dimensions == 0 || options->given_rows != words) {
        return lern_fail(LERN_INVALID, "%zu words were given %zu vectors of %zu dimensions", words,
                         options->given_rows, *dimensions);
    }
    if (*dimensions > LERN_MAX_DIMENSIONS)
        return lern_fail(LERN_TOO_LARGE, "vectors may have at most %d dimensions, and these need %zu",
                         LERN_MAX_DIMENSIONS, *dimensions);
    return LERN_OK;
}

static void make_random(const lern_vector_options *options, size_t word, size_t dimensions, float *vector)
{
    lern_random random = {lern_scramble(lern_scramble(options->seed) + word)};
    for (size_t i = 0; i < dimensions; i++)
        vector[i] = (double)(lern_random_next(&random) >> 11) * 0x1p-53 < options->density ? 1 : 0;
}

/* A row of the DCT-IV matrix, whose columns' signs are drawn alike for every word. These are dense, and
 * orthonormal as they stand. */
static void make_orthonormal(uint64_t seed, size_t word, size_t dimensions, float *vector)
{
    lern_random signs = {seed};
    const double n = (double)dimensions, size = sqrt(2 / n);
    for (size_t i = 0; i < dimensions; i++)
        vector[i] = (float)((lern_random_next(&signs) & 1 ? size : -size) *
                            cos(M_PI / n * ((double)word + 0.5) * ((double)i + 0.5)));
}

static lern_status copy_given(const float *given, size_t word, size_t dimensions, float *vector)
{
    for (size_t i = 0; i < dimensions; i++) {
        vector[i] = given[word * dimensions + i];
        if (!(fabsf(vector[i]) <= LERN_MAX_COMPONENT))
            return lern_fail(LERN_INVALID, "the vector of word %zu holds %g, not a number from %g to %g",
                             word, vector[i], -LERN_MAX_COMPONENT, LERN_MAX_COMPONENT);
    }
    return LERN_OK;
}

double lern_dot(const float *a, const float *b, size_t dimensions)
{
    double sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

double lern_inverse_length(const float *vector, size_t dimensions)
{
    const double length = sqrt(lern_dot(vector, vector, dimensions));
    return length > 1e-30 ? 1 / length : 0;
}

static void centre(float *vector, size_t dimensions)
{
    double sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        sum += vector[i];
    for (size_t i = 0; i < dimensions; i++)
        vector[i] = (float)(vector[i] - sum / (double)dimensions);
    const double scale = lern_inverse_length(vector, dimensions);
    for (size_t i = 0; i < dimensions; i++)
        vector[i] = (float)(vector[i] * scale);
}

lern_status lern_vector_make(const lern_vector_options *options, size_t word, size_t dimensions,
                             float *vector)
{
    if (options->kind == LERN_VECTORS_RANDOM)
        make_random(options, word, dimensions, vector);
    else if (options->kind == LERN_VECTORS_ORTHONORMAL)
        make_orthonormal(options->seed, word, dimensions, vector);
    else
        LERN_TRY(copy_given(options->given, word, dimensions, vector));
    if (options->centre)
        centre(vector, dimensions);
    return LERN_OK;
}
