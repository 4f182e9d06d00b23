#include "table/blocks.h"

void lern_learner_free(lern_learner *learner)
{
    lern_folded_free(&learner->folded);
    lern_free(learner->keys.items);
    lern_builder_free(&learner->builder);
}

lern_status lern_learner_fold(lern_learner *learner, const lern_segment *segment, size_t row, size_t column,
                              lern_text *cell)
{
    learner->folded.letters.count = learner->keys.count = 0;
    return lern_segment_fold(segment, row, column, &learner->folded, cell);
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
    LERN_TRY(lern_learner_fold(learner, block->segment, row, column, &cell));
    const lern_letters letters = lern_folded_from(&learner->folded, 0);
    LERN_TRY(lern_code_text(keys, letters, lern_code_of(schema, LERN_PHRASES)));
    const size_t coded = keys->count;
    if (letters.count) {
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
    return lern_builder_end_column(&learner->builder);
}

static lern_status learn_phrases(lern_block *block, const lern_schema *schema, lern_learner *learner,
                                 uint16_t *sizes)
{
    lern_builder_clear(&learner->builder);
    for (size_t place = 0; place < block->header.columns; place++)
        LERN_TRY(learn_column(block, schema, learner, place, sizes));

    lern_matrix matrix;
    const lern_status status = lern_builder_finish(&learner->builder, &matrix);
    block->header.ones = learner->builder.ones.count;
    block->parts[LERN_BLOCK_INDEX] = matrix.directory;
    block->parts[LERN_BLOCK_DATA] = matrix.data;
    return status;
}

static lern_status spell_words(const lern_block *block, const lern_schema *schema, lern_learner *learner,
                               uint8_t *letters)
{
    const uint32_t *rows = block->parts[LERN_BLOCK_ROWS].bytes;
    for (size_t place = 0; place < block->header.columns; place++) {
        lern_text cell = {0};
        LERN_TRY(lern_learner_fold(learner, block->segment, rows[place], lern_first_searched(schema), &cell));
        uint8_t *word = letters + lern_word_start(place, block->header.length);
        for (size_t i = 0; i < block->header.length; i++)
            word[i * LERN_BUNCH] = lern_letter_class(learner->folded.letters.items[i].code);
    }
    return LERN_OK;
}

static lern_status learn_words(lern_block *block, const lern_schema *schema, lern_learner *learner,
                               uint16_t *sizes)
{
    const size_t size = lern_lexicon_letter_bytes(block->header.columns, block->header.length);
    uint8_t *letters = lern_alloc_zeroed(size, 1);
    if (!letters)
        return LERN_NO_MEMORY;
    block->parts[LERN_BLOCK_DATA] = (lern_span){letters, size};
    LERN_TRY(spell_words(block, schema, learner, letters));
    lern_lexicon lexicon = lern_block_lexicon(block);
    LERN_TRY(lern_lexicon_summarise(&lexicon, sizes));
    block->parts[LERN_BLOCK_INDEX] = lexicon.summaries;
    for (size_t place = 0; place < lexicon.columns; place++)
        block->header.ones += sizes[place];
    return LERN_OK;
}

lern_status lern_block_learn(lern_block *block, const lern_schema *schema, lern_learner *learner)
{
    lern_block_header *header = &block->header;
    const size_t size_count = lern_space_count(schema) * header->columns;
    uint16_t *sizes = lern_alloc(size_count, sizeof *sizes);
    if (!sizes)
        return LERN_NO_MEMORY;
    block->parts[LERN_BLOCK_SIZES] = (lern_span){sizes, size_count * sizeof *sizes};
    LERN_TRY((header->shape == LERN_WORDS ? learn_words : learn_phrases)(block, schema, learner, sizes));
    header->least_size = UINT16_MAX;
    for (size_t place = 0; place < header->columns; place++) {
        header->least_size = (uint32_t)lern_min(header->least_size, sizes[place]);
        header->most_size = (uint32_t)lern_max(header->most_size, sizes[place]);
    }
    return LERN_OK;
}
