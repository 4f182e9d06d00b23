/* A cue memory as it is changed, saved and opened, and when any of that goes wrong. */
#include "cue_model.h"

#include "cues/memory.h"

#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/lern-cues-XXXXXX";
static cue_model model;

static int make_path(void **state)
{
    (void)state;
    return close(mkstemp(path));
}

static int remove_path(void **state)
{
    (void)state;
    return remove(path);
}

static lern_cues *reopened(lern_cues *memory)
{
    assert_ok(lern_cues_save(memory, path, NULL));
    lern_cues_free(memory);
    assert_ok(lern_cues_open(&memory, path));
    return memory;
}

static void assert_holds_the_model(const lern_cues *memory)
{
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    options.keep_cues = true;
    lern_cues_info info, expected = {0};
    for (uint32_t cue = 0; cue < model.words; cue++) {
        double blend[MODEL_WORDS], out = 0, in = 0;
        assert_ok(lern_cues_blend(memory, &(lern_cue_query){.words = &cue, .count = 1}, &options, blend,
                                  model.words));
        for (uint32_t other = 0; other < model.words; other++) {
            assert_near(blend[other], model.strength[cue][other], 0);
            expected.links += blend[other] > 0;
            out += blend[other];
            in += model.strength[other][cue];
        }
        expected.cues += out > 0;
        expected.targets += in > 0;
    }
    lern_cues_describe(memory, &info);
    assert_int_equal(info.links, expected.links);
    assert_int_equal(info.cues, expected.cues);
    assert_int_equal(info.targets, expected.targets);
}

static void learning_in_parts_equals_learning_at_once(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        model_draw(&model, seed);
        const size_t third = model.count / 3;
        lern_cues *memory = reopened(learnt_from(model_links(&model, 0, third)));
        lern_cues *other = reopened(learnt_from(model_links(&model, 2 * third, model.count)));
        lern_links *links = model_links(&model, third, 2 * third);
        assert_ok(lern_cues_append(memory, links, NULL));
        assert_ok(lern_cues_merge(memory, other, NULL));
        assert_holds_the_model(memory);
        /* Doubling every count changes no share, and a repeated strength changes nothing. */
        assert_ok(lern_cues_merge(memory, memory, NULL));
        memory = reopened(memory);
        assert_holds_the_model(memory);
        lern_links_free(links);

        model.options.both_ways ^= true;
        links = model_links(&model, 0, 0);
        assert_fails(lern_cues_append(memory, links, NULL), LERN_INVALID, "cannot be mixed");
        lern_links_free(links);
        lern_cues_free(other);
        lern_cues_free(memory);
    }
}

static lern_status use(const lern_cues *memory)
{
    const lern_text names[] = {lern_text_of("w0"), lern_text_of("w1"), lern_text_of("w2")};
    uint32_t words[3];
    const lern_cue_query query = {.words = words, .count = 3};
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    lern_cue_hit hits[10];
    double strengths[30];
    LERN_TRY(lern_cues_require(memory, names, 3, words));
    LERN_TRY(lern_cues_recall(memory, &query, 1, &options, hits));
    options.spread = 1;
    LERN_TRY(lern_cues_recall(memory, &query, 1, &options, hits));
    return lern_cues_explain(memory, &query, &options, hits, 10, strengths);
}

static lern_status open_use_and_merge(void)
{
    lern_cues *memory = NULL;
    lern_status status = lern_cues_open(&memory, path);
    if (status == LERN_OK)
        status = use(memory);
    if (status == LERN_OK)
        status = lern_cues_merge(memory, memory, NULL);
    if (status == LERN_OK)
        status = use(memory);
    lern_cues_free(memory);
    return status;
}

static void draw_large_model(void)
{
    uint64_t seed = 7; /* counts, both ways */
    do
        model_draw(&model, seed += 8);
    while (model.words < 20 || model.count < 300);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    draw_large_model();
    lern_cues *memory = reopened(learnt_from(model_links(&model, 0, model.count)));
    for (long successes = 0, left = -1; left < 0; successes++) {
        lern_alloc_fail_after(successes);
        lern_status status = open_use_and_merge();
        if (status == LERN_OK)
            status = lern_cues_merge(memory, memory, NULL);
        if (status == LERN_OK)
            status = lern_cues_require(memory, &(lern_text){"w0x", 3}, 1, &(uint32_t){0});
        left = lern_alloc_fail_after(-1);
        assert_int_equal(status, left < 0 ? LERN_NO_MEMORY : LERN_INVALID);
        assert_holds_the_model(memory);
    }
    lern_cues_free(memory);
}

/* A link that could not be added leaves nothing behind, so it is simply added again. */
static void gathering_and_learning_survive_each_failure(void **state)
{
    (void)state;
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
    for (long successes = 0, left = -1; left < 0; successes++) {
        lern_links *links = NULL;
        lern_cues *memory = NULL;
        lern_cues_info info;
        size_t failures = 0;
        lern_alloc_fail_after(successes);
        while (lern_links_new(&links, &(lern_link_options){LERN_OPTIONS_VERSION, .counts = true}) ==
               LERN_NO_MEMORY)
            failures++;
        for (size_t i = 0; i < 11; i++)
            while (lern_links_add(links, lern_text_of(names[i]), lern_text_of(names[i + 1]), 1) ==
                   LERN_NO_MEMORY)
                failures++;
        while (lern_cues_learn(&memory, links, NULL) == LERN_NO_MEMORY)
            failures++;
        left = lern_alloc_fail_after(-1);
        assert_int_equal(failures, left < 0);
        lern_cues_describe(memory, &info);
        assert_true(info.words == 12 && info.links == 11);
        lern_cues_free(memory);
        lern_links_free(links);
    }
}

static bool refuse(void *context, uint64_t done, uint64_t total)
{
    (void)context, (void)done, (void)total;
    return false;
}

static void a_cancelled_change_is_absent(void **state)
{
    (void)state;
    draw_large_model();
    lern_cues *memory = learnt_from(model_links(&model, 0, model.count));
    lern_links *links = model_links(&model, 1, 50);
    assert_int_equal(lern_cues_append(memory, links, &(lern_run){.progress = refuse}), LERN_CANCELLED);
    assert_holds_the_model(memory);
    lern_links_free(links);
    lern_cues_free(memory);
}

/* The checksums are right, so only the checks on the contents stand between these files and a crash. */
static void files_that_contradict_themselves_are_safe(void **state)
{
    (void)state;
    static char copy[1 << 16];
    lern_random random = {3};
    lern_file *file = NULL;
    lern_span parts[16];
    size_t refused = 0;
    draw_large_model();
    lern_cues_free(reopened(learnt_from(model_links(&model, 0, model.count))));
    assert_ok(lern_file_open(&file, path, LERN_KIND_CUES));
    const size_t count = lern_file_section_count(file);
    for (size_t round = 0; round < 12 * count; round++) {
        for (size_t i = 0; i < count; i++)
            parts[i] = lern_file_section(file, i);
        lern_span *part = &parts[round % count];
        part->bytes = memcpy(copy, part->bytes, part->size);
        if (round < count)
            part->size--;
        else
            copy[lern_random_below(&random, (uint32_t)part->size)] = (char)lern_random_next(&random);
        assert_ok(lern_file_save(path, LERN_KIND_CUES, parts, count, NULL));
        const lern_status status = open_use_and_merge();
        assert_true(status == LERN_DAMAGED || (round >= count && status <= LERN_INVALID));
        refused += status == LERN_DAMAGED;
    }
    assert_true(refused > 4 * count);
    lern_file_close(file);
}

static void *recall_for_a_while(void *memory)
{
    for (int round = 0; round < 300; round++)
        if (use(memory) != LERN_OK)
            return NULL;
    return memory;
}

static void recall_goes_on_during_changes(void **state)
{
    (void)state;
    draw_large_model();
    lern_cues *memory = reopened(learnt_from(model_links(&model, 0, model.count)));
    pthread_t readers[2];
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&readers[i], NULL, recall_for_a_while, memory), 0);
    for (uint32_t round = 0; round < 100; round++) {
        lern_links *links = model_links(&model, 1, 1);
        add_numbered_link(links, 0, MODEL_WORDS + round, 1);
        assert_ok(lern_cues_append(memory, links, NULL));
        lern_links_free(links);
    }
    for (size_t i = 0; i < 2; i++) {
        void *result = NULL;
        pthread_join(readers[i], &result);
        assert_non_null(result);
    }
    lern_cues_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learning_in_parts_equals_learning_at_once),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(gathering_and_learning_survive_each_failure),
        cmocka_unit_test(a_cancelled_change_is_absent),
        cmocka_unit_test(files_that_contradict_themselves_are_safe),
        cmocka_unit_test(recall_goes_on_during_changes),
    };
    return cmocka_run_group_tests(tests, make_path, remove_path);
}
