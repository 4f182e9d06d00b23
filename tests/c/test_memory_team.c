/* Teams, here of threads, and sets of shards give the answers that an ordinary memory does. */
#include "check.h"

#include "base/alloc.h"
#include "base/random.h"

#include <lern/memory.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_MEMBERS = 5,
    PAIRS = 60,
    ONES = 6,
    USED_UNITS = 50, /* few, so that sums often tie */
    QUESTIONS = 2 * (LERN_RULE_WINNERS + 1) * 2
};

static char path[] = "/tmp/lern-team-XXXXXX";

/* ---- A team of threads ---- */

typedef struct member {
    lern_team team;
    lern_status (*job)(const lern_run *run);
    lern_status status;
} member;

static pthread_barrier_t barriers[LERN_TEAM_CHANNELS];
static const void *offered[LERN_TEAM_CHANNELS][MOST_MEMBERS];

static void gather(void *context, unsigned channel, const void *own, size_t bytes, void *all)
{
    const lern_team *team = context;
    offered[channel][team->rank] = own;
    pthread_barrier_wait(&barriers[channel]);
    for (size_t rank = 0; rank < team->size; rank++)
        memcpy((char *)all + rank * bytes, offered[channel][rank], bytes);
    pthread_barrier_wait(&barriers[channel]);
}

static void sum(void *context, unsigned channel, uint64_t *values, size_t count)
{
    const lern_team *team = context;
    uint64_t *all = calloc(count * team->size + 1, sizeof *all);
    gather(context, channel, values, count * sizeof *values, all);
    memset(values, 0, count * sizeof *values);
    for (size_t i = 0; i < count * team->size; i++)
        values[i % count] += all[i];
    free(all);
}

static void *take_part(void *context)
{
    member *self = context;
    self->status = self->job(&(lern_run){.threads = 1, .team = &self->team});
    return NULL;
}

static lern_status run_team(unsigned size, bool divides_matrix, lern_status (*job)(const lern_run *run))
{
    member members[MOST_MEMBERS];
    pthread_t threads[MOST_MEMBERS];
    lern_status status = LERN_OK;
    for (size_t i = 0; i < LERN_TEAM_CHANNELS; i++)
        pthread_barrier_init(&barriers[i], NULL, size);
    for (unsigned rank = 0; rank < size; rank++) {
        members[rank] =
            (member){{rank, size, divides_matrix, sum, gather, .context = &members[rank].team}, .job = job};
        assert_int_equal(pthread_create(&threads[rank], NULL, take_part, &members[rank]), 0);
    }
    for (unsigned rank = 0; rank < size; rank++) {
        pthread_join(threads[rank], NULL);
        status = status == LERN_OK ? members[rank].status : status;
    }
    for (size_t i = 0; i < LERN_TEAM_CHANNELS; i++)
        pthread_barrier_destroy(&barriers[i]);
    return status;
}

/* ---- The memory in hand ---- */

static struct {
    size_t units[2];
    uint32_t positions[2][PAIRS * ONES];
    bool symmetric;
    lern_memory *whole;
    lern_answers expected[QUESTIONS];
} lesson;

static lern_patterns side(bool answers, size_t ones)
{
    return (lern_patterns){lesson.positions[answers && !lesson.symmetric], PAIRS, .ones = ones};
}

static lern_status learn(lern_memory *memory)
{
    const lern_patterns questions = side(false, ONES), answers = side(true, ONES);
    return lern_memory_learn(memory, &questions, &answers, NULL);
}

/* Each rule, both ways, with and without a threshold. The cues are halves of the first patterns. */
static lern_status ask(const lern_memory *memory, size_t question, const lern_run *run, lern_answers *answers)
{
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    options.backward = question % 2;
    options.threshold = question / 2 % 2 * 2;
    options.rule = (lern_rule)(question / 4);
    if (options.rule == LERN_RULE_ITERATIVE && !lesson.symmetric)
        options.rule = LERN_RULE_BIDIRECTIONAL, options.k = 2;
    options.cells = lesson.units[!options.backward] / 3;
    options.run = *run;
    const lern_patterns cues = side(options.backward, ONES / 2);
    return lern_memory_recall_many(memory, &cues, &options, answers);
}

static void begin_lesson(size_t inputs, size_t outputs, bool symmetric)
{
    lern_random random = {inputs};
    lesson.units[0] = inputs, lesson.units[1] = outputs, lesson.symmetric = symmetric;
    for (size_t half = 0; half < 2; half++)
        for (size_t i = 0; i < (size_t)PAIRS * ONES; i++)
            lesson.positions[half][i] = (uint32_t)((lesson.units[half] - 1) *
                                                   lern_random_below(&random, USED_UNITS + 1) / USED_UNITS);
    assert_ok(lern_memory_new(&lesson.whole, inputs, outputs));
    assert_ok(learn(lesson.whole));
    for (size_t question = 0; question < QUESTIONS; question++)
        assert_ok(ask(lesson.whole, question, &(lern_run){0}, &lesson.expected[question]));
}

static void end_lesson(void)
{
    lern_memory_free(lesson.whole);
    for (size_t question = 0; question < QUESTIONS; question++)
        lern_answers_free(&lesson.expected[question]);
}

static lern_status save_shares(const lern_run *run)
{
    lern_memory *share = NULL;
    lern_status status = lern_memory_new_share(&share, lesson.units[0], lesson.units[1],
                                               (uint64_t)PAIRS * ONES * ONES, run->team);
    if (status == LERN_OK && (status = learn(share)) == LERN_OK)
        status = lern_memory_save(share, path, run);
    lern_memory_free(share);
    return status;
}

static bool are_same(const lern_answers *a, const lern_answers *b)
{
    const size_t bytes = a->starts[PAIRS] * sizeof *a->sums;
    return a->count == b->count && memcmp(a->starts, b->starts, (PAIRS + 1) * sizeof *a->starts) == 0 &&
           memcmp(a->positions, b->positions, bytes) == 0 && memcmp(a->sums, b->sums, bytes) == 0;
}

/* A wrong answer gives LERN_DAMAGED. */
static lern_status ask_from(size_t first, const lern_run *run)
{
    lern_memory *memory = NULL;
    lern_answers answers = {0};
    size_t wrong = 0;
    lern_status status = lern_memory_open(&memory, path);
    for (size_t question = first; status == LERN_OK && question < QUESTIONS; question++)
        if ((status = ask(memory, question, run, &answers)) == LERN_OK)
            wrong += !are_same(&answers, &lesson.expected[question]);
    lern_answers_free(&answers);
    lern_memory_free(memory);
    return wrong ? LERN_DAMAGED : status;
}

static lern_status ask_all(const lern_run *run)
{
    return ask_from(0, run);
}

static lern_status ask_last(const lern_run *run)
{
    return ask_from(QUESTIONS - 1, run);
}

static void assert_same_file(const lern_memory *first, const lern_memory *second)
{
    lern_bytes packed[2];
    assert_ok(lern_memory_pack(first, &packed[0], NULL));
    assert_ok(lern_memory_pack(second, &packed[1], NULL));
    assert_int_equal(packed[0].size, packed[1].size);
    assert_true(memcmp(packed[0].data, packed[1].data, packed[0].size) == 0);
    lern_bytes_free(&packed[0]);
    lern_bytes_free(&packed[1]);
}

/* ---- Tests ---- */

/* Bitmaps and lists of either symmetry, and more members than units. */
static const size_t shapes[][2] = {{1539, 2700}, {2049, 2049}, {9000, 6003}, {6003, 6003}, {3, 3}};

static void any_team_gives_the_same_answers_from_any_set(void **state)
{
    (void)state;
    static const unsigned sizes[] = {1, 2, 3, 5};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        begin_lesson(shapes[shape][0], shapes[shape][1], shapes[shape][0] == shapes[shape][1]);
        for (size_t saved = 0; saved < 4; saved++) {
            assert_ok(run_team(sizes[saved], true, save_shares));
            assert_ok(lern_check_file(path, NULL));
            assert_ok(ask_all(&(lern_run){0}));
            assert_ok(run_team(sizes[(saved + shape) % 4], true, ask_all));
            assert_ok(run_team(sizes[saved], false, ask_last));
        }
        end_lesson();
    }
}

static void a_set_is_saved_taught_and_merged_as_the_ordinary_memory_is(void **state)
{
    (void)state;
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        lern_memory *set = NULL, *merged = NULL;
        begin_lesson(shapes[shape][0], shapes[shape][1], false);
        assert_ok(run_team(3, true, save_shares));
        assert_ok(lern_memory_open(&set, path));
        assert_same_file(set, lesson.whole);
        assert_ok(lern_memory_new(&merged, shapes[shape][0], shapes[shape][1]));
        assert_ok(lern_memory_merge(merged, set));
        assert_same_file(merged, lesson.whole);
        assert_ok(learn(set));
        assert_ok(learn(lesson.whole));
        assert_same_file(set, lesson.whole);
        lern_memory_free(set);
        lern_memory_free(merged);
        end_lesson();
    }
}

static lern_status save_unlike_shares(const lern_run *run)
{
    lern_memory *share = NULL;
    lern_status status = lern_memory_new_share(&share, 2000 + run->team->rank, 2000, 0, run->team);
    if (status == LERN_OK)
        status = lern_memory_save(share, path, run);
    lern_memory_free(share);
    return status;
}

static void only_shares_of_one_memory_are_published(void **state)
{
    (void)state;
    lern_memory *share = NULL;
    begin_lesson(1539, 2700, false);
    assert_ok(run_team(2, true, save_shares));
    assert_int_equal(run_team(2, true, save_unlike_shares), LERN_DAMAGED);
    assert_ok(lern_memory_new_share(&share, 2000, 2000, 0, &(lern_team){.size = 2}));
    assert_fails(lern_memory_save(share, path, NULL), LERN_INVALID, "share");
    assert_ok(ask_all(&(lern_run){0}));
    lern_memory_free(share);
    end_lesson();
}

/* The members learn as many patterns, but not the same. */
static lern_status save_one_sided_shares(const lern_run *run)
{
    lern_memory *share = NULL;
    const uint32_t pattern[] = {run->team->rank, (uint32_t)lesson.units[0] - 1};
    lern_status status = lern_memory_new_share(&share, lesson.units[0], lesson.units[0], 4, run->team);
    if (status == LERN_OK &&
        (status = lern_memory_learn(share, &(lern_patterns){pattern, 1, .ones = 2}, NULL, NULL)) == LERN_OK)
        status = lern_memory_save(share, path, run);
    lern_memory_free(share);
    return status;
}

static void checking_finds_shards_that_disagree(void **state)
{
    (void)state;
    for (size_t shape = 1; shape < 4; shape += 2) {
        lesson.units[0] = shapes[shape][0];
        assert_ok(run_team(3, true, save_one_sided_shares));
        assert_fails(lern_check_file(path, NULL), LERN_DAMAGED, "one-sided");
    }
}

/* The team has one member, as others would wait for it. */
static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 4; trial++) {
        begin_lesson(shapes[trial & 2][0], shapes[trial & 2][1], false);
        assert_ok(run_team(3, true, save_shares));
        for (long successes = 0, left = -1; left < 0; successes++) {
            lern_alloc_fail_after(successes);
            const lern_status status = run_team(1, true, trial % 2 ? save_shares : ask_last);
            left = lern_alloc_fail_after(-1);
            assert_true(status == LERN_OK || (status == LERN_NO_MEMORY && left < 0));
        }
        assert_ok(ask_all(&(lern_run){0}));
        end_lesson();
    }
}

int main(void)
{
    const int descriptor = mkstemp(path);
    if (descriptor < 0 || close(descriptor) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_team_gives_the_same_answers_from_any_set),
        cmocka_unit_test(a_set_is_saved_taught_and_merged_as_the_ordinary_memory_is),
        cmocka_unit_test(only_shares_of_one_memory_are_published),
        cmocka_unit_test(checking_finds_shards_that_disagree),
        cmocka_unit_test(each_allocation_may_fail),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    /* An ordinary file takes the place of the last set, and so removes its shards. */
    lern_memory *empty = NULL;
    const bool cleared =
        lern_memory_new(&empty, 1, 1) == LERN_OK && lern_memory_save(empty, path, NULL) == LERN_OK;
    lern_memory_free(empty);
    return !cleared || remove(path) != 0 || failed;
}
