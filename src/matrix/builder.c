#include "matrix/builder.h"

#include "base/error.h"

#include <string.h>

enum {
    BATCH = UINT8_MAX + 1, /* keys that go through each step together, so that their cache misses overlap */
    AHEAD = 16,
    SPARE_WORDS = 16,   /* several, so that one write seldom waits for the last */
    SLOTS_FOR_A_ROW = 4 /* at least, so that a search nearly always ends at its first */
};

static inline size_t next_slot(size_t at, size_t slots)
{
    return at + 1 < slots ? at + 1 : 0;
}

/* As lern_grow, but onto huge pages: faults on small ones took a quarter of the time. */
static lern_status grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
    const size_t count = lern_paged_count(2 * wanted, item_size);
    void *old = NULL, *items = lern_alloc(count, item_size);
    if (!items)
        return LERN_NO_MEMORY;
    memcpy(&old, items_address, sizeof old);
    if (old)
        memcpy(items, old, *capacity * item_size);
    lern_free(old);
    memcpy(items_address, &items, sizeof items);
    *capacity = count;
    return LERN_OK;
}

#define MAKE_ROOM(array, more)                                                                               \
    ((array).count + (more) < (array).capacity                                                               \
         ? LERN_OK                                                                                           \
         : grow(&(array).items, &(array).capacity, (array).count + (more) + 1, sizeof *(array).items))

static lern_status make_room(lern_matrix_builder *builder, size_t more)
{
    builder->rows.count += builder->rows.count == 0;
    LERN_TRY(MAKE_ROOM(builder->ones, more));
    LERN_TRY(MAKE_ROOM(builder->rows, more));
    if (SLOTS_FOR_A_ROW * (builder->rows.count + more) <= builder->slot_count)
        return LERN_OK;
    const size_t count =
        lern_paged_count((builder->rows.count + more) * SLOTS_FOR_A_ROW * 2, sizeof(uint32_t));
    uint32_t *slots = lern_alloc_zeroed(count, sizeof *slots);
    if (!slots)
        return LERN_NO_MEMORY;
    const lern_builder_row *rows = builder->rows.items;
    for (size_t row = 1; row < builder->rows.count; row++) {
        __builtin_prefetch(
            &slots[lern_matrix_home(rows[lern_min(row + AHEAD, builder->rows.count - 1)].key, count)]);
        size_t at = lern_matrix_home(rows[row].key, count);
        while (slots[at])
            at = next_slot(at, count);
        slots[at] = (uint32_t)row;
    }
    lern_free(builder->slots);
    builder->slots = slots;
    builder->slot_count = count;
    return LERN_OK;
}

/* Gives the row of each of a batch of keys, adding those that are new. Whether a key is known is a coin toss,
 * so those that are not in their home slots are set aside without a branch. */
static void find_rows(lern_matrix_builder *builder, const lern_key *keys, size_t count, uint32_t *found)
{
    uint32_t *const slots = builder->slots, homes[BATCH];
    uint8_t missed[BATCH] = {0};
    lern_builder_row *const rows = builder->rows.items;
    const size_t slot_count = builder->slot_count;
    size_t misses = 0, row_count = builder->rows.count;
    rows[0].key = 0;
    for (size_t i = 0; i < count; i++) {
        homes[i] = (uint32_t)lern_matrix_home(keys[i], slot_count);
        __builtin_prefetch(&slots[homes[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        found[i] = slots[homes[i]];
        __builtin_prefetch(&rows[found[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        missed[misses] = (uint8_t)i;
        misses += rows[found[i]].key != keys[i];
    }
    for (size_t miss = 0; miss < misses; miss++) {
        const size_t i = missed[miss];
        size_t at = homes[i];
        while (slots[at] && rows[slots[at]].key != keys[i])
            at = next_slot(at, slot_count);
        if (!slots[at]) {
            slots[at] = (uint32_t)row_count;
            rows[row_count++] = (lern_builder_row){keys[i], 0, 0};
        }
        found[i] = slots[at];
    }
    builder->rows.count = row_count;
}

/* Adds `flag` to `fresh` for each of the rows that lacked a one in the current column. */
static inline void set_rows(lern_matrix_builder *builder, const uint32_t *found, size_t count, uint8_t flag,
                            uint8_t *restrict fresh)
{
    lern_builder_row *const rows = builder->rows.items;
    uint32_t *const ones = builder->ones.items;
    const uint32_t column = (uint32_t)builder->ends.count + 1;
    for (size_t i = 0; i < count; i++) {
        fresh[i] |= rows[found[i]].seen != column ? flag : 0;
        rows[found[i]].seen = column;
    }
    size_t next = builder->ones.count;
    for (size_t i = 0; i < count; i++) {
        ones[next] = found[i];
        next += (fresh[i] & flag) != 0;
    }
    builder->ones.count = next;
}

lern_status lern_builder_set(lern_matrix_builder *builder, const lern_key *keys, size_t count, size_t *fresh)
{
    LERN_TRY(make_room(builder, count));
    const size_t before = builder->ones.count;
    for (size_t done = 0; done < count; done += BATCH) {
        const size_t taken = lern_min(count - done, BATCH);
        uint32_t found[BATCH];
        uint8_t flags[BATCH];
        find_rows(builder, keys + done, taken, found);
        set_rows(builder, found, taken, LERN_FRESH, memset(flags, 0, taken));
    }
    if (fresh)
        *fresh += builder->ones.count - before;
    return LERN_OK;
}

/* For the rows from `first` on, which are a batch's new ones. */
static void find_untagged(lern_matrix_builder *builder, size_t first, lern_key tag_bits)
{
    lern_builder_row *const rows = builder->rows.items + first;
    const size_t count = builder->rows.count - first;
    lern_key keys[BATCH];
    uint32_t found[BATCH];
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        keys[i] = rows[i].key & ~tag_bits;
    find_rows(builder, keys, count, found);
    for (size_t i = 0; i < count; i++)
        rows[i].untagged = found[i];
}

lern_status lern_builder_set_tagged(lern_matrix_builder *builder, const lern_key *keys, size_t count,
                                    lern_key tag_bits, uint8_t *fresh)
{
    LERN_TRY(make_room(builder, 2 * count));
    memset(fresh, 0, count);
    for (size_t done = 0; done < count; done += BATCH) {
        const size_t taken = lern_min(count - done, BATCH), known = builder->rows.count;
        uint32_t found[BATCH], untagged[BATCH];
        find_rows(builder, keys + done, taken, found);
        find_untagged(builder, known, tag_bits);
        for (size_t i = 0; i < taken; i++) {
            untagged[i] = builder->rows.items[found[i]].untagged;
            __builtin_prefetch(&builder->rows.items[untagged[i]]);
        }
        set_rows(builder, found, taken, LERN_FRESH, fresh + done);
        set_rows(builder, untagged, taken, LERN_FRESH_UNTAGGED, fresh + done);
    }
    return LERN_OK;
}

lern_status lern_builder_end_column(lern_matrix_builder *builder)
{
    LERN_TRY(LERN_RESERVE(builder->ends, builder->ends.count + 1));
    builder->ends.items[builder->ends.count++] = builder->ones.count;
    return LERN_OK;
}

/* Of a row. */
typedef struct placement {
    uint32_t at; /* in units of two bytes: where it starts, and later where its next one goes */
    union {
        uint32_t ones;
        uint32_t bitmap; /* later: its number from SPARE_WORDS, or any lower one for a list */
    };
} placement;

/* Bitmaps come first, then lists. Gives the units that they take in all. */
static size_t place_rows(placement *rows, size_t count, size_t columns, size_t *bitmaps)
{
    for (size_t row = 0; row < count; row++)
        if (!lern_row_is_list(rows[row].ones, columns))
            rows[row].at = (uint32_t)((*bitmaps)++ * lern_bitmap_units(columns));
    size_t units = *bitmaps * lern_bitmap_units(columns);
    for (size_t row = 0; row < count; row++)
        if (lern_row_is_list(rows[row].ones, columns)) {
            rows[row].at = (uint32_t)units;
            units += rows[row].ones;
        }
    return units;
}

/* Keys that are seen early are mostly common ones, so those get their home slots. `taken` has a bit for each
 * slot, which finds a free one with neither a cache miss nor a loop. */
static void fill_directory(const lern_matrix_builder *builder, const placement *rows,
                           lern_matrix_slot *directory, size_t slots, uint64_t *taken)
{
    taken[slots / 64] = UINT64_MAX << slots % 64;
    for (size_t row = 1; row < builder->rows.count; row++) {
        const lern_key key = builder->rows.items[row].key;
        const size_t home = lern_matrix_home(key, slots);
        size_t word = home / 64;
        uint64_t vacant = ~taken[word] & UINT64_MAX << home % 64;
        while (!vacant)
            vacant = ~taken[word = next_slot(word, slots / 64 + 1)];
        taken[word] |= vacant & -vacant;
        directory[word * 64 + (size_t)__builtin_ctzll(vacant)] =
            (lern_matrix_slot){key, rows[row].at, rows[row].ones};
    }
}

/* A branch between lists and bitmaps would be a coin toss. So each one is written as both, and the wrong
 * write goes to a spare place: the unit after the data, or one of the first `words`. The others gather 64
 * columns of each bitmap where they stay in the cache. */
static void fill_data(const lern_matrix_builder *builder, placement *rows, uint16_t *data, size_t units,
                      uint64_t *words)
{
    const size_t columns = builder->ends.count, stride = lern_bitmap_units(columns);
    const uint32_t *ones = builder->ones.items;
    uint32_t bitmaps = 0;
    for (size_t row = 0; row < builder->rows.count; row++)
        rows[row] = lern_row_is_list(rows[row].ones, columns)
                        ? (placement){rows[row].at, .bitmap = row % SPARE_WORDS}
                        : (placement){(uint32_t)units, .bitmap = SPARE_WORDS + bitmaps++};
    memset(data, 0, bitmaps * stride * sizeof *data);
    for (size_t column = 0, one = 0; column < columns; column++) {
        for (const size_t end = builder->ends.items[column]; one < end; one++) {
            __builtin_prefetch(&rows[ones[one + AHEAD]]);
            const placement row = rows[ones[one]];
            words[row.bitmap] |= (uint64_t)1 << column % 64;
            data[row.at] = (uint16_t)column;
            rows[ones[one]].at = row.at + (row.bitmap < SPARE_WORDS);
        }
        for (size_t i = 0; (column % 64 == 63 || column + 1 == columns) && i < bitmaps; i++) {
            memcpy((uint64_t *)(data + i * stride) + column / 64, &words[SPARE_WORDS + i], sizeof *words);
            words[SPARE_WORDS + i] = 0;
        }
    }
}

lern_status lern_builder_finish(lern_matrix_builder *builder, lern_matrix *matrix)
{
    *matrix = (lern_matrix){.columns = builder->ends.count};
    LERN_TRY(make_room(builder, AHEAD));
    memset(builder->ones.items + builder->ones.count, 0, AHEAD * sizeof(uint32_t));
    placement *rows = lern_alloc_zeroed(lern_paged_count(builder->rows.count, sizeof *rows), sizeof *rows);
    if (!rows)
        return LERN_NO_MEMORY;
    for (size_t one = 0; one < builder->ones.count; one++)
        rows[builder->ones.items[one]].ones++;

    size_t bitmaps = 0;
    const size_t units = place_rows(rows, builder->rows.count, matrix->columns, &bitmaps);
    const size_t slots = lern_directory_slots(builder->rows.count - 1), slot_words = slots / 64 + 1;
    uint64_t *scratch = lern_alloc_zeroed(slot_words + SPARE_WORDS + bitmaps, sizeof *scratch);
    lern_matrix_slot *directory =
        lern_alloc_zeroed(lern_paged_count(slots, sizeof *directory), sizeof *directory);
    uint16_t *data = lern_alloc(lern_paged_count(units + 1, sizeof *data), sizeof *data);
    matrix->directory = (lern_span){directory, slots * sizeof *directory};
    matrix->data = (lern_span){data, units * sizeof *data};
    const bool has_room = scratch && directory && data;
    if (has_room) {
        fill_directory(builder, rows, directory, slots, scratch);
        fill_data(builder, rows, data, units, scratch + slot_words);
    }
    lern_free(rows);
    lern_free(scratch);
    return has_room ? LERN_OK : LERN_NO_MEMORY;
}

void lern_builder_clear(lern_matrix_builder *builder)
{
    if (builder->slots)
        memset(builder->slots, 0, builder->slot_count * sizeof *builder->slots);
    builder->rows.count = builder->ones.count = builder->ends.count = 0;
}

void lern_builder_free(lern_matrix_builder *builder)
{
    lern_free(builder->slots);
    lern_free(builder->rows.items);
    lern_free(builder->ones.items);
    lern_free(builder->ends.items);
}
