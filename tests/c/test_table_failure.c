/* Tables under failed allocations, cancelling, damaged files and bad arguments. */
#include "tables.h"

#include "store/file.h"
#include "store/format.h"

#include <fcntl.h>

/* What the calls under test work on. */
typedef struct scene {
    lern_rows *rows, *more;
    lern_table *table, *other;
    quiz questions;
    line path;
    lern_run run;
    lern_hit hits[6 * TEN];
} scene;

static void set_up(scene *self, const char *header, size_t rows)
{
    lern_random random = {rows};
    *self = (scene){.rows = random_rows(&random, header, 1, rows),
                    .more = random_rows(&random, header, 1000, rows / 3),
                    .other = learn(random_rows(&random, header, 2000, rows)),
                    .path = scratch_path(),
                    .run.threads = 1};
    const lern_learn_options options = roles_of(self->rows);
    assert_ok(lern_table_learn(&self->table, self->rows, &options));
    assert_ok(lern_table_save(self->table, self->path.text, NULL));
    self->questions = random_quiz(&random, self->table, COUNT(self->hits) / TEN);
}

static void tear_down(scene *self)
{
    lern_rows_free(self->rows);
    lern_rows_free(self->more);
    lern_table_free(self->table);
    lern_table_free(self->other);
    free_quiz(&self->questions);
    assert_return_code(unlink(self->path.text), 0);
}

static lern_status keep_if_made(scene *self, lern_table *made, lern_status status)
{
    assert_int_equal(made != NULL, status == LERN_OK);
    if (made) {
        lern_table_free(self->table);
        self->table = made;
    }
    return status;
}

static lern_status do_learn(scene *self)
{
    lern_learn_options options = roles_of(self->rows);
    options.run = self->run;
    lern_table *made = NULL;
    const lern_status status = lern_table_learn(&made, self->rows, &options);
    return keep_if_made(self, made, status);
}

static lern_status do_open(scene *self)
{
    lern_table *made = NULL;
    const lern_status status = lern_table_open(&made, self->path.text);
    return keep_if_made(self, made, status);
}

static lern_status do_save(scene *self)
{
    return lern_table_save(self->table, self->path.text, &self->run);
}

static lern_status do_append(scene *self)
{
    return lern_table_append(self->table, self->more, &self->run);
}

static lern_status do_merge(scene *self)
{
    return lern_table_merge(self->table, self->other, &self->run);
}

static lern_status do_forget(scene *self)
{
    lern_table_info info;
    lern_table_describe(self->table, &info);
    const lern_text id = lern_text_of(info.id_column < 0 ? "2" : "#2#");
    return lern_table_forget(self->table, &id, 1, &self->run);
}

static lern_status recall_by(scene *self, lern_similarity similarity)
{
    const lern_recall_options options = {LERN_OPTIONS_VERSION, TEN, similarity, self->run};
    return lern_table_recall(self->table, self->questions.queries, self->questions.count, &options,
                             self->hits);
}

static lern_status do_recall(scene *self)
{
    return recall_by(self, (lern_similarity){LERN_MEASURE_ALIGN, 0, 0});
}

static lern_status do_tversky(scene *self)
{
    return recall_by(self, (lern_similarity){LERN_MEASURE_TVERSKY, 1, 1});
}

static lern_status do_explain(scene *self)
{
    return lern_table_explain(self->table, self->questions.queries, 0, NULL, (double[MOST_CUES]){0});
}

typedef lern_status (*call)(scene *);

/* A digest of a table's size and answers. */
static uint64_t behaviour(scene *self)
{
    const lern_run run = self->run;
    self->run = (lern_run){0};
    assert_ok(do_recall(self));
    self->run = run;
    lern_table_info info;
    lern_table_describe(self->table, &info);
    return XXH3_64bits_withSeed(self->hits, sizeof self->hits, info.rows);
}

static bool count_down(void *left, uint64_t done, uint64_t total)
{
    assert_true(done <= total);
    return (*(long *)left)-- != 0;
}

/* Gives whether the call was reached by the fault, which comes after `turn` allocations or reports. */
static bool disturb(scene *self, call action, lern_status fault, long turn)
{
    self->run = (lern_run){1, fault == LERN_CANCELLED ? count_down : NULL, &turn};
    lern_alloc_fail_after(fault == LERN_NO_MEMORY ? turn : -1);
    const lern_status status = action(self);
    const long left = lern_alloc_fail_after(-1);
    self->run = (lern_run){0};
    const bool reached = (fault == LERN_NO_MEMORY ? left : turn) < 0;
    assert_int_equal(status, reached ? fault : LERN_OK);
    return reached;
}

static void disturb_each_turn(call action, lern_status fault)
{
    for (size_t i = 1; header_at(i); i += 2) {
        scene self;
        set_up(&self, header_at(i), 12);
        const uint64_t before = behaviour(&self);
        assert_ok(action(&self));
        const uint64_t after = behaviour(&self);
        long turn = 0;
        /* Each turn opens the table again, so that it has no scratch memory yet. */
        for (assert_int_equal(do_open(&self), LERN_OK); disturb(&self, action, fault, turn); turn++) {
            assert_int_equal(behaviour(&self), before);
            assert_ok(do_open(&self));
        }
        assert_true(turn > 0);
        assert_int_equal(behaviour(&self), after);
        tear_down(&self);
    }
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    const call calls[] = {do_learn,  do_open,   do_save,    do_append, do_merge,
                          do_forget, do_recall, do_tversky, do_explain};
    for (size_t i = 0; i < COUNT(calls); i++)
        disturb_each_turn(calls[i], LERN_NO_MEMORY);
}

static void any_report_may_cancel(void **state)
{
    (void)state;
    const call calls[] = {do_learn, do_save, do_append, do_merge, do_forget, do_recall};
    for (size_t i = 0; i < COUNT(calls); i++)
        disturb_each_turn(calls[i], LERN_CANCELLED);
}

static void overwrite(const char *path, image content)
{
    const int descriptor = open(path, O_WRONLY);
    assert_int_equal(pwrite(descriptor, content.bytes, content.size, 0), content.size);
    assert_return_code(close(descriptor), 0);
}

static void a_flipped_bit_gives_an_error_or_the_right_answer(void **state)
{
    (void)state;
    for (size_t i = 0; header_at(i); i++) {
        scene self;
        set_up(&self, header_at(i), 900);
        assert_ok(do_recall(&self));
        lern_hit expected[COUNT(self.hits)];
        memcpy(expected, self.hits, sizeof expected);
        const image file = image_of(self.table);
        lern_random random = {i};
        size_t refused = 0;
        for (size_t page = 1; page < file.size / LERN_PAGE; page += 1 + page / 40) {
            char *byte = file.bytes + page * LERN_PAGE + lern_random_below(&random, LERN_PAGE);
            *byte ^= 0x10;
            overwrite(self.path.text, file);
            *byte ^= 0x10;
            lern_status status = do_open(&self);
            if (status == LERN_OK) {
                status = do_recall(&self);
                /* Saving must not give the damage a fresh checksum, though it drops the padding. */
                if (page + 2 < file.size / LERN_PAGE)
                    assert_int_equal(do_save(&self), LERN_DAMAGED);
            }
            if (status == LERN_OK)
                assert_memory_equal(self.hits, expected, sizeof expected);
            else
                assert_int_equal(status, LERN_DAMAGED);
            refused += status != LERN_OK;
        }
        assert_true(refused > 0);
        test_free(file.bytes);
        tear_down(&self);
    }
}

/* Gives the file the checksums that suit its contents, as a faulty writer would. */
static void seal(image file)
{
    lern_header *header = (lern_header *)file.bytes;
    char *body = file.bytes + lern_head_size(header->section_count);
    uint64_t *checksums = (uint64_t *)(body + header->body_pages * LERN_PAGE);
    for (size_t page = 0; page < header->body_pages; page++)
        checksums[page] = lern_page_hash(body + page * LERN_PAGE, page) ^ header->identity;
}

static void spoil_a_section(image file, lern_random *random)
{
    const lern_header *header = (const lern_header *)file.bytes;
    const uint64_t *sizes = (const uint64_t *)(header + 1);
    const size_t section = lern_random_below(random, (uint32_t)header->section_count);
    char *start = file.bytes + lern_head_size(header->section_count);
    for (size_t i = 0; i < section; i++)
        start += lern_round_up(sizes[i], LERN_ALIGNMENT);
    for (size_t flips = sizes[section] ? 1 + lern_random_below(random, sizes[section] / 64 + 1) : 0; flips;
         flips--)
        ((uint8_t *)start)[lern_random_below(random, (uint32_t)sizes[section])] ^=
            1U << lern_random_below(random, 8);
}

static void a_file_that_contradicts_itself_is_never_trusted(void **state)
{
    (void)state;
    const call calls[] = {do_recall, do_tversky, do_explain, do_append, do_forget, do_recall};
    for (size_t i = 0; header_at(i); i++) {
        scene self;
        set_up(&self, header_at(i), 60);
        const image whole = image_of(self.table), file = image_of(self.table);
        lern_random random = {i};
        size_t refused = 0;
        for (size_t trial = 0; trial < 150; trial++) {
            memcpy(file.bytes, whole.bytes, file.size);
            spoil_a_section(file, &random);
            seal(file);
            overwrite(self.path.text, file);
            lern_status status = do_open(&self);
            for (size_t step = 0; status == LERN_OK && step < COUNT(calls); step++)
                status = calls[step](&self);
            assert_true(status == LERN_OK || status == LERN_DAMAGED || status == LERN_INVALID);
            refused += status == LERN_DAMAGED;
        }
        assert_in_range(refused, 10, 140);
        test_free(whole.bytes);
        test_free(file.bytes);
        tear_down(&self);
    }
}

static lern_status learn_only(lern_rows *rows, lern_learn_options options)
{
    lern_table *table = NULL;
    const lern_status status = lern_table_learn(&table, rows, &options);
    lern_table_free(table);
    return status;
}

static void bad_rows_and_options_are_named(void **state)
{
    (void)state;
    static char huge[LERN_MAX_ROW_BYTES];
    static lern_text names[LERN_MAX_COLUMNS + 1];
    lern_rows *rows = NULL;
    assert_fails(lern_rows_new(&rows, names, 0), LERN_INVALID, "at least one column");
    assert_fails(lern_rows_new(&rows, names, COUNT(names)), LERN_TOO_LARGE, "the limit is 4000");
    assert_fails(lern_rows_new(&rows, names, split("Name|x| NAME", names)), LERN_INVALID, "columns 1 and 3");
    assert_fails(lern_rows_new(&rows, names, split("a|\xC0", names)), LERN_INVALID, "column 2");

    rows = rows_of("a|b|c", LIST("x|-1|p", " x|2|"));
    assert_fails(lern_rows_add(rows, (lern_text[]){{huge, sizeof huge}, {"y", 1}, {0}}), LERN_TOO_LARGE,
                 "row 3");
    assert_fails(lern_rows_add(rows, (lern_text[]){{0}, {"\xED\xA0\x80", 3}, {0}}), LERN_INVALID,
                 "column \"b\"");
    assert_int_equal(lern_rows_count(rows), 2);
    const struct {
        lern_learn_options options;
        const char *message;
    } cases[] = {{{0}, "version"},
                 {{.version = 1, .code = (lern_code)3}, "no code number 3"},
                 {{.version = 1, .id = "d"}, "the columns are \"a\", \"b\", \"c\""},
                 {{.version = 1, .id = "A"}, "rows 1 and 2 both have the id \"x\""},
                 {{.version = 1, .id = "c"}, "row 2 has a blank id"},
                 {{.version = 1, .prior = "b"}, "the prior of row 1 is \"-1\""},
                 {{.version = 1, .id = "b", .prior = "b"}, "both the id and the prior"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(learn_only(rows, cases[i].options), LERN_INVALID, cases[i].message);
    lern_rows_free(rows);
    rows = new_rows("id|prior");
    assert_fails(learn_only(rows, roles_of(rows)), LERN_INVALID, "no column is left");
    lern_rows_free(rows);
}

static void queries_are_answered_up_to_the_limits_and_refused_beyond(void **state)
{
    (void)state;
    static char text[LERN_MAX_CUE_BYTES + 2];
    lern_random random = {1};
    for (size_t i = 0; i < LERN_MAX_CUE_BYTES; i++)
        text[i] = (char)(i % 9 == 5 ? ' ' : 'a' + lern_random_below(&random, 26));
    lern_table *table = learn(rows_of("text|id", LIST("word|a", "two words|b")));
    lern_rows *rows = new_rows("text|id");
    assert_ok(lern_rows_add(rows, (lern_text[]){lern_text_of(text), {"c", 1}}));
    assert_ok(lern_table_append(table, rows, NULL));
    lern_rows_free(rows);

    lern_cue cues[LERN_MAX_CUES + 1];
    for (size_t i = 0; i < COUNT(cues); i++)
        cues[i] = (lern_cue){{text, i ? 50 : LERN_MAX_CUE_BYTES}, LERN_NO_COLUMN};
    lern_hit hits[TEN];
    assert_ok(lern_table_recall(table, &(lern_query){cues, LERN_MAX_CUES}, 1, NULL, hits));
    assert_true(hits[0].row == 2 && hits[0].score > 0.5);
    assert_ok(ask(table, text, NULL, hits));
    assert_true(hits[0].row == 2 && hits[0].score == 1);
    assert_ok(lern_table_recall(table, NULL, 0, NULL, NULL));
    assert_ok(lern_table_recall(table, &(lern_query){NULL, 0}, 1, NULL, hits));
    assert_int_equal(hits[0].row, -1);

    assert_fails(lern_table_recall(table, &(lern_query){cues, COUNT(cues)}, 1, NULL, hits), LERN_TOO_LARGE,
                 "65 cues");
    text[LERN_MAX_CUE_BYTES] = 'a';
    assert_fails(ask(table, text, NULL, hits), LERN_TOO_LARGE, "4097 bytes");
    assert_fails(ask(table, "caf\xE9", NULL, hits), LERN_INVALID, "UTF-8 at byte 4");
    assert_fails(ask(table, "1=a", NULL, hits), LERN_INVALID, "is the table's id");
    assert_fails(ask(table, "2=a", NULL, hits), LERN_INVALID, "column 2");
    assert_fails(ask(table, "a", &(lern_recall_options){.version = 1}, hits), LERN_INVALID, "at least 1");
    assert_fails(ask(table, "a", &(lern_recall_options){.k = 1}, hits), LERN_INVALID, "version");
    const lern_recall_options negative = {1, 1, {LERN_MEASURE_TVERSKY, -1, 0}, {0}};
    assert_fails(ask(table, "a", &negative, hits), LERN_INVALID, "a and b");
    assert_fails(lern_table_row(table, 3, NULL, NULL), LERN_INVALID, "no row 3");
    assert_fails(lern_table_explain(table, &(lern_query){cues, 1}, 3, NULL, (double[1]){0}), LERN_INVALID,
                 "no row 3");
    lern_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(any_report_may_cancel),
        cmocka_unit_test(a_flipped_bit_gives_an_error_or_the_right_answer),
        cmocka_unit_test(a_file_that_contradicts_itself_is_never_trusted),
        cmocka_unit_test(bad_rows_and_options_are_named),
        cmocka_unit_test(queries_are_answered_up_to_the_limits_and_refused_beyond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
