/* Stores random scenes of ten objects, and recalls each from three of them.
 *
 * Usage: lern-recall-scene [SCENES [OUT.svg]] */
#include "example.h"

enum {
    OBJECTS = 10,
    GIVEN = 3,
    SHAPES = 4,
    COLOURS = 4,
    KINDS = SHAPES * COLOURS,
    GRID = 5, /* 16 kinds in 25 places are 400 cells, near the paper's ideal of 409 */
    SHOWN = 3,
    SQUARE = 40,
    MARGIN = 30,
    PANEL = GRID * SQUARE + MARGIN
};

static const lern_scene_code code = {OBJECTS, KINDS, GRID, GRID};

static void invent(lern_scene_object *scene, uint64_t *seed)
{
    uint32_t places[OBJECTS], kinds[OBJECTS];
    check(lern_patterns_random(places, 1, GRID * GRID, OBJECTS, seed));
    check(lern_patterns_random(kinds, OBJECTS, code.kinds, 1, seed));
    for (size_t i = 0; i < OBJECTS; i++)
        scene[i] = (lern_scene_object){kinds[i], places[i] % GRID, places[i] / GRID};
}

static void draw_scene(FILE *svg, size_t column, size_t row, lern_pattern pattern)
{
    static const char *const colours[COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#e6b800"};
    static const char *const shapes[SHAPES] = {"circle r='14'", "rect x='-13' y='-13' width='26' height='26'",
                                               "path d='M0-14 15 13H-15z'", "path d='M0-16 16 0 0 16-16 0z'"};
    lern_scene_object scene[OBJECTS];
    check(lern_scene_decode(&code, pattern, scene));
    draw(svg,
         "<g transform='translate(%zu %zu)'><rect width='%d' height='%d' fill='#f4f4f4' stroke='#999'/>\n",
         MARGIN + column * PANEL, 2 * MARGIN + row * PANEL, GRID * SQUARE, GRID * SQUARE);
    for (size_t i = 0; i < OBJECTS; i++)
        if (scene[i].kind != LERN_NO_OBJECT)
            draw(svg, "<%s fill='%s' transform='translate(%u %u)'/>\n", shapes[scene[i].kind % SHAPES],
                 colours[scene[i].kind / SHAPES], scene[i].column * SQUARE + SQUARE / 2,
                 scene[i].row * SQUARE + SQUARE / 2);
    draw(svg, "</g>\n");
}

int main(int argc, char **argv)
{
    const size_t count = argc > 1 ? count_argument(argv[1], SHOWN, 1000000) : 10000;
    const char *out = argc > 2 ? argv[2] : "recalled-scenes.svg";
    uint32_t *positions = allocate(count * OBJECTS, sizeof *positions);
    uint64_t seed = 1;
    for (size_t i = 0, present = 0; i < count; i++) {
        lern_scene_object scene[OBJECTS];
        invent(scene, &seed);
        check(lern_scene_encode(&code, scene, positions + i * OBJECTS, &present));
    }

    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    options.rule = LERN_RULE_WINNERS;
    check(lern_scene_cells(&code, &options.cells));
    lern_memory *memory = NULL;
    check(lern_memory_new(&memory, OBJECTS * options.cells, OBJECTS * options.cells));
    check(lern_memory_learn(memory, &(lern_patterns){positions, count, .ones = OBJECTS}, NULL, NULL));

    FILE *svg = svg_open(out, 3 * PANEL + MARGIN, SHOWN * PANEL + 2 * MARGIN);
    static const char *const titles[] = {"Cue", "Recalled", "Stored"};
    for (int i = 0; i < 3; i++)
        draw(svg, "<text x='%d' y='%d' font-size='18'>%s</text>\n", MARGIN + i * PANEL, 3 * MARGIN / 2,
             titles[i]);
    lern_answers answers = {0};
    size_t whole = 0;
    for (size_t i = 0; i < count; i++) {
        const lern_pattern stored = {positions + i * OBJECTS, OBJECTS}, cue = {stored.positions, GIVEN};
        check(lern_memory_recall(memory, cue, &options, &answers));
        const lern_pattern recalled = lern_answers_at(&answers, 0);
        whole += recalled.count == OBJECTS &&
                 memcmp(recalled.positions, stored.positions, OBJECTS * sizeof *positions) == 0;
        if (i < SHOWN) {
            draw_scene(svg, 0, i, cue);
            draw_scene(svg, 1, i, recalled);
            draw_scene(svg, 2, i, stored);
        }
    }
    printf("%zu scenes stored: %.2f%% come back whole from %d of their %d objects\n", count,
           100.0 * (double)whole / (double)count, GIVEN, OBJECTS);
    svg_close(svg, out);
    lern_answers_free(&answers);
    lern_memory_free(memory);
    free(positions);
    return 0;
}
