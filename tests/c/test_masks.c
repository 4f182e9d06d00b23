/* The image-mask code, against a search of every cell. */
#include "check.h"

#include "base/alloc.h"
#include "base/random.h"

#include <lern/masks.h>

enum {
    ROOM = 128 * 96
};

static uint8_t pixels[ROOM], painted[ROOM];
static uint32_t positions[ROOM], again[ROOM];

static lern_images random_images(lern_random *random, uint32_t levels)
{
    for (size_t i = 0; i < ROOM; i++)
        pixels[i] = (uint8_t)(lern_random_below(random, levels) * (255 / (levels - 1)));
    return (lern_images){pixels, 1 + lern_random_below(random, 6), 1 + lern_random_below(random, 20),
                         1 + lern_random_below(random, 20), 1 + lern_random_below(random, 4)};
}

static size_t plain_nearest(const lern_masks_info *info, const uint8_t *image, size_t mask)
{
    const size_t side = info->cells.width, channels = info->cells.channels;
    size_t best = 0;
    long least = -1;
    for (size_t cell = 0; cell < info->cells.count; cell++) {
        long total = 0;
        for (size_t at = 0; at < side * side * channels; at++) {
            const size_t x = mask % info->across * side + at / channels % side;
            const size_t y = mask / info->across * side + at / channels / side;
            const long seen = x < info->width && y < info->height
                                  ? image[(y * info->width + x) * channels + at % channels]
                                  : 0;
            const long difference = seen - info->cells.pixels[cell * side * side * channels + at];
            total += difference * difference;
        }
        if (least < 0 || total < least)
            least = total, best = cell;
    }
    return best;
}

static void each_mask_sets_its_nearest_cell(void **state)
{
    (void)state;
    lern_random random = {1};
    for (int trial = 0; trial < 150; trial++) {
        const lern_images images = random_images(&random, trial % 2 ? 2 : 256);
        lern_mask_options options = LERN_MASK_OPTIONS_INIT;
        options.side = 1 + lern_random_below(&random, 7);
        options.cells = 1 + lern_random_below(&random, 40);
        options.run.threads = 1;
        lern_masks *masks = NULL, *threaded = NULL, *copy = NULL;
        assert_ok(lern_masks_learn(&masks, &images, &options));
        lern_masks_info info;
        lern_masks_describe(masks, &info);
        assert_ok(lern_masks_encode(masks, &images, NULL, positions));
        const size_t image_bytes = images.width * images.height * images.channels;
        for (size_t i = 0; i < images.count * info.masks; i++)
            assert_int_equal(positions[i],
                             i % info.masks * info.cells.count +
                                 plain_nearest(&info, pixels + i / info.masks * image_bytes, i % info.masks));

        options.run.threads = 3;
        assert_ok(lern_masks_learn(&threaded, &images, &options));
        lern_masks_describe(threaded, &info);
        assert_ok(lern_masks_from_cells(&copy, &info.cells, images.width, images.height));
        assert_ok(lern_masks_encode(copy, &images, &options.run, again));
        assert_memory_equal(positions, again, images.count * info.masks * sizeof *again);
        lern_masks_free(masks);
        lern_masks_free(threaded);
        lern_masks_free(copy);
    }
}

/* Cells of one brightness tie in the search's bound, and bright large ones have sums that a float cannot
 * hold. */
static void the_search_is_exact_among_many_cells_and_large_ones(void **state)
{
    (void)state;
    lern_random random = {4};
    for (size_t trial = 0; trial < 8; trial++) {
        const size_t side = trial % 2 ? 2 : 24;
        const lern_images cells = {painted, trial % 2 ? 300 : 20, side, side, 1},
                          image = {pixels, 1, 96, 96, 1};
        for (size_t i = 0; i < ROOM; i++) {
            painted[i] = (uint8_t)(255 - lern_random_below(&random, 2U << trial / 2 * 2));
            pixels[i] = (uint8_t)(255 - lern_random_below(&random, 2U << trial / 2 * 2));
        }
        lern_masks *masks = NULL;
        lern_masks_info info;
        assert_ok(lern_masks_from_cells(&masks, &cells, image.width, image.height));
        lern_masks_describe(masks, &info);
        assert_ok(lern_masks_encode(masks, &image, NULL, positions));
        for (size_t i = 0; i < info.masks; i++)
            assert_int_equal(positions[i], i * cells.count + plain_nearest(&info, pixels, i));
        lern_masks_free(masks);
    }
}

static void enough_cells_decode_exactly(void **state)
{
    (void)state;
    lern_random random = {2};
    for (int trial = 0; trial < 30; trial++) {
        const lern_images images = random_images(&random, 256);
        lern_masks *masks = NULL;
        lern_masks_info info;
        assert_ok(lern_masks_learn(&masks, &images, NULL));
        lern_masks_describe(masks, &info);
        assert_ok(lern_masks_encode(masks, &images, NULL, positions));
        memset(painted, 7, sizeof painted);
        assert_ok(lern_masks_decode(masks, (lern_pattern){positions, info.masks}, painted));
        const size_t bytes = images.width * images.height * images.channels;
        assert_memory_equal(painted, pixels, bytes);
        assert_int_equal(painted[bytes], 7);
        lern_masks_free(masks);
    }
}

static void cells_move_to_the_means(void **state)
{
    (void)state;
    lern_mask_options options = LERN_MASK_OPTIONS_INIT;
    options.side = 1;
    options.cells = 2;
    lern_masks *masks = NULL;
    const lern_images image = {(const uint8_t[]){10, 200, 20, 220}, 1, 4, 1, 1};
    assert_ok(lern_masks_learn(&masks, &image, &options));
    assert_ok(lern_masks_encode(masks, &image, NULL, positions));
    assert_ok(lern_masks_decode(masks, (lern_pattern){positions, 4}, painted));
    assert_memory_equal(painted, ((const uint8_t[]){15, 210, 15, 210}), 4);
    lern_masks_free(masks);
}

static void the_papers_image_takes_its_numbers_of_masks(void **state)
{
    (void)state;
    for (size_t side = 2, expected = 3072; side <= 16; side *= 2, expected /= 4) {
        lern_masks *masks = NULL;
        lern_masks_info info;
        assert_ok(lern_masks_from_cells(&masks, &(lern_images){pixels, 3, side, side, 1}, 128, 96));
        lern_masks_describe(masks, &info);
        assert_int_equal(info.masks, expected);
        assert_int_equal(info.units, 3 * expected);
        lern_masks_free(masks);
    }
}

static void mistakes_and_failures_are_reported(void **state)
{
    (void)state;
    lern_masks *masks = NULL;
    const lern_images images = {pixels, 2, 8, 8, 1};
    assert_fails(lern_masks_learn(&masks, &(lern_images){pixels, 0, 8, 8, 1}, NULL), LERN_INVALID,
                 "no images");
    assert_fails(lern_masks_learn(&masks, &(lern_images){pixels, 1, 8, 8, 5}, NULL), LERN_INVALID,
                 "channels");
    assert_fails(lern_masks_learn(&masks, &(lern_images){pixels, 1, SIZE_MAX, SIZE_MAX, 1}, NULL),
                 LERN_TOO_LARGE, "larger masks");
    assert_fails(lern_masks_from_cells(&masks, &(lern_images){pixels, 1, 2, 3, 1}, 8, 8), LERN_INVALID,
                 "square");
    for (long successes = 0, left = -1; left < 0; successes++) {
        lern_alloc_fail_after(successes);
        lern_status status = lern_masks_learn(&masks, &images, NULL);
        if (status == LERN_OK)
            status = lern_masks_encode(masks, &images, NULL, positions);
        left = lern_alloc_fail_after(-1);
        assert_int_equal(status, left < 0 ? LERN_NO_MEMORY : LERN_OK);
        if (left < 0)
            lern_masks_free(masks);
    }
    assert_fails(lern_masks_encode(masks, &(lern_images){pixels, 1, 8, 9, 1}, NULL, positions), LERN_INVALID,
                 "8 x 9 x 1");
    assert_fails(lern_masks_decode(masks, (lern_pattern){(const uint32_t[]){9999}, 1}, painted), LERN_INVALID,
                 "position 9999");
    lern_masks_free(masks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mask_sets_its_nearest_cell),
        cmocka_unit_test(the_search_is_exact_among_many_cells_and_large_ones),
        cmocka_unit_test(enough_cells_decode_exactly),
        cmocka_unit_test(cells_move_to_the_means),
        cmocka_unit_test(the_papers_image_takes_its_numbers_of_masks),
        cmocka_unit_test(mistakes_and_failures_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
