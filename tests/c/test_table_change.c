/* Appending, forgetting and merging, against tables that are learnt afresh. */
#include "tables.h"

#include "base/io.h"
#include "matrix/splice.h"
#include "table/table.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    STEPS = 30,
    MOST_SERIALS = 8000
};

/* A row is made from its serial, which is its lasting number too. */
typedef struct model {
    const char *header;
    size_t serials[MOST_SERIALS], count, next;
} model;

static line row_of(const model *plain, size_t serial)
{
    lern_random random = {serial};
    return random_row(&random, plain->header, serial);
}

static line id_of(const model *plain, size_t serial)
{
    return format(strstr(plain->header, "id") ? "#%zu#" : "%zu", serial);
}

static lern_rows *rows_from(const model *plain, size_t first)
{
    lern_rows *rows = new_rows(plain->header);
    for (size_t i = first; i < plain->count; i++)
        add_row(rows, row_of(plain, plain->serials[i]).text);
    return rows;
}

static lern_rows *more_rows(model *plain, size_t count)
{
    for (size_t i = 0; i < count; i++)
        plain->serials[plain->count++] = plain->next++;
    return rows_from(plain, plain->count - count);
}

static int64_t find(const lern_table *table, const char *id)
{
    int64_t row = 0;
    assert_ok(lern_table_find_id(table, lern_text_of(id), &row));
    return row;
}

static void forget_some(lern_table *table, model *plain, size_t count, lern_random *random)
{
    line ids[40];
    lern_text texts[41] = {0};
    count = lern_min(count, plain->count);
    for (size_t i = 0; i < count; i++) {
        size_t *gone = plain->serials + lern_random_below(random, (uint32_t)plain->count);
        ids[i] = id_of(plain, *gone);
        texts[i] = texts[count] = lern_text_of(ids[i].text); /* the last is named twice */
        memmove(gone, gone + 1, (size_t)(plain->serials + --plain->count - gone) * sizeof *gone);
    }
    assert_ok(lern_table_forget(table, texts, count ? count + 1 : 0, NULL));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(find(table, ids[i].text), -1);
}

/* This learns each block from its text, and compares every one of its matrix. */
static void assert_checks(const lern_table *table)
{
    const line path = scratch_path();
    assert_ok(lern_table_save(table, path.text, NULL));
    assert_ok(lern_check_file(path.text, NULL));
    assert_return_code(unlink(path.text), 0);
}

static void assert_as_afresh(const lern_table *table, const model *plain, lern_random *random)
{
    lern_table *fresh = learn(rows_from(plain, 0));
    lern_table_info info;
    lern_table_describe(table, &info);
    assert_int_equal(info.rows, plain->count);
    for (size_t row = 0; row < plain->count; row++) {
        lern_text cells[MOST_FIELDS], expected[MOST_FIELDS];
        uint64_t number = 0;
        assert_ok(lern_table_row(table, row, cells, &number));
        assert_ok(lern_table_row(fresh, row, expected, NULL));
        for (size_t column = 0; column < info.columns; column++) {
            assert_int_equal(cells[column].size, expected[column].size);
            assert_memory_equal(cells[column].bytes, expected[column].bytes, cells[column].size);
        }
        assert_int_equal(number, plain->serials[row]);
        assert_int_equal(find(table, id_of(plain, number).text), row);
    }
    quiz questions = random_quiz(random, fresh, 12);
    lern_recall_options options = LERN_RECALL_OPTIONS_INIT;
    assert_ok(lern_similarity_parse(&options.similarity, lern_random_below(random, 4) ? "align" : "jaccard"));
    lern_hit *expected = answer(fresh, &questions, &options);
    assert_answers(table, &questions, &options, expected);
    test_free(expected);
    free_quiz(&questions);
    lern_table_free(fresh);
}

static void any_changes_answer_as_a_table_learnt_afresh(void **state)
{
    (void)state;
    static model plain;
    for (size_t i = 0; header_at(i / 2); i++) {
        lern_random random = {i};
        plain = (model){.header = header_at(i / 2), .next = 1};
        lern_table *table = learn(more_rows(&plain, i % 2 ? 500 : 0));
        for (size_t step = 0; step < STEPS; step++) {
            const size_t size = lern_random_below(&random, 1 + lern_random_below(&random, 40));
            const uint32_t action = lern_random_below(&random, 7);
            if (action < 2) {
                lern_rows *rows = more_rows(&plain, size);
                assert_ok(lern_table_append(table, rows, NULL));
                lern_rows_free(rows);
            } else if (action < 3) {
                lern_table *other =
                    learn_as(more_rows(&plain, size), step % 3 ? LERN_CODE_AUTO : LERN_CODE_TRIPLES);
                other = step % 2 ? reopen(other) : other;
                assert_ok(lern_table_merge(table, other, NULL));
                lern_table_free(other);
            } else if (action < 6) {
                forget_some(table, &plain, size, &random);
            } else {
                table = reopen(table);
            }
            assert_as_afresh(table, &plain, &random);
            if (step % 5 == 4)
                assert_checks(table);
        }
        lern_table_free(table);
    }
}

static void forget_by_chance(lern_table *table, uint32_t percent, lern_random *random)
{
    const size_t rows = table->contents.rows;
    lern_text *ids = test_calloc(rows, sizeof *ids);
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        lern_text cells[MOST_FIELDS];
        assert_ok(lern_table_row(table, row, cells, NULL));
        ids[count] = cells[table->schema.id_column];
        count += lern_random_below(random, 100) < percent;
    }
    assert_ok(lern_table_forget(table, ids, count, NULL));
    assert_int_equal(table->contents.rows, rows - count);
    test_free(ids);
}

/* Rows of the matrix turn from lists to bitmaps and back, and blocks are copied, joined and extended. */
static void wide_blocks_are_carried_over_and_stay_few(void **state)
{
    (void)state;
    const char *header = "name|id|city";
    const struct {
        size_t merged, appended;
        uint32_t percent_forgotten;
        size_t phrase_blocks;
    } steps[] = {{.merged = 700, .phrase_blocks = 1},
                 {.percent_forgotten = 1, .phrase_blocks = 1},
                 {.appended = 3000, .phrase_blocks = 1},
                 {.merged = LERN_MAX_COLUMNS_AT_ONCE, .phrase_blocks = 2},
                 {.percent_forgotten = 97, .phrase_blocks = 1}};
    lern_random random = {1};
    lern_table *table = learn(random_rows(&random, header, 0, 900));
    for (size_t i = 0; i < COUNT(steps); i++) {
        lern_rows *rows = random_rows(&random, header, (i + 1) << 20, steps[i].merged + steps[i].appended);
        if (steps[i].merged) {
            lern_table *other = learn(rows);
            assert_ok(lern_table_merge(table, other, NULL));
            lern_table_free(other);
        } else {
            assert_ok(lern_table_append(table, rows, NULL));
            lern_rows_free(rows);
        }
        forget_by_chance(table, steps[i].percent_forgotten, &random);
        assert_int_equal(table->contents.blocks[LERN_PHRASES].count, steps[i].phrase_blocks);
        assert_checks(table);
        table = i % 2 ? table : reopen(table);
    }
    lern_table_free(table);
}

static void a_merged_table_may_have_its_columns_in_another_order(void **state)
{
    (void)state;
    lern_table *table = learn(rows_of("id|name|city", LIST("a|Ada|London")));
    lern_table *other = learn(rows_of("id|city|name", LIST("b|Paris|Bo")));
    assert_ok(lern_table_merge(table, other, NULL));
    assert_checks(table);
    lern_hit hits[TEN];
    assert_ok(ask(table, "2=Paris", NULL, hits));
    assert_true(hits[0].row == 1 && hits[0].score == 1);
    lern_table_free(table);
    lern_table_free(other);
}

static void assert_same_span(lern_span a, lern_span b)
{
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
    lern_free((void *)a.bytes);
    lern_free((void *)b.bytes);
}

static void splicing_ignores_the_order_of_a_directory(void **state)
{
    (void)state;
    lern_random random = {1};
    lern_table *table = learn(random_rows(&random, "name|city", 0, 100));
    const bool kept[100] = {[3] = true, true, [60] = true};
    const lern_piece piece = {lern_block_matrix(table->contents.blocks[LERN_PHRASES].items[0]), kept};
    lern_matrix first, second;
    uint64_t ones = 0;
    assert_ok(lern_matrix_splice(&first, &ones, &piece, 1));
    lern_matrix_slot *slots = (lern_matrix_slot *)piece.matrix.directory.bytes;
    for (size_t left = piece.matrix.directory.size / sizeof *slots; left > 1; left--) {
        const size_t other = lern_random_below(&random, (uint32_t)left);
        const lern_matrix_slot moved = slots[other];
        slots[other] = slots[left - 1];
        slots[left - 1] = moved;
    }
    assert_ok(lern_matrix_splice(&second, &ones, &piece, 1));
    assert_true(ones > 0 && second.columns == 3);
    assert_same_span(first.directory, second.directory);
    assert_same_span(first.data, second.data);
    lern_table_free(table);
}

/* Each part is long enough to have a page of its own. */
static void damage_is_never_carried_over(void **state)
{
    (void)state;
    lern_random random = {1};
    lern_table *whole = learn(random_rows(&random, "name|id|city", 0, 3000));
    const image file = image_of(whole);
    for (size_t part = 0; part < LERN_BLOCK_PARTS; part++) {
        const lern_span span = whole->contents.blocks[LERN_PHRASES].items[0]->parts[part];
        char *start = memmem(file.bytes, file.size, span.bytes, span.size);
        lern_table *damaged = NULL, *empty = learn(new_rows("name|id|city"));
        start[span.size / 2] ^= 1;
        assert_ok(lern_table_unpack(&damaged, file.bytes, file.size));
        start[span.size / 2] ^= 1;
        assert_fails(lern_table_merge(empty, damaged, NULL), LERN_DAMAGED, "checksum");
        assert_fails(lern_table_forget(damaged, &(lern_text){"#7#", 3}, 1, NULL), LERN_DAMAGED, "checksum");
        lern_table_free(damaged);
        lern_table_free(empty);
    }
    test_free(file.bytes);
    lern_table_free(whole);
}

static lern_status append(lern_table *table, const char *header, const char *const *texts)
{
    lern_rows *rows = rows_of(header, texts);
    const lern_status status = lern_table_append(table, rows, NULL);
    lern_rows_free(rows);
    return status;
}

static lern_status forget(lern_table *table, const char *ids)
{
    lern_text texts[MOST_FIELDS];
    return lern_table_forget(table, texts, split(ids, texts), NULL);
}

static void assert_same_file(const lern_table *table, image expected)
{
    const image saved = image_of(table);
    assert_int_equal(saved.size, expected.size);
    assert_memory_equal(saved.bytes, expected.bytes, saved.size);
    test_free(saved.bytes);
}

static void nothing_of_a_forgotten_row_is_in_the_file(void **state)
{
    (void)state;
    lern_table *table =
        reopen(learn(rows_of("id|name|prior", LIST("a|Ada|1", "k17|Secret Agent|99", "c|Cy|2"))));
    const image before = image_of(table);
    assert_non_null(memmem(before.bytes, before.size, "Secret", 6));
    assert_ok(forget(table, " k17 "));
    const image after = image_of(table);
    assert_null(memmem(after.bytes, after.size, "Secret", 6));

    /* Nor is any feature or hash of it, since the file is the same whatever the row held. */
    lern_table *other = learn(rows_of("id|name|prior", LIST("a|Ada|1", "b|Zoë|7", "c|Cy|2")));
    assert_ok(forget(other, "b"));
    assert_same_file(other, after);
    test_free(before.bytes);
    test_free(after.bytes);
    lern_table_free(table);
    lern_table_free(other);
}

static lern_table *learn_and_forget(uint64_t secret)
{
    lern_random kept = {1}, forgotten = {secret};
    lern_rows *rows = new_rows("name|id|city");
    for (size_t row = 0; row < 1500; row++)
        add_row(rows, random_row(row % 400 ? &kept : &forgotten, "name|id|city", row).text);
    lern_table *table = learn(rows);
    assert_ok(forget(table, "#0#|#400#|#800#|#1200#"));
    return table;
}

static void forgotten_rows_leave_no_trace_in_the_layout(void **state)
{
    (void)state;
    lern_table *table = learn_and_forget(2);
    const image expected = image_of(table);
    for (uint64_t secret = 3; secret < 6; secret++) {
        lern_table *other = learn_and_forget(secret);
        assert_same_file(other, expected);
        lern_table_free(other);
    }
    test_free(expected.bytes);
    lern_table_free(table);
}

static void a_refused_change_names_its_cause_and_changes_nothing(void **state)
{
    (void)state;
    lern_table *table = learn(rows_of("id|name|prior", LIST("a|Ada|1", "b|Bo|2", "c|Cy|3")));
    lern_table *without_id = learn(rows_of("key|name|prior", LIST("d|Di|1")));
    lern_table *without_prior = learn(rows_of("id|name|count", LIST("d|Di|1")));
    const image before = image_of(table);
    assert_fails(append(table, "id|name|prior", LIST(" b|Di|1")), LERN_INVALID, "rows 2 and 4 both have");
    assert_fails(append(table, "id|name|prior", LIST("d|Di|1", "d|Ed|1")), LERN_INVALID, "rows 4 and 5");
    assert_fails(append(table, "id|name|prior", LIST(" |Di|1")), LERN_INVALID, "row 4 has a blank id");
    assert_fails(append(table, "id|name|prior", LIST("d|Di|many")), LERN_INVALID, "prior of row 4");
    assert_fails(append(table, "id|prior", LIST("d|1")), LERN_INVALID, "lack the table's column \"name\"");
    assert_fails(append(table, "id|name|prior|age", LIST("d|Di|1|9")), LERN_INVALID, "column \"age\"");
    assert_fails(forget(table, "a|z"), LERN_INVALID, "no row has the id \"z\"");
    assert_fails(forget(table, "1"), LERN_INVALID, "no row has the id \"1\"");
    assert_fails(forget(without_id, "18446744073709551617"), LERN_INVALID, "no row has the id");
    assert_fails(lern_table_merge(table, table, NULL), LERN_INVALID, "rows 1 and 4 both have");
    assert_fails(lern_table_merge(table, without_id, NULL), LERN_INVALID, "differ in their id");
    assert_fails(lern_table_merge(table, without_prior, NULL), LERN_INVALID, "differ in their prior");
    assert_same_file(table, before);

    assert_ok(append(table, " PRIOR|Name|id", LIST("4|Di|d")));
    assert_int_equal(find(table, "d"), 3);
    test_free(before.bytes);
    lern_table_free(table);
    lern_table_free(without_id);
    lern_table_free(without_prior);
}

static void a_file_from_another_unicode_is_folded_again(void **state)
{
    (void)state;
    lern_table *table = learn(rows_of("text", LIST("apple", "pear", "plum", "fig", "lime")));
    assert_ok(append(table, "text", LIST("ééé")));
    assert_int_equal(table->contents.segments.count, 2);
    /* As if that Unicode had taken the letters of "øøø" for those of "ééé". */
    memcpy((void *)table->contents.segments.items[1]->parts[LERN_SEGMENT_TEXT].bytes, "øøø",
           sizeof "øøø" - 1);
    lern_hit hits[TEN];
    assert_ok(ask(table, "ooo", NULL, hits));
    assert_int_equal(hits[0].row, -1);
    strcpy(table->unicode_version, "1.1.0");

    table = reopen(table);
    assert_ok(ask(table, "ooo", NULL, hits));
    assert_int_equal(hits[0].row, 5);
    assert_non_null(table->contents.segments.items[0]->file);
    lern_table_info info;
    lern_table_describe(table, &info);
    assert_string_equal(info.unicode_version, lern_unicode_version());
    lern_table_free(table);
}

/* cmocka's checks are for the main thread alone, so the others count their faults. */
typedef struct shared {
    lern_table *table;
    line path;
    atomic_bool done;
    atomic_size_t rounds, faults;
} shared;

/* Twins come and go in pairs. */
static void *read_twins(void *context)
{
    shared *all = context;
    for (; !all->done; all->rounds++) {
        lern_hit hits[TEN];
        all->faults += ask(all->table, "castor pollux", NULL, hits) != LERN_OK ||
                       (hits[0].score == 1) != (hits[1].score == 1) || hits[2].score == 1;
    }
    return NULL;
}

static void readers_see_a_change_whole_or_not_at_all(void **state)
{
    (void)state;
    lern_random random = {1};
    shared all = {.table = reopen(learn(random_rows(&random, "text|id", 0, 300)))};
    pthread_t readers[3];
    for (size_t i = 0; i < COUNT(readers); i++)
        assert_int_equal(pthread_create(&readers[i], NULL, read_twins, &all), 0);
    for (size_t step = 0; step < 40; step++) {
        all.faults +=
            (step % 2 ? forget(all.table, "a|b")
                      : append(all.table, "text|id", LIST("castor pollux|a", "castor pollux|b"))) != LERN_OK;
        for (const size_t seen = all.rounds; all.rounds < seen + 2 * COUNT(readers);)
            sched_yield();
    }
    all.done = true;
    for (size_t i = 0; i < COUNT(readers); i++)
        pthread_join(readers[i], NULL);
    assert_int_equal(all.faults, 0);
    lern_table_free(all.table);
}

/* Each merge is refused for a repeated id, by when it holds both locks. */
static void *merge_often(void *context)
{
    lern_table **tables = context;
    for (size_t turn = 0; turn < 2000; turn++)
        if (lern_table_merge(tables[0], tables[1], NULL) != LERN_INVALID)
            return context;
    return NULL;
}

static void merges_in_both_directions_never_deadlock(void **state)
{
    (void)state;
    lern_table *tables[3] = {learn(rows_of("id|name", LIST("a|Ada"))),
                             learn(rows_of("id|name", LIST("a|Al")))};
    tables[2] = tables[0];
    pthread_t thread;
    void *faults[2];
    assert_int_equal(pthread_create(&thread, NULL, merge_often, tables), 0);
    faults[0] = merge_often(tables + 1);
    pthread_join(thread, &faults[1]);
    assert_true(!faults[0] && !faults[1]);
    lern_table_free(tables[0]);
    lern_table_free(tables[1]);
}

enum {
    WRITERS = 3,
    TURNS = 5
};

/* Whoever comes first creates the file. */
static lern_status take_turn(const char *path, const lern_rows *rows)
{
    lern_lock *lock = NULL;
    lern_table *table = NULL;
    lern_status status = lern_lock_file(&lock, path);
    if (status == LERN_OK && !lern_is_learnt_file(path))
        status = lern_table_learn(&table, rows, NULL);
    else if (status == LERN_OK && (status = lern_table_open(&table, path)) == LERN_OK)
        status = lern_table_append(table, rows, NULL);
    usleep(1000); /* time enough for the others to barge in, if they could */
    if (status == LERN_OK)
        status = lern_table_save(table, path, NULL);
    lern_unlock_file(lock);
    lern_table_free(table);
    return status;
}

static void *write_rows(void *context)
{
    shared *all = context;
    lern_rows *rows = rows_of("text", LIST("one more"));
    for (size_t turn = 0; turn < TURNS; turn++)
        all->faults += take_turn(all->path.text, rows) != LERN_OK;
    lern_rows_free(rows);
    return NULL;
}

static void writers_that_lock_lose_nothing(void **state)
{
    (void)state;
    line folder = scratch_path();
    assert_return_code(mkdir(folder.text, 0700), 0);
    shared all = {.path = format("%s/table.lern", folder.text)};
    pthread_t writers[WRITERS];
    for (size_t i = 0; i < WRITERS; i++)
        assert_int_equal(pthread_create(&writers[i], NULL, write_rows, &all), 0);
    for (size_t i = 0; i < WRITERS; i++)
        pthread_join(writers[i], NULL);
    assert_int_equal(all.faults, 0);
    assert_ok(lern_table_open(&all.table, all.path.text));
    assert_int_equal(all.table->contents.rows, WRITERS * TURNS);
    lern_table_free(all.table);

    /* A failed attempt keeps no lock, or the next would wait for ever. */
    lern_lock *lock = NULL;
    for (long calls = 0; !lock; calls++) {
        lern_io_fail_after(calls, EIO);
        const lern_status status = lern_lock_file(&lock, all.path.text);
        assert_int_equal(status, lern_io_fail_after(-1, 0) < 0 ? LERN_IO : LERN_OK);
    }
    lern_unlock_file(lock);
    assert_fails(lern_lock_file(&lock, ""), LERN_INVALID, "no file");
    assert_fails(lern_lock_file(&lock, folder.text), LERN_IO, "cannot lock");
    assert_fails(lern_lock_file(&lock, format("%s/no/file", folder.text).text), LERN_IO, "/no/file");
    assert_return_code(unlink(all.path.text), 0);
    assert_return_code(rmdir(folder.text), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_changes_answer_as_a_table_learnt_afresh),
        cmocka_unit_test(wide_blocks_are_carried_over_and_stay_few),
        cmocka_unit_test(a_merged_table_may_have_its_columns_in_another_order),
        cmocka_unit_test(splicing_ignores_the_order_of_a_directory),
        cmocka_unit_test(damage_is_never_carried_over),
        cmocka_unit_test(nothing_of_a_forgotten_row_is_in_the_file),
        cmocka_unit_test(forgotten_rows_leave_no_trace_in_the_layout),
        cmocka_unit_test(merges_in_both_directions_never_deadlock),
        cmocka_unit_test(a_refused_change_names_its_cause_and_changes_nothing),
        cmocka_unit_test(a_file_from_another_unicode_is_folded_again),
        cmocka_unit_test(readers_see_a_change_whole_or_not_at_all),
        cmocka_unit_test(writers_that_lock_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
