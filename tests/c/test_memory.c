/* The pattern memory's rules against a plain model, and its capacity against the forecast. */
#include "pattern_model.h"

#include "base/alloc.h"
#include "kernel/kernel.h"
#include "matrix/pattern.h"

#include <lern/sizing.h>

#include <math.h>
#include <pthread.h>

/* Bitmaps within a word, a line and a strip, and past them; bitmaps of two blocks; lists. */
static const size_t shapes[][2] = {{60, 60},    {540, 540},   {120, 4200},
                                   {60, 70020}, {9000, 9000}, {1200, 70020}};

static size_t rounded(double mean)
{
    return mean < 1 ? 1 : (size_t)lround(mean);
}

static void check_recalls(const model *plain, const lern_memory *memory, lern_random *random, int trials)
{
    static uint32_t sums[70020];
    lern_answers answers = {0};
    lern_memory_info info;
    assert_ok(lern_memory_describe(memory, &info));
    for (int trial = 0; trial < trials; trial++) {
        lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
        options.rule = (lern_rule)(trial % (LERN_RULE_WINNERS + 1));
        const int side = options.backward = lern_random_below(random, 2);
        options.k = 1 + lern_random_below(random, 8);
        options.threshold = lern_random_below(random, 3) ? 0 : lern_random_below(random, 4);
        options.cells = CELLS * plain->units[!side] / UNITS;
        options.rounds = 1 + lern_random_below(random, 4);
        if (options.rule == LERN_RULE_ITERATIVE && !plain->symmetric)
            continue;
        uint32_t positions[90];
        uint64_t count = 0;
        const unit_set cue = draw(plain, side, random, trial % 7 ? 4 : 90, positions, &count);
        const size_t means[2] = {rounded(info.question_ones), rounded(info.answer_ones)};
        assert_ok(lern_memory_recall(memory, (lern_pattern){positions, count}, &options, &answers));
        const unit_set expected =
            plain_recall(plain, cue, &options, means[0] == means[1] ? options.k : means[side]);
        assert_units(plain, !side, lern_answers_at(&answers, 0), expected);
        assert_ok(lern_memory_sums(memory, (lern_pattern){positions, count}, side, sums));
        for (size_t i = 0; i < answers.starts[1]; i++)
            assert_int_equal(answers.sums[i], sums[answers.positions[i]]);
        for (size_t unit = 0; unit < UNITS; unit++)
            assert_int_equal(sums[real_position(plain, !side, unit)], sum_at(plain, side, cue, unit));
    }
    lern_answers_free(&answers);
}

static void every_rule_matches_the_model(void **state)
{
    (void)state;
    lern_random random = {1};
    const lern_kernel *usual = lern_kernel_chosen();
    for (size_t trial = 0; trial < 2 * sizeof shapes / sizeof *shapes; trial++) {
        const size_t *shape = shapes[trial / 2];
        model plain = {{shape[0], shape[1]}, .symmetric = shape[0] == shape[1] && trial % 2};
        lern_memory *memory = NULL;
        assert_ok(lern_memory_new(&memory, shape[0], shape[1]));
        check_recalls(&plain, memory, &random, 3);
        for (const lern_kernel *const *kernel = lern_kernels(); *kernel; kernel++) {
            lern_kernel_choose(*kernel);
            assert_ok(teach(&plain, memory, &random, 25));
            check_recalls(&plain, memory, &random, *kernel == &lern_kernel_plain ? 6 : 60);
            assert_same_weights(&plain, memory);
        }
        lern_memory_info info;
        assert_ok(lern_memory_describe(memory, &info));
        assert_int_equal(info.dense, trial < 8);
        lern_memory_free(memory);
    }
    lern_kernel_choose(usual);
}

static void familiarity_is_the_share_of_weights_set(void **state)
{
    (void)state;
    lern_memory *memory = NULL;
    assert_ok(lern_memory_new(&memory, 10, 10));
    assert_ok(lern_memory_learn(memory, &(lern_patterns){(uint32_t[]){1, 2, 3}, 1, .ones = 3}, NULL, NULL));
    double shares[4];
    const lern_patterns asked = {(uint32_t[]){3, 1, 1, 1, 4, 7}, 4, .starts = (uint64_t[]){0, 3, 5, 6, 6}};
    assert_ok(lern_memory_familiarity(memory, &asked, NULL, shares));
    assert_memory_equal(shares, ((double[]){1, 0.25, 0, 0}), sizeof shares);
    lern_memory_free(memory);
}

typedef struct filled {
    lern_memory *memory;
    uint32_t *questions, *answers;
    size_t ones;
} filled;

static filled fill(size_t units, size_t ones, size_t count, bool symmetric, const lern_run *run)
{
    uint64_t seed = 5;
    filled made = {.questions = lern_alloc(2 * count * ones, sizeof(uint32_t)), .ones = ones};
    made.answers = symmetric ? made.questions : made.questions + count * ones;
    assert_ok(lern_patterns_random(made.questions, 2 * count, units, ones, &seed));
    assert_ok(lern_memory_new(&made.memory, units, units));
    assert_ok(lern_memory_learn(made.memory, &(lern_patterns){made.questions, count, .ones = ones},
                                &(lern_patterns){made.answers, count, .ones = ones}, run));
    return made;
}

static void empty(filled *made)
{
    lern_memory_free(made->memory);
    lern_free(made->questions);
}

/* From the first half of each question. */
static double measured_noise(const filled *made, size_t count, lern_rule rule)
{
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    options.rule = rule;
    lern_answers answers = {0};
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        assert_ok(lern_memory_recall(made->memory,
                                     (lern_pattern){made->questions + i * made->ones, made->ones / 2},
                                     &options, &answers));
        wrong += answers.starts[1] + made->ones;
        for (size_t at = 0; at < answers.starts[1] * made->ones; at++)
            wrong -=
                answers.positions[at / made->ones] == made->answers[i * made->ones + at % made->ones] ? 2 : 0;
    }
    lern_answers_free(&answers);
    return (double)wrong / (double)(count * made->ones);
}

static void noise_agrees_with_the_forecast(void **state)
{
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        const size_t count = trial < 2 ? 22000 : 40000;
        const lern_design design = {4096, 4096, 12, 12, .symmetric = trial % 2};
        lern_forecast forecast;
        lern_memory_info info;
        filled made = fill(4096, 12, count, design.symmetric, NULL);
        assert_ok(lern_design_forecast(&design, count, &forecast));
        assert_ok(lern_memory_describe(made.memory, &info));
        assert_true(fabs(measured_noise(&made, 22000, LERN_RULE_MAX) / forecast.noise - 1) < 0.06);
        assert_true(fabs(info.load / forecast.load - 1) < 0.002);
        assert_true(fabs(info.half_cue_noise / forecast.noise - 1) < 0.01);
        empty(&made);
    }
}

static void better_rules_hold_twice_as_many(void **state)
{
    (void)state;
    for (int symmetric = 0; symmetric < 2; symmetric++) {
        filled made = fill(4096, 12, 45000, symmetric, NULL);
        assert_true(measured_noise(&made, 10000, symmetric ? LERN_RULE_ITERATIVE : LERN_RULE_BIDIRECTIONAL) <
                    0.01);
        empty(&made);
    }
}

static void assert_same_answers(const lern_answers *a, const lern_answers *b)
{
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->starts, b->starts, (a->count + 1) * sizeof *a->starts);
    assert_memory_equal(a->positions, b->positions, a->starts[a->count] * sizeof *a->positions);
    assert_memory_equal(a->sums, b->sums, a->starts[a->count] * sizeof *a->sums);
}

/* The smaller memory is grouped by row; the next turns from lists to bitmaps; the last stays as lists. */
static void batches_and_threads_change_nothing(void **state)
{
    (void)state;
    for (size_t units = 3000; units <= 27000; units *= 3) {
        const size_t count = 4000, ones = 9;
        filled whole = fill(units, ones, count, false, &(lern_run){.threads = 3});
        lern_memory *singly = NULL;
        assert_ok(lern_memory_new(&singly, units, units));
        for (size_t i = 0; i < count; i++)
            assert_ok(lern_memory_learn(singly, &(lern_patterns){whole.questions + i * ones, 1, .ones = ones},
                                        &(lern_patterns){whole.answers + i * ones, 1, .ones = ones}, NULL));
        lern_answers a = {0}, b = {0};
        assert_ok(lern_memory_weights(whole.memory, 0, units, &a));
        assert_ok(lern_memory_weights(singly, 0, units, &b));
        assert_same_answers(&a, &b);
        lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
        options.backward = true;
        const lern_patterns cues = {whole.answers, count, .ones = 3};
        options.run.threads = 1;
        assert_ok(lern_memory_recall_many(whole.memory, &cues, &options, &a));
        options.run.threads = 3;
        assert_ok(lern_memory_recall_many(singly, &cues, &options, &b));
        assert_same_answers(&a, &b);

        /* Once warm, a single recall allocates nothing. */
        const lern_pattern cue = {whole.questions, ones};
        assert_ok(lern_memory_recall(whole.memory, cue, NULL, &a));
        lern_alloc_fail_after(0);
        assert_ok(lern_memory_recall(whole.memory, cue, NULL, &a));
        assert_int_equal(lern_alloc_fail_after(-1), 0);
        lern_answers_free(&a);
        lern_answers_free(&b);
        lern_memory_free(singly);
        empty(&whole);
    }
}

enum {
    CHANGES = 300
};

/* Some positions share their low bits, and the longest pattern is too long to be searched for repeats. */
static void order_and_repeats_do_not_change_the_file(void **state)
{
    (void)state;
    const size_t sizes[] = {1, 2, 17, 128, 129, 255, 256, 300};
    for (size_t trial = 0; trial < sizeof sizes / sizeof *sizes; trial++) {
        const size_t ones = sizes[trial];
        uint32_t rising[2 * 300], falling[300];
        for (size_t i = 0; i < ones; i++)
            rising[i] = rising[ones + i] = falling[ones - 1 - i] = (uint32_t)(i * 128);
        const lern_patterns plain = {rising, 1, .ones = ones}, turned = {falling, 1, .ones = ones},
                            once_more = {rising, 1, .ones = ones + 1}, twice = {rising, 1, .ones = 2 * ones};
        const lern_patterns *const pairs[][2] = {
            {&plain}, {&plain, &turned}, {&twice}, {&turned, &once_more}};
        lern_bytes files[4];
        for (size_t i = 0; i < 4; i++) {
            lern_memory *memory = NULL;
            lern_memory_info info;
            assert_ok(lern_memory_new(&memory, 300 * 128, 300 * 128));
            assert_ok(lern_memory_learn(memory, pairs[i][0], pairs[i][1], NULL));
            assert_ok(lern_memory_describe(memory, &info));
            assert_true(info.symmetric && info.question_ones == (double)ones &&
                        info.answer_ones == (double)ones);
            assert_ok(lern_memory_pack(memory, &files[i], NULL));
            assert_true(files[i].size == files[0].size &&
                        memcmp(files[i].data, files[0].data, files[0].size) == 0);
            /* This pair shares all but one position. */
            falling[ones / 2]++;
            assert_ok(lern_memory_learn(memory, &plain, &turned, NULL));
            falling[ones / 2]--;
            assert_ok(lern_memory_describe(memory, &info));
            assert_false(info.symmetric);
            lern_memory_free(memory);
        }
        for (size_t i = 0; i < 4; i++)
            lern_bytes_free(&files[i]);
    }
}

/* Shapes whose bands have many rows, one row, and a last one that is short; patterns of every size. */
static void grouping_by_bands_loses_no_weight(void **state)
{
    (void)state;
    enum {
        PAIRS = 5000,
        MOST_ONES = 36
    };
    static uint32_t positions[2][PAIRS * MOST_ONES];
    static uint64_t starts[2][PAIRS + 1];
    const uint32_t sizes[][2] = {{9001, 300}, {3001, 2500}, {259, 40000}};
    lern_random random = {8};
    for (size_t trial = 0; trial < 6; trial++) {
        const uint32_t *units = sizes[trial / 2];
        lern_patterns sides[2];
        for (size_t side = 0; side < 2; side++) {
            assert_ok(lern_patterns_random(positions[side], (size_t)PAIRS * MOST_ONES / 250, units[side], 250,
                                           &random.state));
            for (size_t i = 0; i < PAIRS; i++)
                starts[side][i + 1] = starts[side][i] + lern_random_below(&random, MOST_ONES);
            sides[side] = (lern_patterns){positions[side], PAIRS, trial % 2 ? starts[side] : NULL, 25};
        }
        lern_memory *memories[2] = {0};
        lern_bytes files[2];
        for (size_t i = 0; i < 2; i++)
            assert_ok(lern_memory_new(&memories[i], units[0], units[1]));
        assert_ok(lern_memory_learn(memories[0], &sides[0], &sides[1], &(lern_run){.threads = 3}));
        for (size_t i = 0; i < PAIRS; i++) {
            const lern_patterns question = lern_patterns_part(&sides[0], i, 1),
                                answer = lern_patterns_part(&sides[1], i, 1);
            assert_ok(lern_memory_learn(memories[1], &question, &answer, NULL));
        }
        for (size_t i = 0; i < 2; i++) {
            assert_ok(lern_memory_pack(memories[i], &files[i], NULL));
            lern_memory_free(memories[i]);
        }
        assert_true(files[0].size == files[1].size &&
                    memcmp(files[0].data, files[1].data, files[0].size) == 0);
        lern_bytes_free(&files[0]);
        lern_bytes_free(&files[1]);
    }
}

static void *learn_whole_pairs(void *memory)
{
    for (uint32_t i = 0; i < CHANGES; i++)
        if (lern_memory_learn(memory, &(lern_patterns){(uint32_t[]){2 * i, 2 * i + 1}, 2, .ones = 1},
                              &(lern_patterns){(uint32_t[]){7, 7}, 2, .ones = 1}, NULL) != LERN_OK)
            return memory;
    return NULL;
}

static void a_reader_sees_each_change_whole(void **state)
{
    (void)state;
    lern_memory *memory = NULL;
    assert_ok(lern_memory_new(&memory, 9000, 9000));
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    options.backward = true;
    lern_answers answers = {0};
    pthread_t learner;
    assert_int_equal(pthread_create(&learner, NULL, learn_whole_pairs, memory), 0);
    for (size_t i = 0; i < 10 * CHANGES; i++) {
        assert_ok(lern_memory_recall(memory, (lern_pattern){(uint32_t[]){7}, 1}, &options, &answers));
        assert_int_equal(answers.starts[1] % 2, 0);
    }
    void *failed = NULL;
    pthread_join(learner, &failed);
    assert_null(failed);
    assert_ok(lern_memory_recall(memory, (lern_pattern){(uint32_t[]){7}, 1}, &options, &answers));
    assert_int_equal(answers.starts[1], 2 * CHANGES);
    lern_answers_free(&answers);
    lern_memory_free(memory);
}

static bool cancel(void *context, uint64_t done, uint64_t total)
{
    (void)context, (void)done, (void)total;
    return false;
}

static void refusals_change_nothing(void **state)
{
    (void)state;
    lern_memory *memory = NULL, *other = NULL;
    assert_fails(lern_memory_new(&memory, 0, 5), LERN_INVALID, "inputs, not 0");
    assert_fails(lern_memory_new(&memory, 5, (size_t)LERN_MAX_UNITS + 1), LERN_TOO_LARGE, "outputs");
    assert_ok(lern_memory_new(&memory, 1000000, 50));
    assert_ok(lern_memory_new(&other, 50, 50));
    const lern_patterns good = {(uint32_t[]){1, 2}, 2, .ones = 1}, bad = {(uint32_t[]){1, 50}, 2, .ones = 1};
    assert_fails(lern_memory_learn(memory, &good, &bad, NULL), LERN_INVALID, "answer 1 has position 50");
    assert_fails(lern_memory_learn(memory, &good, NULL, NULL), LERN_INVALID, "with itself");
    assert_fails(lern_memory_learn(memory, &good, &(lern_patterns){0}, NULL), LERN_INVALID,
                 "2 questions but 0");
    assert_fails(
        lern_memory_learn(other, &(lern_patterns){good.positions, 1, (uint64_t[]){1, 0}, 0}, NULL, NULL),
        LERN_INVALID, "ends before it starts");
    assert_fails(lern_memory_learn(memory, &good, &good, &(lern_run){.progress = cancel}), LERN_CANCELLED,
                 "cancel");
    assert_fails(lern_memory_merge(memory, other), LERN_INVALID, "cannot merge");
    lern_memory_set_limit(memory, 1000000);
    assert_fails(lern_memory_learn(memory, &good, &good, NULL), LERN_TOO_LARGE, "would need 0.064 GB");
    lern_memory_info info;
    assert_ok(lern_memory_describe(memory, &info));
    assert_int_equal(info.patterns + info.weights, 0);

    lern_answers answers = {0};
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    assert_fails(lern_memory_recall_many(other, &bad, NULL, &answers), LERN_INVALID, "cue 1 has position 50");
    options.rule = LERN_RULE_ITERATIVE;
    assert_fails(lern_memory_recall_many(memory, &good, &options, &answers), LERN_INVALID,
                 "use bidirectional");
    options.rule = LERN_RULE_WINNERS;
    assert_fails(lern_memory_recall_many(memory, &good, &options, &answers), LERN_INVALID, "divides the 50");
    assert_fails(lern_memory_weights(other, 49, 2, &answers), LERN_INVALID, "among 50");
    lern_answers_free(&answers);
    lern_memory_free(memory);
    lern_memory_free(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_matches_the_model),
        cmocka_unit_test(familiarity_is_the_share_of_weights_set),
        cmocka_unit_test(noise_agrees_with_the_forecast),
        cmocka_unit_test(better_rules_hold_twice_as_many),
        cmocka_unit_test(batches_and_threads_change_nothing),
        cmocka_unit_test(order_and_repeats_do_not_change_the_file),
        cmocka_unit_test(grouping_by_bands_loses_no_weight),
        cmocka_unit_test(a_reader_sees_each_change_whole),
        cmocka_unit_test(refusals_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
