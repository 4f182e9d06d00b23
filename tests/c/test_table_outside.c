/* Recall beyond the usual shortlist: cues from outside, and the starts of words. */
#include "tables.h"

#include <math.h>

enum {
    ROWS = 20000
};

static lern_table *random_words(const char *ending, line *words)
{
    lern_random random = {5};
    lern_rows *rows = new_rows("text");
    for (size_t row = 0; row < ROWS; row++) {
        words[row] = random_word(&random, 5, 12);
        add_row(rows, format("%s%s", words[row].text, ending).text);
    }
    return learn(rows);
}

/* The answer is nowhere near first by either cue alone. */
static void weak_cues_intersect(void **state)
{
    (void)state;
    static float strengths[ROWS];
    static const char *const shapes[] = {"", " street"};
    for (size_t shape = 0; shape < COUNT(shapes); shape++) {
        lern_random random = {shape};
        lern_rows *rows = new_rows("text");
        for (size_t row = 0; row < ROWS; row++) {
            const bool spelt_right = row % 10 == 0;
            add_row(rows, format("%s%s",
                                 spelt_right  ? "harbour"
                                 : row == 777 ? "harbor"
                                              : random_word(&random, 5, 9).text,
                                 shapes[shape])
                              .text);
            strengths[row] = spelt_right ? 0.01F : row == 777 ? 0.5F : 0.9F;
        }
        lern_table *table = learn(rows);
        const lern_cue cue = {lern_text_of("harbour"), LERN_NO_COLUMN};
        const lern_query query = {&cue, 1, &(lern_outside_cue){strengths, NULL, ROWS}, 1};
        lern_hit hits[TEN];
        double fits[2];
        assert_ok(lern_table_recall(table, &query, 1, NULL, hits));
        assert_int_equal(hits[0].row, 777);
        assert_ok(lern_table_explain(table, &query, 777, NULL, fits));
        assert_true(fits[1] == 0.5);
        assert_true(fabs(hits[0].score - sqrt((0.02 + 0.98 * fits[0]) * (0.02 + 0.98 * fits[1]))) < 1e-9);
        for (size_t rank = 1; rank < TEN; rank++)
            assert_int_not_equal(hits[rank].row, hits[rank - 1].row);
        lern_table_free(table);
    }
}

static void outside_cues_work_alone_and_are_checked(void **state)
{
    (void)state;
    lern_table *table = learn(rows_of("text", LIST("oak", "ash", "elm", "yew")));
    lern_outside_cue cues[] = {{(float[]){0.25F, 0.5F, 1}, (uint32_t[]){3, 1, 0}, 3},
                               {(float[]){0, 0.5F, 1, 0.25F}, NULL, 4}};
    lern_query query = {.outside = cues, .outside_count = 1};
    lern_hit hits[TEN];
    assert_ok(lern_table_recall(table, &query, 1, NULL, hits));
    assert_true(hits[0].row == 0 && hits[1].row == 1 && hits[1].score == 0.5 && hits[3].row == -1);
    query.outside_count = 2;
    assert_ok(lern_table_recall(table, &query, 1, NULL, hits));
    assert_true(hits[0].row == 1 && hits[1].row == 3);

    cues[1].count = 3;
    assert_fails(lern_table_recall(table, &query, 1, NULL, hits), LERN_INVALID, "3 strengths for 4 rows");
    cues[0] = (lern_outside_cue){(float[]){NAN}, (uint32_t[]){2}, 1};
    assert_fails(lern_table_recall(table, &query, 1, NULL, hits), LERN_INVALID, "row 2 the strength");
    cues[0].targets = (uint32_t[]){4};
    assert_fails(lern_table_recall(table, &query, 1, NULL, hits), LERN_INVALID, "row 4 among 4");
    lern_table_free(table);
}

static void the_start_of_a_long_word_finds_it(void **state)
{
    (void)state;
    static line words[ROWS];
    lern_table *table = random_words("ifications", words);
    lern_rows *shorter = new_rows("text");
    lern_random random = {6};
    for (size_t row = 0; row < ROWS; row++)
        add_row(shorter, random_word(&random, 8, 12).text);
    assert_ok(lern_table_append(table, shorter, NULL));
    size_t asked = 0;
    for (size_t row = 0; row < 200; row++)
        if (strlen(words[row].text) >= 10) {
            lern_hit hits[TEN];
            assert_ok(ask(table, words[row].text, NULL, hits));
            assert_int_equal(hits[0].row, row);
            asked++;
        }
    assert_true(asked > 50);
    lern_rows_free(shorter);
    lern_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(weak_cues_intersect),
                                       cmocka_unit_test(outside_cues_work_alone_and_are_checked),
                                       cmocka_unit_test(the_start_of_a_long_word_finds_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
