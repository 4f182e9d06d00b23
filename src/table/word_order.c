#include "table/word_order.h"

#include "base/alloc.h"

#include <string.h>

enum {
    LETTERS = 64,
    DIGIT_BITS = 11,
    KEY_BITS = 2 * DIGIT_BITS /* more letters than this no longer change which stripe a word is in */
};

uint64_t lern_letter_set(lern_letters word)
{
    uint64_t set = 0;
    for (size_t i = 0; i < word.count; i++)
        set |= (uint64_t) !(word.items[i].traits & LERN_SLIGHT) << word.items[i].code % LETTERS;
    return set;
}

/* The letters that part the words most evenly take the key's top bits. */
static void place_letters(const uint32_t *rows, size_t count, const uint64_t *letter_sets, uint32_t *bit_of)
{
    size_t minority[LETTERS] = {0};
    for (size_t i = 0; i < count; i++)
        for (uint64_t set = letter_sets[rows[i]]; set; set &= set - 1)
            minority[__builtin_ctzll(set)]++;
    for (size_t letter = 0; letter < LETTERS; letter++)
        minority[letter] = lern_min(minority[letter], count - minority[letter]);
    for (size_t letter = 0; letter < LETTERS; letter++) {
        size_t better = 0;
        for (size_t other = 0; other < LETTERS; other++)
            better +=
                minority[other] > minority[letter] || (minority[other] == minority[letter] && other < letter);
        bit_of[letter] = better < KEY_BITS ? 1U << (KEY_BITS - 1 - better) : 0;
    }
}

/* The place in Gray's code, where neighbours differ by one letter. */
static uint32_t key_of(uint64_t set, const uint32_t *bit_of)
{
    uint32_t key = 0;
    for (; set; set &= set - 1)
        key |= bit_of[__builtin_ctzll(set)];
    for (unsigned shift = 1; shift < KEY_BITS; shift *= 2)
        key ^= key >> shift;
    return key;
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift)
{
    const uint64_t mask = (1 << DIGIT_BITS) - 1;
    uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift & mask) + 1]++;
    for (size_t digit = 1; digit <= mask; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & mask]++] = from[i];
}

lern_status lern_words_order(uint32_t *rows, size_t count, const uint64_t *letter_sets)
{
    uint64_t *keyed = lern_alloc(2 * count, sizeof *keyed);
    if (!keyed)
        return LERN_NO_MEMORY;
    uint32_t bit_of[LETTERS];
    place_letters(rows, count, letter_sets, bit_of);
    for (size_t i = 0; i < count; i++)
        keyed[i] = (uint64_t)key_of(letter_sets[rows[i]], bit_of) << 32 | rows[i];
    sort_by_digit(keyed, keyed + count, count, 32);
    sort_by_digit(keyed + count, keyed, count, 32 + DIGIT_BITS);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)keyed[i];
    lern_free(keyed);
    return LERN_OK;
}
