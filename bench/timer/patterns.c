/* The pattern memory. */
#include "timer.h"

#include <string.h>

typedef struct pairs {
    size_t units;
    lern_patterns questions, answers; /* With no answers, each question is stored with itself. */
} pairs;

static lern_patterns read_patterns(const char *path)
{
    const array given = strcmp(path, "-") == 0 ? (array){0} : read_array(path);
    return (lern_patterns){.positions = given.items, .count = given.rows, .ones = given.width};
}

static pairs read_pairs(char **arguments)
{
    return (pairs){number_of(arguments[0]), read_patterns(arguments[1]), read_patterns(arguments[2])};
}

static lern_memory *learn(const pairs *given)
{
    lern_memory *memory = NULL;
    check(lern_memory_new(&memory, given->units, given->units));
    const lern_patterns *answers = given->answers.count ? &given->answers : NULL;
    check(lern_memory_learn(memory, &given->questions, answers, &one_thread));
    return memory;
}

static void answer_and_free(lern_memory *memory, const lern_patterns *cues,
                            const lern_memory_options *options)
{
    lern_answers answers = {0};
    check(lern_memory_recall_many(memory, cues, options, &answers));
    for (size_t cue = 0; cue < answers.count; cue++)
        for (uint64_t at = answers.starts[cue]; at < answers.starts[cue + 1]; at++)
            put_answer(cue, answers.positions[at]);
    lern_answers_free(&answers);
    lern_memory_free(memory);
}

void time_learn_patterns(char **arguments)
{
    const pairs given = read_pairs(arguments);
    const lern_patterns cues = read_patterns(arguments[3]);
    lern_memory *memory = NULL;
    while (next_lap()) {
        lern_memory_free(memory);
        start_clock();
        memory = learn(&given);
        stop_clock();
    }
    answer_and_free(memory, &cues, NULL);
}

void time_recall_patterns(char **arguments)
{
    const pairs given = read_pairs(arguments);
    const lern_patterns cues = read_patterns(arguments[3]);
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    check(lern_rule_parse(&options.rule, arguments[4]));
    options.threshold = (uint32_t)number_of(arguments[5]);
    options.cells = number_of(arguments[6]);
    options.run = one_thread;
    const bool singly = number_of(arguments[7]) == 1;
    lern_memory *memory = learn(&given);
    lern_answers answers = {0};
    /* The first recall builds the transpose, if the rule needs it. */
    check(lern_memory_recall(memory, lern_patterns_at(&cues, 0), &options, &answers));
    while (next_lap()) {
        start_clock();
        if (singly)
            for (size_t cue = 0; cue < cues.count; cue++)
                check(lern_memory_recall(memory, lern_patterns_at(&cues, cue), &options, &answers));
        else
            check(lern_memory_recall_many(memory, &cues, &options, &answers));
        stop_clock();
    }
    lern_answers_free(&answers);
    answer_and_free(memory, &cues, &options);
}
