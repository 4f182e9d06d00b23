/* The words of company names and addresses that are as often cut short as written out. */
#ifndef LERN_MATCH_ABBREVIATION_H
#define LERN_MATCH_ABBREVIATION_H

#include "code/fold.h"

typedef struct lern_abbreviation {
    const char *brief, *full;
} lern_abbreviation;

/* The one of which `word` is either form, or NULL. */
const lern_abbreviation *lern_abbreviation_of(lern_letters word);

/* Whether either form is a word of `text`. */
bool lern_has_either_form(lern_letters text, const lern_abbreviation *abbreviation);

#endif
