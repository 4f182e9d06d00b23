/* How well each word of a cue is found in each of a few texts. Recall and matching both score by this. */
#ifndef LERN_TABLE_WORD_FIT_H
#define LERN_TABLE_WORD_FIT_H

#include "table/workspace.h"

/* Fills fits[word * count + text], each from 0 for a word that is absent to 1 for one that is there whole.
 * They live in the workspace until the next call. */
lern_status lern_fit_words(lern_workspace *space, const lern_align_word *words, size_t word_count,
                           const lern_letters *texts, size_t count, const float **fits);

#endif
