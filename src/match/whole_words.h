/* Finding words only where they stand whole: far quicker than alignment, but blind to all but one slip. */
#ifndef LERN_MATCH_WHOLE_WORDS_H
#define LERN_MATCH_WHOLE_WORDS_H

#include "match/slips.h"

static inline uint64_t lern_extend_hash(uint64_t hash, lern_letter letter)
{
    return (hash + letter.code) * 0x9E3779B97F4A7C15U;
}

/* Of letters, wherever their words break. Its high bits are the best. */
static inline uint64_t lern_word_hash(lern_letters word)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < word.count; i++)
        hash = lern_extend_hash(hash, word.items[i]);
    return hash;
}

typedef struct lern_word_reader {
    lern_letters rest;
    uint64_t word, joined; /* hashes of the last word read, and of all those since a space */
} lern_word_reader;

/* Gives false at the end. */
static inline bool lern_read_word(lern_word_reader *reader)
{
    if (reader->rest.count == 0)
        return false;
    const lern_letter *at = reader->rest.items, *const end = at + reader->rest.count;
    reader->word = 0;
    reader->joined = at->traits & LERN_JOINED ? reader->joined : 0;
    do {
        reader->word = lern_extend_hash(reader->word, *at);
        reader->joined = lern_extend_hash(reader->joined, *at);
    } while (++at < end && !(at->traits & LERN_STARTS));
    reader->rest = (lern_letters){at, (size_t)(end - at)};
    return true;
}

enum {
    LERN_WORD_SLOT_BITS = 9
};

/* A query's words, chained by their hashes. Links count from 1. */
typedef struct lern_word_index {
    uint64_t *hashes, *links;
    uint32_t slots[1 << LERN_WORD_SLOT_BITS];
    lern_slip_index slips;
} lern_word_index;

/* Start from {0}. It lives in `room`, until that is next used. */
lern_status lern_word_index_fill(lern_word_index *index, const lern_coded_query *coded, lern_keys *room);

/* Raises best[word * stride] to worths[word] for each word that the text has, or to less for a slip. Parts
 * that only punctuation divides, as in KX-TS108W, are also read as one word. */
void lern_find_whole_words(const lern_word_index *index, lern_letters text, const float *worths, double *best,
                           size_t stride);

#endif
