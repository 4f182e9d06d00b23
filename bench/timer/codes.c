/* Masks, named features and scenes. */
#include "timer.h"

#include <stdlib.h>

/* Grey and square, one in each row. */
static lern_images read_images(const char *path)
{
    const array given = read_array(path);
    size_t side = 1;
    while (side * side < given.width)
        side++;
    return (lern_images){given.items, given.rows, side, side, 1};
}

static void answer_and_free(uint32_t *positions, size_t patterns, size_t ones)
{
    for (size_t at = 0; at < patterns * ones; at++)
        put_answer(at / ones, positions[at]);
    free(positions);
}

/* The answers are each cell's pixels. */
void time_learn_masks(char **arguments)
{
    const lern_images images = read_images(arguments[0]);
    lern_mask_options options = LERN_MASK_OPTIONS_INIT;
    options.side = number_of(arguments[1]);
    options.cells = number_of(arguments[2]);
    options.run = one_thread;
    lern_masks *masks = NULL;
    while (next_lap()) {
        lern_masks_free(masks);
        start_clock();
        check(lern_masks_learn(&masks, &images, &options));
        stop_clock();
    }
    lern_masks_info info;
    lern_masks_describe(masks, &info);
    const size_t pixels = options.side * options.side;
    for (size_t at = 0; at < info.cells.count * pixels; at++)
        put_answer(at / pixels, info.cells.pixels[at]);
    lern_masks_free(masks);
}

void time_encode_masks(char **arguments)
{
    const lern_images images = read_images(arguments[0]), cells = read_images(arguments[1]);
    lern_masks *masks = NULL;
    lern_masks_info info;
    check(lern_masks_from_cells(&masks, &cells, images.width, images.height));
    lern_masks_describe(masks, &info);
    uint32_t *positions = zeroed(images.count * info.masks, sizeof *positions);
    while (next_lap()) {
        start_clock();
        check(lern_masks_encode(masks, &images, &one_thread, positions));
        stop_clock();
    }
    answer_and_free(positions, images.count, info.masks);
    lern_masks_free(masks);
}

void time_rank_features(char **arguments)
{
    const sheet known = read_sheet(arguments[0]), objects = read_sheet(arguments[1]);
    lern_category *categories = zeroed(known.rows, sizeof *categories);
    for (size_t row = 0; row < known.rows; row++)
        categories[row] = (lern_category){known.cells + row * known.columns, known.columns};
    lern_features *features = NULL;
    check(lern_features_learn(&features, categories, known.rows));
    lern_hit *hits = zeroed(objects.rows * RESULTS, sizeof *hits);
    while (next_lap()) {
        start_clock();
        for (size_t row = 0; row < objects.rows; row++)
            check(lern_features_rank(features, objects.cells + row * objects.columns, objects.columns, NULL,
                                     RESULTS, hits + row * RESULTS));
        stop_clock();
    }
    put_hits(hits, objects.rows, RESULTS);
    free(hits);
    lern_features_free(features);
    free(categories);
}

void time_encode_scenes(char **arguments)
{
    const array scenes = read_array(arguments[0]);
    const lern_scene_object *objects = scenes.items;
    const size_t side = number_of(arguments[2]);
    const lern_scene_code code = {scenes.width / 3, number_of(arguments[1]), side, side};
    uint32_t *positions = zeroed(scenes.rows * code.objects, sizeof *positions);
    while (next_lap()) {
        start_clock();
        for (size_t at = 0, count = 0; at < scenes.rows * code.objects; at += code.objects)
            check(lern_scene_encode(&code, objects + at, positions + at, &count));
        stop_clock();
    }
    answer_and_free(positions, scenes.rows, code.objects);
}
