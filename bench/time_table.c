/* Times the public table API once, for bench/ours.py. The first line of output is the measurement. */
#include <lern/lern.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char usage[] =
    "usage: lern-bench-table kernel                            the kernel's name\n"
    "       lern-bench-table learn ROWS                        seconds, peak bytes\n"
    "       lern-bench-table recall ROWS CUES K THREADS BATCH  seconds, then hits\n"
    "       lern-bench-table append TABLE COUNT                seconds to learn, and to add\n"
    "ROWS and CUES are files with one on each line. BATCH is the cues in a call.\n"
    "TABLE is TSV with a column \"id\". COUNT rows are learnt, and the rest added one at a time.";

enum {
    CACHE_LINE_BYTES = 64,
    CACHE_SWEEP_BYTES = 256 << 20, /* as in bench/timing.py, which sweeps before each peer */
};

static _Noreturn void fail(const char *what, const char *why)
{
    (void)fprintf(stderr, "lern-bench-table: %s: %s\n", what, why);
    _Exit(2);
}

static void check(lern_status status, const char *what)
{
    if (status != LERN_OK)
        fail(what, lern_error());
}

static void *allocated(void *block)
{
    if (!block)
        fail("allocating", "out of memory");
    return block;
}

static FILE *open_to_read(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        fail(path, "cannot be opened");
    return file;
}

static size_t positive_number(const char *text)
{
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (*end || number < 1)
        fail(text, "not a positive number");
    return (size_t)number;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Not getrusage, whose peak starts at the parent process's. */
static size_t peak_resident_bytes(void)
{
    static const char label[] = "VmHWM:";
    FILE *status = open_to_read("/proc/self/status");
    char line[256];
    size_t kibibytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            kibibytes = strtoul(line + strlen(label), NULL, 10);
    (void)fclose(status);
    return kibibytes * 1024;
}

/* Pushes the freshly learnt table out of the CPU's caches. */
static void sweep_caches(void)
{
    volatile char *ballast = allocated(malloc(CACHE_SWEEP_BYTES));
    for (size_t at = 0; at < CACHE_SWEEP_BYTES; at += CACHE_LINE_BYTES)
        ballast[at] = 1;
    free((void *)ballast);
}

static lern_rows *read_rows(const char *path)
{
    lern_text name = lern_text_of("text");
    lern_rows *rows = NULL;
    check(lern_rows_new(&rows, &name, 1), path);
    FILE *file = open_to_read(path);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        check(lern_rows_add(rows, &(lern_text){line, strcspn(line, "\n")}), path);
    free(line);
    (void)fclose(file);
    return rows;
}

static lern_table *learn_file(const char *path)
{
    lern_rows *rows = read_rows(path);
    lern_learn_options options = LERN_LEARN_OPTIONS_INIT;
    options.run.threads = 1;
    lern_table *table = NULL;
    check(lern_table_learn(&table, rows, &options), path);
    lern_rows_free(rows);
    return table;
}

/* Reads a cue from each line. Free with free_cues. */
static lern_cue *read_cues(const char *path, size_t *count)
{
    FILE *file = open_to_read(path);
    lern_cue *cues = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (*count = 0; getline(&line, &capacity, file) > 0; ++*count) {
        size_t size = strcspn(line, "\n");
        cues = allocated(realloc(cues, (*count + 1) * sizeof *cues));
        cues[*count] = (lern_cue){{allocated(strndup(line, size)), size}, LERN_NO_COLUMN};
    }
    free(line);
    (void)fclose(file);
    if (*count == 0)
        fail(path, "has no cues");
    return cues;
}

static void free_cues(lern_cue *cues, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free((void *)cues[i].text.bytes);
    free(cues);
}

static void print_hits(const lern_hit *hits, size_t queries, size_t k)
{
    for (size_t query = 0; query < queries; query++, hits += k) {
        for (size_t rank = 0; rank < k && hits[rank].row >= 0; rank++)
            printf("%lld ", (long long)hits[rank].row);
        putchar('\n');
    }
}

static void time_learning(const char *rows_path)
{
    size_t bytes_before = peak_resident_bytes();
    double start = seconds_now();
    lern_table *table = learn_file(rows_path);
    double seconds = seconds_now() - start;
    printf("%.9f %zu\n", seconds, peak_resident_bytes() - bytes_before);
    lern_table_free(table);
}

static void time_recall(const char *rows_path, const char *cues_path, const lern_recall_options *options,
                        size_t batch)
{
    lern_table *table = learn_file(rows_path);
    size_t count = 0;
    lern_cue *cues = read_cues(cues_path, &count);
    lern_query *queries = allocated(calloc(count, sizeof *queries));
    lern_hit *hits = allocated(calloc(count, options->k * sizeof *hits));
    for (size_t i = 0; i < count; i++)
        queries[i] = (lern_query){&cues[i], 1};

    sweep_caches();
    double start = seconds_now();
    for (size_t done = 0; done < count; done += batch) {
        size_t taken = count - done < batch ? count - done : batch;
        check(lern_table_recall(table, queries + done, taken, options, hits + done * options->k), cues_path);
    }
    printf("%.9f\n", seconds_now() - start);
    print_hits(hits, count, options->k);

    free(hits);
    free(queries);
    free_cues(cues, count);
    lern_table_free(table);
}

/* Gives the number of cells. */
static size_t cut_at_tabs(const char *line, lern_text cells[static LERN_MAX_COLUMNS])
{
    size_t count = 0;
    do {
        cells[count] = (lern_text){line, strcspn(line, "\t\n")};
        line += cells[count++].size;
    } while (*line++ == '\t' && count < LERN_MAX_COLUMNS);
    return count;
}

static void time_appending(const char *path, size_t learnt_rows)
{
    static lern_text cells[LERN_MAX_COLUMNS];
    const lern_learn_options options = {.version = LERN_OPTIONS_VERSION, .id = "id", .run.threads = 1};
    FILE *file = open_to_read(path);
    char *line = NULL;
    size_t capacity = 0, columns = 0;
    lern_rows *rows = NULL;
    lern_table *table = NULL;
    double learning = 0, appending = 0;
    while (getline(&line, &capacity, file) > 0) {
        const size_t count = cut_at_tabs(line, cells);
        if (rows && count != columns)
            fail(path, "has rows of unequal width");
        columns = count;
        check(rows ? lern_rows_add(rows, cells) : lern_rows_new(&rows, cells, columns), path);
        if (!table && lern_rows_count(rows) < learnt_rows)
            continue;
        double *seconds = table ? &appending : &learning;
        const double start = seconds_now();
        check(table ? lern_table_append(table, rows, &options.run) : lern_table_learn(&table, rows, &options),
              path);
        *seconds += seconds_now() - start;
        lern_rows_clear(rows);
    }
    printf("%.9f %.9f\n", learning, appending);
    free(line);
    (void)fclose(file);
    lern_rows_free(rows);
    lern_table_free(table);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "kernel") == 0) {
        puts(lern_kernel_name());
    } else if (argc == 3 && strcmp(argv[1], "learn") == 0) {
        time_learning(argv[2]);
    } else if (argc == 4 && strcmp(argv[1], "append") == 0) {
        time_appending(argv[2], positive_number(argv[3]));
    } else if (argc == 7 && strcmp(argv[1], "recall") == 0) {
        lern_recall_options options = LERN_RECALL_OPTIONS_INIT;
        options.k = positive_number(argv[4]);
        options.run.threads = (unsigned)positive_number(argv[5]);
        time_recall(argv[2], argv[3], &options, positive_number(argv[6]));
    } else {
        (void)fprintf(stderr, "%s\n", usage);
        return 2;
    }
    return 0;
}
