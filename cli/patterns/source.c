#include "patterns/source.h"

#include "base/message.h"
#include "base/progress.h"
#include "kinds/kind.h"

const option units_option = {"units", 0, "N", "positions run from 0 to N - 1 (default: from the file)"};
const option outputs_option = {"outputs", 0, "N", "the same for answers, if it differs"};

enum {
    LINES_A_REPORT = 1 << 14
};

shape option_shape(const arguments *given)
{
    const size_t inputs = option_count(given, &units_option, 0);
    if (inputs == 0 && option_value(given, &outputs_option))
        fail("--outputs needs --units too, for the questions");
    return (shape){inputs, option_count(given, &outputs_option, inputs)};
}

lern_memory *patterns_open(const char *path, const arguments *given)
{
    lern_memory *memory = NULL;
    check(lern_memory_open(&memory, mappable(path)));
    const shape has = shape_of(memory), wanted = given ? option_shape(given) : (shape){0};
    if (wanted.inputs > 0 && (wanted.inputs != has.inputs || wanted.outputs != has.outputs))
        fail("%s has %zu inputs and %zu outputs, not %zu and %zu", input_name(path), has.inputs, has.outputs,
             wanted.inputs, wanted.outputs);
    return memory;
}

typedef struct lesson {
    pattern_list alone, questions, answers;
} lesson;

static size_t units_for(const pattern_list *list, size_t least)
{
    const uint32_t *positions = (const uint32_t *)list->positions.bytes;
    for (size_t i = 0; i < list->positions.size / sizeof *positions; i++)
        least = positions[i] < least ? least : positions[i] + 1;
    return least;
}

/* The smallest square that holds every position. */
static shape shape_for(const lesson *all, const char *path)
{
    const size_t units = units_for(&all->alone, units_for(&all->questions, units_for(&all->answers, 0)));
    if (units == 0)
        fail("%s has no patterns; give --units N to make an empty memory", input_name(path));
    return (shape){units, units};
}

static shape read_lesson(lesson *all, const char *path, const arguments *given, shape units)
{
    pattern_reader in;
    pattern_reader_open(&in, path, given, units);
    for (pattern_line line; pattern_reader_next(&in, &line);) {
        pattern_reader_check_both(&in, &line);
        if (line.question.count > 0)
            pattern_list_add(line.is_pair ? &all->questions : &all->alone, line.question, (lern_pattern){0});
        if (line.is_pair)
            pattern_list_add(&all->answers, line.answer, (lern_pattern){0});
        if (in.source.number % LINES_A_REPORT == 0)
            progress_count("read", in.source.number, "lines");
    }
    units = in.units;
    pattern_reader_close(&in);
    return units.inputs > 0 ? units : shape_for(all, path);
}

static void learn_list(lern_memory *memory, const pattern_list *questions, const pattern_list *answers,
                       unsigned threads)
{
    if (questions->count == 0)
        return;
    const lern_patterns asked = pattern_list_view(questions), answered = pattern_list_view(answers);
    const lern_run run = progress_begin("learning", threads);
    const lern_status status =
        lern_memory_learn(memory, &asked, answers == questions ? NULL : &answered, &run);
    progress_end();
    check(status);
}

/* The file is learnt at one go, so that rows kept as lists get exactly the room that they need. */
lern_memory *patterns_learn(lern_memory *memory, const char *path, const arguments *given)
{
    const unsigned threads = option_threads(given);
    lesson all = {0};
    const shape units = read_lesson(&all, path, given, memory ? shape_of(memory) : option_shape(given));
    if (!memory)
        check(lern_memory_new(&memory, units.inputs, units.outputs));
    learn_list(memory, &all.questions, &all.answers, threads);
    learn_list(memory, &all.alone, &all.alone, threads);
    pattern_list_free(&all.alone);
    pattern_list_free(&all.questions);
    pattern_list_free(&all.answers);
    return memory;
}
