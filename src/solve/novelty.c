#include "solve/novelty.h"

#include <string.h>

enum {
    MOST_WORDS = 32 << 20
};

static uint64_t *row_of(lern_novelty *novelty, uint32_t context, uint32_t atom)
{
    lern_region *region = novelty->task->region;
    const size_t words = novelty->task->words;
    const size_t start =
        words * lern_tuples_add(region, &novelty->rows, (lern_list){(uint32_t[]){context, atom}, 2});
    if (start == novelty->weights.count) {
        LERN_ROOM(region, novelty->weights, words);
        memset(novelty->weights.items + start, 0, words * sizeof(uint64_t));
        novelty->weights.count += words;
        region->work += 50 + 4 * words;
    }
    region->work += 20 + words;
    return novelty->weights.items + start;
}

/* The Hebbian rule, for one row. Gives whether it set a new weight. */
static bool learn_row(uint64_t *restrict row, const uint64_t *restrict state, size_t words)
{
    uint64_t fresh = 0;
    for (size_t word = 0; word < words; word++) {
        fresh |= state[word] & ~row[word];
        row[word] |= state[word];
    }
    return fresh != 0;
}

void lern_novelty_clear(lern_novelty *novelty)
{
    lern_tuples_release(novelty->task->region, &novelty->rows);
    novelty->weights.count = 0;
}

lern_width lern_novelty_learn(lern_novelty *novelty, uint32_t context, const uint64_t *state,
                              lern_list flipped)
{
    const size_t words = novelty->task->words;
    if (novelty->weights.count + 8 * (size_t)novelty->rows.count > MOST_WORDS)
        lern_novelty_clear(novelty);
    const bool new_atom = learn_row(row_of(novelty, context, LERN_NONE), state, words);
    bool new_pair = false;
    for (uint32_t i = 0; i < flipped.count; i++)
        if (lern_bit(state, flipped.items[i]))
            new_pair |= learn_row(row_of(novelty, context, flipped.items[i]), state, words);
    return new_atom ? LERN_NEW_ATOM : new_pair ? LERN_NEW_PAIR : LERN_NOTHING_NEW;
}
