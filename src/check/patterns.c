#include "check/check.h"

#include "base/pool.h"
#include "memory/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_PER_TASK = 1024
};

static int rising(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static const lern_weights *slice_with(const lern_weights *weights, size_t column)
{
    const lern_weights *slice = lern_slice_at(weights, 0);
    while (column >= slice->first + slice->columns)
        slice++;
    return slice;
}

static bool list_is_mirrored(const lern_weights *weights, uint32_t row)
{
    const lern_weights *mirrors = slice_with(weights, row);
    for (size_t slice = 0; slice < lern_slice_count(weights); slice++) {
        const lern_pattern list = lern_weights_list(lern_slice_at(weights, slice), row);
        for (size_t i = 0; i < list.count; i++) {
            const lern_pattern mirror = lern_weights_list(mirrors, list.positions[i]);
            if (mirror.count == 0 || !bsearch(&row, mirror.positions, mirror.count, sizeof row, rising))
                return false;
        }
    }
    return true;
}

static const char not_mirrored[] = "its patterns were stored with themselves, but its weights are one-sided";

static lern_status check_mirrored_lists(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const lern_weights *weights = context;
    for (size_t row = task * ROWS_PER_TASK; row < lern_min((task + 1) * ROWS_PER_TASK, weights->rows); row++)
        LERN_TRY(lern_require(weights->file, list_is_mirrored(weights, (uint32_t)row), not_mirrored));
    return LERN_OK;
}

/* Whether two slices agree in the columns that both have. */
static bool bitmaps_agree(const lern_weights *a, const lern_weights *b)
{
    const size_t first = lern_max(a->first, b->first),
                 end = lern_min(a->first + a->columns, b->first + b->columns);
    for (size_t row = 0; first < end && row < a->rows; row++)
        if (memcmp(lern_weights_bitmap(a, row) + (first - a->first) / 64,
                   lern_weights_bitmap(b, row) + (first - b->first) / 64,
                   lern_bitmap_words(end - first) * sizeof *a->bits) != 0)
            return false;
    return true;
}

/* A set of shards may not fit in memory, so a shard's worth is turned at a time. */
static lern_status check_mirrored_bitmaps(const lern_weights *weights)
{
    const unsigned count = (unsigned)lern_slice_count(weights);
    bool same = true;
    for (unsigned share = 0; same && share < count; share++) {
        lern_weights turned = {0};
        LERN_TRY(lern_weights_transpose(&turned, weights, (lern_share){share, count}, UINT64_MAX));
        for (size_t i = 0; same && i < count; i++)
            same = bitmaps_agree(lern_slice_at(&turned, 0), lern_slice_at(weights, i));
        lern_weights_free(&turned);
    }
    return lern_require(weights->file, same, not_mirrored);
}

static lern_status check_memory(lern_memory *memory, const lern_run *run)
{
    lern_weights *weights = &memory->forward;
    if (weights->writes == 0)
        return LERN_OK;
    LERN_TRY(lern_weights_verify(weights));
    uint64_t ones = 0;
    for (size_t row = 0; row < weights->rows; row++)
        ones += lern_weights_count(weights, row);
    LERN_TRY(lern_require(weights->file, ones == memory->ones && ones > 0 && memory->history.patterns > 0,
                          "its weights are not as many as its header says"));
    if (!lern_memory_is_symmetric(memory))
        return LERN_OK;
    if (lern_weights_are_dense(weights))
        return check_mirrored_bitmaps(weights);
    return lern_pool_run(run, (weights->rows - 1) / ROWS_PER_TASK + 1, check_mirrored_lists, weights);
}

lern_status lern_check_patterns(const char *path, const lern_run *run)
{
    lern_memory *memory = NULL;
    LERN_TRY(lern_memory_open(&memory, path));
    const lern_status status = check_memory(memory, run);
    lern_memory_free(memory);
    return status;
}
