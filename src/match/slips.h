/* Finding a query's words with one slip in them: a letter added, dropped or changed, or two swapped. */
#ifndef LERN_MATCH_SLIPS_H
#define LERN_MATCH_SLIPS_H

#include "table/query.h"

enum {
    LERN_SLIP_WORDS = 64, /* of a query's, the first so many that are neither short nor codes */
    LERN_SLIP_SLOTS = 32
};

/* Each slot has a bit for each word with such a letter there, or about such a length. */
typedef struct lern_slip_index {
    uint64_t first[LERN_SLIP_SLOTS], second[LERN_SLIP_SLOTS], next_to_last[LERN_SLIP_SLOTS],
        last[LERN_SLIP_SLOTS], lengths[LERN_SLIP_SLOTS];
    const lern_align_word *words;     /* the query's */
    uint32_t places[LERN_SLIP_WORDS]; /* among those, of each bit's */
    size_t count;
} lern_slip_index;

enum {
    LERN_SHORTEST_SLIP = 3 /* letters, in the shorter of the two words */
};

/* Start from {0}. */
void lern_slip_index_fill(lern_slip_index *index, const lern_coded_query *coded);

/* The bits of the words that may be a slip from this one, which leaves alone its start, its end, or the
 * letter at each. */
static inline uint64_t lern_slip_suspects(const lern_slip_index *index, lern_letters word)
{
    if (word.count < LERN_SHORTEST_SLIP)
        return 0;
    const uint64_t first = index->first[word.items[0].code % LERN_SLIP_SLOTS],
                   second = index->second[word.items[1].code % LERN_SLIP_SLOTS],
                   next_to_last = index->next_to_last[word.items[word.count - 2].code % LERN_SLIP_SLOTS],
                   last = index->last[word.items[word.count - 1].code % LERN_SLIP_SLOTS];
    return ((first & (second | last)) | (next_to_last & last)) & index->lengths[word.count % LERN_SLIP_SLOTS];
}

/* What a query's word earns from another that is a slip from it. Any other gives 0. */
float lern_slip_fit(const lern_align_word *word, lern_letters other);

#endif
