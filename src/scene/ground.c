/* An atom is a symbol in a cell, and a rule is one placing of a drawn rule. */
#include "scene/scene.h"

#include <stdlib.h>

typedef struct grounder {
    const lern_scene *scene;
    lern_ground_task *task;
    lern_numbers *labels;
    lern_tuples atoms; /* a cell and a symbol */
    lern_numbers stack;
    bool *leaves, *arrives; /* of each symbol, whether any rule takes it out of a cell, or puts it in one */
    const lern_scene_rule *rule;
    lern_scene_step step;
    uint32_t places[LERN_SCENE_MAX_RULE_CELLS];
} grounder;

static uint32_t atom_for(grounder *g, uint32_t place, uint32_t symbol)
{
    const uint32_t atom =
        lern_tuples_add(g->task->region, &g->atoms, (lern_list){(uint32_t[]){place, symbol}, 2});
    return atom < g->task->atoms.count
               ? atom
               : lern_task_add_atom(g->task, symbol, g->scene->start.items[place] == symbol);
}

static const lern_scene_variable *variable_of(const lern_scene_rule *rule, uint32_t mark)
{
    return mark != LERN_SCENE_ANYTHING && mark >= LERN_SCENE_VARIABLE
               ? &rule->variables.items[mark - LERN_SCENE_VARIABLE]
               : NULL;
}

/* A cell has one symbol, so one of many is better said as none of the rest. */
static void require_one_of(grounder *g, uint32_t place, lern_list symbols)
{
    lern_region *region = g->task->region;
    const uint32_t all = g->scene->symbols.tuples.count;
    if (symbols.count > 1 && symbols.count > all - symbols.count) {
        for (uint32_t symbol = 0, at = 0; symbol < all; symbol++)
            if (at < symbols.count && symbols.items[at] == symbol)
                at++;
            else
                LERN_PUSH(region, g->stack, LERN_ABSENT | atom_for(g, place, symbol));
        return;
    }
    const size_t first = g->stack.count;
    for (uint32_t i = 0; i < symbols.count; i++) {
        LERN_PUSH(region, g->stack, atom_for(g, place, symbols.items[i]));
        LERN_PUSH(region, g->stack, lern_task_all_of(g->task, &g->stack, g->stack.count - 1));
    }
    lern_task_any_of(g->task, &g->stack, first);
}

static void add_rule(grounder *g)
{
    const lern_scene_rule *rule = g->rule;
    lern_region *region = g->task->region;
    for (size_t i = 0; i < rule->cells.count; i++) {
        const lern_scene_cell *cell = &rule->cells.items[i];
        const lern_scene_variable *variable = variable_of(rule, cell->before);
        if (variable && variable->is_only_tested) {
            require_one_of(g, g->places[i], variable->symbols);
        } else if (cell->before != LERN_SCENE_ANYTHING) {
            const uint32_t before = atom_for(g, g->places[i], lern_scene_symbol(&g->step, cell->before));
            const uint32_t after = atom_for(g, g->places[i], lern_scene_symbol(&g->step, cell->after));
            LERN_PUSH(region, g->stack, before);
            if (before != after) {
                lern_task_add_change(g->task, LERN_ABSENT | before, LERN_ALWAYS);
                lern_task_add_change(g->task, after, LERN_ALWAYS);
            }
        }
    }
    lern_task_add_rule(g->task, lern_task_all_of(g->task, &g->stack, 0), rule->cost,
                       (uint32_t)g->labels->count);
    LERN_PUSH(region, *g->labels, g->step.rule);
    LERN_PUSH(region, *g->labels, g->step.turn);
    for (uint32_t piece = 0; piece < rule->piece_count; piece++)
        LERN_PUSH(region, *g->labels, g->step.anchors[piece]);
    for (size_t variable = 0; variable < rule->variables.count; variable++)
        LERN_PUSH(region, *g->labels, g->step.values[variable]);
}

static void choose_values(grounder *g, size_t number)
{
    if (number == g->rule->variables.count) {
        add_rule(g);
        return;
    }
    const lern_scene_variable *variable = &g->rule->variables.items[number];
    for (uint32_t i = 0; i < (variable->is_only_tested ? 1 : variable->symbols.count); i++) {
        g->step.values[number] = variable->symbols.items[i];
        choose_values(g, number + 1);
    }
}

/* A piece must lie in the picture, off the cells of earlier pieces, and ask for nothing that can never be. */
static bool fits(grounder *g, uint32_t piece)
{
    const lern_scene_cell *cells = g->rule->cells.items;
    for (size_t i = 0; i < g->rule->cells.count; i++) {
        if (cells[i].piece != piece)
            continue;
        const uint32_t place = g->places[i] = lern_scene_locate(g->scene, &g->step, &cells[i]);
        if (place == LERN_NONE)
            return false;
        const uint32_t there = g->scene->start.items[place];
        if (cells[i].before < LERN_SCENE_VARIABLE && cells[i].before != there &&
            (!g->leaves[there] || !g->arrives[cells[i].before]))
            return false;
        for (size_t j = 0; j < g->rule->cells.count && piece > 0 && cells[i].before != LERN_SCENE_ANYTHING;
             j++)
            if (cells[j].piece < piece && cells[j].before != LERN_SCENE_ANYTHING && g->places[j] == place)
                return false;
    }
    return true;
}

static void place_pieces(grounder *g, uint32_t piece)
{
    if (piece == g->rule->piece_count) {
        choose_values(g, 0);
        return;
    }
    for (uint32_t anchor = 0; anchor < g->scene->start.count; anchor++) {
        g->step.anchors[piece] = anchor;
        lern_spend(g->task->region, 10 * g->rule->cells.count);
        if (fits(g, piece))
            place_pieces(g, piece + 1);
    }
}

static void mark_symbols(const lern_scene_rule *rule, uint32_t mark, bool *marked)
{
    const lern_scene_variable *variable = variable_of(rule, mark);
    const lern_list symbols = variable ? variable->symbols : (lern_list){&mark, 1};
    for (uint32_t i = 0; i < symbols.count; i++)
        marked[symbols.items[i]] = true;
}

static void find_moving_symbols(grounder *g)
{
    const lern_scene *scene = g->scene;
    g->leaves = LERN_TAKE(g->task->region, bool, scene->symbols.tuples.count);
    g->arrives = LERN_TAKE(g->task->region, bool, scene->symbols.tuples.count);
    for (size_t r = 0; r < scene->rules.count; r++)
        for (size_t i = 0; i < scene->rules.items[r].cells.count; i++) {
            const lern_scene_cell *cell = &scene->rules.items[r].cells.items[i];
            if (cell->before != cell->after) {
                mark_symbols(&scene->rules.items[r], cell->before, g->leaves);
                mark_symbols(&scene->rules.items[r], cell->after, g->arrives);
            }
        }
}

static bool only_rearranges(const lern_scene_rule *rule)
{
    for (size_t i = 0; i < rule->cells.count; i++) {
        int surplus = 0;
        for (size_t j = 0; j < rule->cells.count; j++)
            surplus += (rule->cells.items[j].before == rule->cells.items[i].before) -
                       (rule->cells.items[j].after == rule->cells.items[i].before);
        if (surplus)
            return false;
    }
    return true;
}

/* Where rules only rearrange, and the goal is the start rearranged, the background is in place once all else
 * is. Asking for it too would mislead the estimates: clearing a pile has to cover some of it. */
static uint32_t find_implied_background(grounder *g)
{
    const lern_scene *scene = g->scene;
    for (size_t r = 0; r < scene->rules.count; r++)
        if (!only_rearranges(&scene->rules.items[r]))
            return LERN_NONE;
    uint32_t *counts = LERN_TAKE(g->task->region, uint32_t, scene->symbols.tuples.count);
    uint32_t background = LERN_NONE, most = 1;
    for (size_t place = 0; place < scene->start.count; place++) {
        const uint32_t symbol = scene->start.items[place];
        if (++counts[symbol] > most && g->leaves[symbol]) {
            background = symbol;
            most = counts[symbol];
        }
    }
    for (size_t place = 0; place < scene->goal.count; place++)
        if (scene->goal.items[place] == LERN_SCENE_ANYTHING || counts[scene->goal.items[place]]-- == 0)
            return LERN_NONE;
    return background;
}

static void set_goal(grounder *g)
{
    const uint32_t background = find_implied_background(g);
    for (uint32_t place = 0; place < g->scene->goal.count; place++) {
        const uint32_t symbol = g->scene->goal.items[place];
        if (symbol == LERN_SCENE_ANYTHING)
            continue;
        const uint32_t atom =
            atom_for(g, place, symbol); /* even the background's counts towards similarity */
        if (symbol != background)
            LERN_PUSH(g->task->region, g->stack, atom);
    }
    g->task->goal = lern_task_all_of(g->task, &g->stack, 0);
}

/* Where each symbol is, if the picture has it exactly once; otherwise a number past the last cell. */
static const uint32_t *find_lone_symbols(grounder *g, const lern_numbers *picture)
{
    uint32_t *places = LERN_TAKE(g->task->region, uint32_t, g->scene->symbols.tuples.count);
    for (uint32_t symbol = 0; symbol < g->scene->symbols.tuples.count; symbol++)
        places[symbol] = LERN_NONE;
    for (uint32_t place = 0; place < picture->count; place++)
        if (picture->items[place] != LERN_SCENE_ANYTHING)
            places[picture->items[place]] =
                places[picture->items[place]] == LERN_NONE ? place : LERN_NONE - 1;
    return places;
}

/* A symbol in its goal cell is one feature. A lone object has instead a feature for each line of the grid,
 * saying which side of it the object is on, so that the nearer it is to its goal the more they share. */
static void grade_atoms(grounder *g)
{
    const lern_scene *scene = g->scene;
    const uint32_t *from = find_lone_symbols(g, &scene->start), *to = find_lone_symbols(g, &scene->goal);
    const uint32_t cells = (uint32_t)scene->start.count, lines = scene->width + scene->height - 2;
    g->task->graded = true;
    for (uint32_t atom = 0; atom < g->atoms.count; atom++) {
        const uint32_t place = lern_tuple(&g->atoms, atom).items[0],
                       symbol = lern_tuple(&g->atoms, atom).items[1];
        const bool in_goal = scene->goal.items[place] == symbol;
        uint32_t likeness = in_goal;
        if (!scene->exact_similarity && from[symbol] < cells && to[symbol] < cells && lines > 0)
            likeness = lines - (uint32_t)abs((int)(place % scene->width) - (int)(to[symbol] % scene->width)) -
                       (uint32_t)abs((int)(place / scene->width) - (int)(to[symbol] / scene->width));
        g->task->atoms.items[atom].likeness = likeness;
        g->task->full_likeness += in_goal ? likeness : 0;
    }
}

void lern_scene_ground(const void *model, lern_ground_task *task, lern_numbers *labels)
{
    const lern_scene *scene = model;
    grounder g = {.scene = scene, .task = task, .labels = labels};
    for (uint32_t place = 0; place < scene->start.count; place++) {
        atom_for(&g, place, scene->start.items[place]);
        lern_spend(task->region, 50);
    }
    find_moving_symbols(&g);
    set_goal(&g);
    for (; g.step.rule < scene->rules.count; g.step.rule++) {
        g.rule = &scene->rules.items[g.step.rule];
        for (g.step.turn = 0; g.step.turn < (g.rule->turns ? 4U : 1U); g.step.turn++)
            place_pieces(&g, 0);
    }
    grade_atoms(&g);
}
