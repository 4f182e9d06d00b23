/* A scene's text as headed blocks of lines, and a line as cells. */
#ifndef LERN_SCENE_LINES_H
#define LERN_SCENE_LINES_H

#include "scene/scene.h"

typedef enum lern_block_kind {
    LERN_BLOCK_START,
    LERN_BLOCK_GOAL,
    LERN_BLOCK_RULE,
    LERN_BLOCK_LET,
    LERN_BLOCK_SIMILARITY
} lern_block_kind;

typedef LERN_ARRAY(lern_text) lern_texts;

typedef struct lern_scene_block {
    lern_block_kind kind;
    const char *at;
    lern_text heading; /* between the keyword and the : or = */
    lern_texts rows;   /* trimmed, and without comments or blank lines */
} lern_scene_block;

typedef struct lern_scene_reader {
    lern_region *region;
    lern_source source;
    lern_scene *scene;
    LERN_ARRAY(lern_scene_block) blocks;
    bool cells_are_words;
    lern_texts cells;           /* of the line last split */
    lern_lexicon names;         /* of variables */
    LERN_ARRAY(lern_list) sets; /* of each variable, its symbols */
} lern_scene_reader;

#define lern_scene_fail(reader, at, ...)                                                                     \
    lern_source_fail((reader)->region, &(reader)->source, at, __VA_ARGS__)

void lern_scene_split_blocks(lern_scene_reader *reader);

/* Fills `cells`, with words or with characters. `->` is always one cell. */
void lern_scene_split_line(lern_scene_reader *reader, lern_text line, bool into_words);

bool lern_scene_is(lern_text cell, const char *word);

/* A symbol, LERN_SCENE_ANYTHING, or LERN_SCENE_VARIABLE plus a number in `names`. */
uint32_t lern_scene_read_mark(lern_scene_reader *reader, lern_text cell);

void lern_scene_read_rule(lern_scene_reader *reader, const lern_scene_block *block);

#endif
