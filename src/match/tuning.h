/* The constants of matching that were chosen by measurement. */
#ifndef LERN_MATCH_TUNING_H
#define LERN_MATCH_TUNING_H

/* Rows compared with a query for ten candidates. */
#define LERN_CANDIDATES 16
/* A small table's rows cost little beside the work of starting, so it gets twice as many. */
#define LERN_SMALL_TABLE 20000
#define LERN_OWN_SPACE 0

/* A query's features weigh about this much in all, shared among its cells. */
#define LERN_SEARCH_WEIGHT 256.0
#define LERN_SEARCH_POWER 1.0
#define LERN_LIGHTEST 1

/* Only the start of a long cell is compared. It says most, and the cost is the product of the lengths. */
#define LERN_QUERY_CELL_BYTES 160
#define LERN_ROW_CELL_BYTES 400

/* What is left of a fit if the word is in another column, the cell is not byte for byte the same, or it is
 * another number or date. */
#define LERN_ELSEWHERE 0.85
#define LERN_OTHER_BYTES 0.995
#define LERN_OTHER_VALUE 0.85
/* The loss for each doubling by which the row's cell is longer. */
#define LERN_LONGER_CELL 0.1

/* Where a blank scores, from what rivals usually do (0) to what partners do (1). */
#define LERN_BLANK_PLACE 0.25

#define LERN_TIE 3.0
#define LERN_GAP_GROWTH 0.1

#endif
