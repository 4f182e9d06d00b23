/* The vector that stands for each word. */
#ifndef LERN_CUES_VECTORS_H
#define LERN_CUES_VECTORS_H

#include <lern/distributed.h>

/* Checks the options, and settles the number of dimensions. */
lern_status lern_vectors_plan(const lern_vector_options *options, size_t words, size_t *dimensions);

lern_status lern_vector_make(const lern_vector_options *options, size_t word, size_t dimensions,
                             float *vector);

double lern_dot(const float *a, const float *b, size_t dimensions);

/* 1 over the vector's length, or 0 if it has none. */
double lern_inverse_length(const float *vector, size_t dimensions);

#endif
