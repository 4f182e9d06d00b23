#include "solve/symmetry.h"

#include "base/random.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash + more + 1) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

void lern_sign(uint64_t *signatures, lern_list tuple, uint64_t salt)
{
    for (uint32_t own = 1; own < tuple.count; own++) {
        uint64_t hash = mix(lern_scramble(salt), tuple.items[0]);
        for (uint32_t i = 1; i < tuple.count; i++)
            hash = mix(hash, tuple.items[i] == tuple.items[own] ? LERN_NONE : tuple.items[i]);
        signatures[tuple.items[own]] += lern_scramble(hash);
    }
}

static lern_list tuple_of(const lern_ground_task *task, size_t atom)
{
    return lern_tuple(&task->objects->atoms, task->atoms.items[atom].origin);
}

/* For each object, whether another has the same fixed signature. */
static bool *find_twins(const lern_symmetry *symmetry)
{
    lern_region *region = symmetry->task->region;
    const uint32_t count = symmetry->task->objects->count;
    bool *has_twin = LERN_TAKE(region, bool, count);
    uint32_t *first = LERN_TAKE(region, uint32_t, count);
    lern_tuples kinds = {0};
    for (uint32_t object = 0; object < count; object++) {
        const uint32_t halves[] = {(uint32_t)symmetry->fixed[object],
                                   (uint32_t)(symmetry->fixed[object] >> 32)};
        const uint32_t known = kinds.count, kind = lern_tuples_add(region, &kinds, (lern_list){halves, 2});
        if (kind == known)
            first[kind] = object;
        else
            has_twin[object] = has_twin[first[kind]] = true;
    }
    return has_twin;
}

void lern_symmetry_init(lern_symmetry *symmetry, const lern_ground_task *task)
{
    const lern_objects *objects = task->objects;
    lern_region *region = task->region;
    *symmetry = (lern_symmetry){.task = task};
    if (!objects)
        return;
    symmetry->fixed = lern_region_copy(region, objects->traits, objects->count, sizeof(uint64_t));
    symmetry->signatures = LERN_TAKE(region, uint64_t, objects->count);
    for (uint32_t origin = 0, atom = 0; origin < objects->start_count; origin++) {
        if (atom < task->atoms.count && task->atoms.items[atom].origin == origin)
            atom++;
        else
            lern_sign(symmetry->fixed, lern_tuple(&objects->atoms, origin), 0);
    }
    const bool *has_twin = find_twins(symmetry);
    for (size_t atom = 0; atom < task->atoms.count; atom++) {
        const lern_list tuple = tuple_of(task, atom);
        for (uint32_t i = 1; i < tuple.count; i++) {
            if (!has_twin[tuple.items[i]])
                continue;
            if (!symmetry->telling)
                symmetry->telling = LERN_TAKE(region, uint64_t, task->words);
            lern_set_bit(symmetry->telling, atom);
        }
    }
}

/* Never 0. */
static uint64_t kind_of_move(const lern_symmetry *symmetry, uint32_t rule)
{
    const lern_objects *objects = symmetry->task->objects;
    const uint32_t *label = objects->labels->items + symmetry->task->rules.items[rule].origin;
    uint64_t hash = mix(0, label[0]);
    for (uint32_t i = 1; i <= objects->arities[label[0]]; i++) {
        uint32_t first = 1;
        while (label[first] != label[i])
            first++;
        hash = mix(hash, symmetry->signatures[label[i]] + first);
    }
    return hash | 1;
}

void lern_symmetry_prune(lern_symmetry *symmetry, const uint64_t *state, lern_numbers *rules)
{
    const lern_ground_task *task = symmetry->task;
    if (!symmetry->telling || rules->count < 2)
        return;
    memcpy(symmetry->signatures, symmetry->fixed, task->objects->count * sizeof(uint64_t));
    for (size_t word = 0; word < task->words; word++)
        for (uint64_t rest = state[word] & symmetry->telling[word]; rest; rest &= rest - 1) {
            lern_sign(symmetry->signatures, tuple_of(task, word * 64 + (size_t)__builtin_ctzll(rest)), 0);
            task->region->work += 15;
        }

    const size_t slots = (size_t)2 << lern_bit_length((uint32_t)rules->count);
    LERN_ROOM(task->region, symmetry->seen, slots);
    uint64_t *seen = memset(symmetry->seen.items, 0, slots * sizeof *seen);
    size_t kept = 0;
    for (size_t i = 0; i < rules->count; i++) {
        const uint64_t kind = kind_of_move(symmetry, rules->items[i]);
        size_t at = (kind >> 1) & (slots - 1);
        while (seen[at] && seen[at] != kind)
            at = (at + 1) & (slots - 1);
        rules->items[kept] = rules->items[i];
        kept += !seen[at];
        seen[at] = kind;
    }
    task->region->work += 20 * rules->count;
    rules->count = kept;
}
