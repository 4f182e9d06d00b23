#include <lern/masks.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/pool.h"
#include "base/random.h"
#include "code/codebook.h"
#include "matrix/pattern.h"

#include <string.h>

enum {
    MOST_CHANNELS = 4,
    MOST_SAMPLES = 1 << 16,
    BYTES_A_TASK = 1 << 14 /* of patches, or else one */
};

struct lern_masks {
    size_t width, height, channels, side, across, down;
    lern_codebook book;
};

static size_t mask_count(const lern_masks *masks)
{
    return masks->across * masks->down;
}

static lern_status lay_out(lern_masks *masks, size_t cells)
{
    const size_t side = masks->side;
    if (masks->channels == 0 || masks->channels > MOST_CHANNELS)
        return lern_fail(LERN_INVALID, "an image has from 1 to %d channels, not %zu", MOST_CHANNELS,
                         masks->channels);
    if (masks->width == 0 || masks->height == 0 || side == 0 || cells == 0)
        return lern_fail(LERN_INVALID, "the width, height, side and cells must each be at least 1");
    if (side > LERN_MAX_MASK_BYTES || side * side * masks->channels > LERN_MAX_MASK_BYTES)
        return lern_fail(LERN_TOO_LARGE, "a mask of side %zu covers more than %u bytes", side,
                         LERN_MAX_MASK_BYTES);
    if (cells > LERN_MAX_MASK_CELLS)
        return lern_fail(LERN_TOO_LARGE, "a mask has at most %u cells, not %zu", LERN_MAX_MASK_CELLS, cells);
    masks->across = (masks->width - 1) / side + 1;
    masks->down = (masks->height - 1) / side + 1;
    if (masks->across > LERN_MAX_ONES / masks->down || mask_count(masks) * cells > LERN_MAX_UNITS)
        return lern_fail(
            LERN_TOO_LARGE,
            "%zu by %zu masks of %zu cells are past the limits of %u masks and %u units; use larger "
            "masks or fewer cells",
            masks->across, masks->down, cells, LERN_MAX_ONES, LERN_MAX_UNITS);
    return LERN_OK;
}

/* The part of an image that a mask covers. */
typedef struct window {
    size_t offset, row_bytes, rows;
} window;

static window window_of(const lern_masks *masks, size_t mask)
{
    const size_t left = mask % masks->across * masks->side, top = mask / masks->across * masks->side;
    return (window){(top * masks->width + left) * masks->channels,
                    lern_min(masks->side, masks->width - left) * masks->channels,
                    lern_min(masks->side, masks->height - top)};
}

/* Patches are numbered through all the images. `patch` starts as zeros. */
static void cut_patch(const lern_masks *masks, const uint8_t *pixels, size_t number, uint8_t *patch)
{
    const size_t stride = masks->width * masks->channels, patch_stride = masks->side * masks->channels;
    const window under = window_of(masks, number % mask_count(masks));
    pixels += number / mask_count(masks) * masks->height * stride + under.offset;
    for (size_t row = 0; row < under.rows; row++)
        memcpy(patch + row * patch_stride, pixels + row * stride, under.row_bytes);
}

static lern_status learn(lern_masks *masks, const lern_images *images, const lern_mask_options *options)
{
    LERN_TRY(lern_check_options_version(options->version));
    LERN_TRY(lay_out(masks, options->cells));
    if (images->count == 0 || !images->pixels)
        return lern_fail(LERN_INVALID, "there are no images to learn cells from");
    const size_t patches = images->count * mask_count(masks), samples = lern_min(patches, MOST_SAMPLES);
    const size_t bytes = masks->side * masks->side * masks->channels;
    uint8_t *sample = lern_alloc_zeroed(samples, bytes);
    if (!sample)
        return LERN_NO_MEMORY;
    lern_random random = {lern_scramble(options->seed)};
    for (size_t i = 0; i < samples; i++)
        cut_patch(masks, images->pixels, samples == patches ? i : lern_random_next(&random) % patches,
                  sample + i * bytes);
    const lern_status status = lern_codebook_learn(&masks->book, sample, samples, bytes, options);
    lern_free(sample);
    return status;
}

/* Moves `made` to the heap, or frees its contents. */
static lern_status hand_over(lern_masks **masks, lern_masks *made, lern_status status)
{
    *masks = status == LERN_OK ? lern_alloc(1, sizeof **masks) : NULL;
    if (*masks) {
        **masks = *made;
        return LERN_OK;
    }
    lern_codebook_free(&made->book);
    return status == LERN_OK ? LERN_NO_MEMORY : status;
}

lern_status lern_masks_learn(lern_masks **masks, const lern_images *images, const lern_mask_options *options)
{
    static const lern_mask_options defaults = LERN_MASK_OPTIONS_INIT;
    options = options ? options : &defaults;
    lern_masks made = {images->width, images->height, images->channels, .side = options->side};
    return hand_over(masks, &made, learn(&made, images, options));
}

static lern_status copy_cells(lern_masks *masks, const lern_images *cells)
{
    if (cells->width != cells->height)
        return lern_fail(LERN_INVALID, "cells must be square, not %zu by %zu", cells->width, cells->height);
    LERN_TRY(lay_out(masks, cells->pixels ? cells->count : 0));
    return lern_codebook_copy(&masks->book, cells->pixels, cells->count,
                              cells->width * cells->height * cells->channels);
}

lern_status lern_masks_from_cells(lern_masks **masks, const lern_images *cells, size_t width, size_t height)
{
    lern_masks made = {width, height, cells->channels, .side = cells->width};
    return hand_over(masks, &made, copy_cells(&made, cells));
}

void lern_masks_free(lern_masks *masks)
{
    if (masks)
        lern_codebook_free(&masks->book);
    lern_free(masks);
}

void lern_masks_describe(const lern_masks *masks, lern_masks_info *info)
{
    *info = (lern_masks_info){
        .width = masks->width,
        .height = masks->height,
        .across = masks->across,
        .down = masks->down,
        .masks = mask_count(masks),
        .units = mask_count(masks) * masks->book.count,
        .cells = {masks->book.cells, masks->book.count, masks->side, masks->side, masks->channels}};
}

typedef struct encoding {
    const lern_masks *masks;
    const uint8_t *pixels;
    size_t patches, patches_a_task;
    uint32_t *positions;
} encoding;

static lern_status encode_some(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const encoding *work = context;
    const lern_codebook *book = &work->masks->book;
    const size_t first = task * work->patches_a_task,
                 count = lern_min(work->patches_a_task, work->patches - first);
    const size_t masks = mask_count(work->masks);
    uint8_t *patches = lern_alloc_zeroed(count, book->bytes);
    if (!patches)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        cut_patch(work->masks, work->pixels, first + i, patches + i * book->bytes);
    const lern_status status = lern_codebook_find(book, patches, count, work->positions + first);
    for (size_t i = first; status == LERN_OK && i < first + count; i++)
        work->positions[i] += (uint32_t)(i % masks * book->count);
    lern_free(patches);
    return status;
}

lern_status lern_masks_encode(const lern_masks *masks, const lern_images *images, const lern_run *run,
                              uint32_t *positions)
{
    if (images->width != masks->width || images->height != masks->height ||
        images->channels != masks->channels)
        return lern_fail(LERN_INVALID, "the images are %zu x %zu x %zu, but the code is for %zu x %zu x %zu",
                         images->width, images->height, images->channels, masks->width, masks->height,
                         masks->channels);
    if (images->count > 0 && !images->pixels)
        return lern_fail(LERN_INVALID, "the images' pixels are missing");
    encoding work = {masks, images->pixels, images->count * mask_count(masks),
                     lern_max(BYTES_A_TASK / masks->book.bytes, 1), positions};
    return lern_pool_run(run, (work.patches + work.patches_a_task - 1) / work.patches_a_task, encode_some,
                         &work);
}

lern_status lern_masks_decode(const lern_masks *masks, lern_pattern pattern, uint8_t *pixels)
{
    const lern_codebook *book = &masks->book;
    const lern_patterns only = lern_patterns_of(pattern);
    LERN_TRY(lern_patterns_check(&only, mask_count(masks) * book->count, "pattern"));
    for (size_t i = 0; i < pattern.count; i++) {
        const window under = window_of(masks, pattern.positions[i] / book->count);
        const uint8_t *cell = book->cells + pattern.positions[i] % book->count * book->bytes;
        for (size_t row = 0; row < under.rows; row++)
            memcpy(pixels + under.offset + row * masks->width * masks->channels,
                   cell + row * masks->side * masks->channels, under.row_bytes);
    }
    return LERN_OK;
}
