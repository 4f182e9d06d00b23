#include "solve/lists.h"

#include <stdlib.h>
#include <string.h>

static int compare_numbers(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

uint32_t lern_sort_unique(uint32_t *items, size_t count)
{
    /* Grounding sorts millions of lists of three or four, on which qsort is slow. */
    if (count > 16)
        qsort(items, count, sizeof *items, compare_numbers);
    for (size_t i = 1; i < count; i++)
        for (size_t at = i; at > 0 && items[at - 1] > items[at]; at--) {
            const uint32_t item = items[at];
            items[at] = items[at - 1];
            items[at - 1] = item;
        }
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || items[kept - 1] != items[i])
            items[kept++] = items[i];
    return kept;
}

void lern_shuffle(lern_numbers *numbers, lern_random *random)
{
    for (uint32_t i = 1; i < numbers->count; i++) {
        const uint32_t other = lern_random_below(random, i + 1), item = numbers->items[i];
        numbers->items[i] = numbers->items[other];
        numbers->items[other] = item;
    }
}

void lern_slots_grow(lern_region *region, lern_slots *slots)
{
    const size_t count = lern_max(2 * slots->count, LERN_SMALL_BYTES / sizeof(lern_slot));
    lern_slot *items = LERN_TAKE(region, lern_slot, count);
    for (size_t i = 0; i < slots->count; i++) {
        if (!slots->items[i].id_from_1)
            continue;
        size_t at = slots->items[i].hash & (count - 1);
        while (items[at].id_from_1)
            at = (at + 1) & (count - 1);
        items[at] = slots->items[i];
    }
    lern_region_release(region, slots->items);
    *slots = (lern_slots){items, count};
}

static inline uint32_t hash_of(lern_list tuple)
{
    uint64_t hash = tuple.count;
    for (uint32_t i = 0; i < tuple.count; i++)
        hash = ((hash << 26 | hash >> 38) ^ tuple.items[i]) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(hash >> 32);
}

static inline bool same(lern_list a, lern_list b)
{
    uint32_t i = 0;
    while (i < a.count && i < b.count && a.items[i] == b.items[i])
        i++;
    return i == a.count && i == b.count;
}

static inline lern_slot *find_slot(const lern_tuples *tuples, lern_list tuple, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        lern_slot *slot = &tuples->slots.items[at & (tuples->slots.count - 1)];
        if (!slot->id_from_1 || (slot->hash == hash && same(lern_tuple(tuples, slot->id_from_1 - 1), tuple)))
            return slot;
    }
}

uint32_t lern_tuples_find(const lern_tuples *tuples, lern_list tuple)
{
    return tuples->count ? find_slot(tuples, tuple, hash_of(tuple))->id_from_1 - 1 : LERN_NONE;
}

uint32_t lern_tuples_add(lern_region *region, lern_tuples *tuples, lern_list tuple)
{
    if (2 * (size_t)tuples->count >= tuples->slots.count)
        lern_slots_grow(region, &tuples->slots);
    const uint32_t hash = hash_of(tuple);
    lern_slot *slot = find_slot(tuples, tuple, hash);
    if (slot->id_from_1)
        return slot->id_from_1 - 1;
    if (tuples->starts.count == 0)
        LERN_PUSH(region, tuples->starts, 0);
    LERN_ROOM(region, tuples->items, tuple.count);
    for (uint32_t i = 0; i < tuple.count; i++)
        tuples->items.items[tuples->items.count++] = tuple.items[i];
    LERN_PUSH(region, tuples->starts, (uint32_t)tuples->items.count);
    *slot = (lern_slot){hash, ++tuples->count};
    return tuples->count - 1;
}

void lern_tuples_release(lern_region *region, lern_tuples *tuples)
{
    lern_region_release(region, tuples->items.items);
    lern_region_release(region, tuples->starts.items);
    lern_region_release(region, tuples->slots.items);
    *tuples = (lern_tuples){0};
}

void lern_groups_close(lern_region *region, lern_groups *groups, size_t keys)
{
    const uint32_t *pairs = groups->pairs.items;
    const size_t count = groups->pairs.count / 2;
    uint32_t *starts = LERN_TAKE(region, uint32_t, keys + 2), *values = LERN_TAKE(region, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        starts[pairs[2 * i] + 2]++;
    for (size_t key = 0; key < keys; key++)
        starts[key + 2] += starts[key + 1];
    for (size_t i = 0; i < count; i++)
        values[starts[pairs[2 * i] + 1]++] = pairs[2 * i + 1];
    lern_region_release(region, groups->pairs.items);
    *groups = (lern_groups){.starts = starts, .values = values};
    lern_spend(region, 4 * count);
}
