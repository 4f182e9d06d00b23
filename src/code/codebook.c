/* Lloyd's k-means from Arthur and Vassilvitskii's k-means++ start, in whole numbers. */
#include "code/codebook.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/pool.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    RUN = 16, /* bytes that the compiler can take as one vector */
    PATCHES_A_TASK = 1024,
    SEEDING_PERCENT = 40
};

static inline uint32_t run_distance(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    int32_t total = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < bytes; i++) {
        const int16_t difference = (int16_t)(a[i] - b[i]);
        total += difference * difference;
    }
    return (uint32_t)total;
}

/* Squared. It stops early once past `limit`. */
static inline uint64_t distance(const uint8_t *a, const uint8_t *b, size_t bytes, uint64_t limit)
{
    uint64_t total = 0;
    size_t at = 0;
    for (; at + RUN <= bytes && total <= limit; at += RUN)
        total += run_distance(a + at, b + at, RUN);
    return at == bytes || total > limit ? total : total + run_distance(a + at, b + at, bytes - at);
}

static uint32_t brightness(const uint8_t *patch, size_t bytes)
{
    uint32_t total = 0;
    for (size_t i = 0; i < bytes; i++)
        total += patch[i];
    return total;
}

static int by_brightness(const void *a, const void *b)
{
    const lern_cell_rank *first = a, *second = b;
    return (first->brightness > second->brightness) - (first->brightness < second->brightness);
}

static void rank_cells(lern_codebook *book)
{
    for (uint32_t cell = 0; cell < book->count; cell++)
        book->ranks[cell] = (lern_cell_rank){brightness(book->cells + cell * book->bytes, book->bytes), cell};
    qsort(book->ranks, book->count, sizeof *book->ranks, by_brightness);
}

typedef struct nearest {
    uint64_t distance;
    uint32_t cell;
} nearest;

/* Two patches whose brightness differs by g are at least g^2 / bytes apart. So false means that this cell,
 * and every one beyond it, is too far. */
static inline bool consider(const lern_codebook *book, size_t rank, const uint8_t *patch, int64_t level,
                            nearest *best)
{
    const lern_cell_rank candidate = book->ranks[rank];
    const int64_t gap = candidate.brightness - level;
    if ((uint64_t)(gap * gap) > best->distance * book->bytes)
        return false;
    const uint64_t apart =
        distance(patch, book->cells + candidate.cell * book->bytes, book->bytes, best->distance);
    if (apart < best->distance || (apart == best->distance && candidate.cell < best->cell))
        *best = (nearest){apart, candidate.cell};
    return true;
}

uint32_t lern_codebook_nearest(const lern_codebook *book, const uint8_t *patch)
{
    const uint32_t level = brightness(patch, book->bytes);
    size_t up = 0;
    for (size_t count = book->count; count > 1; count -= count / 2)
        up += book->ranks[up + count / 2].brightness <= level ? count / 2 : 0;
    nearest best = {UINT64_MAX / LERN_MAX_MASK_BYTES, 0};
    for (size_t down = up; up < book->count || down > 0;) {
        if (up < book->count)
            up = consider(book, up, patch, level, &best) ? up + 1 : book->count;
        if (down > 0)
            down = consider(book, down - 1, patch, level, &best) ? down - 1 : 0;
    }
    return best.cell;
}

static lern_status make_room(lern_codebook *book, size_t count, size_t bytes)
{
    book->bytes = bytes;
    book->cells = lern_alloc(count, bytes);
    book->ranks = lern_alloc(count, sizeof *book->ranks);
    return book->cells && book->ranks ? LERN_OK : LERN_NO_MEMORY;
}

lern_status lern_codebook_copy(lern_codebook *book, const uint8_t *cells, size_t count, size_t bytes)
{
    LERN_TRY(make_room(book, count, bytes));
    memcpy(book->cells, cells, count * bytes);
    book->count = count;
    rank_cells(book);
    return LERN_OK;
}

void lern_codebook_free(lern_codebook *book)
{
    lern_free(book->cells);
    lern_free(book->ranks);
}

typedef struct learner {
    lern_codebook *book;
    const uint8_t *patches;
    size_t count;
    uint64_t *gaps;   /* from each patch to the nearest seed */
    uint32_t *owners; /* each patch's cell */
    uint32_t *totals; /* for each cell: its patches' bytes summed, then their number */
} learner;

/* Each next cell is a patch, drawn in proportion to its squared distance from the cells so far. */
static lern_status seed_cells(learner *work, size_t wanted, uint64_t seed, const lern_run *run)
{
    lern_codebook *book = work->book;
    lern_random random = {seed};
    memset(work->gaps, 0xFF, work->count * sizeof *work->gaps);
    size_t chosen = lern_random_below(&random, (uint32_t)work->count);
    while (book->count < wanted) {
        uint8_t *cell = book->cells + book->count++ * book->bytes;
        memcpy(cell, work->patches + chosen * book->bytes, book->bytes);
        uint64_t total = 0;
        for (size_t i = 0; i < work->count; i++) {
            const uint64_t apart =
                distance(work->patches + i * book->bytes, cell, book->bytes, work->gaps[i]);
            total += work->gaps[i] = apart < work->gaps[i] ? apart : work->gaps[i];
        }
        if (total == 0)
            break;
        uint64_t drawn = lern_random_next(&random) % total;
        for (chosen = 0; drawn >= work->gaps[chosen]; chosen++)
            drawn -= work->gaps[chosen];
        LERN_TRY(lern_report(run, book->count, wanted));
    }
    rank_cells(book);
    return LERN_OK;
}

static lern_status assign(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const learner *work = context;
    for (size_t i = task * PATCHES_A_TASK; i < lern_min((task + 1) * PATCHES_A_TASK, work->count); i++)
        work->owners[i] = lern_codebook_nearest(work->book, work->patches + i * work->book->bytes);
    return LERN_OK;
}

/* Moves each cell to the mean of its patches, and says whether any moved. */
static bool move_cells(const learner *work)
{
    lern_codebook *book = work->book;
    const size_t bytes = book->bytes;
    memset(work->totals, 0, book->count * (bytes + 1) * sizeof *work->totals);
    for (size_t i = 0; i < work->count; i++) {
        uint32_t *total = work->totals + work->owners[i] * (bytes + 1);
        for (size_t at = 0; at < bytes; at++)
            total[at] += work->patches[i * bytes + at];
        total[bytes]++;
    }
    bool moved = false;
    for (size_t cell = 0; cell < book->count; cell++) {
        const uint32_t *total = work->totals + cell * (bytes + 1), members = total[bytes];
        for (size_t at = 0; members > 0 && at < bytes; at++) {
            const uint8_t mean = (uint8_t)((total[at] + members / 2) / members);
            moved |= mean != book->cells[cell * bytes + at];
            book->cells[cell * bytes + at] = mean;
        }
    }
    rank_cells(book);
    return moved;
}

static lern_status learn(learner *work, size_t cells, const lern_mask_options *options)
{
    lern_stage stage = {&options->run, 0, SEEDING_PERCENT};
    const lern_run run = lern_stage_run(&stage);
    LERN_TRY(seed_cells(work, cells, options->seed, &run));
    for (size_t round = 1; round <= options->rounds; round++) {
        stage.from = stage.to;
        stage.to = SEEDING_PERCENT + (unsigned)((100 - SEEDING_PERCENT) * round / options->rounds);
        LERN_TRY(lern_pool_run(&run, (work->count + PATCHES_A_TASK - 1) / PATCHES_A_TASK, assign, work));
        if (!move_cells(work))
            break;
    }
    return LERN_OK;
}

lern_status lern_codebook_learn(lern_codebook *book, const uint8_t *patches, size_t count, size_t bytes,
                                const lern_mask_options *options)
{
    const size_t cells = lern_min(options->cells, count);
    LERN_TRY(make_room(book, cells, bytes));
    learner work = {book,
                    patches,
                    count,
                    lern_alloc(count, sizeof *work.gaps),
                    lern_alloc(count, sizeof *work.owners),
                    lern_alloc(cells * (bytes + 1), sizeof *work.totals)};
    const lern_status status =
        work.gaps && work.owners && work.totals ? learn(&work, cells, options) : LERN_NO_MEMORY;
    lern_free(work.gaps);
    lern_free(work.owners);
    lern_free(work.totals);
    return status;
}
