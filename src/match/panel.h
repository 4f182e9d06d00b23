/* A few rows that are compared with a query together, and how well each of its words is found in each. */
#ifndef LERN_MATCH_PANEL_H
#define LERN_MATCH_PANEL_H

#include "match/query.h"
#include "match/whole_words.h"
#include "table/workspace.h"

enum {
    LERN_PANEL_ROWS = 32
};

typedef struct lern_panel {
    /* The caller's to set. */
    lern_workspace *space;
    const lern_matcher *matcher;
    const lern_coded_query *coded;
    const lern_hit *rows;
    size_t count;

    double *best; /* [word * count + row]: its best fit in the columns read so far */
    lern_word_index words;
    bool is_unspaced[LERN_MOST_PAIRINGS];

    /* Of the last column read. */
    lern_text cells[LERN_PANEL_ROWS];
    lern_letters texts[LERN_PANEL_ROWS];
} lern_panel;

lern_status lern_panel_start(lern_panel *panel);

/* Looks for the query's words in one of the table's columns. */
lern_status lern_panel_read(lern_panel *panel, size_t column);

#endif
