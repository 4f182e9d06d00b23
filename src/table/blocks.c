#include "table/blocks.h"

#include "table/word_order.h"

#include <string.h>

enum {
    /* A row's class is a word's number of pairs, or else this. */
    PHRASE_CLASS = LERN_LARGEST_WORD + 1,
    CLASSES,

    /* Words of one size share a block, so that it can be skipped whole. Below this many, looking up the
     * cue's rows in one more block costs more than skipping saves. */
    FEWEST_WORDS = 4096,
    /* Bounds the builder's memory, which is up to 60 bytes for each byte of text. */
    BLOCK_BYTES = 4 << 20
};

void lern_learner_free(lern_learner *learner)
{
    lern_folded_free(&learner->folded);
    lern_free(learner->keys.items);
    lern_builder_free(&learner->builder);
}

static lern_status fold_cell(lern_learner *learner, const lern_segment *segment, size_t row, size_t column,
                             lern_text *cell)
{
    learner->folded.letters.count = learner->keys.count = 0;
    return lern_segment_fold(segment, row, column, &learner->folded, cell);
}

static lern_status classify(const lern_segment *segment, const lern_schema *schema, lern_learner *learner,
                            uint8_t *classes, uint64_t *letter_sets)
{
    memset(classes, PHRASE_CLASS, segment->rows);
    if (lern_searched_columns(schema) > 1)
        return LERN_OK;
    const size_t column = lern_first_searched(schema);
    for (size_t row = 0; row < segment->rows; row++) {
        lern_text cell = {0};
        LERN_TRY(fold_cell(learner, segment, row, column, &cell));
        const lern_letters letters = lern_folded_from(&learner->folded, 0);
        if (lern_shape_of(schema, letters) != LERN_WORDS)
            continue;
        LERN_TRY(lern_code_word(&learner->keys, letters, LERN_CODE_PAIRS));
        LERN_TRY(lern_keys_unique(&learner->keys, 0));
        classes[row] = (uint8_t)learner->keys.count;
        letter_sets[row] = lern_letter_set(letters);
    }
    return LERN_OK;
}

/* Leaves in ends[class] where that class's rows end in `order`. */
static void sort_by_class(const uint8_t *classes, size_t rows, uint32_t *order, size_t *ends)
{
    for (size_t row = 0; row < rows; row++)
        ends[classes[row]]++;
    for (size_t kind = 0, start = 0; kind < CLASSES; kind++) {
        const size_t count = ends[kind];
        ends[kind] = start;
        start += count;
    }
    for (size_t row = 0; row < rows; row++)
        order[ends[classes[row]]++] = (uint32_t)row;
}

typedef LERN_ARRAY(lern_block) block_list;

/* Divides rows among as few blocks as hold them, of about equal widths. */
static lern_status add_blocks(block_list *blocks, const lern_segment *segment, lern_shape shape,
                              const uint32_t *rows, size_t count)
{
    const uint32_t *bounds = segment->parts[LERN_SEGMENT_BOUNDS].bytes;
    while (count) {
        const size_t pieces = (count - 1) / LERN_MAX_COLUMNS_AT_ONCE + 1, share = (count - 1) / pieces + 1;
        size_t taken = 0;
        for (size_t bytes = 0; taken < share && bytes < BLOCK_BYTES; taken++) {
            const uint32_t *cells = bounds + rows[taken] * segment->columns;
            bytes += cells[segment->columns] - cells[0] + segment->columns;
        }
        LERN_TRY(LERN_RESERVE(*blocks, blocks->count + 1));
        uint32_t *copy = lern_alloc(taken, sizeof *copy);
        if (!copy)
            return LERN_NO_MEMORY;
        memcpy(copy, rows, taken * sizeof *copy);
        blocks->items[blocks->count++] = (lern_block){.segment = segment,
                                                      .header = {.columns = (uint32_t)taken, .shape = shape},
                                                      .parts[LERN_BLOCK_ROWS] = {copy, taken * sizeof *copy}};
        rows += taken, count -= taken;
    }
    return LERN_OK;
}

static lern_status divide(block_list *blocks, const lern_segment *segment, uint32_t *order,
                          const size_t *ends, const uint64_t *letter_sets)
{
    /* Even a short list gains from a few blocks, as one of mixed sizes bounds its rows loosely. */
    const size_t fewest = lern_min(lern_max(ends[PHRASE_CLASS - 1] / 5, LERN_STRIPE), FEWEST_WORDS);
    size_t start = 0;
    for (size_t kind = 0; kind < PHRASE_CLASS; kind++)
        if (ends[kind] - start >= fewest || kind + 1 == PHRASE_CLASS) {
            LERN_TRY(lern_words_order(order + start, ends[kind] - start, letter_sets));
            LERN_TRY(add_blocks(blocks, segment, LERN_WORDS, order + start, ends[kind] - start));
            start = ends[kind];
        }
    return add_blocks(blocks, segment, LERN_PHRASES, order + start, segment->rows - start);
}

lern_status lern_blocks_plan(lern_segment *segment, const lern_schema *schema, lern_learner *learner)
{
    uint8_t *classes = lern_alloc(segment->rows, sizeof *classes);
    uint32_t *order = lern_alloc(segment->rows, sizeof *order);
    uint64_t *letter_sets = lern_alloc(segment->rows, sizeof *letter_sets);
    lern_status status = classes && order && letter_sets
                             ? classify(segment, schema, learner, classes, letter_sets)
                             : LERN_NO_MEMORY;
    if (status == LERN_OK) {
        size_t ends[CLASSES] = {0};
        block_list blocks = {0};
        sort_by_class(classes, segment->rows, order, ends);
        status = divide(&blocks, segment, order, ends, letter_sets);
        segment->blocks = blocks.items;
        segment->block_count = blocks.count;
    }
    lern_free(classes);
    lern_free(order);
    lern_free(letter_sets);
    return status;
}

/* Sets the learner's keys, of which the first `coded` are pairs or triples and add to `size`. */
static lern_status set_keys(lern_learner *learner, size_t coded, size_t *size)
{
    LERN_TRY(lern_builder_set(&learner->builder, learner->keys.items, coded, size));
    if (coded == learner->keys.count)
        return LERN_OK;
    return lern_builder_set(&learner->builder, learner->keys.items + coded, learner->keys.count - coded,
                            NULL);
}

/* Adds to `row_size`, and gives the cell's size in its own space if it has one. */
static lern_status learn_cell(const lern_block *block, const lern_schema *schema, lern_learner *learner,
                              size_t row, size_t column, size_t *row_size, size_t *cell_size)
{
    lern_keys *keys = &learner->keys;
    lern_text cell = {0};
    LERN_TRY(fold_cell(learner, block->segment, row, column, &cell));
    const lern_letters letters = lern_folded_from(&learner->folded, 0);
    LERN_TRY(lern_code_text(keys, letters, lern_code_of(schema, block->header.shape)));
    const size_t coded = keys->count;
    if (block->header.shape == LERN_PHRASES && letters.count) {
        LERN_TRY(lern_spell(&learner->folded, cell, &cell));
        LERN_TRY(lern_code_helpers(keys, letters, cell));
    }
    LERN_TRY(set_keys(learner, coded, row_size));

    const unsigned space = lern_space_of(schema, (int)column);
    if (space == 0)
        return LERN_OK;
    if (letters.count == 0) {
        LERN_TRY(LERN_RESERVE(*keys, 1));
        keys->items[keys->count++] = lern_make_key(LERN_KEY_BLANK, 0);
    }
    for (size_t i = 0; i < keys->count; i++)
        keys->items[i] = lern_in_space(keys->items[i], space);
    return set_keys(learner, coded, cell_size);
}

static lern_status learn_column(lern_block *block, const lern_schema *schema, lern_learner *learner,
                                size_t place, uint16_t *sizes)
{
    const size_t row = ((const uint32_t *)block->parts[LERN_BLOCK_ROWS].bytes)[place];
    size_t row_size = 0;
    for (size_t column = 0; column < schema->columns; column++) {
        size_t cell_size = 0;
        if (lern_is_searched(schema, column))
            LERN_TRY(learn_cell(block, schema, learner, row, column, &row_size, &cell_size));
        sizes[(size_t)lern_space_of(schema, (int)column) * block->header.columns + place] =
            (uint16_t)lern_min(cell_size, UINT16_MAX);
    }
    sizes[place] = (uint16_t)lern_min(row_size, UINT16_MAX);
    block->header.least_size = (uint32_t)lern_min(block->header.least_size, sizes[place]);
    block->header.most_size = (uint32_t)lern_max(block->header.most_size, sizes[place]);
    return lern_builder_end_column(&learner->builder);
}

lern_status lern_block_learn(lern_block *block, const lern_schema *schema, lern_learner *learner)
{
    const size_t size_count = lern_space_count(schema) * block->header.columns;
    uint16_t *sizes = lern_alloc(size_count, sizeof *sizes);
    if (!sizes)
        return LERN_NO_MEMORY;
    block->parts[LERN_BLOCK_SIZES] = (lern_span){sizes, size_count * sizeof *sizes};
    block->header.least_size = UINT16_MAX;
    lern_builder_clear(&learner->builder);
    learner->builder.striped = block->header.shape == LERN_WORDS;
    for (size_t place = 0; place < block->header.columns; place++)
        LERN_TRY(learn_column(block, schema, learner, place, sizes));

    lern_matrix matrix;
    const lern_status status = lern_builder_finish(&learner->builder, &matrix);
    block->header.ones = learner->builder.ones.count;
    block->parts[LERN_BLOCK_DIRECTORY] = matrix.directory;
    block->parts[LERN_BLOCK_DATA] = matrix.data;
    return status;
}
