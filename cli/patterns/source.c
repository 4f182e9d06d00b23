#include "patterns/source.h"

#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "kinds/kind.h"

const option units_option = {"units", 0, "N", "positions run from 0 to N - 1 (default: from the file)"};
const option outputs_option = {"outputs", 0, "N", "the same for answers, if it differs"};

enum {
    LINES_A_REPORT = 1 << 14,
    ONES_A_TURN = 1 << 20 /* that a member of a team reads before it learns them */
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
    size_t ones; /* in the lists */
} lesson;

/* What a source holds. */
typedef struct survey {
    shape units;
    uint64_t writes;
} survey;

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

/* Learns the lesson, and empties it. */
static void learn_lesson(lern_memory *memory, lesson *all, const arguments *given)
{
    learn_list(memory, &all->questions, &all->answers, option_threads(given));
    learn_list(memory, &all->alone, &all->alone, option_threads(given));
    pattern_list_free(&all->alone);
    pattern_list_free(&all->questions);
    pattern_list_free(&all->answers);
    *all = (lesson){0};
}

static void add_line(lesson *all, const pattern_line *line)
{
    if (line->question.count > 0)
        pattern_list_add(line->is_pair ? &all->questions : &all->alone, line->question, (lern_pattern){0});
    if (line->is_pair)
        pattern_list_add(&all->answers, line->answer, (lern_pattern){0});
    all->ones += line->question.count + (line->is_pair ? line->answer.count : 0);
}

static size_t units_for(lern_pattern pattern, size_t least)
{
    for (size_t i = 0; i < pattern.count; i++)
        least = pattern.positions[i] < least ? least : pattern.positions[i] + 1;
    return least;
}

/* Adds the patterns to `all`, unless it is NULL. If there is a `learner`, it learns them whenever they mount
 * up. Without `units`, the shape is the smallest square that holds every position. */
static survey read_source(const char *path, const arguments *given, shape units, lesson *all,
                          lern_memory *learner)
{
    pattern_reader in;
    pattern_reader_open(&in, path, given, units);
    uint64_t writes = 0;
    size_t side = 0;
    for (pattern_line line; pattern_reader_next(&in, &line);) {
        pattern_reader_check_both(&in, &line);
        writes += line.question.count * line.answer.count;
        if (in.units.inputs == 0)
            side = units_for(line.question, line.is_pair ? units_for(line.answer, side) : side);
        if (all)
            add_line(all, &line);
        if (all && learner && all->ones >= ONES_A_TURN)
            learn_lesson(learner, all, given);
        if (in.source.number % LINES_A_REPORT == 0)
            progress_count("read", in.source.number, "lines");
    }
    const survey found = {in.units.inputs > 0 ? in.units : (shape){side, side}, writes};
    pattern_reader_close(&in);
    if (found.units.inputs == 0)
        fail("%s has no patterns; give --units N to make an empty memory", input_name(path));
    return found;
}

/* The file is learnt at one go, so that rows kept as lists get exactly the room that they need. */
static lern_memory *learn_whole(lern_memory *memory, const char *path, const arguments *given, shape units)
{
    lesson all = {0};
    units = read_source(path, given, units, &all, NULL).units;
    if (!memory)
        check(lern_memory_new(&memory, units.inputs, units.outputs));
    learn_lesson(memory, &all, given);
    return memory;
}

/* The patterns may outweigh the share, so they are learnt a few at a time. */
static lern_memory *learn_share(const char *path, const arguments *given, survey found)
{
    lern_memory *share = NULL;
    lesson some = {0};
    check(
        lern_memory_new_share(&share, found.units.inputs, found.units.outputs, found.writes, &team.members));
    read_source(path, given, option_shape(given), &some, share);
    learn_lesson(share, &some, given);
    return share;
}

lern_memory *patterns_learn(lern_memory *memory, const char *path, const arguments *given)
{
    team_check_file(path);
    if (team_divides_matrix())
        return learn_share(path, given, read_source(path, given, option_shape(given), NULL, NULL));
    return learn_whole(memory, path, given, memory ? shape_of(memory) : option_shape(given));
}

void patterns_save(const lern_memory *memory, const char *path, const arguments *given)
{
    const lern_run saving = progress_begin("saving", option_threads(given));
    const lern_status status = lern_memory_save(memory, path, &saving);
    progress_end();
    check(status);
}

/* Gives the whole memory, mapped from every member's share. */
static lern_memory *join_shares(lern_memory *share, const arguments *given)
{
    const char *path = team_begin_scratch();
    patterns_save(share, path, given);
    lern_memory_free(share);
    lern_memory *whole = patterns_open(path, NULL);
    team_end_scratch();
    return whole;
}

lern_memory *patterns_open_or_learn(const char *path, const arguments *given, bool both_ways)
{
    if (!team.is_at_work)
        return is_learnt(path) ? patterns_open(path, given) : patterns_learn(NULL, path, given);
    const uint64_t text_bytes = team_check_file(path), copies = both_ways ? 2 : 1;
    if (is_learnt(path)) {
        lern_memory *memory = patterns_open(path, given);
        lern_memory_info info;
        check(lern_memory_describe(memory, &info));
        team_choose_division(info.bytes * (info.symmetric ? 1 : copies));
        return memory;
    }
    const survey found = read_source(path, given, option_shape(given), NULL, NULL);
    team_choose_division(text_bytes +
                         copies * lern_memory_bytes(found.units.inputs, found.units.outputs, found.writes));
    return team_divides_matrix() ? join_shares(learn_share(path, given, found), given)
                                 : learn_whole(NULL, path, given, option_shape(given));
}
