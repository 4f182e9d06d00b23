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

static bool list_is_mirrored(const lern_weights *weights, uint32_t row)
{
    const lern_pattern list = lern_weights_list(weights, row);
    for (size_t i = 0; i < list.count; i++) {
        const lern_pattern mirror = lern_weights_list(weights, list.positions[i]);
        if (!bsearch(&row, mirror.positions, mirror.count, sizeof row, rising))
            return false;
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

static lern_status check_mirrored_bitmaps(const lern_weights *weights)
{
    lern_weights turned = {0};
    LERN_TRY(lern_weights_transpose(&turned, weights, UINT64_MAX));
    const size_t words = weights->rows * lern_bitmap_words(weights->columns);
    const bool same = memcmp(turned.bits, weights->bits, words * sizeof *turned.bits) == 0;
    lern_weights_free(&turned);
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
    LERN_TRY(lern_require(memory->file, ones == memory->ones && ones > 0 && memory->history.patterns > 0,
                          "its weights are not as many as its header says"));
    if (!lern_memory_is_symmetric(memory))
        return LERN_OK;
    if (weights->bits)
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
