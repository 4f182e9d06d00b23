/* Reads a rule: its heading, then rows with the picture before on the left and after on the right. */
#include "base/text.h"
#include "scene/lines.h"

static void read_heading(lern_scene_reader *reader, const lern_scene_block *block, lern_scene_rule *rule)
{
    lern_scene_split_line(reader, block->heading, true);
    const lern_text *words = reader->cells.items;
    if (reader->cells.count == 0)
        lern_scene_fail(reader, block->at, "the rule has no name");
    char *name = LERN_TAKE(reader->region, char, words[0].size + 1);
    rule->name = memcpy(name, words[0].bytes, words[0].size);
    if (strpbrk(name, "()?|") || *name == '-')
        lern_scene_fail(reader, words[0].bytes, "a rule's name cannot have ( ) ? | or start with -");
    if (lern_lexicon_add(reader->region, &reader->scene->rule_names, words[0], true) <
        reader->scene->rules.count)
        lern_scene_fail(reader, words[0].bytes, "there is already a rule called %s", name);
    for (size_t i = 1; i < reader->cells.count; i++) {
        if (lern_scene_is(words[i], "turning"))
            rule->turns = true;
        else if (!lern_scene_is(words[i], "cost"))
            lern_scene_fail(reader, words[i].bytes,
                            "expected turning, cost NUMBER or : after the rule's name");
        else if (++i == reader->cells.count || !lern_text_to_number(words[i], &rule->cost) ||
                 rule->cost < 0 || rule->cost > LERN_MAX_COST)
            lern_scene_fail(reader, words[i - 1].bytes, "expected a number from 0 to %g after cost",
                            LERN_MAX_COST);
    }
}

typedef struct rule_reader {
    lern_scene_reader *reader;
    lern_scene_rule rule;
    lern_numbers variables; /* the scene's number for each of the rule's */
    lern_numbers bars;      /* the columns of the first row that have a | */
    size_t width;
    bool has_arrow;
} rule_reader;

static bool is_known(lern_scene_reader *reader, lern_text cell)
{
    return lern_lexicon_look_up(reader->region, &reader->scene->symbols, cell) != LERN_NONE ||
           lern_lexicon_look_up(reader->region, &reader->names, cell) != LERN_NONE;
}

/* Taken for a new symbol, "R." would make a rule that never applies, and a scene that seems unsolvable. */
static void refuse_cells_run_together(lern_scene_reader *reader, lern_text cell)
{
    size_t known = 0;
    while (known < cell.size && is_known(reader, (lern_text){cell.bytes + known, 1}))
        known++;
    if (known == cell.size && !is_known(reader, cell))
        lern_scene_fail(reader, cell.bytes,
                        "%.*s is not a symbol: put spaces between cells, as the start does",
                        LERN_QUOTE(cell));
}

static uint32_t read_mark(rule_reader *r, lern_text cell)
{
    refuse_cells_run_together(r->reader, cell);
    const uint32_t mark = lern_scene_read_mark(r->reader, cell);
    if (mark == LERN_SCENE_ANYTHING || mark < LERN_SCENE_VARIABLE)
        return mark;
    uint32_t own = 0;
    while (own < r->variables.count && r->variables.items[own] != mark)
        own++;
    if (own == r->variables.count) {
        LERN_PUSH(r->reader->region, r->variables, mark);
        LERN_PUSH(r->reader->region, r->rule.variables,
                  {r->reader->sets.items[mark - LERN_SCENE_VARIABLE], false});
    }
    return LERN_SCENE_VARIABLE + own;
}

static void read_cell(rule_reader *r, lern_scene_cell cell, lern_text before, lern_text after)
{
    cell.before = read_mark(r, before);
    cell.after = read_mark(r, after);
    if (cell.after == LERN_SCENE_ANYTHING)
        cell.after = cell.before;
    if (cell.before == LERN_SCENE_ANYTHING && cell.after != LERN_SCENE_ANYTHING)
        lern_scene_fail(r->reader, after.bytes,
                        "a cell that is ? before must be ? after: use a variable instead");
    if (r->rule.cells.count == LERN_SCENE_MAX_RULE_CELLS)
        lern_scene_fail(r->reader, before.bytes, "a rule may have at most %d cells",
                        LERN_SCENE_MAX_RULE_CELLS);
    LERN_PUSH(r->reader->region, r->rule.cells, cell);
}

static void read_row(rule_reader *r, lern_text line, int32_t row)
{
    lern_scene_split_line(r->reader, line, r->reader->cells_are_words);
    const size_t count = r->reader->cells.count, width = count / 2;
    const lern_text *left = r->reader->cells.items, *right = left + count - width;
    bool balanced = width > 0 && (row == 0 || width == r->width);
    for (size_t i = 0; i < count; i++)
        balanced &= lern_scene_is(left[i], "->") == (count % 2 && i == width);
    if (!balanced)
        lern_scene_fail(r->reader, line.bytes,
                        "every row of a rule needs the same number of cells on each side of ->");
    r->has_arrow |= count % 2;
    r->width = width;

    lern_scene_cell cell = {.row = row};
    for (uint32_t i = 0; i < width; i++) {
        const bool is_bar = lern_scene_is(left[i], "|");
        if (is_bar && row == 0)
            LERN_PUSH(r->reader->region, r->bars, i);
        if (is_bar != lern_scene_is(right[i], "|") ||
            is_bar != (cell.piece < r->bars.count && r->bars.items[cell.piece] == i) ||
            (is_bar && (cell.column == 0 || i + 1 == width)))
            lern_scene_fail(r->reader, left[i].bytes,
                            "a | must stand between pieces, in every row and on both sides");
        if (is_bar && cell.piece + 1 == LERN_SCENE_MAX_PIECES)
            lern_scene_fail(r->reader, left[i].bytes, "a rule may have at most %d pieces",
                            LERN_SCENE_MAX_PIECES);
        if (!is_bar)
            read_cell(r, cell, left[i], right[i]);
        cell.piece += is_bar;
        cell.column = is_bar ? 0 : cell.column + 1;
    }
}

static void check_variables(rule_reader *r, const char *at)
{
    for (uint32_t variable = 0; variable < r->variables.count; variable++) {
        size_t before = 0, after = 0, kept = 0;
        for (size_t i = 0; i < r->rule.cells.count; i++) {
            const lern_scene_cell *cell = &r->rule.cells.items[i];
            before += cell->before == LERN_SCENE_VARIABLE + variable;
            after += cell->after == LERN_SCENE_VARIABLE + variable;
            kept += cell->before == LERN_SCENE_VARIABLE + variable && cell->after == cell->before;
        }
        if (before == 0)
            lern_scene_fail(r->reader, at, "the variable %s is only on the right of this rule",
                            lern_word(&r->reader->names, r->variables.items[variable] - LERN_SCENE_VARIABLE));
        r->rule.variables.items[variable].is_only_tested = before == 1 && after == 1 && kept == 1;
    }
}

void lern_scene_read_rule(lern_scene_reader *reader, const lern_scene_block *block)
{
    rule_reader r = {.reader = reader, .rule = {.cost = 1}};
    read_heading(reader, block, &r.rule);
    for (size_t row = 0; row < block->rows.count; row++)
        read_row(&r, block->rows.items[row], (int32_t)row);
    if (!r.has_arrow)
        lern_scene_fail(reader, block->at, "the rule needs a picture before, then ->, then a picture after");
    check_variables(&r, block->at);
    r.rule.piece_count = (uint32_t)r.bars.count + 1;
    LERN_PUSH(reader->region, reader->scene->rules, r.rule);
}
