/* One answer, however a table is learnt, stored or asked. */
#include "kernels.h"
#include "tables.h"

enum {
    ROWS = 6000,
    QUERIES = 150
};

static lern_table *learn_with(const char *header, unsigned threads)
{
    lern_random random = {1};
    lern_rows *rows = random_rows(&random, header, 0, ROWS);
    lern_learn_options options = roles_of(rows);
    options.run.threads = threads;
    lern_table *table = NULL;
    assert_ok(lern_table_learn(&table, rows, &options));
    lern_rows_free(rows);
    return table;
}

static void check_batches(const lern_table *table, const quiz *questions, lern_recall_options options,
                          const lern_hit *expected)
{
    for (size_t first = 0, count = 1; first < questions->count; first += count, count = 1 + first % 23) {
        const quiz part = {lern_min(count, questions->count - first), questions->queries + first, NULL};
        assert_answers(table, &part, &options, expected + first * TEN);
    }
    for (options.run.threads = 2; options.run.threads < 9; options.run.threads += 5)
        assert_answers(table, questions, &options, expected);
    for (options.k = 1; options.k < TEN; options.k += 4) {
        lern_hit *hits = answer(table, questions, &options);
        for (size_t i = 0; i < questions->count; i++)
            assert_memory_equal(hits + i * options.k, expected + i * TEN, options.k * sizeof *hits);
        test_free(hits);
    }
}

static void check_kernels(const lern_table *table, const quiz *questions, const lern_recall_options *options,
                          const lern_hit *expected)
{
    const lern_kernel *usual = lern_kernel_chosen();
    const quiz part = {questions->count / 5, questions->queries, NULL};
    for (size_t k = 0; kernel_at(k); k++) {
        lern_kernel_choose(kernel_at(k));
        assert_answers(table, &part, options, expected);
    }
    lern_kernel_choose(usual);
}

static void threads_kernels_batches_and_files_change_no_answer(void **state)
{
    (void)state;
    for (size_t i = 0; header_at(i / 2); i++) {
        lern_table *table = learn_with(header_at(i / 2), 1);
        lern_random random = {i};
        quiz questions = random_quiz(&random, table, i % 2 ? QUERIES / 3 : QUERIES);
        lern_recall_options options = LERN_RECALL_OPTIONS_INIT;
        options.run.threads = 1;
        assert_ok(lern_similarity_parse(&options.similarity, i % 2 ? "dice" : "align"));
        lern_hit *expected = answer(table, &questions, &options);
        size_t found = 0;
        for (size_t query = 0; query < questions.count; query++)
            found += expected[query * TEN].row >= 0;
        assert_true(found > questions.count * 3 / 4);

        check_batches(table, &questions, options, expected);
        check_kernels(table, &questions, &options, expected);
        table = reopen(table);
        assert_answers(table, &questions, &options, expected);
        test_free(expected);
        free_quiz(&questions);
        lern_table_free(table);
    }
}

static void threads_and_saving_again_change_no_byte_of_a_file(void **state)
{
    (void)state;
    for (size_t i = 0; header_at(i); i++) {
        lern_table *one = learn_with(header_at(i), 1), *other = reopen(learn_with(header_at(i), 3));
        const image first = image_of(one), second = image_of(other);
        assert_int_equal(first.size, second.size);
        assert_memory_equal(first.bytes, second.bytes, first.size);
        test_free(first.bytes);
        test_free(second.bytes);
        lern_table_free(one);
        lern_table_free(other);
    }
}

static void a_batch_names_its_first_bad_query_whatever_the_threads(void **state)
{
    (void)state;
    lern_table *table = learn(rows_of("text", LIST("apple", "pear")));
    const lern_cue good = {{"peach", 5}, LERN_NO_COLUMN}, longer = {{"pineapple\xFF", 10}, LERN_NO_COLUMN},
                   shorter = {{"\xFF", 1}, LERN_NO_COLUMN};
    static lern_hit hits[QUERIES * TEN];
    lern_query queries[QUERIES];
    for (size_t i = 0; i < QUERIES; i++)
        queries[i] = (lern_query){i == 20 ? &longer : i == 90 ? &shorter : &good, 1};
    lern_recall_options options = LERN_RECALL_OPTIONS_INIT;
    for (options.run.threads = 1; options.run.threads < 4; options.run.threads++)
        assert_fails(lern_table_recall(table, queries, QUERIES, &options, hits), LERN_INVALID, "query 21: ");
    lern_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_kernels_batches_and_files_change_no_answer),
        cmocka_unit_test(threads_and_saving_again_change_no_byte_of_a_file),
        cmocka_unit_test(a_batch_names_its_first_bad_query_whatever_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
