/* A matrix of lists joins each feature to its categories, so the sums from an object's features are its
 * overlaps. The columns go by the categories' sizes, smallest first. */
#ifndef LERN_CODE_FEATURES_H
#define LERN_CODE_FEATURES_H

#include "base/spares.h"
#include "code/names.h"

#include <lern/features.h>

typedef struct lern_category_column {
    uint32_t size, category;
} lern_category_column;

struct lern_features {
    lern_name_set known;
    size_t categories;
    lern_category_column *columns;
    uint64_t *starts; /* of each feature's list, and then the end of the last */
    uint32_t *lists;  /* each rises, and ends with LERN_LIST_END */
    lern_spares rankers;
};

#define LERN_LIST_END UINT32_MAX

typedef struct lern_ranker lern_ranker;
void lern_ranker_free(lern_ranker *ranker);

#endif
