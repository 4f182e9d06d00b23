/* Codes that tell near twins apart. SD790IS beside SD890IS, or 8GB beside 4GB, is seldom a slip: it is a
 * sign of another thing, where a missing code is no sign at all. */
#ifndef LERN_MATCH_SIBLINGS_H
#define LERN_MATCH_SIBLINGS_H

#include "code/fold.h"

typedef struct lern_code_search {
    lern_letters code;            /* a word with a digit */
    const lern_align_word *words; /* of its own cell, none of which counts as its sibling */
    size_t word_count;
    bool by_digits; /* a sibling must have other digits, and not just other letters */
} lern_code_search;

bool lern_has_sibling(const lern_code_search *search, lern_letters text);

#endif
