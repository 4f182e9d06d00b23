/* Learning into lists: make all the room first, then append, then sort what was appended into place. */
#include "base/alloc.h"
#include "base/error.h"
#include "base/pool.h"
#include "matrix/pairs.h"

#include <string.h>

enum {
    ROWS_A_TASK = 1024,
    PAIRS_A_REPORT = 1 << 16,
    SLACK = 8, /* a list that grows again gains at least an eighth */
    SORTING_PERCENT = 40
};

typedef struct change {
    lern_weight_list *lists;
    LERN_ARRAY(uint32_t) touched; /* rows */
    size_t most_pending;
    uint32_t *scratch; /* that many for each worker */
} change;

static lern_status count_pending(change *work, const lern_pairs *pairs, const lern_run *run)
{
    for (size_t i = 0; i < pairs->count; i++) {
        lern_pair pair;
        lern_pairs_get(pairs, i, &pair);
        LERN_TRY(LERN_RESERVE(work->touched, work->touched.count + pair.rows.count));
        for (size_t at = 0; pair.columns.count > 0 && at < pair.rows.count; at++) {
            lern_weight_list *list = &work->lists[pair.rows.positions[at]];
            if (pair.columns.count > UINT32_MAX - list->pending)
                return lern_fail(LERN_TOO_LARGE,
                                 "one position is in too many of these patterns; learn them in parts");
            work->touched.items[work->touched.count] = pair.rows.positions[at];
            work->touched.count += list->pending == 0;
            list->pending += (uint32_t)pair.columns.count;
        }
        if (i % PAIRS_A_REPORT == 0)
            LERN_TRY(lern_report(run, i, 100 * pairs->count));
    }
    return LERN_OK;
}

static lern_status make_room(change *work)
{
    for (size_t i = 0; i < work->touched.count; i++) {
        lern_weight_list *list = &work->lists[work->touched.items[i]];
        const size_t wanted = (size_t)list->count + list->pending;
        work->most_pending = lern_max(work->most_pending, list->pending);
        if (wanted <= list->capacity)
            continue;
        size_t capacity = 0; /* or it would grow by half */
        LERN_TRY(lern_grow(&list->columns, &capacity, lern_max(wanted, list->count + list->count / SLACK),
                           sizeof *list->columns));
        list->capacity = capacity;
    }
    return LERN_OK;
}

static void append(const change *work, const lern_pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        lern_pair pair;
        lern_pairs_get(pairs, i, &pair);
        for (size_t at = 0; pair.columns.count > 0 && at < pair.rows.count; at++) {
            lern_weight_list *list = &work->lists[pair.rows.positions[at]];
            memcpy(list->columns + list->count + list->pending, pair.columns.positions,
                   pair.columns.count * sizeof *list->columns);
            list->pending += (uint32_t)pair.columns.count;
        }
    }
}

/* Merges from the back, and then closes the gap that repeats have left. */
static void settle(lern_weight_list *list, uint32_t *scratch)
{
    uint32_t *columns = list->columns;
    size_t old = list->count, fresh = lern_positions_sort(columns + old, list->pending, scratch);
    const size_t end = old + fresh;
    size_t first = end;
    memcpy(scratch, columns + old, fresh * sizeof *scratch);
    while (fresh > 0) {
        const uint32_t next = scratch[--fresh];
        while (old > 0 && columns[old - 1] > next)
            columns[--first] = columns[--old];
        if (old == 0 || columns[old - 1] != next)
            columns[--first] = next;
    }
    if (first > old)
        memmove(columns + old, columns + first, (end - first) * sizeof *columns);
    list->count = (uint32_t)(old + end - first);
    list->pending = 0;
}

static lern_status settle_some(void *context, size_t task, unsigned worker)
{
    const change *work = context;
    for (size_t i = task * ROWS_A_TASK; i < lern_min((task + 1) * ROWS_A_TASK, work->touched.count); i++)
        settle(&work->lists[work->touched.items[i]], work->scratch + worker * work->most_pending);
    return LERN_OK;
}

lern_status lern_lists_join(lern_weights *weights, const lern_pairs *pairs, const lern_run *run)
{
    change work = {.lists = weights->lists};
    lern_status status = count_pending(&work, pairs, run);
    if (status == LERN_OK)
        status = make_room(&work);
    const size_t tasks = (work.touched.count + ROWS_A_TASK - 1) / ROWS_A_TASK;
    lern_stage stage = {run, 100 - SORTING_PERCENT, 100};
    lern_run sorting = lern_stage_run_to_end(&stage);
    sorting.threads = lern_pool_size(run, tasks);
    if (status == LERN_OK &&
        !(work.scratch = lern_alloc(sorting.threads * work.most_pending, sizeof *work.scratch)))
        status = LERN_NO_MEMORY;
    for (size_t i = 0; i < work.touched.count; i++)
        work.lists[work.touched.items[i]].pending = 0;
    if (status == LERN_OK) {
        append(&work, pairs);
        status = lern_pool_run(&sorting, tasks, settle_some, &work);
    }
    lern_free(work.scratch);
    lern_free(work.touched.items);
    return status;
}
