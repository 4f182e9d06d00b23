#include "matrix/tally.h"

#include "base/error.h"
#include "base/inline.h"
#include "kernel/kernel.h"
#include "matrix/sets.h"

#include <string.h>

enum {
    BLOCK = LERN_MAX_COLUMNS_AT_ONCE
};

struct lern_tally {
    lern_sums sums;
    lern_column_sum found[BLOCK];

    LERN_ARRAY(const uint64_t *) bitmaps;
    LERN_ARRAY(uint16_t) counters; /* one for each column, and all 0 between calls */
    lern_units touched, distinct, partial;
    lern_sightings seen;
};

lern_tally *lern_tally_new(void)
{
    /* Clearing the large arrays would touch pages that most calls never need. */
    lern_tally *tally = lern_alloc(1, sizeof *tally);
    if (tally)
        memset(&tally->bitmaps, 0, sizeof *tally - offsetof(lern_tally, bitmaps));
    return tally;
}

void lern_tally_free(lern_tally *tally)
{
    if (!tally)
        return;
    lern_free(tally->bitmaps.items);
    lern_free(tally->counters.items);
    lern_units_free(&tally->touched);
    lern_units_free(&tally->distinct);
    lern_units_free(&tally->partial);
    lern_free(tally);
}

lern_status lern_tally_distinct(lern_tally *tally, lern_pattern *pattern)
{
    if (!lern_pattern_may_repeat(*pattern, &tally->seen))
        return LERN_OK;
    LERN_TRY(lern_units_set(&tally->distinct, *pattern));
    *pattern = lern_units_pattern(&tally->distinct);
    return LERN_OK;
}

/* Some columns of one slice. What reads them is inlined, so that an undivided matrix pays nothing for it. */
typedef struct strip {
    const lern_weights *slice;
    size_t first, end;
} strip;

static strip strip_of(const lern_weights *weights, size_t index, lern_window window)
{
    const lern_weights *slice = lern_slice_at(weights, index);
    return (strip){slice, lern_max(window.first, slice->first),
                   lern_min(window.end, slice->first + slice->columns)};
}

static lern_status verify_rows(const lern_weights *slice, lern_pattern rows)
{
    for (size_t i = 0; slice->file && i < rows.count; i++)
        LERN_TRY(lern_weights_verify_row(slice, rows.positions[i]));
    return LERN_OK;
}

/* The part of a rising list that lies in the strip. */
static lern_pattern within(lern_pattern list, const strip *part)
{
    while (list.count > 0 && list.positions[list.count - 1] >= part->end)
        list.count--;
    while (list.count > 0 && list.positions[0] < part->first)
        list.positions++, list.count--;
    return list;
}

/* ---- Bitmaps ---- */

static inline const uint64_t *bits_from(const strip *part, size_t row, size_t column)
{
    return lern_weights_bitmap(part->slice, row) + (column - part->slice->first) / 64;
}

/* Sums the block of columns that starts at `first`. */
static void sum_block(lern_sums *sums, const strip *part, lern_pattern rows, size_t first)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    lern_sums_clear(sums, lern_min(part->end - first, BLOCK));
    for (size_t done = 0; done < rows.count; done += LERN_ADD_ROWS) {
        lern_addend addends[LERN_ADD_ROWS];
        const size_t count = lern_min(rows.count - done, LERN_ADD_ROWS);
        for (size_t i = 0; i < count; i++)
            addends[i] = (lern_addend){bits_from(part, rows.positions[done + i], first), 1};
        kernel->add(sums, addends, count);
    }
}

/* The columns that every row has. No others can have a higher sum. */
static LERN_INLINE lern_status find_common(lern_tally *tally, const strip *part, const lern_selection *wanted,
                                           lern_units *best)
{
    const lern_pattern rows = wanted->rows, ahead = wanted->ahead;
    const size_t first = part->first, columns = part->end - first;
    LERN_TRY(LERN_RESERVE(tally->bitmaps, 2 * rows.count));
    LERN_TRY(lern_units_reserve(best, columns));
    const uint64_t **bitmaps = tally->bitmaps.items;
    const uint64_t *const top = bits_from(part, 0, first);
    const size_t words = lern_bitmap_words(part->slice->columns);
    for (size_t i = 0; i < rows.count; i++) {
        bitmaps[i] = top + rows.positions[i] * words;
        bitmaps[rows.count + i] = i < ahead.count ? top + ahead.positions[i] * words : bitmaps[i];
    }
    best->count = lern_kernel_chosen()->common(bitmaps, bitmaps + rows.count, rows.count,
                                               lern_bitmap_words(columns), best->positions);
    for (size_t i = 0; i < best->count; i++)
        best->sums[i] = (uint32_t)rows.count;
    for (size_t i = 0; first > 0 && i < best->count; i++)
        best->positions[i] += (uint32_t)first;
    return LERN_OK;
}

static LERN_INLINE lern_status best_of_bitmaps(lern_tally *tally, const strip *part,
                                               const lern_selection *wanted, lern_units *best)
{
    LERN_TRY(find_common(tally, part, wanted, best));
    if (best->count >= wanted->keep || wanted->least == wanted->rows.count)
        return LERN_OK;
    best->count = 0;
    uint32_t least = wanted->least;
    for (size_t first = part->first; first < part->end; first += BLOCK) {
        sum_block(&tally->sums, part, wanted->rows, first);
        if (wanted->keep <= BLOCK)
            least = (uint32_t)lern_max(least, lern_sums_cutoff(&tally->sums, wanted->keep));
        const size_t found = lern_kernel_chosen()->collect(&tally->sums, least, tally->found, BLOCK);
        for (size_t i = 0; i < found; i++, best->count++) {
            best->positions[best->count] = (uint32_t)first + tally->found[i].column;
            best->sums[best->count] = tally->found[i].sum;
        }
    }
    if (part->end - part->first > BLOCK)
        lern_units_cut(best, lern_units_cutoff(best, wanted->keep));
    return LERN_OK;
}

static void add_bitmaps(lern_tally *tally, const strip *part, lern_pattern rows, lern_pattern columns,
                        uint32_t *sums)
{
    /* Reading a few bits of each row beats adding the whole of it. */
    if (columns.positions && columns.count <= lern_bitmap_words(part->end - part->first) / 2) {
        const size_t origin = part->slice->first / 64;
        for (size_t row = 0; row < rows.count; row++) {
            const uint64_t *bits = lern_weights_bitmap(part->slice, rows.positions[row]);
            for (size_t i = 0; i < columns.count; i++)
                sums[i] += bits[columns.positions[i] / 64 - origin] >> columns.positions[i] % 64 & 1;
        }
        return;
    }
    for (size_t first = part->first; first < part->end; first += BLOCK) {
        sum_block(&tally->sums, part, rows, first);
        for (size_t i = 0; columns.positions && i < columns.count; i++)
            if (columns.positions[i] - first < BLOCK)
                sums[i] += lern_sums_at(&tally->sums, columns.positions[i] - first);
        for (size_t i = first; !columns.positions && i < lern_min(first + BLOCK, part->end); i++)
            sums[i] += lern_sums_at(&tally->sums, i - first);
    }
}

/* ---- Lists ---- */

/* Counts the rows in, and lists the columns that they touch, in no order. */
static lern_status count_lists(lern_tally *tally, const strip *part, lern_pattern rows)
{
    if (tally->counters.count < part->end) {
        LERN_TRY(LERN_RESERVE(tally->counters, part->end));
        memset(tally->counters.items, 0, part->end * sizeof *tally->counters.items);
        tally->counters.count = part->end;
    }
    size_t ones = 0, touched = 0;
    for (size_t row = 0; row < rows.count; row++) {
        const lern_pattern list = lern_weights_list(part->slice, rows.positions[row]);
        __builtin_prefetch(list.positions);
        ones += list.count;
    }
    LERN_TRY(lern_units_reserve(&tally->touched, lern_min(ones, part->end - part->first) + 1));
    const bool is_narrow = part->end - part->first < part->slice->columns;
    for (size_t row = 0; row < rows.count; row++) {
        lern_pattern list = lern_weights_list(part->slice, rows.positions[row]);
        if (is_narrow)
            list = within(list, part);
        for (size_t i = 0; i < list.count; i++) {
            tally->touched.positions[touched] = list.positions[i];
            touched += tally->counters.items[list.positions[i]]++ == 0;
        }
    }
    tally->touched.count = touched;
    return LERN_OK;
}

static void clear_counters(lern_tally *tally)
{
    for (size_t i = 0; i < tally->touched.count; i++)
        tally->counters.items[tally->touched.positions[i]] = 0;
}

static lern_status best_of_lists(lern_tally *tally, const strip *part, const lern_selection *wanted,
                                 lern_units *best)
{
    LERN_TRY(count_lists(tally, part, wanted->rows));
    const lern_units *touched = &tally->touched;
    const lern_status status = lern_units_reserve(best, touched->count);
    if (status == LERN_OK) {
        for (size_t i = 0; i < touched->count; i++)
            touched->sums[i] = tally->counters.items[touched->positions[i]];
        const size_t least = lern_max(wanted->least, lern_units_cutoff(touched, wanted->keep));
        for (size_t i = 0; i < touched->count; i++)
            if (touched->sums[i] >= least)
                best->positions[best->count++] = touched->positions[i];
        (void)lern_positions_sort(best->positions, best->count, best->sums);
        for (size_t i = 0; i < best->count; i++)
            best->sums[i] = tally->counters.items[best->positions[i]];
    }
    clear_counters(tally);
    return status;
}

static lern_status add_lists(lern_tally *tally, const strip *part, lern_pattern rows, lern_pattern columns,
                             uint32_t *sums)
{
    LERN_TRY(count_lists(tally, part, rows));
    for (size_t i = 0; columns.positions && i < columns.count; i++)
        sums[i] += tally->counters.items[columns.positions[i]];
    for (size_t i = 0; !columns.positions && i < tally->touched.count; i++)
        sums[tally->touched.positions[i]] += tally->counters.items[tally->touched.positions[i]];
    clear_counters(tally);
    return LERN_OK;
}

/* ---- Either ---- */

static LERN_INLINE lern_status best_of_strip(lern_tally *tally, const strip *part,
                                             const lern_selection *wanted, lern_units *best)
{
    best->count = 0;
    if (wanted->rows.count > LERN_MAX_ONES)
        return lern_fail(LERN_TOO_LARGE, "%zu units are active at once, and the limit is %u",
                         wanted->rows.count, LERN_MAX_ONES);
    if (wanted->least > wanted->rows.count || part->first >= part->end)
        return LERN_OK;
    LERN_TRY(verify_rows(part->slice, wanted->rows));
    return part->slice->bits ? best_of_bitmaps(tally, part, wanted, best)
                             : best_of_lists(tally, part, wanted, best);
}

__attribute__((noinline)) lern_status lern_tally_best_of_share(lern_tally *tally, const lern_weights *weights,
                                                               lern_share share, const lern_selection *wanted,
                                                               lern_units *best)
{
    const lern_window window = lern_window_of(share, weights->columns);
    lern_selection rest = *wanted;
    best->count = 0;
    for (size_t i = 0; i < lern_slice_count(weights); i++) {
        const strip part = strip_of(weights, i, window);
        LERN_TRY(best_of_strip(tally, &part, &rest, &tally->partial));
        LERN_TRY(lern_units_add(best, &tally->partial));
        rest.least = (uint32_t)lern_max(rest.least, lern_units_cutoff(best, wanted->keep));
        lern_units_cut(best, rest.least);
    }
    return LERN_OK;
}

lern_status lern_tally_best(lern_tally *tally, const lern_weights *weights, const lern_selection *wanted,
                            lern_units *best)
{
    return weights->slices ? lern_tally_best_of_share(tally, weights, LERN_WHOLE, wanted, best)
                           : best_of_strip(tally, &(strip){weights, 0, weights->columns}, wanted, best);
}

static lern_status add_strip(lern_tally *tally, const strip *part, lern_pattern rows, lern_pattern columns,
                             uint32_t *sums)
{
    if (columns.positions) {
        const lern_pattern own = within(columns, part);
        sums += own.positions - columns.positions;
        columns = own;
    }
    if (part->first >= part->end || (columns.positions && columns.count == 0))
        return LERN_OK;
    LERN_TRY(verify_rows(part->slice, rows));
    for (size_t done = 0; done < rows.count; done += LERN_MAX_SUM) {
        const lern_pattern some = {rows.positions + done, lern_min(rows.count - done, LERN_MAX_SUM)};
        if (part->slice->bits)
            add_bitmaps(tally, part, some, columns, sums);
        else
            LERN_TRY(add_lists(tally, part, some, columns, sums));
    }
    return LERN_OK;
}

static lern_status sum_window(lern_tally *tally, const lern_weights *weights, lern_window window,
                              lern_pattern rows, lern_pattern columns, uint32_t *sums)
{
    memset(sums, 0, (columns.positions ? columns.count : weights->columns) * sizeof *sums);
    for (size_t i = 0; i < lern_slice_count(weights); i++) {
        const strip part = strip_of(weights, i, window);
        LERN_TRY(add_strip(tally, &part, rows, columns, sums));
    }
    return LERN_OK;
}

lern_status lern_tally_sums(lern_tally *tally, const lern_weights *weights, lern_pattern rows,
                            lern_pattern columns, uint32_t *sums)
{
    return sum_window(tally, weights, (lern_window){0, weights->columns}, rows, columns, sums);
}

lern_status lern_tally_sums_of_share(lern_tally *tally, const lern_weights *weights, lern_share share,
                                     lern_pattern rows, lern_pattern columns, uint32_t *sums)
{
    return sum_window(tally, weights, lern_window_of(share, weights->columns), rows, columns, sums);
}
