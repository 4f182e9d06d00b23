/* Lloyd's k-means from Arthur and Vassilvitskii's k-means++ start, in whole numbers. */
#include "base/alloc.h"
#include "base/error.h"
#include "base/pool.h"
#include "base/random.h"
#include "code/codebook.h"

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

typedef struct learner {
    lern_codebook *book;
    const uint8_t *patches;
    size_t count;
    uint64_t *gaps;    /* from each patch to the nearest seed */
    uint32_t *owners;  /* each patch's cell */
    uint64_t *reaches; /* for each seed, the gap up to which its patches cannot be nearer to the newest */
    uint32_t *totals;  /* for each cell: its patches' bytes summed, then their number */
} learner;

/* Gives the newest seed the patches that are nearest to it, and gives the total of the gaps. By the triangle
 * inequality it takes none that is within half of the way to it from the patch's own seed, which spares most.
 */
static uint64_t claim_patches(const learner *work)
{
    const size_t bytes = work->book->bytes, newest = work->book->count - 1;
    const uint8_t *const cells = work->book->cells, *const cell = cells + newest * bytes;
    for (size_t seed = 0; seed <= newest; seed++)
        work->reaches[seed] = distance(cells + seed * bytes, cell, bytes, UINT64_MAX) / 4;
    uint64_t total = 0;
    size_t doubtful[PATCHES_A_TASK] = {0};
    for (size_t first = 0; first < work->count; first += PATCHES_A_TASK) {
        size_t count = 0;
        for (size_t i = first, end = lern_min(first + PATCHES_A_TASK, work->count); i < end; i++) {
            const uint64_t gap = work->gaps[i];
            doubtful[count] = i;
            count += gap > work->reaches[work->owners[i]];
            total += gap;
        }
        for (const size_t *i = doubtful; i < doubtful + count; i++) {
            const uint64_t gap = work->gaps[*i],
                           apart = distance(work->patches + *i * bytes, cell, bytes, gap);
            if (apart < gap) {
                total -= gap - apart;
                work->gaps[*i] = apart;
                work->owners[*i] = (uint32_t)newest;
            }
        }
    }
    return total;
}

/* Each next cell is a patch, drawn in proportion to its squared distance from the cells so far. */
static lern_status seed_cells(learner *work, size_t wanted, uint64_t seed, const lern_run *run)
{
    lern_codebook *book = work->book;
    lern_random random = {seed};
    memset(work->gaps, 0xFF, work->count * sizeof *work->gaps);
    size_t chosen = lern_random_below(&random, (uint32_t)work->count);
    while (book->count < wanted) {
        memcpy(book->cells + book->count++ * book->bytes, work->patches + chosen * book->bytes, book->bytes);
        const uint64_t total = claim_patches(work);
        if (total == 0)
            break;
        uint64_t drawn = lern_random_next(&random) % total;
        for (chosen = 0; drawn >= work->gaps[chosen]; chosen++)
            drawn -= work->gaps[chosen];
        LERN_TRY(lern_report(run, book->count, wanted));
    }
    lern_codebook_index(book);
    return LERN_OK;
}

static lern_status assign(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const learner *work = context;
    const size_t first = task * PATCHES_A_TASK;
    return lern_codebook_find(work->book, work->patches + first * work->book->bytes,
                              lern_min(PATCHES_A_TASK, work->count - first), work->owners + first);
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
    lern_codebook_index(book);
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
    LERN_TRY(lern_codebook_reserve(book, cells, bytes));
    learner work = {book,
                    patches,
                    count,
                    lern_alloc(count, sizeof *work.gaps),
                    lern_alloc_zeroed(count, sizeof *work.owners),
                    lern_alloc(cells, sizeof *work.reaches),
                    lern_alloc(cells * (bytes + 1), sizeof *work.totals)};
    const lern_status status = work.gaps && work.owners && work.reaches && work.totals
                                   ? learn(&work, cells, options)
                                   : LERN_NO_MEMORY;
    lern_free(work.gaps);
    lern_free(work.owners);
    lern_free(work.reaches);
    lern_free(work.totals);
    return status;
}
