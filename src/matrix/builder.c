#include "matrix/builder.h"

#include "base/error.h"

#include <string.h>

static inline lern_builder_slot *find_slot(lern_builder_slot *slots, size_t count, lern_key key)
{
    size_t at = lern_matrix_home(key, count);
    while (slots[at].key != key && slots[at].key != 0)
        at = at + 1 < count ? at + 1 : 0;
    return &slots[at];
}

static lern_status make_room(lern_matrix_builder *builder, size_t more)
{
    LERN_TRY(LERN_RESERVE(builder->ones, builder->ones.count + more));
    LERN_TRY(LERN_RESERVE(builder->keys, builder->keys.count + more));
    if (2 * (builder->keys.count + more) < builder->slot_count)
        return LERN_OK;
    const size_t count = 4 * (builder->keys.count + more) + 64;
    lern_builder_slot *slots = lern_alloc_zeroed(count, sizeof *slots);
    if (!slots)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < builder->slot_count; i++)
        if (builder->slots[i].key)
            *find_slot(slots, count, builder->slots[i].key) = builder->slots[i];
    lern_free(builder->slots);
    builder->slots = slots;
    builder->slot_count = count;
    return LERN_OK;
}

lern_status lern_builder_set(lern_matrix_builder *builder, const lern_key *keys, size_t count, size_t *fresh)
{
    LERN_TRY(make_room(builder, count));
    lern_builder_slot *const slots = builder->slots;
    const size_t slot_count = builder->slot_count;
    const uint32_t column = (uint32_t)builder->ends.count + 1;
    uint32_t *const ones = builder->ones.items + builder->ones.count;
    size_t added = 0;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&slots[lern_matrix_home(keys[i], slot_count)]);
    for (size_t i = 0; i < count; i++) {
        lern_builder_slot *slot = find_slot(slots, slot_count, keys[i]);
        if (slot->key == 0) {
            *slot = (lern_builder_slot){keys[i], (uint32_t)builder->keys.count, 0};
            builder->keys.items[builder->keys.count++] = keys[i];
        }
        ones[added] = slot->row;
        added += slot->seen != column;
        slot->seen = column;
    }
    builder->ones.count += added;
    if (fresh)
        *fresh += added;
    return LERN_OK;
}

lern_status lern_builder_end_column(lern_matrix_builder *builder)
{
    LERN_TRY(LERN_RESERVE(builder->ends, builder->ends.count + 1));
    builder->ends.items[builder->ends.count++] = builder->ones.count;
    return LERN_OK;
}

enum {
    WORD_UNITS = 4,
    LINE_UNITS = LERN_LINE_WORDS * WORD_UNITS
};

/* Where a row's next one goes, in units of two bytes. */
typedef struct placement {
    uint32_t at, ones;
} placement;

/* Bitmaps come first, then lists. Gives the units that they take in all. */
static size_t place_rows(placement *rows, size_t count, size_t columns)
{
    /* An odd number of lines apart, so that the rows of a sum do not fall in the same cache sets. */
    const size_t lines = lern_bitmap_words(columns) / LERN_LINE_WORDS | 1;
    size_t units = 0;
    for (size_t row = 0; row < count; row++)
        if (!lern_row_is_list(rows[row].ones, columns)) {
            rows[row].at = (uint32_t)units;
            units += lines * LINE_UNITS;
        }
    for (size_t row = 0; row < count; row++)
        if (lern_row_is_list(rows[row].ones, columns)) {
            rows[row].at = (uint32_t)units;
            units += rows[row].ones;
        }
    return units;
}

static void fill_directory(const lern_matrix_builder *builder, const placement *rows,
                           lern_matrix_slot *directory, size_t slots)
{
    /* Keys that are seen early are mostly common ones, so those get their home slots. */
    for (size_t row = 0; row < builder->keys.count; row++) {
        size_t at = lern_matrix_home(builder->keys.items[row], slots);
        while (directory[at].key)
            at = at + 1 < slots ? at + 1 : 0;
        directory[at] = (lern_matrix_slot){builder->keys.items[row], rows[row].at, rows[row].ones};
    }
}

static void fill_data(const lern_matrix_builder *builder, placement *rows, size_t columns, uint16_t *data)
{
    size_t one = 0;
    for (size_t column = 0; column < columns; column++)
        for (; one < builder->ends.items[column]; one++) {
            placement *row = &rows[builder->ones.items[one]];
            /* Without a branch, which would be a coin toss. Bitmaps are little-endian. */
            const bool list = lern_row_is_list(row->ones, columns);
            data[row->at + (list ? 0 : column / 16)] |= (uint16_t)(list ? column : 1U << (column % 16));
            row->at += list;
        }
}

lern_status lern_builder_finish(const lern_matrix_builder *builder, lern_matrix *matrix)
{
    *matrix = (lern_matrix){.columns = builder->ends.count};
    placement *rows = lern_alloc_zeroed(builder->keys.count, sizeof *rows);
    if (!rows)
        return LERN_NO_MEMORY;
    for (size_t one = 0; one < builder->ones.count; one++)
        rows[builder->ones.items[one]].ones++;

    const size_t units = place_rows(rows, builder->keys.count, matrix->columns);
    const size_t slots = 2 * builder->keys.count + 1;
    lern_matrix_slot *directory = lern_alloc_zeroed(slots, sizeof *directory);
    uint16_t *data = lern_alloc_zeroed(units, sizeof *data);
    matrix->directory = (lern_span){directory, slots * sizeof *directory};
    matrix->data = (lern_span){data, units * sizeof *data};
    if (directory && data) {
        fill_directory(builder, rows, directory, slots);
        fill_data(builder, rows, matrix->columns, data);
    }
    lern_free(rows);
    return directory && data ? LERN_OK : LERN_NO_MEMORY;
}

void lern_builder_clear(lern_matrix_builder *builder)
{
    if (builder->slots)
        memset(builder->slots, 0, builder->slot_count * sizeof *builder->slots);
    builder->keys.count = builder->ones.count = builder->ends.count = 0;
}

void lern_builder_free(lern_matrix_builder *builder)
{
    lern_free(builder->slots);
    lern_free(builder->keys.items);
    lern_free(builder->ones.items);
    lern_free(builder->ends.items);
}
