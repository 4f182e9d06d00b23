#include "patterns/recall.h"

#include "base/message.h"
#include "base/team.h"
#include "kinds/each.h"
#include "kinds/kind.h"
#include "patterns/source.h"

#include <stdlib.h>

static const option cues_option = {"each", 0, "FILE", "answer every line of this pattern file"};
static const option rule_option = {"method", 0, "NAME",
                                   "max (the default), threshold, top, iterative, bidirectional or winners"};
static const option k_option = {"results", 'k', "N",
                                "the ones in an answer (default: as learnt); alone, means top"};
static const option threshold_option = {"threshold", 0, "N",
                                        "the least sum; alone, means the threshold method"};
static const option cells_option = {"cells", 0, "N", "the units in a sub-vector; alone, means winners"};
static const option backward_option = {"backward", 0, NULL, "recall the question from its answer"};
static const option sums_option = {"sums", 0, NULL, "give every sum above 0"};
static const option familiar_option = {"familiar", 0, NULL,
                                       "say whether each pattern or pair has been learnt"};
static const option weights_option = {"weights", 0, NULL, "take no cue, and list the weights that are set"};

const option *const patterns_recall_options[] = {
    &cues_option, &rule_option,     &k_option,       &threshold_option, &cells_option,   &backward_option,
    &sums_option, &familiar_option, &weights_option, &units_option,     &outputs_option, &encoding_option,
    NULL};

enum {
    ROWS_AT_ONCE = 256,
    BATCH_CUES = 1 << 14,
    BATCH_UNITS = 1 << 26 /* bounds memory when every unit answers */
};

/* Fails if `mode` comes with an option of recall's that is not among `allowed`. */
static void check_alone(const arguments *given, const option *mode, size_t allowed)
{
    static const option *const others[] = {&cues_option, &backward_option,  &rule_option,
                                           &k_option,    &threshold_option, &cells_option,
                                           &sums_option, &familiar_option};
    for (size_t i = allowed; option_value(given, mode) && i < sizeof others / sizeof(const option *); i++)
        if (others[i] != mode && option_value(given, others[i]))
            fail("--%s does not go with --%s", others[i]->name, mode->name);
}

static void check_usage(const arguments *given)
{
    const char *each = option_value(given, &cues_option);
    check_alone(given, &weights_option, 0);
    check_alone(given, &familiar_option, 1);
    check_alone(given, &sums_option, 2);
    if (option_value(given, &weights_option) && given->operand_count > 1)
        fail("--weights takes no cue");
    if (given->operand_count == 1 && !each && !option_value(given, &weights_option))
        fail("recall needs a cue, such as 3 17 42, or --each FILE; see 'lern recall --help'");
    each_check(given);
}

static lern_memory_options recall_options(const arguments *given)
{
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    const size_t threshold =
        option_count(given, &threshold_option, option_value(given, &sums_option) ? 1 : 0);
    options.threshold = threshold < UINT32_MAX ? (uint32_t)threshold : UINT32_MAX;
    options.k = option_count(given, &k_option, 0);
    options.cells = option_count(given, &cells_option, 0);
    options.backward = option_value(given, &backward_option) != NULL;
    options.run.threads = option_threads(given);
    options.run.team = team.is_at_work ? &team.members : NULL;
    options.rule = options.cells ? LERN_RULE_WINNERS
                   : options.k   ? LERN_RULE_TOP
                   : threshold   ? LERN_RULE_THRESHOLD
                                 : LERN_RULE_MAX;
    if (option_value(given, &rule_option))
        check(lern_rule_parse(&options.rule, option_value(given, &rule_option)));
    if (options.k && (options.rule < LERN_RULE_TOP || options.rule == LERN_RULE_WINNERS))
        fail("-k is for the top, iterative and bidirectional methods, not %s", lern_rule_name(options.rule));
    if ((options.cells > 0) != (options.rule == LERN_RULE_WINNERS))
        fail("--cells N and the winners method go together");
    return options;
}

typedef struct recalling {
    const lern_memory *memory;
    lern_memory_options options;
    bool familiarity, numbered;
    writer *out;
    size_t batch_size;
    pattern_list cues, partners; /* the second are the answers, for familiarity */
    buffer numbers, scratch;
    lern_answers answers;
    uint64_t found;
} recalling;

static void add_columns(writer *out, const char *const *names)
{
    for (; *names; names++)
        writer_add_own_column(out, *names, COLUMN_NUMBER);
}

static int by_value(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Each of `order` is a sum, inverted, above a position. */
static void write_ranks(const recalling *self, size_t index, const uint64_t *order, size_t first,
                        size_t count)
{
    uint64_t cells[4 * ROWS_AT_ONCE], *cell = cells;
    for (size_t i = first; i < first + count; i++) {
        if (self->numbered)
            *cell++ = ((const uint64_t *)self->numbers.bytes)[index];
        *cell++ = i + 1;
        *cell++ = ~order[i] >> 32;
        *cell++ = (uint32_t)order[i];
    }
    write_rows_of_counts(self->out, cells, count);
}

/* Highest sum first, and then lowest position. */
static void write_answer(recalling *self, size_t index)
{
    const lern_pattern answer = lern_answers_at(&self->answers, index);
    const uint32_t *sums = self->answers.sums + self->answers.starts[index];
    uint64_t *order = (uint64_t *)buffer_room(&self->scratch, answer.count * sizeof *order);
    bool level = true;
    for (size_t i = 0; i < answer.count; i++) {
        order[i] = (uint64_t)~sums[i] << 32 | answer.positions[i];
        level &= sums[i] == sums[0];
    }
    if (!level)
        qsort(order, answer.count, sizeof *order, by_value);
    for (size_t first = 0; first < answer.count; first += ROWS_AT_ONCE)
        write_ranks(self, index, order, first,
                    answer.count - first < ROWS_AT_ONCE ? answer.count - first : ROWS_AT_ONCE);
    self->found += answer.count;
}

static void write_familiarity(recalling *self, const lern_patterns *cues)
{
    const lern_patterns partners = pattern_list_view(&self->partners);
    double *shares = (double *)buffer_room(&self->scratch, cues->count * sizeof *shares);
    check(lern_memory_familiarity(self->memory, cues, &partners, shares));
    for (size_t i = 0; i < cues->count; i++) {
        if (self->numbered)
            write_count(self->out, ((const uint64_t *)self->numbers.bytes)[i]);
        write_text(self->out, lern_text_of(shares[i] == 1 ? "yes" : "no"));
        write_score(self->out, shares[i]);
        self->found += shares[i] == 1;
    }
}

static void answer_batch(recalling *self)
{
    const lern_patterns cues = pattern_list_view(&self->cues);
    if (self->familiarity) {
        write_familiarity(self, &cues);
    } else {
        check(lern_memory_recall_many(self->memory, &cues, &self->options, &self->answers));
        for (size_t i = 0; team_leads() && i < cues.count; i++)
            write_answer(self, i);
    }
    pattern_list_clear(&self->cues);
    pattern_list_clear(&self->partners);
    self->numbers.size = 0;
}

/* Of a pair, the cue is the side that recall starts from. */
static lern_pattern cue_of(const recalling *self, const pattern_line *line)
{
    return self->options.backward ? line->answer : line->question;
}

static void check_line(const recalling *self, const pattern_reader *from, const pattern_line *line)
{
    if (self->familiarity)
        pattern_reader_check_both(from, line);
    else
        pattern_reader_check(from, cue_of(self, line),
                             self->options.backward ? from->units.outputs : from->units.inputs);
}

static void add_query(recalling *self, const pattern_line *line, const pattern_line *shared, uint64_t number)
{
    pattern_list_add(&self->cues, cue_of(self, line), cue_of(self, shared));
    if (self->familiarity)
        pattern_list_add(&self->partners, line->answer, shared->answer);
    buffer_add(&self->numbers, &number, sizeof number);
}

static void answer_file(recalling *self, const arguments *given, const pattern_line *shared)
{
    pattern_reader in;
    pattern_reader_open(&in, option_value(given, &cues_option), given, shape_of(self->memory));
    for (pattern_line line; pattern_reader_next(&in, &line);) {
        check_line(self, &in, &line);
        if (line.question.count > 0)
            add_query(self, &line, shared, in.source.number);
        const bool input_paused = lines_would_wait(&in.source);
        if (input_paused || self->cues.count == self->batch_size) {
            answer_batch(self);
            each_report(self->out, input_paused, in.source.number);
        }
    }
    pattern_reader_close(&in);
}

static void answer_cues(recalling *self, const arguments *given)
{
    static const char *const results[] = {"query", "rank", "score", "id", NULL};
    static const char *const verdicts[] = {"query", "familiar", "share", NULL};
    const bool each = option_value(given, &cues_option) != NULL;
    self->numbered = each || !writer_is_for_people(self->out);
    add_columns(self->out, (self->familiarity ? verdicts : results) + !self->numbered);
    pattern_reader typed = {.units = shape_of(self->memory)};
    const pattern_line shared = pattern_reader_operands(&typed, given);
    check_line(self, &typed, &shared);
    if (each)
        answer_file(self, given, &shared);
    else
        add_query(self, &shared, &(pattern_line){0}, 1);
    answer_batch(self);
    pattern_reader_close(&typed);
}

static void write_weights(recalling *self)
{
    add_columns(self->out, (const char *const[]){"input", "output", NULL});
    const size_t inputs = lern_memory_inputs(self->memory);
    for (size_t first = 0; first < inputs; first += self->batch_size) {
        const size_t count = inputs - first < self->batch_size ? inputs - first : self->batch_size;
        check(lern_memory_weights(self->memory, first, count, &self->answers));
        for (size_t input = 0; input < count; input++) {
            const lern_pattern outputs = lern_answers_at(&self->answers, input);
            for (size_t i = 0; i < outputs.count; i++, self->found++) {
                write_count(self->out, first + input);
                write_count(self->out, outputs.positions[i]);
            }
        }
    }
}

int patterns_recall(const arguments *given, const char *path)
{
    check_usage(given);
    recalling self = {.options = recall_options(given),
                      .familiarity = option_value(given, &familiar_option) != NULL,
                      .out = writer_new(given)};
    lern_memory *memory = patterns_open_or_learn(
        path, given, self.options.backward || self.options.rule == LERN_RULE_BIDIRECTIONAL);
    const size_t fitting =
        BATCH_UNITS / (self.options.backward ? lern_memory_inputs(memory) : lern_memory_outputs(memory));
    self.memory = memory;
    self.batch_size = fitting < BATCH_CUES ? fitting : BATCH_CUES;
    /* Weights and familiarity need no thresholds, and the leader looks them up alone. */
    const bool lists_weights = option_value(given, &weights_option) != NULL;
    if (lists_weights && team_leads())
        write_weights(&self);
    else if (!lists_weights && (team_leads() || !self.familiarity))
        answer_cues(&self, given);
    const bool silent = self.found == 0 && !self.familiarity && writer_is_for_people(self.out);
    writer_close(self.out);
    if (silent)
        note("nothing found");

    pattern_list_free(&self.cues);
    pattern_list_free(&self.partners);
    buffer_free(&self.numbers);
    buffer_free(&self.scratch);
    lern_answers_free(&self.answers);
    lern_memory_free(memory);
    return self.found > 0 ? STATUS_DONE : STATUS_NOTHING_FOUND;
}
