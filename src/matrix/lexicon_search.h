/* Finding the columns of a lexicon that have most of a cue's pairs. */
#ifndef LERN_MATRIX_LEXICON_SEARCH_H
#define LERN_MATRIX_LEXICON_SEARCH_H

#include "base/alloc.h"
#include "matrix/lexicon.h"

/* The rows that a cue selects. Start from {0}. */
typedef struct lern_cue_pairs {
    LERN_ARRAY(uint16_t) rows;
    LERN_ARRAY(lern_pair_set) sets;
} lern_cue_pairs;

/* Takes on `count` rows, which the caller has put in `rows`. */
lern_status lern_cue_pairs_prepare(lern_cue_pairs *pairs, size_t count);
void lern_cue_pairs_free(lern_cue_pairs *pairs);

/* One cue's search of a lexicon, which counts each bunch at most once. If the lexicon is narrow and the
 * search has bounds, a bunch here is one column. */
typedef struct lern_lexicon_search {
    lern_lexicon lexicon;
    const lern_cue_pairs *pairs;
    lern_bounds bounds; /* no words, if every bunch must be counted */
} lern_lexicon_search;

enum {
    LERN_TAKING_ROOM = LERN_MOST_BUNCHES + LERN_SPARE_BUNCHES,
    LERN_MOST_SEARCH_ROOM = LERN_MOST_BUNCHES / 64 * (LERN_MOST_BOUND_PLANES + 1)
};

/* The 64-bit words of aligned room that a search needs. */
size_t lern_search_room(const lern_lexicon *lexicon, const lern_cue_pairs *pairs);

lern_status lern_search_start(lern_lexicon_search *search, lern_lexicon lexicon, const lern_cue_pairs *pairs,
                              uint64_t *room);

/* The largest bound that `keep` bunches not yet taken reach, or a third of the cue's pairs if that is more.
 * With no bounds, it is 0. */
uint32_t lern_search_cutoff(const lern_lexicon_search *search, size_t keep);

/* Lists the bunches not yet taken whose bound reaches `level`, which is not 0, and starts to fetch them. With
 * no bounds, it lists all. `bunches` has LERN_TAKING_ROOM. */
size_t lern_search_take(const lern_lexicon_search *search, uint32_t level, uint16_t *bunches);

/* Lists in order the columns of those bunches, or at least the ones whose sum reaches `least`, which is not
 * 0. */
lern_status lern_search_count(const lern_lexicon_search *search, const uint16_t *bunches, size_t count,
                              uint32_t least, lern_column_sum *found, size_t *found_count);

#endif
