/* Many readers and a writer on one mapped memory of each kind. The writer learns only what leaves the
 * readers' answers as they are. `make races` runs this under ThreadSanitizer. */
#include "tables.h"

#include <lern/lern.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    READERS = 6,
    CHANGES = 12,
    ITEMS = 300,
    ONES = 6
};

/* cmocka's checks are for its own thread, so the others count their faults. */
typedef struct shared {
    void *memory;
    bool (*read)(const void *memory, size_t item);
    atomic_bool finished;
    atomic_size_t reads, faults;
} shared;

static const lern_run two_threads = {.threads = 2};
static line path;

static void *keep_reading(void *context)
{
    shared *all = context;
    /* Relaxed, as any stronger order would hide races from the sanitizer. */
    do
        if (!all->read(all->memory, atomic_fetch_add_explicit(&all->reads, 1, memory_order_relaxed) % ITEMS))
            all->faults++;
    while (sched_yield() == 0 && !atomic_load_explicit(&all->finished, memory_order_relaxed));
    return NULL;
}

static void read_during_changes(shared *all, lern_status (*change)(void *memory, size_t item))
{
    pthread_t readers[READERS];
    for (size_t i = 0; i < READERS; i++)
        assert_int_equal(pthread_create(&readers[i], NULL, keep_reading, all), 0);
    for (size_t i = 0; i < CHANGES; i++) {
        while (atomic_load_explicit(&all->reads, memory_order_relaxed) < (i + 1) * 4 * READERS)
            sched_yield();
        all->faults += change(all->memory, ITEMS + i) != LERN_OK;
    }
    all->finished = true;
    for (size_t i = 0; i < READERS; i++)
        assert_int_equal(pthread_join(readers[i], NULL), 0);
    assert_int_equal(all->faults, 0);
    assert_ok(lern_check_file(path.text, &two_threads));
    assert_return_code(unlink(path.text), 0);
}

static line name_of(size_t item)
{
    return format("w%zux", item * 7919);
}

static bool read_table(const void *table, size_t item)
{
    const line name = name_of(item);
    const lern_cue cue = {lern_text_of(name.text), LERN_NO_COLUMN};
    lern_hit hits[TEN];
    int64_t row = -1;
    return lern_table_recall(table, &(lern_query){&cue, 1}, 1, NULL, hits) == LERN_OK &&
           lern_table_find_id(table, lern_text_of("2"), &row) == LERN_OK && row == 1 &&
           hits[0].row == (int64_t)item && (item % 64 || lern_table_save(table, path.text, NULL) == LERN_OK);
}

static lern_status change_table(void *table, size_t item)
{
    const line name = name_of(item), number = format("%zu", item + 1);
    const lern_text id = lern_text_of(number.text);
    lern_rows *rows = rows_of("text", LIST(name.text));
    const lern_status status = lern_table_append(table, rows, &two_threads);
    lern_rows_free(rows);
    return status == LERN_OK && item % 3 == 0 ? lern_table_forget(table, &id, 1, &two_threads) : status;
}

static void a_table_is_shared(void **state)
{
    (void)state;
    lern_rows *rows = new_rows("text");
    for (size_t item = 0; item < ITEMS; item++)
        add_row(rows, name_of(item).text);
    shared all = {reopen(learn(rows)), read_table};
    read_during_changes(&all, change_table);
    lern_table_free(all.memory);
}

static lern_patterns pattern_of(size_t item, uint32_t *positions)
{
    for (size_t i = 0; i < ONES; i++)
        positions[i] = (uint32_t)(item * ONES + i);
    return (lern_patterns){positions, 1, NULL, ONES};
}

static bool read_patterns(const void *memory, size_t item)
{
    uint32_t cue[ONES], wanted[ONES];
    const lern_memory_options options = {LERN_OPTIONS_VERSION, .backward = item % 2};
    pattern_of(item + options.backward, cue);
    pattern_of(item + !options.backward, wanted);
    lern_answers answers = {0};
    lern_memory_info info;
    const bool right =
        lern_memory_recall(memory, (lern_pattern){cue, ONES / 2}, &options, &answers) == LERN_OK &&
        answers.starts[1] == ONES && memcmp(answers.positions, wanted, sizeof wanted) == 0;
    lern_answers_free(&answers);
    return right && (item % 64 || (lern_memory_describe(memory, &info) == LERN_OK &&
                                   lern_memory_save(memory, path.text, NULL) == LERN_OK));
}

static lern_status change_patterns(void *memory, size_t item)
{
    uint32_t positions[2][ONES];
    const lern_patterns question = pattern_of(item, positions[0]),
                        answer = pattern_of(item + 1, positions[1]);
    return lern_memory_learn(memory, &question, &answer, &two_threads);
}

static void a_pattern_memory_is_shared(void **state)
{
    (void)state;
    for (size_t units = 2048; units <= 32768; units *= 16) { /* as bitmaps, and as lists */
        lern_memory *memory = NULL;
        assert_ok(lern_memory_new(&memory, units, units));
        for (size_t item = 0; item < ITEMS; item++)
            assert_ok(change_patterns(memory, item));
        assert_ok(lern_memory_save(memory, path.text, NULL));
        lern_memory_free(memory);
        assert_ok(lern_memory_open(&memory, path.text));
        read_during_changes(&(shared){memory, read_patterns}, change_patterns);
        lern_memory_free(memory);
    }
}

static bool read_cues(const void *memory, size_t item)
{
    const line name = name_of(item);
    const lern_text text = lern_text_of(name.text);
    uint32_t word = 0;
    lern_cue_hit hits[TEN];
    return lern_cues_find(memory, &text, 1, &word) == LERN_OK &&
           lern_cues_recall(memory, &(lern_cue_query){&word, 1}, 1, NULL, hits) == LERN_OK &&
           hits[0].word == (int64_t)item + 1 &&
           (item % 64 || lern_cues_save(memory, path.text, NULL) == LERN_OK);
}

static lern_links *chain(size_t first, size_t end)
{
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, NULL));
    for (size_t item = first; item < end; item++)
        assert_ok(
            lern_links_add(links, lern_text_of(name_of(item).text), lern_text_of(name_of(item + 1).text), 1));
    return links;
}

static lern_status change_cues(void *memory, size_t item)
{
    lern_links *links = chain(item, item + 1);
    const lern_status status = lern_cues_append(memory, links, &two_threads);
    lern_links_free(links);
    return status;
}

static void a_cue_memory_is_shared(void **state)
{
    (void)state;
    lern_links *links = chain(0, ITEMS);
    lern_cues *memory = NULL;
    assert_ok(lern_cues_learn(&memory, links, NULL));
    assert_ok(lern_cues_save(memory, path.text, NULL));
    lern_cues_free(memory);
    lern_links_free(links);
    assert_ok(lern_cues_open(&memory, path.text));
    read_during_changes(&(shared){memory, read_cues}, change_cues);
    lern_cues_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_shared),
        cmocka_unit_test(a_pattern_memory_is_shared),
        cmocka_unit_test(a_cue_memory_is_shared),
    };
    path = scratch_path();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
