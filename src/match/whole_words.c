#include "match/whole_words.h"

#include <string.h>

enum {
    SLOT_BITS = 9
};

/* The words that are wanted, chained by their hashes. Links count from 1. */
typedef struct word_index {
    uint64_t *hashes, *links;
    uint32_t slots[1 << SLOT_BITS];
} word_index;

static size_t slot_of(uint64_t hash)
{
    return hash >> (64 - SLOT_BITS);
}

static void mark(const word_index *wanted, uint64_t hash, float *fits, size_t stride)
{
    for (size_t link = wanted->slots[slot_of(hash)]; link; link = wanted->links[link - 1])
        if (wanted->hashes[link - 1] == hash)
            fits[(link - 1) * stride] = 1;
}

static void read_text(const word_index *wanted, lern_letters text, float *fits, size_t stride)
{
    for (lern_word_reader words = {.rest = text}; lern_read_word(&words);) {
        mark(wanted, words.word, fits, stride);
        if (words.joined != words.word)
            mark(wanted, words.joined, fits, stride);
    }
}

lern_status lern_fit_whole_words(lern_workspace *space, const lern_align_word *words, size_t word_count,
                                 const lern_letters *texts, size_t count, const float **fits)
{
    LERN_TRY(LERN_RESERVE(space->keys, 2 * word_count));
    LERN_TRY(LERN_RESERVE(space->word_fits, word_count * count));
    word_index wanted = {.hashes = space->keys.items, .links = space->keys.items + word_count};
    for (size_t word = 0; word < word_count; word++) {
        const uint64_t hash = lern_word_hash(words[word].letters);
        wanted.hashes[word] = hash;
        wanted.links[word] = wanted.slots[slot_of(hash)];
        wanted.slots[slot_of(hash)] = (uint32_t)word + 1;
    }
    *fits = memset(space->word_fits.items, 0, word_count * count * sizeof **fits);
    for (size_t text = 0; text < count; text++)
        read_text(&wanted, texts[text], space->word_fits.items + text, count);
    return LERN_OK;
}
