/* Pattern memories, as a kind of memory. */
#include "kinds/kind.h"

#include "base/message.h"
#include "base/team.h"
#include "input/reader.h"
#include "patterns/recall.h"
#include "patterns/source.h"

#include <inttypes.h>
#include <unistd.h>

#define WORRYING_NOISE 0.1

static void report(const lern_memory *memory, const char *target)
{
    lern_memory_info info;
    check(lern_memory_describe(memory, &info));
    /* A few patterns in a tiny memory are an experiment, whose noise is no news. */
    if (info.half_cue_noise > WORRYING_NOISE && info.patterns > info.inputs)
        note("%s is filling up: %.0f%% of its weights are set, and half a cue will give about %.2g false "
             "ones for "
             "each true one; see 'lern size --help'",
             target, 100 * info.load, info.half_cue_noise);
    else if (isatty(STDERR_FILENO))
        note("%s holds %" PRIu64 " pattern%s", target, info.patterns, info.patterns == 1 ? "" : "s");
}

static void save(lern_memory *memory, const arguments *given, const char *target)
{
    patterns_save(memory, target, given);
    if (team_divides_matrix()) {
        lern_memory_free(memory);
        memory = team_leads() ? patterns_open(target, NULL) : NULL;
    }
    if (memory)
        report(memory, target);
    lern_memory_free(memory);
}

static void learn(const arguments *given, const char *source, const char *target)
{
    save(patterns_learn(NULL, source, given), given, target);
}

static void append(const arguments *given, const char *source, const char *target)
{
    save(patterns_learn(patterns_open(target, given), source, given), given, target);
}

static void merge(const arguments *given, const char *target)
{
    lern_memory *memory = patterns_open(given->operands[0], NULL);
    for (size_t i = 1; i < given->operand_count; i++) {
        lern_memory *other = patterns_open(given->operands[i], NULL);
        if (lern_memory_merge(memory, other) != LERN_OK)
            fail("%s: %s", input_name(given->operands[i]), lern_error());
        lern_memory_free(other);
    }
    save(memory, given, target);
}

static void describe(writer *out, const char *path)
{
    static const char *const facts[] = {
        "kind",    "inputs", "outputs",        "patterns",        "symmetric", "question_ones", "answer_ones",
        "weights", "load",   "half_cue_noise", "whole_cue_noise", "form",      "bytes"};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        writer_add_own_column(out, facts[i], COLUMN_TEXT);

    lern_memory *memory = patterns_open(path, NULL);
    lern_memory_info info;
    check(lern_memory_describe(memory, &info));
    write_text(out, lern_text_of(patterns_kind.name));
    write_count(out, info.inputs);
    write_count(out, info.outputs);
    write_count(out, info.patterns);
    write_text(out, lern_text_of(info.symmetric ? "yes" : "no"));
    write_score(out, info.question_ones);
    write_score(out, info.answer_ones);
    write_count(out, info.weights);
    write_score(out, info.load);
    write_score(out, info.half_cue_noise);
    write_score(out, info.whole_cue_noise);
    write_text(out, lern_text_of(info.dense ? "bitmaps" : "lists"));
    write_count(out, info.bytes);
    lern_memory_free(memory);
}

const memory_kind patterns_kind = {
    .name = "patterns",
    .noun = "a pattern memory",
    .stored_as = LERN_KIND_PATTERNS,
    .suits_teams = true,
    .learn_usage =
        {
            .description =
                "SOURCE has a line of active positions, from 0, for each pattern: '3 17 42' is stored with\n"
                "itself, and '3 17 42 -> 5 8' is a question with its answer.\n",
            .examples =
                "  echo '3 17 42 -> 5 8' | lern learn - --as patterns --units 100 -o pair.lern\n"
                "  lern random 20000 --units 4096 --ones 12 | lern learn - --as patterns -o random.lern\n",
            .options = (const option *const[]){&units_option, &outputs_option, &encoding_option, NULL},
        },
    .recall_usage =
        {
            .description =
                "The cue is a list of active positions. Each line of the result is an active position of\n"
                "the answer, with its sum as the score.\n",
            .examples = "  lern recall pair.lern 3 17\n"
                        "  lern recall pair.lern 5 8 --backward\n"
                        "  lern recall pair.lern --familiar '3 17 42 -> 5 8'\n"
                        "  lern random 5 --units 4096 --ones 12 | cut -d ' ' -f 1-6 | lern recall "
                        "random.lern --each -\n",
            .options = patterns_recall_options,
        },
    .learn = learn,
    .append = append,
    .recall = patterns_recall,
    .info = describe,
    .merge = merge,
};
