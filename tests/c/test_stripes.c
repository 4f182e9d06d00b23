/* Summing parts of a striped matrix, in every kernel, against ordinary arithmetic. */
#include "check.h"
#include "kernels.h"

#include "base/random.h"
#include "matrix/builder.h"
#include "matrix/stripes.h"

enum {
    MOST = LERN_MAX_COLUMNS_AT_ONCE,
    KEYS = 48,
    SMALL_STRIPES = 12
};

static lern_sums sums, bounds;

static void every_kernel_counts_stripes_as_the_plain_one_does(void **state)
{
    (void)state;
    static _Alignas(64) uint64_t bitmaps[255][SMALL_STRIPES * LERN_STRIPE / 64];
    static lern_sums expected;
    lern_random random = {1};
    lern_addend rows[255];
    for (size_t row = 0; row < 255; row++) {
        rows[row] = (lern_addend){bitmaps[row], 1};
        for (size_t word = 0; word < sizeof *bitmaps / 8; word++)
            bitmaps[row][word] = lern_random_next(&random) | 1; /* so some columns reach the ceiling */
    }
    for (uint32_t count = 0; count < 256; count += count < 35 ? 1 : 44) {
        uint8_t stripes[SMALL_STRIPES + 1];
        for (size_t i = 0; i <= SMALL_STRIPES; i++)
            stripes[i] = (uint8_t)lern_random_below(&random, SMALL_STRIPES);
        lern_sums_clear(&expected, (size_t)(count % 7) * 2 * LERN_STRIPE);
        expected.ceiling = count;
        lern_kernel_plain.count_stripes(&expected, rows, count, stripes);
        assert_true(expected.words == 0 || lern_sums_at(&expected, 0) == count);
        for (size_t k = 0; kernel_at(k) != &lern_kernel_plain; k++) {
            memset(sums.planes, 0xA5, sizeof sums.planes);
            sums.words = expected.words, sums.ceiling = count;
            kernel_at(k)->count_stripes(&sums, rows, count, stripes);
            for (unsigned plane = 0; plane < lern_bit_length(count); plane++)
                assert_memory_equal(sums.planes[plane], expected.planes[plane], sums.words * 8);
        }
    }
}

typedef struct trial {
    lern_matrix matrix;
    lern_row rows[KEYS];
    uint32_t most_ones;
    uint8_t sums[MOST], bounds[MOST / LERN_BUNCH];
} trial;

/* The rows run from full to absent. With `clustered`, each stripe lacks many of them. */
static void build(trial *self, size_t columns, bool clustered, lern_random *random)
{
    memset(self, 0, sizeof *self);
    lern_matrix_builder builder = {.striped = true};
    uint64_t in_bunch = 0, in_stripe = UINT64_MAX;
    lern_key keys[KEYS];
    for (size_t column = 0; column < columns; column++) {
        if (clustered && column % LERN_STRIPE == 0)
            in_stripe = lern_random_next(random);
        in_bunch = column % LERN_BUNCH ? in_bunch : 0;
        size_t count = 0;
        for (unsigned key = 0; key < KEYS; key++)
            if (in_stripe >> key & 1 &&
                lern_random_below(random, 1U << (key < 30 ? key / 10 : key - 27)) == 0) {
                keys[count++] = key + 1;
                in_bunch |= (uint64_t)1 << key;
            }
        self->sums[column] = (uint8_t)count;
        self->bounds[column / LERN_BUNCH] = (uint8_t)__builtin_popcountll(in_bunch);
        self->most_ones = (uint32_t)lern_max(self->most_ones, count);
        assert_ok(lern_builder_set(&builder, keys, count, NULL));
        assert_ok(lern_builder_end_column(&builder));
    }
    assert_ok(lern_builder_finish(&builder, &self->matrix));
    lern_builder_free(&builder);
    for (size_t key = 0; key < KEYS; key++)
        keys[key] = key + 1;
    assert_ok(lern_matrix_select(&self->matrix, keys, KEYS, self->rows));
}

static void check_stripes(const trial *self, uint32_t least, uint32_t below)
{
    const size_t columns = self->matrix.columns, bunches = LERN_STRIPE / LERN_BUNCH;
    lern_stripes stripes;
    lern_stripes_choose(&stripes, &bounds, least, below, columns);
    size_t count = 0;
    for (size_t stripe = 0; stripe * LERN_STRIPE < columns; stripe++) {
        size_t highest = 0;
        for (size_t bunch = 0; bunch < bunches; bunch++)
            highest = lern_max(highest, self->bounds[stripe * bunches + bunch]);
        if (least <= highest && highest < below)
            assert_int_equal(stripes.items[count++], stripe);
    }
    assert_int_equal(stripes.count, count);

    lern_addend scratch[KEYS];
    memset(sums.planes, 0xA5, sizeof sums.planes);
    lern_stripes_sum(&sums, &stripes, self->rows, KEYS, columns, self->most_ones, scratch);
    for (size_t at = 0; at < sums.words * 64; at++)
        assert_int_equal(lern_sums_at(&sums, at),
                         at < count * LERN_STRIPE ? self->sums[lern_stripes_column(&stripes, at)] : 0);
}

static void bounds_and_chosen_stripes_hold_the_true_sums(void **state)
{
    (void)state;
    static trial self;
    const size_t widths[] = {1, 8, 9, 255, 256, 257, 513, 1024, 4097, 9000, MOST};
    lern_random random = {2};
    for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
        build(&self, widths[w], w % 2, &random);
        for (size_t k = 0; kernel_at(k); k++) {
            lern_kernel_choose(kernel_at(k));
            memset(bounds.planes, 0xA5, sizeof bounds.planes);
            lern_stripes_bound(&bounds, self.rows, KEYS, widths[w]);
            for (size_t bunch = 0; bunch < bounds.words * 64; bunch++)
                assert_int_equal(lern_sums_at(&bounds, bunch), self.bounds[bunch]);
            const uint32_t middle = lern_sums_cutoff(&bounds, 1 + widths[w] / 1000);
            check_stripes(&self, 1, UINT32_MAX);
            check_stripes(&self, middle, UINT32_MAX);
            check_stripes(&self, middle - 1, middle);
        }
        lern_free((void *)self.matrix.directory.bytes);
        lern_free((void *)self.matrix.data.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_counts_stripes_as_the_plain_one_does),
        cmocka_unit_test(bounds_and_chosen_stripes_hold_the_true_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
