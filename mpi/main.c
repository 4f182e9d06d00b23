/* `lern-mpi`: every rank runs the `lern` command, as a member of a team that MPI joins. See docs/mpi.md. */
#include "base/message.h"
#include "base/team.h"

#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    MOST_ITEMS = 1 << 27, /* in one message, whose counts are ints */
    EAGER_POLLS = 50
};

/* The `main` of cli/main.c, which CMakeLists.txt compiles under this name. */
int lern_main(int argc, char **argv);

static MPI_Comm channels[LERN_TEAM_CHANNELS];

/* MPI's own waiting spins, which would take the core from the thread that has work to do. */
static void wait_for(MPI_Request request)
{
    int done = 0;
    for (int polls = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done; polls++)
        if (polls > EAGER_POLLS)
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows no wait but MPI_Wait */
static void sum(void *context, unsigned channel, uint64_t *values, size_t count)
{
    (void)context;
    for (size_t done = 0; done < count; done += MOST_ITEMS) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Iallreduce(MPI_IN_PLACE, values + done,
                       (int)(count - done < MOST_ITEMS ? count - done : MOST_ITEMS), MPI_UINT64_T, MPI_SUM,
                       channels[channel], &request);
        wait_for(request);
    }
}

static void gather(void *context, unsigned channel, const void *own, size_t bytes, void *all)
{
    (void)context;
    if (bytes > INT32_MAX)
        fail("the results of one query are too many to send; give a smaller -k");
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, channels[channel], &request);
    wait_for(request);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void give_up(void *context)
{
    (void)context;
    static atomic_flag is_failing = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_failing))
        fail("%s", lern_error());
}

static void end_job(int status)
{
    MPI_Abort(MPI_COMM_WORLD, status);
}

static unsigned ranks_on_this_host(void)
{
    MPI_Comm host = MPI_COMM_NULL;
    int size = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &size);
    MPI_Comm_free(&host);
    return (unsigned)size;
}

/* Takes `--name VALUE` or `--name=VALUE` out of the arguments. */
static const char *take_option(int *count, char **words, const char *name, const char *absent)
{
    const size_t size = strlen(name);
    for (int i = 1; i < *count && strcmp(words[i], "--") != 0; i++) {
        if (strncmp(words[i], name, size) != 0 || (words[i][size] != '=' && words[i][size] != '\0'))
            continue;
        const int taken = words[i][size] ? 1 : 2;
        const char *value = taken == 1 ? words[i] + size + 1 : words[i + 1];
        if (!value)
            fail("%s needs a value", name);
        memmove(words + i, words + i + taken, (size_t)(*count - i - taken + 1) * sizeof *words);
        *count -= taken;
        return value;
    }
    return absent;
}

static division division_named(const char *name)
{
    static const char *const names[] = {"auto", "queries", "matrix"};
    for (division known = DIVIDE_AS_NEEDED; known <= DIVIDE_MATRIX; known++)
        if (strcmp(name, names[known]) == 0)
            return known;
    fail("--divide takes auto, queries or matrix, not '%s'", name);
}

int main(int argc, char **argv)
{
    int threading = 0, rank = 0, size = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (size_t i = 0; i < LERN_TEAM_CHANNELS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &channels[i]);
    team = (team_setting){.members = {.rank = (unsigned)rank,
                                      .size = (unsigned)size,
                                      .sum = sum,
                                      .gather = gather,
                                      .give_up = give_up},
                          .on_this_host = ranks_on_this_host(),
                          .end_job = end_job};
    if (threading < MPI_THREAD_MULTIPLE)
        fail("this MPI library lacks MPI_THREAD_MULTIPLE, which lern-mpi needs");
    team.wanted = division_named(take_option(&argc, argv, "--divide", "auto"));
    team.scratch = take_option(&argc, argv, "--scratch", ".");
    if (rank > 0 && !freopen("/dev/null", "w", stdout))
        fail("cannot open /dev/null");

    const int status = lern_main(argc, argv);
    team_finish();
    MPI_Finalize();
    return rank == 0 ? status : STATUS_DONE;
}
