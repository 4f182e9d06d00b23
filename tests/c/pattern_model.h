/* A pattern memory written plainly. It has a few units, which are spread over a real memory of any size. */
#ifndef LERN_TESTS_PATTERN_MODEL_H
#define LERN_TESTS_PATTERN_MODEL_H

#include "check.h"

#include "base/random.h"

#include <lern/memory.h>

enum {
    UNITS = 60,
    CELLS = 10 /* in a sub-vector */
};

typedef uint64_t unit_set;

typedef struct model {
    size_t units[2];         /* of the real memory: inputs and outputs, each a multiple of UNITS */
    unit_set rows[2][UNITS]; /* forwards and backwards */
    bool symmetric;
} model;

static inline bool has(unit_set set, size_t unit)
{
    return set >> unit & 1;
}

static inline unit_set only(size_t unit)
{
    return (unit_set)1 << unit;
}

static inline uint32_t real_position(const model *plain, int side, size_t unit)
{
    return (uint32_t)((unit + 1) * (plain->units[side] / UNITS) - 1);
}

/* Draws up to `most` positions, which may repeat. */
static inline unit_set draw(const model *plain, int side, lern_random *random, uint32_t most,
                            uint32_t *positions, uint64_t *count)
{
    unit_set set = 0;
    for (size_t left = lern_random_below(random, most + 1); left > 0; left--) {
        const size_t unit = lern_random_below(random, UNITS);
        set |= only(unit);
        positions[(*count)++] = real_position(plain, side, unit);
    }
    return set;
}

/* Teaches both the same few pairs. The model learns only if the memory does. */
static inline lern_status teach(model *plain, lern_memory *memory, lern_random *random, size_t count)
{
    static uint32_t positions[2][100 * 8];
    uint64_t starts[2][100 + 1] = {0};
    model taught = *plain;
    for (size_t i = 0; i < count; i++) {
        unit_set sets[2];
        for (int side = 0; side < 2; side++) {
            starts[side][i + 1] = starts[side][i];
            sets[side] = side && plain->symmetric
                             ? sets[0]
                             : draw(plain, side, random, 8, positions[side], &starts[side][i + 1]);
        }
        for (size_t unit = 0; unit < UNITS; unit++)
            for (int side = 0; side < 2; side++)
                taught.rows[side][unit] |= has(sets[side], unit) ? sets[!side] : 0;
    }
    const lern_patterns questions = {positions[0], count, starts[0], 0},
                        answers = {positions[1], count, starts[1], 0};
    const lern_status status =
        lern_memory_learn(memory, &questions, plain->symmetric ? NULL : &answers, NULL);
    if (status == LERN_OK)
        *plain = taught;
    return status;
}

static inline size_t sum_at(const model *plain, int side, unit_set cue, size_t unit)
{
    return (size_t)__builtin_popcountll(plain->rows[!side][unit] & cue);
}

/* Those of `among` that reach `least`, and that fewer than k others there beat. */
static inline unit_set best(const model *plain, int side, unit_set cue, unit_set among, size_t k,
                            size_t least, bool keep_ties)
{
    unit_set kept = 0;
    for (size_t unit = 0; unit < UNITS; unit++) {
        const size_t sum = sum_at(plain, side, cue, unit);
        size_t better = 0;
        for (size_t other = 0; other < UNITS; other++)
            better +=
                has(among, other) && sum_at(plain, side, cue, other) + (!keep_ties && other < unit) > sum;
        kept |= has(among, unit) && sum >= least && better < k ? only(unit) : 0;
    }
    return kept;
}

static inline unit_set winners(const model *plain, int side, unit_set cue, unit_set among, size_t least,
                               bool keep_ties)
{
    unit_set kept = 0;
    for (size_t first = 0; first < UNITS; first += CELLS)
        kept |= best(plain, side, cue, among & (only(CELLS) - 1) << first, 1, least, keep_ties);
    return kept;
}

static inline unit_set outright(unit_set set)
{
    for (size_t first = 0; first < UNITS; first += CELLS)
        if (__builtin_popcountll(set & (only(CELLS) - 1) << first) > 1)
            set &= ~((only(CELLS) - 1) << first);
    return set;
}

static inline unit_set plain_recall(const model *plain, unit_set cue, const lern_memory_options *options,
                                    size_t question_k)
{
    const int side = options->backward;
    const size_t least = options->threshold ? options->threshold : 1,
                 whole = (size_t)__builtin_popcountll(cue);
    const unit_set all = only(UNITS) - 1, first = best(plain, side, cue, all, 1, least, true);
    if (options->rule == LERN_RULE_THRESHOLD)
        return best(plain, side, cue, all, UNITS, options->threshold || !whole ? least : whole, true);
    if (options->rule == LERN_RULE_TOP)
        return best(plain, side, cue, all, options->k, least, false);
    if (options->rule == LERN_RULE_WINNERS) {
        unit_set left = winners(plain, side, cue, all, least, true);
        for (unsigned round = 0; plain->symmetric && round < options->rounds; round++)
            left = winners(plain, side, outright(left), left, 0, true);
        return winners(plain, side, 0, left, 0, false);
    }
    unit_set active = first;
    for (unsigned round = 0; options->rule != LERN_RULE_MAX && round < options->rounds; round++) {
        if (options->rule == LERN_RULE_BIDIRECTIONAL)
            active = best(plain, !side, active, all, question_k, 1, true);
        active = best(plain, side, active, first, options->k, 0, true);
    }
    return active;
}

static inline void assert_units(const model *plain, int side, lern_pattern found, unit_set expected)
{
    assert_int_equal(found.count, __builtin_popcountll(expected));
    for (size_t unit = 0, i = 0; unit < UNITS; unit++)
        if (has(expected, unit))
            assert_int_equal(found.positions[i++], real_position(plain, side, unit));
}

static inline void assert_same_weights(const model *plain, const lern_memory *memory)
{
    lern_answers rows = {0};
    uint64_t weights = 0;
    for (size_t unit = 0; unit < UNITS; unit++) {
        assert_ok(lern_memory_weights(memory, real_position(plain, 0, unit), 1, &rows));
        assert_units(plain, 1, lern_answers_at(&rows, 0), plain->rows[0][unit]);
        weights += rows.starts[1];
    }
    lern_memory_info info;
    assert_ok(lern_memory_describe(memory, &info));
    assert_int_equal(info.weights, weights);
    lern_answers_free(&rows);
}

#endif
