/* An order for words in which neighbours share most of their pairs, so that a lexicon's bounds are tight. */
#ifndef LERN_TABLE_WORD_ORDER_H
#define LERN_TABLE_WORD_ORDER_H

#include "kernel/align.h"

#include <lern/base.h>

/* The words of a language go by their endings. Codes, which have a digit, go first by which letters they
 * have. */
uint64_t lern_word_key(lern_letters word, bool is_code);

/* Sorts `rows` by their keys. */
lern_status lern_words_order(uint32_t *rows, size_t count, const uint64_t *keys);

#endif
