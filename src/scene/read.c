/* Reads a scene's pictures, variables and settings. */
#include "base/text.h"
#include "scene/lines.h"

static const lern_scene_block *find_block(lern_scene_reader *reader, lern_block_kind kind,
                                          const char *keyword)
{
    const lern_scene_block *found = NULL;
    for (size_t i = 0; i < reader->blocks.count; i++) {
        const lern_scene_block *block = &reader->blocks.items[i];
        if (block->kind != kind)
            continue;
        if (found || block->rows.count == 0)
            lern_scene_fail(reader, block->at, found ? "%s: is given twice" : "nothing follows %s:", keyword);
        found = block;
    }
    return found;
}

static const lern_scene_block *find_picture(lern_scene_reader *reader, lern_block_kind kind,
                                            const char *keyword)
{
    const lern_scene_block *block = find_block(reader, kind, keyword);
    if (!block)
        lern_scene_fail(reader, reader->source.text.bytes, "the scene has no %s:", keyword);
    return block;
}

static void read_variable(lern_scene_reader *reader, const lern_scene_block *block)
{
    lern_scene_split_line(reader, block->heading, reader->cells_are_words);
    if (reader->cells.count != 1)
        lern_scene_fail(reader, block->at,
                        "expected one %s between let and =", reader->cells_are_words ? "word" : "character");
    const lern_text name = reader->cells.items[0];
    if (lern_lexicon_look_up(reader->region, &reader->scene->symbols, name) != LERN_NONE ||
        lern_lexicon_add(reader->region, &reader->names, name, false) < reader->sets.count)
        lern_scene_fail(reader, name.bytes, "%.*s is already a symbol or a variable", LERN_QUOTE(name));
    lern_numbers symbols = {0};
    for (size_t row = 0; row < block->rows.count; row++) {
        lern_scene_split_line(reader, block->rows.items[row], reader->cells_are_words);
        for (size_t i = 0; i < reader->cells.count; i++) {
            const uint32_t mark = lern_scene_read_mark(reader, reader->cells.items[i]);
            if (mark >= LERN_SCENE_VARIABLE)
                lern_scene_fail(reader, reader->cells.items[i].bytes, "a variable stands for symbols only");
            LERN_PUSH(reader->region, symbols, mark);
        }
    }
    if (symbols.count == 0)
        lern_scene_fail(reader, block->at, "expected symbols after =");
    LERN_PUSH(reader->region, reader->sets, {symbols.items, lern_sort_unique(symbols.items, symbols.count)});
}

static void read_picture(lern_scene_reader *reader, const lern_scene_block *block, lern_numbers *picture)
{
    lern_scene *scene = reader->scene;
    if (block->rows.count != scene->height)
        lern_scene_fail(reader, block->at, "the goal has %zu rows, but the start has %u", block->rows.count,
                        scene->height);
    for (size_t row = 0; row < block->rows.count; row++) {
        const lern_text line = block->rows.items[row];
        lern_scene_split_line(reader, line, reader->cells_are_words);
        scene->width = scene->width ? scene->width : (uint32_t)reader->cells.count;
        if (reader->cells.count != scene->width || scene->width == 0)
            lern_scene_fail(
                reader, line.bytes,
                "this row has %zu cells, but the start's first has %u (draw an empty cell as a dot)",
                reader->cells.count, scene->width);
        if ((uint64_t)scene->width * scene->height > LERN_SCENE_MAX_CELLS)
            lern_region_fail(reader->region, LERN_TOO_LARGE, "%s: the picture has more than %u cells",
                             reader->source.name, LERN_SCENE_MAX_CELLS);
        for (size_t i = 0; i < reader->cells.count; i++) {
            const uint32_t mark = lern_scene_read_mark(reader, reader->cells.items[i]);
            if (mark == LERN_SCENE_ANYTHING && block->kind == LERN_BLOCK_START)
                lern_scene_fail(reader, reader->cells.items[i].bytes, "the start cannot have a ?");
            LERN_PUSH(reader->region, *picture, mark);
        }
    }
}

static void read_similarity(lern_scene_reader *reader)
{
    const lern_scene_block *block = find_block(reader, LERN_BLOCK_SIMILARITY, "similarity");
    if (!block)
        return;
    reader->scene->exact_similarity = lern_scene_is(block->rows.items[0], "exact");
    if (block->rows.count > 1 ||
        (!reader->scene->exact_similarity && !lern_scene_is(block->rows.items[0], "near")))
        lern_scene_fail(reader, block->rows.items[block->rows.count - 1].bytes,
                        "the similarity is near or exact");
}

static void read_scene(lern_problem *problem, const void *input)
{
    lern_region *region = &problem->region;
    lern_scene *scene = LERN_TAKE(region, lern_scene, 1);
    lern_scene_reader reader = {.region = region,
                                .source = lern_source_load(region, *(const lern_source *)input, "scene"),
                                .scene = scene};
    lern_scene_split_blocks(&reader);
    const lern_scene_block *start = find_picture(&reader, LERN_BLOCK_START, "start");
    const lern_scene_block *goal = find_picture(&reader, LERN_BLOCK_GOAL, "goal");
    for (size_t row = 0; row < start->rows.count; row++) {
        lern_scene_split_line(&reader, start->rows.items[row], true);
        reader.cells_are_words |= reader.cells.count > 1;
    }
    scene->height = (uint32_t)start->rows.count;
    read_picture(&reader, start, &scene->start);
    read_picture(&reader, goal, &scene->goal);
    read_similarity(&reader);
    for (size_t i = 0; i < reader.blocks.count; i++)
        if (reader.blocks.items[i].kind == LERN_BLOCK_LET)
            read_variable(&reader, &reader.blocks.items[i]);
    for (size_t i = 0; i < reader.blocks.count; i++)
        if (reader.blocks.items[i].kind == LERN_BLOCK_RULE)
            lern_scene_read_rule(&reader, &reader.blocks.items[i]);

    problem->language = &lern_scene_language;
    problem->model = scene;
    problem->unit_cost = true;
    for (size_t i = 0; i < scene->rules.count; i++)
        problem->unit_cost &= scene->rules.items[i].cost == 1;
}

lern_status lern_problem_read_scene(lern_problem **problem, lern_source scene)
{
    return lern_problem_make(problem, read_scene, &scene);
}
