/* Reading a pattern memory: recalls in batches, raw sums, familiarity and the weights themselves. */
#include "base/error.h"
#include "base/pool.h"
#include "memory/rules.h"

#include <string.h>

enum {
    CUES_A_TASK = 512 /* at the fastest, about the time it takes to start a thread */
};

void lern_answers_free(lern_answers *answers)
{
    if (!answers)
        return;
    lern_free(answers->starts);
    lern_free(answers->positions);
    lern_free(answers->sums);
    *answers = (lern_answers){0};
}

static lern_status reserve_units(lern_answers *answers, size_t wanted)
{
    lern_units room = {answers->positions, answers->sums, 0, answers->capacity};
    const lern_status status = lern_units_reserve(&room, wanted);
    answers->positions = room.positions;
    answers->sums = room.sums;
    answers->capacity = room.capacity;
    return status;
}

/* Empties `answers`, with room for the starts of `count`. */
static lern_status begin_answers(lern_answers *answers, size_t count)
{
    answers->count = 0;
    if (count >= answers->start_capacity)
        LERN_TRY(lern_grow(&answers->starts, &answers->start_capacity, count + 1, sizeof *answers->starts));
    answers->starts[0] = 0;
    return reserve_units(answers, count);
}

static inline lern_status add_answer(lern_answers *answers, const lern_units *units)
{
    const size_t start = answers->starts[answers->count];
    if (start + units->count > answers->capacity)
        LERN_TRY(reserve_units(answers, start + units->count));
    if (units->count > 0) {
        memcpy(answers->positions + start, units->positions, units->count * sizeof *units->positions);
        memcpy(answers->sums + start, units->sums, units->count * sizeof *units->sums);
    }
    answers->starts[++answers->count] = start + units->count;
    return LERN_OK;
}

typedef struct batch {
    const lern_memory *memory;
    const lern_patterns *cues;
    lern_rule_plan plan;
    lern_answers *answers;
    lern_answers *parts; /* one for each task, if threads share them */
} batch;

static lern_status recall_some(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const batch *work = context;
    const size_t first = task * CUES_A_TASK, end = lern_min(first + CUES_A_TASK, work->cues->count);
    /* A local copy, as neighbouring parts share a cache line. */
    lern_answers answers = work->parts ? (lern_answers){0} : *work->answers;
    lern_recaller *recaller = lern_recaller_take(work->memory);
    lern_status status = !recaller     ? LERN_NO_MEMORY
                         : work->parts ? begin_answers(&answers, end - first)
                                       : LERN_OK;
    for (size_t i = first; i < end && status == LERN_OK; i++) {
        const lern_pattern ahead = i + 1 < end ? lern_patterns_at(work->cues, i + 1) : (lern_pattern){0};
        status = lern_rule_apply(&work->plan, recaller, lern_patterns_at(work->cues, i), ahead);
        if (status == LERN_OK)
            status = add_answer(&answers, &recaller->first);
    }
    *(work->parts ? &work->parts[task] : work->answers) = answers;
    lern_recaller_return(work->memory, recaller);
    return status;
}

static lern_status add_part(lern_answers *answers, const lern_answers *part)
{
    for (size_t i = 0; i < part->count; i++) {
        const size_t start = part->starts[i];
        const lern_units units = {part->positions + start, part->sums + start, part->starts[i + 1] - start,
                                  0};
        LERN_TRY(add_answer(answers, &units));
    }
    return LERN_OK;
}

static lern_status run_batch(batch *work, const lern_run *wanted)
{
    const size_t tasks = (work->cues->count + CUES_A_TASK - 1) / CUES_A_TASK;
    if (tasks == 1)
        return recall_some(work, 0, 0);
    const lern_run run = {lern_pool_size(wanted, tasks), wanted->progress, wanted->context};
    if (run.threads > 1 && !(work->parts = lern_alloc_zeroed(tasks, sizeof *work->parts)))
        return LERN_NO_MEMORY;
    lern_status status = lern_pool_run(&run, tasks, recall_some, work);
    for (size_t task = 0; work->parts && task < tasks; task++) {
        if (status == LERN_OK)
            status = add_part(work->answers, &work->parts[task]);
        lern_answers_free(&work->parts[task]);
    }
    lern_free(work->parts);
    return status;
}

static lern_status recall(batch *work, const lern_memory_options *options)
{
    const lern_memory *memory = work->memory;
    LERN_TRY(lern_check_options_version(options->version));
    LERN_TRY(lern_patterns_check(work->cues, options->backward ? memory->outputs : memory->inputs, "cue"));
    LERN_TRY(begin_answers(work->answers, work->cues->count));
    LERN_TRY(
        lern_memory_begin_reading(memory, options->backward || options->rule == LERN_RULE_BIDIRECTIONAL));
    lern_status status = lern_rule_plan_make(&work->plan, memory, options);
    if (status == LERN_OK)
        status = run_batch(work, &options->run);
    lern_memory_end_reading(memory);
    return status;
}

lern_status lern_memory_recall_many(const lern_memory *memory, const lern_patterns *cues,
                                    const lern_memory_options *options, lern_answers *answers)
{
    static const lern_memory_options defaults = LERN_MEMORY_OPTIONS_INIT;
    batch work = {memory, cues, .answers = answers};
    const lern_status status = recall(&work, options ? options : &defaults);
    if (status != LERN_OK)
        answers->count = 0;
    return status;
}

lern_status lern_memory_recall(const lern_memory *memory, lern_pattern cue,
                               const lern_memory_options *options, lern_answers *answers)
{
    const lern_patterns only = lern_patterns_of(cue);
    return lern_memory_recall_many(memory, &only, options, answers);
}

lern_status lern_memory_weights(const lern_memory *memory, size_t first, size_t count, lern_answers *rows)
{
    rows->count = 0;
    if (first > memory->inputs || count > memory->inputs - first)
        return lern_fail(LERN_INVALID, "there are not %zu rows from row %zu on, among %zu", count, first,
                         memory->inputs);
    uint32_t *inputs = lern_alloc(count, sizeof *inputs);
    if (!inputs)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        inputs[i] = (uint32_t)(first + i);
    /* A cue of one unit recalls its row. */
    const lern_status status =
        lern_memory_recall_many(memory, &(lern_patterns){inputs, count, .ones = 1}, NULL, rows);
    lern_free(inputs);
    return status;
}

lern_status lern_memory_sums(const lern_memory *memory, lern_pattern cue, bool backward, uint32_t *sums)
{
    const lern_patterns only = lern_patterns_of(cue);
    LERN_TRY(lern_patterns_check(&only, backward ? memory->outputs : memory->inputs, "cue"));
    LERN_TRY(lern_memory_begin_reading(memory, backward));
    lern_recaller *recaller = lern_recaller_take(memory);
    lern_status status = recaller ? lern_tally_distinct(recaller->tally, &cue) : LERN_NO_MEMORY;
    if (status == LERN_OK)
        status = lern_tally_sums(recaller->tally, lern_memory_side(memory, backward), cue, (lern_pattern){0},
                                 sums);
    lern_recaller_return(memory, recaller);
    lern_memory_end_reading(memory);
    return status;
}

static lern_status share_of(const lern_weights *weights, lern_recaller *recaller, lern_pattern question,
                            lern_pattern answer, double *share)
{
    *share = 0;
    if (question.count == 0 || answer.count == 0)
        return LERN_OK;
    lern_units *units = &recaller->first;
    LERN_TRY(lern_units_set(units, answer));
    LERN_TRY(lern_tally_distinct(recaller->tally, &question));
    LERN_TRY(lern_tally_sums(recaller->tally, weights, question, lern_units_pattern(units), units->sums));
    uint64_t set = 0;
    for (size_t i = 0; i < units->count; i++)
        set += units->sums[i];
    *share = (double)set / (double)(question.count * units->count);
    return LERN_OK;
}

lern_status lern_memory_familiarity(const lern_memory *memory, const lern_patterns *questions,
                                    const lern_patterns *answers, double *shares)
{
    LERN_TRY(lern_memory_check_pairs(memory, questions, answers));
    (void)lern_memory_begin_reading(memory, false);
    lern_recaller *recaller = lern_recaller_take(memory);
    lern_status status = recaller ? LERN_OK : LERN_NO_MEMORY;
    for (size_t i = 0; i < questions->count && status == LERN_OK; i++)
        status = share_of(&memory->forward, recaller, lern_patterns_at(questions, i),
                          lern_patterns_at(answers ? answers : questions, i), &shares[i]);
    lern_recaller_return(memory, recaller);
    lern_memory_end_reading(memory);
    return status;
}
