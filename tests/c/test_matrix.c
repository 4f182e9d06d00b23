/* The matrix and its builder, against a grid of booleans. */
#include "check.h"

#include "base/error.h"
#include "base/random.h"
#include "matrix/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ROWS = 150, /* enough bitmaps for more than one call of the kernel */
    MOST = LERN_MAX_COLUMNS_AT_ONCE
};

typedef struct model {
    size_t columns;
    lern_key keys[ROWS];
    uint32_t ones[ROWS];
    bool cells[ROWS][MOST];
} model;

static model grid;

/* Row 0 is empty and row 1 full. The next three straddle the change from list to bitmap. */
static size_t ones_to_set(size_t row, size_t columns, lern_random *random)
{
    const size_t changeover = lern_bitmap_words(columns) / 2;
    if (row < 5)
        return row < 2 ? row * columns : changeover + row - 3;
    return lern_random_below(random, (uint32_t)(row % 3 ? 12 * changeover : changeover));
}

static void draw_grid(size_t columns)
{
    lern_random random = {columns};
    grid.columns = columns;
    for (size_t row = 0; row < ROWS; row++) {
        /* Some keys differ only in their low bits, and some only in their high ones. */
        grid.keys[row] = row % 2 ? row : (row + 1) << 52;
        grid.ones[row] = (uint32_t)lern_min(ones_to_set(row, columns, &random), columns);
        memset(grid.cells[row], 0, columns);
        for (size_t set = 0; set < grid.ones[row];) {
            bool *cell = &grid.cells[row][lern_random_below(&random, (uint32_t)columns)];
            set += !*cell;
            *cell = true;
        }
    }
}

/* Each column is given in two overlapping parts. */
static lern_status learn_grid(lern_matrix_builder *builder, lern_matrix *matrix)
{
    *matrix = (lern_matrix){0};
    for (size_t column = 0; column < grid.columns; column++) {
        lern_key keys[ROWS];
        size_t count = 0, fresh = 0;
        for (size_t row = 0; row < ROWS; row++)
            if (grid.cells[row][column])
                keys[count++] = grid.keys[row];
        LERN_TRY(lern_builder_set(builder, keys, count / 2, &fresh));
        LERN_TRY(lern_builder_set(builder, keys, count, &fresh));
        assert_int_equal(fresh, count);
        LERN_TRY(lern_builder_end_column(builder));
    }
    return lern_builder_finish(builder, matrix);
}

static void free_matrix(const lern_matrix *matrix)
{
    lern_free((void *)matrix->directory.bytes);
    lern_free((void *)matrix->data.bytes);
}

static lern_matrix build(size_t columns)
{
    lern_matrix_builder builder = {0};
    lern_matrix matrix;
    draw_grid(columns);
    assert_ok(learn_grid(&builder, &matrix));
    lern_builder_free(&builder);
    return matrix;
}

static void check_against_grid(const lern_matrix *matrix)
{
    static lern_sums sums;
    lern_row rows[ROWS];
    uint64_t totals[ROWS] = {0};
    assert_int_equal(matrix->columns, grid.columns);
    assert_ok(lern_matrix_select(matrix, grid.keys, ROWS, rows));
    assert_ok(lern_matrix_count(matrix, grid.keys, ROWS, totals));
    assert_ok(lern_matrix_count(matrix, grid.keys, ROWS, totals));
    for (size_t row = 0; row < ROWS; row++) {
        assert_int_equal(rows[row].ones, grid.ones[row]);
        assert_int_equal(rows[row].weight, 1);
        assert_int_equal(totals[row], 2 * grid.ones[row]);
        rows[row].weight = (uint32_t)row + 1;
    }
    lern_sums_clear(&sums, grid.columns);
    lern_rows_sum(&sums, rows, ROWS, grid.columns);
    for (size_t column = 0; column < sums.words * 64; column++) {
        size_t sum = 0;
        for (size_t row = 0; row < ROWS && column < grid.columns; row++)
            sum += grid.cells[row][column] * (row + 1);
        assert_int_equal(lern_sums_at(&sums, column), sum);
    }
}

static void rows_sum_as_the_grid_does(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 15, 16, 17, 64, 65, 511, 512, 513, 1024, 1025, 5000, MOST - 1, MOST};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const lern_matrix matrix = build(sizes[i]);
        check_against_grid(&matrix);
        free_matrix(&matrix);
    }
}

static void a_cleared_builder_gives_the_same_bytes(void **state)
{
    (void)state;
    lern_matrix_builder builder = {0};
    lern_matrix first, second;
    draw_grid(3000);
    assert_ok(learn_grid(&builder, &first));
    lern_builder_clear(&builder);
    const lern_matrix fresh = build(700);
    assert_ok(learn_grid(&builder, &second));
    assert_int_equal(second.directory.size, fresh.directory.size);
    assert_int_equal(second.data.size, fresh.data.size);
    assert_memory_equal(second.directory.bytes, fresh.directory.bytes, fresh.directory.size);
    assert_memory_equal(second.data.bytes, fresh.data.bytes, fresh.data.size);
    free_matrix(&first);
    free_matrix(&second);
    free_matrix(&fresh);
    lern_builder_free(&builder);
}

static void memory_follows_the_content(void **state)
{
    (void)state;
    lern_matrix_builder builder = {0};
    lern_matrix matrix;
    for (uint64_t column = 0; column < MOST; column++) {
        assert_ok(lern_builder_set(&builder, (lern_key[]){lern_scramble(column + 1)}, 1, NULL));
        assert_ok(lern_builder_end_column(&builder));
    }
    assert_ok(lern_builder_finish(&builder, &matrix));
    assert_true(matrix.directory.size + matrix.data.size < (size_t)40 * MOST);
    for (uint64_t column = 0; column < MOST; column++) {
        lern_row row;
        assert_ok(lern_matrix_select(&matrix, (lern_key[]){lern_scramble(column + 1)}, 1, &row));
        assert_int_equal(row.ones, 1);
        assert_int_equal(*(const uint16_t *)row.data, column);
    }
    free_matrix(&matrix);
    lern_builder_free(&builder);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    draw_grid(100);
    for (long successes = 0;; successes++) {
        lern_matrix_builder builder = {0};
        lern_matrix matrix;
        lern_alloc_fail_after(successes);
        const lern_status status = learn_grid(&builder, &matrix);
        const bool fired = lern_alloc_fail_after(-1) < 0;
        assert_int_equal(status, fired ? LERN_NO_MEMORY : LERN_OK);
        if (!fired)
            check_against_grid(&matrix);
        free_matrix(&matrix);
        lern_builder_free(&builder);
        if (!fired) {
            assert_true(successes > 5);
            return;
        }
    }
}

/* Saves the matrix and maps it again. The caller closes the file. */
static lern_matrix mapped_copy(const lern_matrix *matrix, lern_file **file)
{
    char path[] = P_tmpdir "/lern-matrix-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_ok(lern_file_save(path, LERN_KIND_TABLE, (lern_span[]){matrix->directory, matrix->data}, 2, NULL));
    assert_ok(lern_file_open(file, path, LERN_KIND_TABLE));
    assert_int_equal(unlink(path), 0);
    return (lern_matrix){*file, lern_file_section(*file, 0), lern_file_section(*file, 1), matrix->columns};
}

static void a_mapped_matrix_gives_the_same_sums(void **state)
{
    (void)state;
    lern_file *file = NULL;
    const lern_matrix built = build(3000), mapped = mapped_copy(&built, &file);
    check_against_grid(&mapped);
    lern_file_close(file);
    free_matrix(&built);
}

static void check_refused(const lern_matrix_slot *directory, size_t slots, const char *words)
{
    static const uint16_t data[64];
    const lern_matrix forged = {NULL, {directory, slots * sizeof *directory}, {data, sizeof data}, 512};
    lern_file *file = NULL;
    const lern_matrix mapped = mapped_copy(&forged, &file);
    lern_row row;
    assert_fails(lern_matrix_select(&mapped, (lern_key[]){7}, 1, &row), LERN_DAMAGED, words);
    lern_file_close(file);
}

static void a_directory_that_lies_is_refused(void **state)
{
    (void)state;
    check_refused((lern_matrix_slot[]){{.key = 7, .start = 63, .ones = 2}}, 1, "outside");
    check_refused((lern_matrix_slot[]){{.key = 7, .start = UINT32_MAX, .ones = 1}}, 1, "outside");
    check_refused((lern_matrix_slot[]){{.key = 7, .start = 64, .ones = 100}}, 1, "outside");
    check_refused((lern_matrix_slot[]){{.key = 7, .start = 1, .ones = 100}}, 1, "outside");
    check_refused((lern_matrix_slot[]){{.key = 8}, {.key = 9}}, 2, "no room");
    check_refused((lern_matrix_slot[]){{0}}, 0, "no room");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_sum_as_the_grid_does),
        cmocka_unit_test(a_cleared_builder_gives_the_same_bytes),
        cmocka_unit_test(memory_follows_the_content),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_mapped_matrix_gives_the_same_sums),
        cmocka_unit_test(a_directory_that_lies_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
