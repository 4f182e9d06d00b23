/* Matches as results: query, rank, score, id, the row's cells, the query's, and each column's score if
 * asked. A group is listed as the results of its first row, with `group` and `size` last. */
#ifndef CLI_MATCH_RESULTS_H
#define CLI_MATCH_RESULTS_H

#include "match/job.h"

/* A row of the table, or a query. */
typedef struct match_side {
    const text_list *names;
    int id_column;
    lern_text *cells;
    uint64_t number;
} match_side;

typedef struct match_results {
    const match_job *job;
    bool for_people, shows_rank;
    match_side query, row;
    size_t explained;
    double *scores;
} match_results;

/* Each adds the columns. */
match_results results_open(const match_job *job);
match_results results_open_groups(const match_job *job);

/* Closes the writer too. */
void results_close(match_results *self);

/* Chooses the query for the lines that follow: a row of the stream's batch, or with none, of the table. */
void results_set_query(match_results *self, size_t index);

/* Padding gives the line of a query that has no partner. */
void results_write(match_results *self, size_t rank, lern_hit hit);

/* Writes the query's k candidates, down to the line if the user gave one. Gives how many it wrote. */
size_t results_list(match_results *self, const lern_hit *hits, size_t k);

/* The query must be the group's first row, and `rank` counts from it. */
void results_write_member(match_results *self, size_t index, size_t rank, lern_membership member);

#endif
