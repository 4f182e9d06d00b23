/* Finding words only where they stand whole: far quicker than alignment, but blind to slips. */
#ifndef LERN_MATCH_WHOLE_WORDS_H
#define LERN_MATCH_WHOLE_WORDS_H

#include "table/workspace.h"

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

/* As lern_fit_words, but each fit is 0 or 1. Parts that only punctuation divides, as in KX-TS108W, are also
 * read as one word. */
lern_status lern_fit_whole_words(lern_workspace *space, const lern_align_word *words, size_t word_count,
                                 const lern_letters *texts, size_t count, const float **fits);

#endif
