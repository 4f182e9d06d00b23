/* The matrix of up to 65,536 words of one length, with a row for each pair of letter classes.
 *
 * Its columns are stored as their letters, which give their ones (kernel/pairs.h). Its rows are stored as
 * summaries, with a bit for each bunch of neighbouring columns that has a one. Adding the summaries bounds
 * every sum in a bunch. If words that end alike lie together, few bunches come near the best, and only those
 * are counted. A narrow lexicon's summaries have a bit for each column instead, and so give the sums. */
#ifndef LERN_MATRIX_LEXICON_H
#define LERN_MATRIX_LEXICON_H

#include "kernel/pairs.h"
#include "kernel/sums.h"
#include "store/file.h"

enum {
    LERN_PAIR_ROWS = LERN_CLASSES * LERN_CLASSES,
    LERN_PLACES_BYTES = LERN_PAIR_ROWS * sizeof(uint16_t),
    LERN_MOST_BUNCHES = LERN_MAX_COLUMNS_AT_ONCE / LERN_BUNCH,
    LERN_MOST_SINGLY = LERN_MOST_BUNCHES /* the columns of a narrow lexicon */
};

/* A view: whoever built or mapped the two spans owns them. */
typedef struct lern_lexicon {
    const lern_file *file; /* NULL if built in memory */
    /* A uint16_t for each row, which is the place of its summary, and then those. The first is empty. A few
     * words, which are quicker to count than to bound, have none of this. */
    lern_span summaries;
    lern_span letters;
    size_t columns, length;
} lern_lexicon;

static inline uint16_t lern_pair_row(size_t first, size_t second)
{
    return (uint16_t)(first * LERN_CLASSES + second);
}

static inline size_t lern_bunch_count(size_t columns)
{
    return (columns + LERN_BUNCH - 1) / LERN_BUNCH;
}

static inline size_t lern_lexicon_letter_bytes(size_t columns, size_t length)
{
    return lern_bunch_count(columns) * LERN_BUNCH * length;
}

/* Among the letters. The word's next ones follow LERN_BUNCH apart. */
static inline size_t lern_word_start(size_t column, size_t length)
{
    return column / LERN_BUNCH * LERN_BUNCH * length + column % LERN_BUNCH;
}

static inline size_t lern_summary_bits(size_t columns)
{
    return columns <= LERN_MOST_SINGLY ? columns : lern_bunch_count(columns);
}

/* An odd number of lines, so that the rows of a sum do not fall in the same cache sets. */
static inline size_t lern_summary_bytes(size_t columns)
{
    return (lern_bitmap_words(lern_summary_bits(columns)) | LERN_LINE_WORDS) * sizeof(uint64_t);
}

/* Gives a lexicon that has its letters its summaries, which the caller frees with lern_free, and fills in
 * each column's number of ones. */
lern_status lern_lexicon_summarise(lern_lexicon *lexicon, uint16_t *ones);

#endif
