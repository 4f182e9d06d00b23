/* One run of `lern match`: what was asked for, and the table, queries and matcher that answer it. */
#ifndef CLI_MATCH_JOB_H
#define CLI_MATCH_JOB_H

#include "base/buffer.h"
#include "match/stream.h"
#include "output/cells.h"
#include "output/writer.h"

enum {
    CANDIDATES = 10 /* for each row, where a decision needs more than its best */
};

typedef struct match_job {
    writer *out;
    unsigned threads;
    size_t listed; /* candidates for each query, or 0 to decide */
    bool explains;

    lern_table *table;
    lern_table_info info;
    text_list names;

    /* With one table there is no stream, and the queries are its own rows. */
    query_stream *stream;
    const text_list *query_names;
    int query_id_column;

    lern_matcher *matcher;
    lern_matcher_info learnt;
    double line;
    bool line_was_given;
} match_job;

/* How many queries to answer at once, when each has k candidates. */
static inline size_t batch_rows(size_t k)
{
    enum {
        MOST_ROWS = 1 << 15, /* enough for the library to share work between queries and among threads */
        MOST_HITS = 1 << 20
    };
    const size_t rows = MOST_HITS / k + 1;
    return rows < MOST_ROWS ? rows : MOST_ROWS;
}

static inline bool reaches_line(const match_job *job, lern_hit hit)
{
    return hit.row >= 0 && hit.score >= job->line;
}

/* Each writes its results, closes the writer, sums up, and gives whether it found anything. */
bool match_queries(const match_job *job);
bool match_one_to_one(const match_job *job);
bool match_duplicates(const match_job *job);
bool match_groups(const match_job *job);

#endif
