#include "table/word_order.h"

#include "code/text_code.h"

#include <string.h>

enum {
    CLASS_BITS = 5,
    KEY_BITS = 60,
    DIGIT_BITS = 2 * CLASS_BITS
};

/* Its place in Gray's code, where neighbours differ by one letter. */
static uint32_t letter_set(lern_letters word)
{
    uint32_t set = 0;
    for (size_t i = 0; i < word.count; i++)
        set |= 1U << lern_letter_class(word.items[i].code);
    for (unsigned shift = 1; shift < LERN_CLASSES; shift *= 2)
        set ^= set >> shift;
    return set;
}

uint64_t lern_word_key(lern_letters word, bool is_code)
{
    uint64_t key = is_code ? letter_set(word) : 0;
    const size_t room = (KEY_BITS - (is_code ? LERN_CLASSES : 0)) / CLASS_BITS;
    for (size_t i = 1; i <= lern_min(word.count, room); i++)
        key = key << CLASS_BITS | lern_letter_class(word.items[word.count - i].code);
    return key;
}

static void sort_by_digit(const uint32_t *from, uint32_t *to, size_t count, const uint64_t *keys,
                          size_t shift)
{
    const uint64_t mask = (1 << DIGIT_BITS) - 1;
    uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(keys[from[i]] >> shift & mask) + 1]++;
    for (size_t digit = 1; digit <= mask; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[keys[from[i]] >> shift & mask]++] = from[i];
}

lern_status lern_words_order(uint32_t *rows, size_t count, const uint64_t *keys)
{
    uint32_t *sorted = lern_alloc(count, sizeof *sorted);
    if (!sorted)
        return LERN_NO_MEMORY;
    for (size_t shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        sort_by_digit(rows, sorted, count, keys, shift);
        memcpy(rows, sorted, count * sizeof *rows);
    }
    lern_free(sorted);
    return LERN_OK;
}
