/* A matrix joins each feature to its categories, so the sums from an object's features are its overlaps. */
#include <lern/features.h>

#include "base/error.h"
#include "base/text.h"
#include "code/similarity.h"
#include "matrix/tally.h"

#include <stdlib.h>

/* Different names, numbered in order of first sight. It borrows them, and has room for a fixed number. */
typedef struct name_set {
    lern_text *names;
    uint32_t *slots; /* a name's number plus one, or 0 */
    size_t count, slot_count;
} name_set;

struct lern_features {
    name_set known;
    char *text;       /* of those names */
    uint32_t *sizes;  /* of each category */
    lern_weights has; /* from features to categories */
};

static lern_status name_set_init(name_set *set, size_t most)
{
    set->slot_count = 2 * most + 1;
    set->names = lern_alloc(most, sizeof *set->names);
    set->slots = lern_alloc_zeroed(set->slot_count, sizeof *set->slots);
    return set->names && set->slots ? LERN_OK : LERN_NO_MEMORY;
}

static void name_set_free(name_set *set)
{
    lern_free(set->names);
    lern_free(set->slots);
}

/* The slot that holds the name, or else the free one where it belongs. */
static uint32_t *find_slot(const name_set *set, lern_text name)
{
    size_t at = lern_name_hash(name) % set->slot_count;
    while (set->slots[at] && !lern_same_name(set->names[set->slots[at] - 1], name))
        at = (at + 1) % set->slot_count;
    return &set->slots[at];
}

static lern_status name_set_add(name_set *set, lern_text name, uint32_t *number)
{
    name = lern_text_trim(name);
    if (name.size == 0 || lern_text_valid_size(name) < name.size)
        return lern_fail(LERN_INVALID, "a feature's name is %s", name.size ? "not UTF-8" : "blank");
    uint32_t *slot = find_slot(set, name);
    if (*slot == 0) {
        set->names[set->count++] = name;
        *slot = (uint32_t)set->count;
    }
    *number = *slot - 1;
    return LERN_OK;
}

static lern_status copy_names(lern_features *features)
{
    size_t bytes = 0;
    for (size_t i = 0; i < features->known.count; i++)
        bytes += features->known.names[i].size;
    char *next = features->text = lern_alloc(bytes, 1);
    if (!next)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < features->known.count; i++) {
        lern_text *name = &features->known.names[i];
        name->bytes = memcpy(next, name->bytes, name->size);
        next += name->size;
    }
    return LERN_OK;
}

/* `room` holds the categories' features as patterns and, in its sums, first scratch and then their numbers.
 */
static lern_status join_categories(lern_features *features, const lern_category *categories, size_t count,
                                   lern_units *room, uint64_t *starts)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t *positions = room->positions + starts[i];
        for (size_t at = 0; at < categories[i].count; at++)
            if (name_set_add(&features->known, categories[i].features[at], &positions[at]) != LERN_OK)
                return lern_fail(LERN_INVALID, "in category %zu, %s", i, lern_error());
        features->sizes[i] = (uint32_t)lern_positions_sort(positions, categories[i].count, room->sums);
        starts[i + 1] = starts[i] + features->sizes[i];
    }
    for (uint32_t i = 0; i < count; i++)
        room->sums[i] = i;
    const lern_patterns questions = {room->positions, count, starts, 0},
                        answers = {room->sums, count, .ones = 1};
    LERN_TRY(lern_units_check(features->known.count, "features"));
    LERN_TRY(lern_patterns_check(&questions, features->known.count, "category"));
    features->has = (lern_weights){.rows = features->known.count, .columns = count};
    return lern_weights_learn(&features->has, &questions, &answers, UINT64_MAX, &(lern_run){.threads = 1});
}

static lern_status learn(lern_features *features, const lern_category *categories, size_t count)
{
    LERN_TRY(lern_units_check(count, "categories"));
    size_t mentions = 0;
    for (size_t i = 0; i < count; i++)
        mentions += categories[i].count;
    LERN_TRY(name_set_init(&features->known, mentions));
    lern_units room = {0};
    uint64_t *starts = lern_alloc_zeroed(count + 1, sizeof *starts);
    features->sizes = lern_alloc(count, sizeof *features->sizes);
    lern_status status =
        starts && features->sizes ? lern_units_reserve(&room, lern_max(mentions, count)) : LERN_NO_MEMORY;
    if (status == LERN_OK)
        status = join_categories(features, categories, count, &room, starts);
    lern_units_free(&room);
    lern_free(starts);
    return status == LERN_OK ? copy_names(features) : status;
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
    name_set_free(&features->known);
    lern_weights_free(&features->has);
    lern_free(features->text);
    lern_free(features->sizes);
    lern_free(features);
}

size_t lern_features_units(const lern_features *features)
{
    return features->known.count;
}

lern_status lern_features_encode(const lern_features *features, const lern_text *names, size_t count,
                                 uint32_t *positions)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t slot = *find_slot(&features->known, names[i]);
        if (slot == 0)
            return lern_fail(LERN_INVALID, "no category has the feature \"%.*s\"", LERN_QUOTE(names[i]));
        positions[i] = slot - 1;
    }
    return LERN_OK;
}

lern_status lern_features_decode(const lern_features *features, lern_pattern pattern, lern_text *names)
{
    const lern_patterns only = lern_patterns_of(pattern);
    LERN_TRY(lern_patterns_check(&only, features->known.count, "pattern"));
    for (size_t i = 0; i < pattern.count; i++)
        names[i] = features->known.names[pattern.positions[i]];
    return LERN_OK;
}

typedef struct ranking {
    name_set object;
    lern_units known, overlaps;
    lern_tally *tally;
    lern_hit *hits;
} ranking;

static lern_status find_overlaps(ranking *work, const lern_features *features, const lern_text *names,
                                 size_t count)
{
    LERN_TRY(name_set_init(&work->object, count));
    LERN_TRY(lern_units_reserve(&work->known, count));
    if (!(work->tally = lern_tally_new()))
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        LERN_TRY(name_set_add(&work->object, names[i], &(uint32_t){0}));
    for (size_t i = 0; i < work->object.count; i++) {
        const uint32_t slot = *find_slot(&features->known, work->object.names[i]);
        if (slot > 0)
            work->known.positions[work->known.count++] = slot - 1;
    }
    const lern_selection all = {lern_units_pattern(&work->known), SIZE_MAX, .least = 1};
    return lern_tally_best(work->tally, &features->has, &all, &work->overlaps);
}

static int by_score(const void *a, const void *b)
{
    const lern_hit *first = a, *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

lern_status lern_features_rank(const lern_features *features, const lern_text *names, size_t count,
                               const lern_similarity *similarity, size_t k, lern_hit *hits)
{
    static const lern_similarity paper = {LERN_MEASURE_TVERSKY, 1, 0};
    similarity = similarity ? similarity : &paper;
    LERN_TRY(lern_similarity_check(similarity));
    if (similarity->measure != LERN_MEASURE_TVERSKY)
        return lern_fail(LERN_INVALID, "features are compared by paper, jaccard, dice or tversky:A,B");
    ranking work = {0};
    lern_status status = find_overlaps(&work, features, names, count);
    const lern_units *found = &work.overlaps;
    if (status == LERN_OK && !(work.hits = lern_alloc(found->count, sizeof *work.hits)))
        status = LERN_NO_MEMORY;
    if (status == LERN_OK) {
        for (size_t i = 0; i < found->count; i++)
            work.hits[i] = (lern_hit){found->positions[i],
                                      lern_tversky(similarity, found->sums[i],
                                                   features->sizes[found->positions[i]], work.object.count)};
        qsort(work.hits, found->count, sizeof *work.hits, by_score);
        for (size_t i = 0; i < k; i++)
            hits[i] = i < found->count ? work.hits[i] : (lern_hit){-1, 0};
    }
    name_set_free(&work.object);
    lern_units_free(&work.known);
    lern_units_free(&work.overlaps);
    lern_tally_free(work.tally);
    lern_free(work.hits);
    return status;
}
