/* The constants of matching that were chosen by measurement, on the tables of docs/benchmarks.md. */
#ifndef LERN_MATCH_TUNING_H
#define LERN_MATCH_TUNING_H

/* Rows compared with a query for ten candidates. */
#define LERN_CANDIDATES 16
/* The features that find them, shared among the query's cells, and about what those weigh in all. Among a
 * million people, 32 features found no more partners and took 1.7 times as long. */
#define LERN_FEATURES 16
#define LERN_SEARCH_WEIGHT 80.0
/* Keeps a cell with a few common features, such as "8", from giving them its column's whole share. */
#define LERN_SLACK_WEIGHT 16.0

/* A table up to this size is searched more finely, and for more candidates. */
#define LERN_SMALL_TABLE 20000
#define LERN_FINE_CANDIDATES 28
#define LERN_FINE_FEATURES 64
#define LERN_FINE_SEARCH_WEIGHT 400.0
/* Beyond the first few, those are compared only if they lag the best by less than this share of the features.
 */
#define LERN_FEWEST_CANDIDATES 10
#define LERN_MOST_LAG 0.2

/* A table with more cells folds each whenever it is compared, to spare the memory. */
#define LERN_MOST_READY_CELLS 60000

/* Only the start of a long cell is compared. It says most, and the cost is the product of the lengths. */
#define LERN_QUERY_CELL_BYTES 160
#define LERN_ROW_CELL_BYTES 200

/* A column of longer cells than this is prose. It is only skimmed, unless it starts with this much weight. */
#define LERN_PROSE_BYTES 100
#define LERN_MAIN_WEIGHT 0.4

/* What is left of a fit if the word is in another column, the cell is not byte for byte the same, or it is
 * another number or date. */
#define LERN_ELSEWHERE 0.75
#define LERN_OTHER_BYTES 0.995
#define LERN_OTHER_VALUE 0.75
/* The same if the row has a sibling of a code, and not the code itself: a fit of LERN_FOUND_CODE or more. */
#define LERN_SIBLING 0.7
#define LERN_SIBLING_WITHIN 0.5
#define LERN_FOUND_CODE 0.9
/* The loss for each doubling by which the row's cell is longer. */
#define LERN_LONGER_CELL 0.1
/* A column is wordy if the queries' cells are this much longer than the table's, on average. There a shorter
 * cell may score by how much of it is found, times the second. With no such loss, 20% of papers with no
 * partner took one from a list of short titles, and with it under 1%. */
#define LERN_WORDY 1.25
#define LERN_SHORTER_ROW 0.9

/* What the columns with no namesake may always start with, beside the weight of those that have one. */
#define LERN_UNPAIRED_SHARE 0.25

/* Where a blank scores, from what rivals usually do (0) to what partners do (1). */
#define LERN_BLANK_PLACE 0.15
/* The least worth of a column in which partners always agree, where 1 is that of one in which rivals never
 * do. */
#define LERN_AGREED_WORTH 0.4
/* The share of a score that is lost for another number or date, where partners never have one. It falls to
 * nothing where this share of them do. */
#define LERN_VETO 0.5
#define LERN_VETO_RATE 0.06
/* Beyond this length, a value is no less likely to agree by chance. */
#define LERN_TELLING_BYTES 40.0

/* How many strangers a partner's rival counts as, since it is surely one. */
#define LERN_RIVAL_WEIGHT 3.0
/* How much more a gap in a query's scores counts for each rank further down. */
#define LERN_GAP_GROWTH 0.1
/* A candidate may be a copy of the best if luck explains it no more than this. */
#define LERN_COPY_LUCK 0.02
/* Where under this share of another table's rows have partners, it also needs this much of the best's score.
 */
#define LERN_FEW_PARTNERS 0.25
#define LERN_LEAST_COPY 0.85
/* The height of the strangers' curve at a fit that one row is expected to reach by luck. */
#define LERN_LUCK_DENSITY 20.0
/* A word that no other row has is fully surprising once its fit times this is 1. */
#define LERN_RARE_WORD_LENIENCY 1.5
/* What is left of the surprise at digits that two different numbers or dates share. */
#define LERN_OTHER_VALUE_SURPRISE 0.5
/* The least by which partners' mean score exceeds rivals'. */
#define LERN_LEAST_LEAD 0.24
/* The share of rows that pairing one to one is taken to leave free, at least. */
#define LERN_FEWEST_FREE 0.1

#endif
