/* Runs numbered tasks on several threads. The threads last for one call, so a fork finds none to miss. */
#ifndef LERN_BASE_POOL_H
#define LERN_BASE_POOL_H

#include <lern/base.h>

/* `worker` is below lern_pool_size, and no two tasks with the same one run at once. */
typedef lern_status (*lern_task)(void *context, size_t task, unsigned worker);

/* How many workers `run`, which may be NULL, gets for this many tasks. */
unsigned lern_pool_size(const lern_run *run, size_t tasks);

/* The caller is worker 0, and reports progress in tasks. If some tasks fail, the status and message are
 * those of the lowest, however many threads there are. */
lern_status lern_pool_run(const lern_run *run, size_t tasks, lern_task task, void *context);

/* Reports progress; LERN_CANCELLED if the callback says to stop. `run` may be NULL. */
lern_status lern_report(const lern_run *run, uint64_t done, uint64_t total);

/* One part of a longer call, whose progress runs from one percentage of the whole to another. */
typedef struct lern_stage {
    const lern_run *whole; /* may be NULL */
    unsigned from, to;
} lern_stage;

/* The result borrows `stage`. */
lern_run lern_stage_run(lern_stage *stage);

/* The same for work that cannot be undone: it is reported, but never cancelled. */
lern_run lern_stage_run_to_end(lern_stage *stage);

#endif
