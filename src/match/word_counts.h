/* How common a table's words and whole cells are, from a sample of its rows. That shows how likely a row is
 * to share some with a query by chance. Copies of a row count once, or they would explain each other away. */
#ifndef LERN_MATCH_WORD_COUNTS_H
#define LERN_MATCH_WORD_COUNTS_H

#include "match/matcher.h"

typedef struct lern_word_counts lern_word_counts;

/* Of the columns that the matcher compares. Free it with lern_free. */
lern_status lern_word_counts_new(lern_word_counts **counts, const lern_matcher *matcher);

/* How many of the table's rows would be this surprising by chance, up to 1. */
double lern_luck(const lern_word_counts *counts, unsigned quarter_bits);

/* The surprise, in bits, that one more row should have this word, or these words. */
double lern_word_bits(const lern_word_counts *counts, lern_letters word);
double lern_cell_bits(const lern_word_counts *counts, lern_letters cell);

/* Whether a word of so many bits is in no other row. */
bool lern_is_rare(const lern_word_counts *counts, double bits);

#endif
