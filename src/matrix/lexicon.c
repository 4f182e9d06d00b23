#include "matrix/lexicon.h"

#include "base/alloc.h"

#include <string.h>

enum {
    FEWEST_SUMMARISED = 32 /* words */
};

/* Lists a word's rows, repeats and all, and gives their number. */
static inline size_t list_rows(const lern_lexicon *lexicon, size_t column, uint16_t *rows)
{
    const uint8_t *letters =
        (const uint8_t *)lexicon->letters.bytes + lern_word_start(column, lexicon->length);
    size_t count = 0, before = 0, last = letters[0];
    rows[count++] = lern_pair_row(0, last);
    for (size_t at = 1; at <= lexicon->length; at++) {
        const size_t next = at < lexicon->length ? letters[at * LERN_BUNCH] : 0;
        rows[count++] = lern_pair_row(last, next);
        rows[count++] = lern_pair_row(before, next);
        before = last, last = next;
    }
    return count - (lexicon->length == 1); /* two marks are no pair */
}

/* Numbers the rows that have any ones from 1, and gives how many they are. */
static size_t place_rows(const lern_lexicon *lexicon, uint16_t *ones, uint16_t *places)
{
    uint32_t last_column[LERN_PAIR_ROWS] = {0};
    for (uint32_t column = 0; column < lexicon->columns; column++) {
        uint16_t rows[2 * LERN_LONGEST_WORD + 1];
        size_t fresh = 0;
        for (size_t i = list_rows(lexicon, column, rows); i-- > 0; last_column[rows[i]] = column + 1)
            fresh += last_column[rows[i]] != column + 1;
        ones[column] = (uint16_t)fresh;
    }
    size_t used = 0;
    for (size_t row = 0; row < LERN_PAIR_ROWS; row++)
        places[row] = (uint16_t)(last_column[row] ? ++used : 0);
    return used;
}

lern_status lern_lexicon_summarise(lern_lexicon *lexicon, uint16_t *ones)
{
    uint16_t places[LERN_PAIR_ROWS];
    const size_t used = place_rows(lexicon, ones, places), stride = lern_summary_bytes(lexicon->columns);
    const size_t size = lexicon->columns < FEWEST_SUMMARISED ? 0 : sizeof places + (1 + used) * stride;
    uint8_t *summaries = lern_alloc_zeroed(size, 1);
    lexicon->summaries = (lern_span){summaries, size};
    if (!summaries || size == 0)
        return summaries ? LERN_OK : LERN_NO_MEMORY;
    memcpy(summaries, places, sizeof places);
    for (size_t column = 0; column < lexicon->columns; column++) {
        const size_t bit = lexicon->columns <= LERN_MOST_SINGLY ? column : column / LERN_BUNCH;
        uint16_t rows[2 * LERN_LONGEST_WORD + 1];
        for (size_t i = list_rows(lexicon, column, rows); i-- > 0;)
            summaries[sizeof places + places[rows[i]] * stride + bit / 8] |= (uint8_t)(1 << bit % 8);
    }
    return LERN_OK;
}
