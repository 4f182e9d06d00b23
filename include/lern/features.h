/* Named features as sparse patterns, and the categories that they describe (Wichert, section 2.1). Names are
 * compared without regard to case or outer spaces. Any number of threads may share a code. */
#ifndef LERN_FEATURES_H
#define LERN_FEATURES_H

#include <lern/patterns.h>
#include <lern/table.h>

typedef struct lern_features lern_features;

typedef struct lern_category {
    const lern_text *features; /* its prototypical ones */
    size_t count;
} lern_category;

/* Gives each feature a position, in order of first sight. Categories keep their numbers, from 0. The names
 * are copied. Free with lern_features_free. */
LERN_API lern_status lern_features_learn(lern_features **features, const lern_category *categories,
                                         size_t count);

LERN_API void lern_features_free(lern_features *features);

/* The number of features, which is the length of the code's vectors. */
LERN_API size_t lern_features_units(const lern_features *features);

/* Fills `positions` with one for each name. An unknown name is an error. */
LERN_API lern_status lern_features_encode(const lern_features *features, const lern_text *names, size_t count,
                                          uint32_t *positions);

/* Fills `names` with one for each position, as first spelt. They live as long as the code. */
LERN_API lern_status lern_features_decode(const lern_features *features, lern_pattern pattern,
                                          lern_text *names);

/* Fills k hits with the categories most like an object, best first; ties go to the earlier one. Features that
 * no category has still count as the object's. A NULL `similarity` is the paper's; any other must be
 * Tversky's. */
LERN_API lern_status lern_features_rank(const lern_features *features, const lern_text *names, size_t count,
                                        const lern_similarity *similarity, size_t k, lern_hit *hits);

#endif
