/* Lists of numbers: interned, so that equal ones share an id, or grouped under keys. */
#ifndef LERN_SOLVE_LISTS_H
#define LERN_SOLVE_LISTS_H

#include "base/random.h"
#include "solve/region.h"

#define LERN_NONE UINT32_MAX

/* Borrowed until its owner next grows. */
typedef struct lern_list {
    const uint32_t *items;
    uint32_t count;
} lern_list;

static inline lern_list lern_list_from(const lern_numbers *numbers, size_t first)
{
    return (lern_list){numbers->items ? numbers->items + first : NULL, (uint32_t)(numbers->count - first)};
}

/* Sorts, drops repeats and gives the number left. */
uint32_t lern_sort_unique(uint32_t *items, size_t count);

void lern_shuffle(lern_numbers *numbers, lern_random *random);

/* A hash table of ids, whose owner keeps and compares the keys. Start from {0}. */
typedef struct lern_slot {
    uint32_t hash, id_from_1;
} lern_slot;

typedef struct lern_slots {
    lern_slot *items;
    size_t count; /* a power of two */
} lern_slots;

void lern_slots_grow(lern_region *region, lern_slots *slots);

/* Lists numbered from 0 in order of first sight. Start from {0}. */
typedef struct lern_tuples {
    lern_numbers items, starts;
    lern_slots slots;
    uint32_t count;
} lern_tuples;

/* `tuple` must not lie in `tuples`. */
uint32_t lern_tuples_add(lern_region *region, lern_tuples *tuples, lern_list tuple);
/* Gives LERN_NONE if it is absent. */
uint32_t lern_tuples_find(const lern_tuples *tuples, lern_list tuple);
void lern_tuples_release(lern_region *region, lern_tuples *tuples);

static inline lern_list lern_tuple(const lern_tuples *tuples, uint32_t id)
{
    const uint32_t *start = tuples->starts.items + id;
    return (lern_list){tuples->items.items + start[0], start[1] - start[0]};
}

/* Values filed under dense keys, each key's in the order they came. Start from {0}, add, then close. */
typedef struct lern_groups {
    lern_numbers pairs;
    uint32_t *starts, *values;
} lern_groups;

static inline void lern_groups_add(lern_region *region, lern_groups *groups, uint32_t key, uint32_t value)
{
    LERN_ROOM(region, groups->pairs, 2);
    groups->pairs.items[groups->pairs.count++] = key;
    groups->pairs.items[groups->pairs.count++] = value;
}

void lern_groups_close(lern_region *region, lern_groups *groups, size_t keys);

static inline lern_list lern_group(const lern_groups *groups, uint32_t key)
{
    return (lern_list){groups->values + groups->starts[key], groups->starts[key + 1] - groups->starts[key]};
}

#endif
