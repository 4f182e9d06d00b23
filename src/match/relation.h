/* Whether two cells hold the same number, date or serial, however they are spelt. */
#ifndef LERN_MATCH_RELATION_H
#define LERN_MATCH_RELATION_H

#include "match/matcher.h"

typedef enum lern_relation {
    LERN_UNRELATED, /* as far as values can show */
    LERN_SAME,      /* bytes, number, date or serial */
    LERN_DIFFERENT  /* numbers or dates */
} lern_relation;

/* A query's cell, with its value if both columns hold values of that kind. */
typedef struct lern_valued_cell {
    lern_text text;
    const lern_profile *profile, *row_profile;
    bool is_date, is_number, is_serial;
    lern_serial serial;
    lern_date date;
    double number;
} lern_valued_cell;

/* Here and below, cells are cleaned. */
lern_valued_cell lern_value_of(const lern_matcher *matcher, const lern_pairing *pairing, lern_text text);

/* If both are numbers, it sets `gap` to their difference over the sum of their sizes. */
lern_relation lern_relate_value(const lern_valued_cell *cell, lern_text other, float *gap);

/* Both steps at once. */
lern_relation lern_relate(const lern_matcher *matcher, const lern_pairing *pairing, lern_text query_cell,
                          lern_text cell);

#endif
