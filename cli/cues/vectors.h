/* Recall through distributed vectors, when options ask for it. */
#ifndef CLI_CUES_VECTORS_H
#define CLI_CUES_VECTORS_H

#include "base/arguments.h"

extern const option vectors_option, dimensions_option, centre_option, seed_option;
#define VECTOR_OPTIONS &vectors_option, &dimensions_option, &centre_option, &seed_option

/* NULL without --vectors. */
lern_distributed *vectors_learn(const lern_cues *source, const arguments *given, double floor);

#endif
