/* A step, written and read back: the rule, its direction if it turns, the symbols that its variables stand
 * for, and the place of each piece's first cell. For example, (slide down 5 r1c2). */
#include "base/text.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const directions[] = {"right", "down", "left", "up"};

uint32_t lern_scene_locate(const lern_scene *scene, const lern_scene_step *step, const lern_scene_cell *cell)
{
    int64_t down = cell->row, right = cell->column;
    for (uint32_t turn = 0; turn < step->turn; turn++) {
        const int64_t was_down = down;
        down = right;
        right = -was_down;
    }
    const int64_t row = step->anchors[cell->piece] / scene->width + down;
    const int64_t column = step->anchors[cell->piece] % scene->width + right;
    return row < 0 || column < 0 || row >= scene->height || column >= scene->width
               ? LERN_NONE
               : (uint32_t)(row * scene->width + column);
}

static void name_step(const void *model, const uint32_t *label, lern_region *region, lern_string *step)
{
    const lern_scene *scene = model;
    const lern_scene_rule *rule = &scene->rules.items[label[0]];
    const uint32_t *anchors = label + 2, *values = anchors + rule->piece_count;
    lern_print(region, step, "(%s", rule->name);
    if (rule->turns)
        lern_print(region, step, " %s", directions[label[1]]);
    for (size_t i = 0; i < rule->variables.count; i++)
        if (!rule->variables.items[i].is_only_tested)
            lern_print(region, step, " %s", lern_word(&scene->symbols, values[i]));
    for (uint32_t i = 0; i < rule->piece_count; i++)
        lern_print(region, step, " r%uc%u", anchors[i] / scene->width + 1, anchors[i] % scene->width + 1);
    lern_print(region, step, ")");
}

typedef struct step_reader {
    const lern_scene *scene;
    const lern_lexicon *words;
    const lern_form *written;
    const lern_scene_rule *rule;
    lern_scene_step step;
    uint32_t places[LERN_SCENE_MAX_RULE_CELLS];
} step_reader;

static bool says(const step_reader *r, uint32_t part, const char *word)
{
    return part < r->written->count &&
           lern_same_name(lern_text_of(lern_word(r->words, r->written->parts[part].word)),
                          lern_text_of(word));
}

static uint32_t read_place(const lern_scene *scene, const char *text)
{
    char *end = NULL;
    const unsigned long row = *text == 'r' ? strtoul(text + 1, &end, 10) : 0;
    const unsigned long column = row && *end == 'c' ? strtoul(end + 1, &end, 10) : 0;
    return column && !*end && row <= scene->height && column <= scene->width
               ? (uint32_t)((row - 1) * scene->width + column - 1)
               : LERN_NONE;
}

/* Each of these gives NULL, or what is wrong. */
static const char *read_placing(step_reader *r)
{
    const lern_scene *scene = r->scene;
    r->step.rule = lern_lexicon_find(&scene->rule_names, r->words, r->written->parts[0].word);
    if (r->step.rule == LERN_NONE)
        return "the scene has no such rule";
    const lern_scene_rule *rule = r->rule = &scene->rules.items[r->step.rule];
    uint32_t first_place = 1 + rule->turns;
    for (size_t i = 0; i < rule->variables.count; i++)
        first_place += !rule->variables.items[i].is_only_tested;
    if (r->written->count != first_place + rule->piece_count)
        return "it has the wrong number of arguments";
    while (rule->turns && !says(r, 1, directions[r->step.turn]))
        if (++r->step.turn == 4)
            return "the direction must be right, down, left or up";
    for (uint32_t i = 0; i < rule->piece_count; i++)
        if ((r->step.anchors[i] = read_place(
                 scene, lern_word(r->words, r->written->parts[first_place + i].word))) == LERN_NONE)
            return "expected a place in the picture, such as r1c2";
    for (size_t i = 0; i < rule->cells.count; i++) {
        if ((r->places[i] = lern_scene_locate(scene, &r->step, &rule->cells.items[i])) == LERN_NONE)
            return "the rule does not fit in the picture there";
        for (size_t j = 0; j < i && rule->cells.items[i].before != LERN_SCENE_ANYTHING; j++)
            if (r->places[j] == r->places[i] && rule->cells.items[j].before != LERN_SCENE_ANYTHING)
                return "its pieces overlap";
    }
    return NULL;
}

static bool has(lern_list symbols, uint32_t symbol)
{
    for (uint32_t i = 0; i < symbols.count; i++)
        if (symbols.items[i] == symbol)
            return true;
    return false;
}

static const char *match_picture(step_reader *r, const uint32_t *picture)
{
    const lern_scene_rule *rule = r->rule;
    for (size_t i = 0; i < rule->cells.count; i++)
        if (rule->cells.items[i].before != LERN_SCENE_ANYTHING &&
            rule->cells.items[i].before >= LERN_SCENE_VARIABLE)
            r->step.values[rule->cells.items[i].before - LERN_SCENE_VARIABLE] = picture[r->places[i]];
    bool matches = true;
    for (size_t i = 0; i < rule->cells.count; i++)
        matches &= rule->cells.items[i].before == LERN_SCENE_ANYTHING ||
                   lern_scene_symbol(&r->step, rule->cells.items[i].before) == picture[r->places[i]];
    uint32_t part = 1 + rule->turns;
    for (size_t i = 0; i < rule->variables.count; i++)
        matches &= has(rule->variables.items[i].symbols, r->step.values[i]) &&
                   (rule->variables.items[i].is_only_tested ||
                    says(r, part++, lern_word(&r->scene->symbols, r->step.values[i])));
    return matches ? NULL : "the picture there is not what the rule recognises";
}

bool lern_scene_take_step(const lern_scene *scene, lern_region *region, const lern_lexicon *words,
                          const lern_form *written, uint32_t *picture, lern_verdict *verdict)
{
    step_reader r = {.scene = scene, .words = words, .written = written};
    const char *fault = read_placing(&r);
    if (fault || (fault = match_picture(&r, picture))) {
        lern_verdict_fail(verdict, words, written, "%s", fault);
        return false;
    }
    for (size_t i = 0; i < r.rule->cells.count; i++)
        if (r.rule->cells.items[i].after != LERN_SCENE_ANYTHING)
            picture[r.places[i]] = lern_scene_symbol(&r.step, r.rule->cells.items[i].after);
    verdict->length++;
    verdict->cost += r.rule->cost;
    lern_spend(region, 500);
    return true;
}

static void replay(const void *model, lern_region *region, lern_source plan, lern_verdict *verdict)
{
    const lern_scene *scene = model;
    lern_lexicon words = {0};
    const lern_form steps = lern_steps_read(region, &plan, &words);
    uint32_t *picture = lern_region_copy(region, scene->start.items, scene->start.count, sizeof *picture);
    for (uint32_t i = 0; i < steps.count; i++)
        if (!lern_scene_take_step(scene, region, &words, &steps.parts[i], picture, verdict))
            return;
    for (uint32_t place = 0; place < scene->goal.count; place++) {
        const uint32_t wanted = scene->goal.items[place];
        if (wanted != LERN_SCENE_ANYTHING && wanted != picture[place]) {
            (void)snprintf(verdict->reason, sizeof verdict->reason,
                           "the goal is not reached: r%uc%u has %s, not %s", place / scene->width + 1,
                           place % scene->width + 1, lern_word(&scene->symbols, picture[place]),
                           lern_word(&scene->symbols, wanted));
            return;
        }
    }
    verdict->valid = true;
}

const lern_language lern_scene_language = {lern_scene_ground, name_step, replay};
