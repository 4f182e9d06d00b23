/* Saving, opening and merging pattern memories, when all goes well and when it does not. */
#include "pattern_model.h"

#include "base/alloc.h"
#include "store/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/lern-memory-XXXXXX";
static const size_t shapes[][2] = {{120, 540}, {6000, 6000}}; /* bitmaps; lists */

static void a_file_can_be_read_taught_and_merged(void **state)
{
    (void)state;
    lern_random random = {1};
    for (size_t trial = 0; trial < 8; trial++) {
        const size_t *shape = shapes[trial % 2];
        model plain = {.units = {shape[0], shape[1]}};
        lern_memory *memory = NULL, *opened = NULL, *again = NULL;
        assert_ok(lern_memory_new(&memory, shape[0], shape[1]));
        assert_ok(teach(&plain, memory, &random, trial < 2 ? 0 : 20));
        assert_ok(lern_memory_save(memory, path, NULL));
        assert_ok(lern_memory_open(&opened, path));
        assert_ok(lern_memory_save(opened, path, NULL));
        assert_ok(lern_memory_open(&again, path));
        assert_same_weights(&plain, again);
        assert_ok(teach(&plain, opened, &random, 20));
        assert_same_weights(&plain, opened);
        assert_ok(teach(&plain, memory, &random, 20));
        assert_ok(lern_memory_merge(again, opened));
        assert_ok(lern_memory_merge(again, memory));
        assert_ok(lern_memory_merge(again, again));
        assert_same_weights(&plain, again);
        lern_memory_free(memory);
        lern_memory_free(opened);
        lern_memory_free(again);
    }
}

static lern_status use_every_way(model *plain, lern_memory **memory, lern_answers *answers)
{
    lern_random random = {2};
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    options.rule = LERN_RULE_BIDIRECTIONAL;
    options.k = 1;
    const lern_pattern cue = {(uint32_t[]){real_position(plain, 0, 3), real_position(plain, 0, 3)}, 2};
    lern_status status = lern_memory_open(memory, path);
    for (int round = 0; round < 2 && status == LERN_OK; round++)
        if ((status = teach(plain, *memory, &random, 2)) == LERN_OK)
            status = lern_memory_recall(*memory, cue, &options, answers);
    return status;
}

static void a_failed_allocation_leaves_the_memory_as_it_was(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 2; trial++) {
        lern_random random = {3};
        model saved = {.units = {shapes[trial][0], shapes[trial][1]}};
        lern_memory *memory = NULL;
        assert_ok(lern_memory_new(&memory, saved.units[0], saved.units[1]));
        assert_ok(teach(&saved, memory, &random, 12));
        for (long successes = 0;
             lern_alloc_fail_after(successes), lern_memory_save(memory, path, NULL) != LERN_OK;)
            assert_true(++successes < 20);
        lern_alloc_fail_after(-1);
        lern_memory_free(memory);
        for (long successes = 0, left = -1; left < 0; successes++) {
            model plain = saved;
            lern_answers answers = {0};
            lern_alloc_fail_after(successes);
            const lern_status status = use_every_way(&plain, &memory, &answers);
            left = lern_alloc_fail_after(-1);
            /* A transpose that cannot be kept up to date is only dropped. */
            assert_true(status == LERN_OK || (status == LERN_NO_MEMORY && left < 0));
            if (memory) {
                assert_same_weights(&plain, memory);
                assert_ok(teach(&plain, memory, &random, 2));
                assert_same_weights(&plain, memory);
            }
            lern_answers_free(&answers);
            lern_memory_free(memory);
        }
    }
}

static void a_merge_that_fails_changes_nothing(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 2; trial++)
        for (long successes = 0, left = -1; left < 0; successes++) {
            lern_random random = {4};
            model before = {.units = {shapes[trial][0], shapes[trial][1]}};
            lern_memory *memory = NULL, *other = NULL;
            assert_ok(lern_memory_new(&other, before.units[0], before.units[1]));
            assert_ok(teach(&before, other, &random, 12));
            assert_ok(lern_memory_save(other, path, NULL));
            assert_ok(lern_memory_open(&memory, path));
            model after = before;
            assert_ok(teach(&after, other, &random, 12));
            lern_alloc_fail_after(successes);
            const lern_status status = lern_memory_merge(memory, other);
            left = lern_alloc_fail_after(-1);
            assert_int_equal(status, left < 0 ? LERN_NO_MEMORY : LERN_OK);
            assert_same_weights(left < 0 ? &before : &after, memory);
            assert_ok(lern_memory_merge(memory, other));
            assert_same_weights(&after, memory);
            lern_memory_free(memory);
            lern_memory_free(other);
        }
}

/* A file of two inputs and five outputs, with right checksums. */
static lern_status read_crafted(uint64_t ones, lern_span starts, lern_span rows)
{
    const uint64_t header[] = {2, 5, 1, 1, 2, 2, 4, ones};
    const lern_span sections[] = {{header, sizeof header}, starts, rows};
    assert_ok(lern_file_save(path, LERN_KIND_PATTERNS, sections, 3, NULL));
    lern_memory *memory = NULL;
    lern_answers answers = {0};
    lern_status status = lern_memory_open(&memory, path);
    if (status == LERN_OK) {
        status = lern_memory_weights(memory, 0, 2, &answers);
        assert_int_equal(lern_memory_save(memory, path, NULL), status);
        const lern_patterns one = {(uint32_t[]){0}, 1, .ones = 1};
        assert_int_equal(lern_memory_learn(memory, &one, &one, NULL), status);
    }
    lern_answers_free(&answers);
    lern_memory_free(memory);
    return status;
}

#define SPAN(type, ...) ((lern_span){(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})})

static void impossible_contents_are_refused(void **state)
{
    (void)state;
    const lern_span starts = SPAN(uint64_t, 0, 2, 3), rows = SPAN(uint32_t, 1, 4, 0), none = {0};
    assert_ok(read_crafted(3, starts, rows));
    assert_fails(read_crafted(11, starts, rows), LERN_DAMAGED, "header is impossible");
    assert_fails(read_crafted(2, starts, rows), LERN_DAMAGED, "do not fit");
    assert_fails(read_crafted(3, SPAN(uint64_t, 0, 2, 4), rows), LERN_DAMAGED, "outside");
    assert_fails(read_crafted(3, SPAN(uint64_t, 2, 0, 1), rows), LERN_DAMAGED, "outside");
    assert_fails(read_crafted(3, starts, SPAN(uint32_t, 4, 4, 0)), LERN_DAMAGED, "order");
    assert_fails(read_crafted(3, starts, SPAN(uint32_t, 1, 5, 0)), LERN_DAMAGED, "range");
    assert_ok(read_crafted(1, none, SPAN(uint64_t, 16, [15] = 0)));
    assert_fails(read_crafted(1, none, SPAN(uint64_t, 32, [15] = 0)), LERN_DAMAGED, "past its end");
    assert_fails(read_crafted(1, none, SPAN(uint64_t, 0, [15] = 1)), LERN_DAMAGED, "past its end");
    assert_fails(read_crafted(1, none, rows), LERN_DAMAGED, "do not fit");
}

int main(void)
{
    const int descriptor = mkstemp(path);
    if (descriptor < 0 || close(descriptor) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_can_be_read_taught_and_merged),
        cmocka_unit_test(a_failed_allocation_leaves_the_memory_as_it_was),
        cmocka_unit_test(a_merge_that_fails_changes_nothing),
        cmocka_unit_test(impossible_contents_are_refused),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return remove(path) != 0 || failed;
}
