/* Matching: for each row of one table, the row of another that describes the same thing, if any. */
#ifndef LERN_MATCH_H
#define LERN_MATCH_H

#include <lern/table.h>

/* A matcher learns from at most this many queries, spread evenly over its sample. */
#define LERN_MATCH_SAMPLE 4096

/* How to compare queries with one table. Any number of threads may share one. The table must outlive it,
 * and it refuses to work once the table has changed. */
typedef struct lern_matcher lern_matcher;

/* A column of the queries, and the table's column that it is compared with. */
typedef struct lern_pairing {
    int column; /* LERN_NO_COLUMN compares it with the whole row */
    int query_column;
    double weight; /* beside the others'; 0 leaves it to be learnt */
    bool exact;    /* partners must have equal values here, apart from case, accents and outer spaces */
} lern_pairing;

typedef struct lern_match_options {
    uint32_t version;
    /* If all are exact, or there are none, the other columns are paired by name and by their contents. */
    const lern_pairing *pairings;
    size_t pairing_count;
    int query_id_column; /* never matched on; or LERN_NO_COLUMN */
    lern_run run;
} lern_match_options;

#define LERN_MATCH_OPTIONS_INIT                                                                              \
    {                                                                                                        \
        .version = LERN_OPTIONS_VERSION, .query_id_column = LERN_NO_COLUMN                                   \
    }

/* Chooses columns, learns their weights and draws the line, with no labels, from `sample`: all the queries,
 * or as many as are at hand. A NULL sample matches the table with itself, to find duplicates; query columns
 * are then the table's. NULL options are the defaults. Free with lern_matcher_free. */
LERN_API lern_status lern_matcher_new(lern_matcher **matcher, const lern_table *table,
                                      const lern_rows *sample, const lern_match_options *options);
LERN_API void lern_matcher_free(lern_matcher *matcher);

typedef struct lern_matcher_info {
    const lern_pairing
        *pairings; /* those in use, with weights that add up to 1; they live with the matcher */
    size_t pairing_count;
    double line; /* a query's best candidate is its partner if it scores this or more */
    /* For lern_match_one_to_one. It is lower where most rows will be taken, as few are left for strangers. */
    double one_to_one_line;
} lern_matcher_info;

LERN_API void lern_matcher_describe(const lern_matcher *matcher, lern_matcher_info *info);

/* Fills k candidates for each query, best first, padded as lern_table_recall pads. Fewer than ten are the
 * first of those ten. `queries` has the sample's columns, and how they are batched never changes an answer.
 * Here and below, `run` may be NULL. */
LERN_API lern_status lern_matcher_find(const lern_matcher *matcher, const lern_rows *queries, size_t k,
                                       const lern_run *run, lern_hit *hits);

/* The same with `count` of the table's own rows as the queries, from `first` on. None is its own candidate.
 * It needs a matcher with no sample, as lern_matcher_group does. */
LERN_API lern_status lern_matcher_find_within(const lern_matcher *matcher, size_t first, size_t count,
                                              size_t k, const lern_run *run, lern_hit *hits);

/* Fills a score in [0, 1] for each pairing, or NaN where either side is blank. `cells` is one query. */
LERN_API lern_status lern_matcher_explain(const lern_matcher *matcher, const lern_text *cells, size_t row,
                                          double *scores);

/* Gives each of `count` queries at most one of its k candidates, and each row to at most one query: best
 * score first, down to `line`, ties to the earlier query. A query with none gets row -1. */
LERN_API lern_status lern_match_one_to_one(const lern_hit *hits, size_t count, size_t k, double line,
                                           lern_hit *partners);

typedef struct lern_membership {
    uint32_t group; /* from 1, in the order of each group's first row */
    uint32_t size;  /* of the group */
    double score;   /* of the row's best link within it; 0 if it is alone */
} lern_membership;

/* Fills a membership for each row. Two groups join only if most of the pairs between them reach `line`, so a
 * chain of weak links does not fuse different things. */
LERN_API lern_status lern_matcher_group(const lern_matcher *matcher, double line, const lern_run *run,
                                        lern_membership *members);

#endif
