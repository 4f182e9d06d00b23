/* The names of cues and targets, numbered in order of arrival and found by hashing. */
#ifndef LERN_CUES_WORDS_H
#define LERN_CUES_WORDS_H

#include "base/alloc.h"
#include "store/file.h"

#include <lern/cues.h>

/* Start from {0}. */
typedef struct lern_words {
    const lern_file *file; /* if the arrays lie in it; they then cannot grow */
    LERN_ARRAY(char) text;
    LERN_ARRAY(uint64_t) ends;
    LERN_ARRAY(uint32_t) slots; /* a word's number plus one, or 0; a power of two of them */
} lern_words;

static inline size_t lern_words_count(const lern_words *words)
{
    return words->ends.count;
}

/* How many slots this many words have. */
size_t lern_words_slots(size_t count);

/* `word` exists. */
lern_status lern_words_name(const lern_words *words, uint32_t word, lern_text *name);

/* Gives LERN_NO_WORD for a name that is unknown, or that no word could have. */
lern_status lern_words_find(const lern_words *words, lern_text name, uint32_t *word);

/* `word` exists, and is not mapped. */
bool lern_words_is_spelt(const lern_words *words, uint32_t word, lern_text name);

/* Finds or adds one or two names, which are trimmed and fit to be words. A failure adds neither. */
lern_status lern_words_add(lern_words *words, const lern_text *names, size_t count, uint32_t *numbers);

/* `from` is not mapped. Free `copy` even if this fails. */
lern_status lern_words_copy(lern_words *copy, const lern_words *from);
void lern_words_free(lern_words *words);

#endif
