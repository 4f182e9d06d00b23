#include "code/codebook.h"

#include "base/alloc.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    EXACT_BYTES = 256 /* a float holds any sum of this many products of bytes exactly */
};

static uint32_t brightness(const uint8_t *patch, size_t bytes)
{
    uint32_t total = 0;
    for (size_t i = 0; i < bytes; i++)
        total += patch[i];
    return total;
}

static uint64_t squared_length(const uint8_t *patch, size_t bytes)
{
    uint64_t total = 0;
    for (size_t i = 0; i < bytes; i++)
        total += (uint16_t)(patch[i] * patch[i]);
    return total;
}

static int by_brightness(const void *a, const void *b)
{
    const lern_cell_rank *first = a, *second = b;
    return (first->brightness > second->brightness) - (first->brightness < second->brightness);
}

static size_t groups_of(size_t cells)
{
    return (cells + LERN_GROUP_CELLS - 1) / LERN_GROUP_CELLS;
}

void lern_codebook_index(lern_codebook *book)
{
    const size_t bytes = book->bytes;
    for (uint32_t cell = 0; cell < book->count; cell++)
        book->ranks[cell] = (lern_cell_rank){brightness(book->cells + cell * bytes, bytes), cell};
    qsort(book->ranks, book->count, sizeof *book->ranks, by_brightness);
    for (size_t place = 0; place < groups_of(book->count) * LERN_GROUP_CELLS; place++) {
        const lern_cell_rank rank = book->ranks[lern_min(place, book->count - 1)];
        const size_t lane = place % LERN_GROUP_CELLS;
        lern_cell_group *group = &book->groups[place / LERN_GROUP_CELLS];
        const uint8_t *cell = book->cells + rank.cell * bytes;
        for (size_t at = 0; at < bytes; at++)
            book->columns[(place - lane) * bytes + at * LERN_GROUP_CELLS + lane] = cell[at];
        group->keys[lane] = (double)(squared_length(cell, bytes) * LERN_MAX_MASK_CELLS + rank.cell);
        group->darkest = lane == 0 ? rank.brightness : group->darkest;
        group->brightest = rank.brightness;
    }
}

typedef float floats __attribute__((vector_size(16), may_alias));

enum {
    LANES = sizeof(floats) / sizeof(float),
    VECTORS = LERN_GROUP_CELLS / LANES
};

/* The least, among a group's cells, of the key less twice the product with the patch in the key's units. That
 * orders cells by distance and then by number, and every step is exact. */
static inline double least_key(const lern_codebook *book, size_t group, const floats *patch)
{
    const floats *column = (const floats *)book->columns + group * book->bytes * VECTORS;
    double keys[LERN_GROUP_CELLS];
    memcpy(keys, book->groups[group].keys, sizeof keys);
    for (size_t at = 0; at < book->bytes;) {
        union {
            floats vectors[VECTORS];
            float each[LERN_GROUP_CELLS];
        } products = {0};
        for (const size_t end = lern_min(at + EXACT_BYTES, book->bytes); at < end; at++)
            for (size_t i = 0; i < VECTORS; i++)
                products.vectors[i] += *column++ * patch[at];
        for (size_t i = 0; i < LERN_GROUP_CELLS; i++)
            keys[i] -= (double)products.each[i] * (2 * LERN_MAX_MASK_CELLS);
    }
#pragma GCC unroll 4
    for (size_t half = LERN_GROUP_CELLS / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            keys[i] = keys[i] < keys[half + i] ? keys[i] : keys[half + i];
    return keys[0];
}

/* It works outwards from the patch's own brightness. Two patches whose brightness differs by g are at least
 * g^2 / bytes apart, so the search ends when the nearer side is too far by that alone. */
static uint32_t nearest(const lern_codebook *book, const uint8_t *patch, floats *scratch)
{
    for (size_t at = 0; at < book->bytes; at++)
        scratch[at] = (float)patch[at] - (floats){0};
    const lern_cell_group *groups = book->groups;
    const size_t count = groups_of(book->count);
    const int64_t level = brightness(patch, book->bytes), none = INT32_MAX;
    const int64_t own_key = (int64_t)(squared_length(patch, book->bytes) * LERN_MAX_MASK_CELLS);
    size_t next = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        next += groups[next + left / 2].darkest <= level ? left / 2 : 0;
    uint64_t best = UINT64_MAX;
    for (size_t low = next, high = next;;) {
        const uint64_t key = (uint64_t)((int64_t)least_key(book, next, scratch) + own_key);
        best = key < best ? key : best;
        const int64_t below = low > 0 ? level - groups[low - 1].brightest : none;
        const int64_t above = high + 1 < count ? groups[high + 1].darkest - level : none;
        const int64_t gap = below < above ? below : above;
        if ((uint64_t)(gap * gap) > best / LERN_MAX_MASK_CELLS * book->bytes)
            return best % LERN_MAX_MASK_CELLS;
        low -= below < above;
        high += below >= above;
        next = below < above ? low : high;
    }
}

lern_status lern_codebook_find(const lern_codebook *book, const uint8_t *patches, size_t count,
                               uint32_t *cells)
{
    floats *scratch = lern_alloc(book->bytes, sizeof *scratch);
    if (!scratch)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        cells[i] = nearest(book, patches + i * book->bytes, scratch);
    lern_free(scratch);
    return LERN_OK;
}

lern_status lern_codebook_reserve(lern_codebook *book, size_t count, size_t bytes)
{
    book->bytes = bytes;
    book->cells = lern_alloc(count, bytes);
    book->ranks = lern_alloc(count, sizeof *book->ranks);
    book->groups = lern_alloc(groups_of(count), sizeof *book->groups);
    book->columns = lern_alloc(groups_of(count) * LERN_GROUP_CELLS, bytes * sizeof *book->columns);
    return book->cells && book->ranks && book->groups && book->columns ? LERN_OK : LERN_NO_MEMORY;
}

lern_status lern_codebook_copy(lern_codebook *book, const uint8_t *cells, size_t count, size_t bytes)
{
    LERN_TRY(lern_codebook_reserve(book, count, bytes));
    memcpy(book->cells, cells, count * bytes);
    book->count = count;
    lern_codebook_index(book);
    return LERN_OK;
}

void lern_codebook_free(lern_codebook *book)
{
    lern_free(book->cells);
    lern_free(book->ranks);
    lern_free(book->groups);
    lern_free(book->columns);
}
