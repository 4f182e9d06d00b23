/* Several processes that do one job, as lern-mpi's do. The library brings no network: the caller lends it two
 * collective operations. docs/mpi.md has the method.
 *
 * With a team in its lern_run, a call that recalls, matches, learns or saves is made by every member, in the
 * same order. Each member opens the same file and passes the same queries, and all get the answer that one
 * process would. If such a call fails on one member, the others may wait for ever, so end the job. */
#ifndef LERN_TEAM_H
#define LERN_TEAM_H

#include <lern/base.h>

#define LERN_TEAM_CHANNELS 8

typedef struct lern_team {
    unsigned rank, size;
    /* If false, the members share out the queries. If true, each reads only its share of the matrix. Learning
     * a table then takes the member's own rows, which follow those of lower ranks, and gives a table that is
     * good only for saving; and saving publishes all the members' shares as one set of shards. */
    bool divides_matrix;

    /* Different threads may use different channels, which are below LERN_TEAM_CHANNELS, at once. */
    void (*sum)(void *context, unsigned channel, uint64_t *values, size_t count);              /* in place */
    void (*gather)(void *context, unsigned channel, const void *own, size_t bytes, void *all); /* by rank */
    /* May be NULL. A thread that fails for a cause of this member's own, such as a damaged shard, calls it
     * with lern_error() set. It should end the job, since the member's other threads may be waiting for ever.
     */
    void (*give_up)(void *context);
    void *context;
} lern_team;

#endif
