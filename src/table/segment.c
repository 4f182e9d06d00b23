#include "table/segment.h"

#include "base/alloc.h"

enum {
    PRIOR_RANGE = 24 * LERN_PRIOR_STEPS /* word counts span about 24 doublings */
};

lern_shape lern_shape_of(const lern_schema *schema, lern_letters text)
{
    if (lern_searched_columns(schema) > 1 || schema->code == LERN_CODE_TRIPLES || text.count == 0 ||
        text.count > LERN_LONGEST_WORD || text.items[0].traits & LERN_UNSPACED)
        return LERN_PHRASES;
    lern_take_word(&text);
    return text.count ? LERN_PHRASES : LERN_WORDS;
}

void lern_segment_free(lern_segment *segment)
{
    if (!segment)
        return;
    for (size_t part = 0; !segment->file && part < LERN_SEGMENT_PARTS; part++)
        lern_free((void *)segment->parts[part].bytes);
    for (size_t block = 0; !segment->file && block < segment->block_count; block++)
        for (size_t part = 0; part < LERN_BLOCK_PARTS; part++)
            lern_free((void *)segment->blocks[block].parts[part].bytes);
    lern_free(segment->blocks);
    lern_free(segment);
}

lern_status lern_segment_number(const lern_segment *segment, size_t row, uint64_t *number)
{
    const uint64_t *stored = NULL;
    LERN_TRY(LERN_PART_ITEMS(segment, segment->parts[LERN_SEGMENT_NUMBERS], row, 1, &stored));
    *number = *stored;
    return LERN_OK;
}

lern_status lern_segment_likelihood(const lern_segment *segment, size_t row, int top_prior,
                                    double *likelihood)
{
    const int16_t *prior = NULL;
    LERN_TRY(LERN_PART_ITEMS(segment, segment->parts[LERN_SEGMENT_PRIORS], row, 1, &prior));
    const int below = top_prior - *prior;
    *likelihood = below <= 0 ? 1 : below >= PRIOR_RANGE ? 0 : 1 - (double)below / PRIOR_RANGE;
    return LERN_OK;
}
