/* Tversky's similarity of two sets, from their sizes. */
#ifndef LERN_CODE_SIMILARITY_H
#define LERN_CODE_SIMILARITY_H

#include <lern/table.h>

lern_status lern_similarity_check(const lern_similarity *similarity);

static inline double lern_tversky(const lern_similarity *weights, size_t shared, size_t category,
                                  size_t features)
{
    if (shared == 0)
        return 0;
    return (double)shared / ((double)shared + weights->a * (double)(category - shared) +
                             weights->b * (double)(features - shared));
}

#endif
