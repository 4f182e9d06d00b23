/* The clock, and what is said to the driver. */
#include "timer.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double cpu_seconds, wall_seconds;
static bool has_run;

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void start_clock(void)
{
    wall_seconds -= now(CLOCK_MONOTONIC);
    cpu_seconds -= now(CLOCK_PROCESS_CPUTIME_ID);
}

void stop_clock(void)
{
    cpu_seconds += now(CLOCK_PROCESS_CPUTIME_ID);
    wall_seconds += now(CLOCK_MONOTONIC);
}

/* Not getrusage, whose peak starts at the parent process's. */
static long peak_kibibytes(void)
{
    static const char label[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        fail("/proc/self/status", "cannot be opened");
    char line[256];
    long peak = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            peak = strtol(line + strlen(label), NULL, 10);
    (void)fclose(status);
    return peak;
}

static void report(long kibibytes)
{
    printf("%.9f %.9f %ld\n", cpu_seconds, wall_seconds, kibibytes * 1024);
    (void)fflush(stdout);
    cpu_seconds = wall_seconds = 0;
}

bool next_lap(void)
{
    if (has_run)
        report(peak_kibibytes());
    has_run = true;
    return getchar() != EOF;
}

void put_answer(size_t query, int64_t answer)
{
    const int64_t pair[] = {(int64_t)query, answer};
    (void)fwrite(pair, sizeof pair, 1, stdout);
}

void put_hits(const lern_hit *hits, size_t queries, size_t k)
{
    for (size_t at = 0; at < queries * k; at++)
        if (hits[at].row >= 0)
            put_answer(at / k, hits[at].row);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* One lap of a whole process, and then its exit status. It is started from here, as its peak of memory starts
 * at its parent's. */
void time_command(char **arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, arguments[0], O_WRONLY | O_CREAT | O_EXCL,
                                     0600);
    (void)unlink(arguments[0]);
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    start_clock();
    if (posix_spawnp(&child, arguments[1], &actions, NULL, arguments + 1, environ) != 0)
        fail(arguments[1], "cannot be started");
    if (wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status))
        fail(arguments[1], "was killed");
    stop_clock();
    cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    report(usage.ru_maxrss);
    printf("%d\n", WEXITSTATUS(status));
    posix_spawn_file_actions_destroy(&actions);
}
