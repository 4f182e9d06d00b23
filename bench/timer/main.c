#include "timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *what, const char *why)
{
    (void)fprintf(stderr, "lern-bench: %s: %s\n", what, why);
    _Exit(2);
}

void check(lern_status status)
{
    if (status != LERN_OK)
        fail("the library", lern_error());
}

static void print_kernel(char **arguments)
{
    (void)arguments;
    puts(lern_kernel_name());
}

static const struct {
    const char *name, *usage;
    void (*run)(char **arguments);
} subjects[] = {
    {"kernel", "", print_kernel},
    {"recall", " ROWS CUES K BATCH THREADS CODE MEASURE", time_recall},
    {"learn", " ROWS CUES", time_learn},
    {"change", " append|merge|forget ROWS OTHER_ROWS CUES", time_change},
    {"open", " FILE CUES", time_open},
    {"match", " ROWS QUERIES", time_match},
    {"group", " ROWS", time_group},
    {"learn-patterns", " UNITS QUESTIONS ANSWERS|- CUES", time_learn_patterns},
    {"recall-patterns", " UNITS QUESTIONS ANSWERS|- CUES RULE THRESHOLD CELLS BATCH", time_recall_patterns},
    {"learn-links", " LINKS QUERIES", time_learn_links},
    {"recall-links", " FILE QUERIES METHOD VECTORS|-", time_recall_links},
    {"learn-masks", " IMAGES SIDE CELLS", time_learn_masks},
    {"encode-masks", " IMAGES CELLS", time_encode_masks},
    {"rank-features", " CATEGORIES OBJECTS", time_rank_features},
    {"encode-scenes", " SCENES KINDS SIDE", time_encode_scenes},
    {"solve", " PROBLEMS SECONDS", time_solve},
    {"command", " OUTPUT PROGRAM...", time_command},
};

static int spaces_in(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == ' ';
    return count;
}

int main(int argc, char **argv)
{
    const size_t count = sizeof subjects / sizeof *subjects;
    for (size_t i = 0; i < count; i++)
        if (argc >= 2 + spaces_in(subjects[i].usage) && strcmp(argv[1], subjects[i].name) == 0) {
            subjects[i].run(argv + 2);
            return 0;
        }
    for (size_t i = 0; i < count; i++)
        (void)fprintf(stderr, "usage: lern-bench %s%s\n", subjects[i].name, subjects[i].usage);
    return 2;
}
