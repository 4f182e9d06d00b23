#include "base/pool.h"

#include "base/alloc.h"
#include "base/error.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MOST_WORKERS = 1024
};

typedef struct pool {
    const lern_run *run;
    size_t tasks;
    lern_task task;
    void *context;
    atomic_size_t next, done;
    atomic_uint workers;
    atomic_bool stopping;
    pthread_mutex_t lock; /* guards the failure below */
    size_t failed_task;
    lern_status status;
    char message[LERN_ERROR_BYTES];
} pool;

static size_t usable_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

unsigned lern_pool_size(const lern_run *run, size_t tasks)
{
    if (tasks <= 1)
        return 1;
    const size_t wanted = run && run->threads ? run->threads : usable_cores();
    return (unsigned)lern_min(lern_min(wanted, tasks), MOST_WORKERS);
}

lern_status lern_report(const lern_run *run, uint64_t done, uint64_t total)
{
    if (run && run->progress && !run->progress(run->context, done, total))
        return lern_fail(LERN_CANCELLED, "cancelled");
    return LERN_OK;
}

static bool report_stage(void *context, uint64_t done, uint64_t total)
{
    const uint64_t steps = 100; /* in each percent */
    const lern_stage *stage = context;
    const uint64_t within = total ? (stage->to - stage->from) * steps * done / total : 0;
    return stage->whole->progress(stage->whole->context, stage->from * steps + within, 100 * steps);
}

lern_run lern_stage_run(lern_stage *stage)
{
    if (!stage->whole)
        return (lern_run){0};
    return (lern_run){stage->whole->threads, stage->whole->progress ? report_stage : NULL, stage,
                      stage->whole->team};
}

static bool report_and_go_on(void *context, uint64_t done, uint64_t total)
{
    (void)report_stage(context, done, total);
    return true;
}

lern_run lern_stage_run_to_end(lern_stage *stage)
{
    lern_run run = lern_stage_run(stage);
    run.progress = run.progress ? report_and_go_on : NULL;
    return run;
}

static void record_failure(pool *shared, size_t task, lern_status status)
{
    atomic_store(&shared->stopping, true);
    pthread_mutex_lock(&shared->lock);
    if (shared->status == LERN_OK || task < shared->failed_task) {
        shared->failed_task = task;
        shared->status = status;
        (void)snprintf(shared->message, sizeof shared->message, "%s", lern_error());
    }
    pthread_mutex_unlock(&shared->lock);
}

static void work(pool *shared, unsigned worker)
{
    while (!atomic_load(&shared->stopping)) {
        const size_t task = atomic_fetch_add(&shared->next, 1);
        if (task >= shared->tasks)
            return;
        lern_status status = shared->task(shared->context, task, worker);
        const size_t done = atomic_fetch_add(&shared->done, 1) + 1;
        if (status == LERN_OK && worker == 0)
            status = lern_report(shared->run, done, shared->tasks);
        if (status != LERN_OK)
            record_failure(shared, task, status);
    }
}

static void *help(void *argument)
{
    pool *shared = argument;
    work(shared, atomic_fetch_add(&shared->workers, 1));
    return NULL;
}

lern_status lern_pool_run(const lern_run *run, size_t tasks, lern_task task, void *context)
{
    pool shared = {.run = run,
                   .tasks = tasks,
                   .task = task,
                   .context = context,
                   .workers = 1,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t helpers[MOST_WORKERS];
    const unsigned workers = lern_pool_size(run, tasks);
    unsigned started = 0;
    /* If the system refuses a thread, those that did start do its share. */
    while (started + 1 < workers && pthread_create(&helpers[started], NULL, help, &shared) == 0)
        started++;
    work(&shared, 0);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    pthread_mutex_destroy(&shared.lock);
    return shared.status == LERN_OK ? LERN_OK : lern_fail(shared.status, "%s", shared.message);
}
