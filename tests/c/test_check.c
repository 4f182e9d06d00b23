/* Checking whole files of every kind: sound ones pass, and contents that were changed under right checksums
 * do not. */
#include "tables.h"

#include "base/alloc.h"
#include "base/io.h"
#include "code/fold.h"
#include "store/file.h"

#include <errno.h>
#include <lern/lern.h>

enum {
    MOST_SECTIONS = 64,
    LISTED_UNITS = 20000 /* so many that the rows are lists */
};

static line path;

static void save_table(const char *header)
{
    lern_random random = {5};
    lern_table *table = learn(random_rows(&random, header, 0, 12));
    assert_ok(lern_table_save(table, path.text, NULL));
    lern_table_free(table);
}

/* Enough of one length to have summaries. */
static void save_codes(void)
{
    lern_rows *rows = new_rows("code");
    for (unsigned code = 100; code < 140; code++)
        add_row(rows, format("%u", code).text);
    lern_table *table = learn(rows);
    assert_ok(lern_table_save(table, path.text, NULL));
    lern_table_free(table);
}

static void save_patterns(size_t units)
{
    static const uint32_t positions[] = {0, 1, 3, 2, 3, 9};
    lern_memory *memory = NULL;
    assert_ok(lern_memory_new(&memory, units, units));
    assert_ok(lern_memory_learn(memory, &(lern_patterns){positions, 2, NULL, 3}, NULL, NULL));
    assert_ok(lern_memory_save(memory, path.text, NULL));
    lern_memory_free(memory);
}

static void save_cues(bool counts)
{
    static const char *const words[] = {"cottage", "chéese", "swiss", "alps", "cottage", "house"};
    lern_links *links = NULL;
    lern_cues *memory = NULL;
    assert_ok(lern_links_new(&links, &(lern_link_options){LERN_OPTIONS_VERSION, counts, true}));
    for (size_t i = 0; i < 6; i += 2)
        assert_ok(
            lern_links_add(links, lern_text_of(words[i]), lern_text_of(words[i + 1]), 0.9 / (double)(i + 1)));
    assert_ok(lern_cues_learn(&memory, links, NULL));
    assert_ok(lern_cues_save(memory, path.text, NULL));
    lern_cues_free(memory);
    lern_links_free(links);
}

typedef struct contents {
    lern_kind kind;
    size_t count;
    lern_span sections[MOST_SECTIONS];
} contents;

static contents read_contents(void)
{
    contents read = {0};
    lern_file *file = NULL;
    assert_ok(lern_kind_of_file(&read.kind, path.text));
    assert_ok(lern_file_open(&file, path.text, read.kind));
    assert_in_range(lern_file_section_count(file), 1, MOST_SECTIONS);
    for (; read.count < lern_file_section_count(file); read.count++) {
        const lern_span section = lern_file_section(file, read.count);
        void *copy = lern_alloc(section.size, 1);
        assert_non_null(copy);
        read.sections[read.count] = (lern_span){memcpy(copy, section.bytes, section.size), section.size};
    }
    lern_file_close(file);
    return read;
}

static void free_contents(contents *stored)
{
    for (size_t i = 0; i < stored->count; i++)
        lern_free((void *)stored->sections[i].bytes);
}

static void save_contents(const contents *stored)
{
    assert_ok(lern_file_save(path.text, stored->kind, stored->sections, stored->count, NULL));
}

static void assert_noticed(const contents *stored, size_t section, size_t byte, unsigned bit)
{
    uint8_t *changed = (uint8_t *)stored->sections[section].bytes + byte;
    *changed ^= 1U << bit;
    save_contents(stored);
    *changed ^= 1U << bit;
    if (lern_check_file(path.text, NULL) != LERN_DAMAGED)
        fail_msg("bit %u of byte %zu of section %zu went unnoticed", bit, byte, section);
}

/* Flips bits in the sections of `derived`, a set of those that follow from others. A byte of zeros may be
 * padding, and a matrix's slot may come to point at another row that is the same, so those are spared. */
static void assert_changes_are_noticed(uint64_t derived)
{
    assert_ok(lern_check_file(path.text, NULL));
    contents stored = read_contents();
    lern_random random = {derived};
    for (size_t section = 0; section < stored.count; section++) {
        const lern_span span = stored.sections[section];
        for (int tries = 0, flips = 0; derived >> section & 1 && span.size && tries < 999 && flips < 6;
             tries++) {
            const size_t byte = lern_random_below(&random, (uint32_t)span.size);
            if (((const uint8_t *)span.bytes)[byte] == 0 ||
                (stored.kind == LERN_KIND_TABLE && byte % 16 / 4 == 2))
                continue;
            assert_noticed(&stored, section, byte, lern_random_below(&random, 8));
            flips++;
        }
    }
    free_contents(&stored);
}

static void contents_that_disagree_are_noticed(void **state)
{
    (void)state;
    const uint64_t names = 7, text_and_numbers = 7 << 4;
    for (size_t i = 0; header_at(i); i++) {
        save_table(header_at(i));
        assert_changes_are_noticed(~(names | text_and_numbers));
    }
    save_codes();
    assert_changes_are_noticed(~(names | text_and_numbers));
    save_patterns(16);
    assert_changes_are_noticed(1 << 2);
    save_patterns(LISTED_UNITS);
    assert_changes_are_noticed(3 << 1);
    for (int counts = 0; counts < 2; counts++) {
        save_cues(counts);
        assert_changes_are_noticed(0x1F << 2);
    }
}

static void a_cell_or_a_number_that_was_changed_is_noticed(void **state)
{
    (void)state;
    lern_table *table = learn(rows_of("word", (const char *const[]){"ghost", "toast", NULL}));
    assert_ok(lern_table_save(table, path.text, NULL));
    lern_table_free(table);
    contents stored = read_contents();
    assert_noticed(&stored, 0, 24, 0); /* the next number is now the second row's */
    assert_noticed(&stored, 4, 0, 0);  /* "fhost" */
    assert_noticed(&stored, 6, 0, 1);  /* the rows are numbered 3 and 2 */
    free_contents(&stored);
}

static void counts_that_keep_doubling_leave_a_sound_file(void **state)
{
    (void)state;
    save_patterns(16);
    for (int round = 0; round < 70; round++) {
        lern_memory *memory = NULL, *twin = NULL;
        assert_ok(lern_memory_open(&memory, path.text));
        assert_ok(lern_memory_open(&twin, path.text));
        assert_ok(lern_memory_merge(memory, twin));
        assert_ok(lern_memory_save(memory, path.text, NULL));
        lern_memory_free(memory);
        lern_memory_free(twin);
        assert_ok(lern_check_file(path.text, NULL));
    }
    lern_cues *cues = NULL;
    save_cues(true);
    assert_ok(lern_cues_open(&cues, path.text));
    for (int round = 0; round < 700; round++)
        assert_ok(lern_cues_merge(cues, cues, NULL));
    assert_ok(lern_cues_save(cues, path.text, NULL));
    lern_cues_free(cues);
    assert_ok(lern_check_file(path.text, NULL));
}

static bool count_down(void *context, uint64_t done, uint64_t total)
{
    assert_true(done <= total);
    return (*(long *)context)-- > 0;
}

static void assert_checking_survives_failures(void)
{
    for (long successes = 0, left = -1; left < 0; successes++) {
        lern_alloc_fail_after(successes);
        const lern_status status = lern_check_file(path.text, &(lern_run){1});
        left = lern_alloc_fail_after(-1);
        assert_int_equal(status, left < 0 ? LERN_NO_MEMORY : LERN_OK);
    }
    for (long successes = 0, left = -1; left < 0; successes++) {
        lern_io_fail_after(successes, EIO);
        const lern_status status = lern_check_file(path.text, NULL);
        left = lern_io_fail_after(-1, 0);
        assert_true(status == LERN_OK || (status == LERN_IO && left < 0));
    }
    for (long reports = 0, left = -1; left < 0; reports++) {
        left = reports;
        const lern_status status = lern_check_file(path.text, &(lern_run){1, count_down, &left});
        assert_int_equal(status, left < 0 ? LERN_CANCELLED : LERN_OK);
    }
}

static void any_allocation_call_or_report_may_fail(void **state)
{
    (void)state;
    for (size_t i = 0; header_at(i); i++) {
        save_table(header_at(i));
        assert_checking_survives_failures();
    }
    for (int other = 0; other < 2; other++) {
        save_patterns(other ? LISTED_UNITS : 16);
        assert_checking_survives_failures();
        save_cues(other);
        assert_checking_survives_failures();
    }
}

/* An index that has lost a word stands for one that hashed it by other rules. */
static void cues_from_another_unicode_are_indexed_again(void **state)
{
    (void)state;
    save_cues(false);
    contents stored = read_contents();
    char *version = (char *)stored.sections[0].bytes + 24;
    assert_string_equal(version, lern_unicode_version());
    version[0]++;
    memset((void *)stored.sections[3].bytes, 0, stored.sections[3].size);
    save_contents(&stored);
    free_contents(&stored);

    lern_cues *memory = NULL;
    const lern_text name = lern_text_of("CHÉESE");
    uint32_t word = 0;
    assert_ok(lern_cues_open(&memory, path.text));
    assert_ok(lern_cues_find(memory, &name, 1, &word));
    assert_int_equal(word, 1);
    lern_cues_free(memory);
    assert_checking_survives_failures();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contents_that_disagree_are_noticed),
        cmocka_unit_test(a_cell_or_a_number_that_was_changed_is_noticed),
        cmocka_unit_test(counts_that_keep_doubling_leave_a_sound_file),
        cmocka_unit_test(any_allocation_call_or_report_may_fail),
        cmocka_unit_test(cues_from_another_unicode_are_indexed_again),
    };
    path = scratch_path();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path.text);
    return failures;
}
