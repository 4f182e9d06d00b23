/* Learning categories, and coding features by their names. */
#include "code/features.h"

#include "base/error.h"
#include "matrix/pattern.h"

#include <stdlib.h>

/* Each category's features as a pattern. `scratch` has room for any one's. */
typedef struct lesson {
    uint32_t *positions, *scratch;
    uint64_t *starts;
} lesson;

static lern_status read_category(lern_name_set *known, lern_category category, uint32_t *positions,
                                 uint32_t *scratch, size_t *size)
{
    for (size_t i = 0; i < category.count; i++)
        LERN_TRY(lern_name_set_add(known, category.features[i], &positions[i]));
    *size = lern_positions_sort(positions, category.count, scratch);
    return LERN_OK;
}

static int by_size(const void *a, const void *b)
{
    const lern_category_column *first = a, *second = b;
    if (first->size != second->size)
        return first->size < second->size ? -1 : 1;
    return (first->category > second->category) - (first->category < second->category);
}

static lern_status fill_lists(lern_features *features, const lern_patterns *patterns)
{
    const size_t units = features->known.names.count;
    const lern_pattern all = lern_patterns_joined(patterns);
    features->starts = lern_alloc_zeroed(units + 2, sizeof *features->starts);
    features->lists = lern_alloc(all.count + units, sizeof *features->lists);
    if (!features->starts || !features->lists)
        return LERN_NO_MEMORY;
    /* Filling a list moves its place in `next` from its start to the following one's. */
    uint64_t *const next = features->starts + 1;
    for (size_t i = 0; i < all.count; i++)
        next[all.positions[i] + 1]++;
    for (size_t feature = 1; feature < units; feature++)
        next[feature] += next[feature - 1] + 1;
    for (uint32_t column = 0; column < features->categories; column++) {
        const lern_pattern own = lern_patterns_at(patterns, features->columns[column].category);
        for (size_t i = 0; i < own.count; i++)
            features->lists[next[own.positions[i]]++] = column;
    }
    for (size_t feature = 0; feature < units; feature++)
        features->lists[next[feature]++] = LERN_LIST_END;
    return LERN_OK;
}

static lern_status join_categories(lern_features *features, const lern_category *categories,
                                   const lesson *room)
{
    for (uint32_t i = 0; i < features->categories; i++) {
        size_t size = 0;
        const lern_status status = read_category(&features->known, categories[i],
                                                 room->positions + room->starts[i], room->scratch, &size);
        if (status != LERN_OK)
            return lern_fail(status, "in category %u, %s", i, lern_error());
        features->columns[i] = (lern_category_column){(uint32_t)size, i};
        room->starts[i + 1] = room->starts[i] + size;
    }
    const lern_patterns patterns = {room->positions, features->categories, room->starts, 0};
    LERN_TRY(lern_units_check(features->known.names.count, "features"));
    LERN_TRY(lern_patterns_check_sizes(&patterns, "category"));
    qsort(features->columns, features->categories, sizeof *features->columns, by_size);
    LERN_TRY(fill_lists(features, &patterns));
    return lern_name_set_own(&features->known);
}

static lern_status learn(lern_features *features, const lern_category *categories, size_t count)
{
    LERN_TRY(lern_units_check(count, "categories"));
    size_t mentions = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        mentions += categories[i].count;
        most = lern_max(most, categories[i].count);
    }
    const lesson room = {lern_alloc(mentions, sizeof *room.positions), lern_alloc(most, sizeof *room.scratch),
                         lern_alloc_zeroed(count + 1, sizeof *room.starts)};
    features->categories = count;
    features->columns = lern_alloc(count, sizeof *features->columns);
    const lern_status status = room.positions && room.scratch && room.starts && features->columns
                                   ? join_categories(features, categories, &room)
                                   : LERN_NO_MEMORY;
    lern_free(room.positions);
    lern_free(room.scratch);
    lern_free(room.starts);
    return status;
}

lern_status lern_features_learn(lern_features **features, const lern_category *categories, size_t count)
{
    *features = lern_alloc_zeroed(1, sizeof **features);
    const lern_status status = *features ? learn(*features, categories, count) : LERN_NO_MEMORY;
    if (status != LERN_OK) {
        lern_features_free(*features);
        *features = NULL;
    }
    return status;
}

void lern_features_free(lern_features *features)
{
    if (!features)
        return;
    for (lern_ranker *spare; (spare = lern_spares_take(&features->rankers));)
        lern_ranker_free(spare);
    lern_name_set_free(&features->known);
    lern_free(features->columns);
    lern_free(features->starts);
    lern_free(features->lists);
    lern_free(features);
}

size_t lern_features_units(const lern_features *features)
{
    return features->known.names.count;
}

lern_status lern_features_encode(const lern_features *features, const lern_text *names, size_t count,
                                 uint32_t *positions)
{
    for (size_t i = 0; i < count; i++)
        if ((positions[i] = lern_name_set_find(&features->known, names[i])) == LERN_NO_NAME)
            return lern_fail(LERN_INVALID, "no category has the feature \"%.*s\"", LERN_QUOTE(names[i]));
    return LERN_OK;
}

lern_status lern_features_decode(const lern_features *features, lern_pattern pattern, lern_text *names)
{
    const lern_patterns only = lern_patterns_of(pattern);
    LERN_TRY(lern_patterns_check(&only, features->known.names.count, "pattern"));
    for (size_t i = 0; i < pattern.count; i++)
        names[i] = features->known.names.items[pattern.positions[i]];
    return LERN_OK;
}
