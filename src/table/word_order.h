/* An order in which neighbouring words lack the same letters, so that most stripes cannot fit a cue. On
 * English it leaves 2.5 times fewer columns to sum than the alphabet's order does. */
#ifndef LERN_TABLE_WORD_ORDER_H
#define LERN_TABLE_WORD_ORDER_H

#include "kernel/align.h"

#include <lern/base.h>

/* A bit for each letter, hashed. */
uint64_t lern_letter_set(lern_letters word);

/* Reorders `rows`, which index `letter_sets`. */
lern_status lern_words_order(uint32_t *rows, size_t count, const uint64_t *letter_sets);

#endif
