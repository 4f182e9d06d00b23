/* What a matcher has learnt. docs/matching.md explains the method. */
#ifndef LERN_MATCH_MATCHER_H
#define LERN_MATCH_MATCHER_H

#include "match/answers.h"
#include "match/cells.h"
#include "match/line.h"

#include <lern/match.h>

enum {
    LERN_MOST_PAIRINGS = LERN_MAX_CUES,
    LERN_MOST_EXACT = 8
};

/* How one pairing is used. */
typedef struct lern_match_rule {
    bool weight_is_given;
    bool is_skimmed;     /* it is prose, whose words are only looked for whole */
    bool is_wordy;       /* the queries write far more than the table does, so a row need not have it all */
    double search_share; /* of the shortlist's sums */
    double neutral;      /* what it scores when one side is blank */
    double veto;         /* the share of the whole score that is lost if numbers or dates differ */
    double usual_gap;    /* if not 0, numbers score by their gap: half at this one */
} lern_match_rule;

struct lern_matcher {
    const lern_table *table;
    uint64_t changes; /* of the table, when this was made */
    bool within;      /* the queries are the table's own rows */
    size_t query_columns;
    lern_profile *profiles, *query_profiles;
    lern_ready_cells ready;
    bool *is_compared; /* for each of the table's columns */

    lern_pairing pairings[LERN_MOST_PAIRINGS];
    lern_match_rule rules[LERN_MOST_PAIRINGS];
    size_t count;
    lern_lines lines;
    lern_known_answers answers;
};

/* Takes the table's lock for reading, unless the table has changed or the matcher is not of the kind wanted.
 */
lern_status lern_matcher_begin(const lern_matcher *matcher, bool needs_within);

/* Chooses the pairings and their first weights. The profiles are filled. */
lern_status lern_matcher_pair(lern_matcher *matcher, lern_row_source queries,
                              const lern_match_options *options, const lern_run *run);

/* Learns the weights, the rules and the line. */
lern_status lern_matcher_calibrate(lern_matcher *matcher, lern_row_source queries, const lern_run *run);

#endif
