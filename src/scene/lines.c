#include "scene/lines.h"

#include "base/text.h"

bool lern_scene_is(lern_text cell, const char *word)
{
    return lern_same_name(cell, lern_text_of(word));
}

static lern_text between(const char *start, const char *end)
{
    return lern_text_trim((lern_text){start, (size_t)(end - start)});
}

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

/* If the line is a heading, starts its block, and leaves in `line` whatever follows the colon. */
static void take_heading(lern_scene_reader *reader, lern_text *line)
{
    static const char *const keywords[] = {"start", "goal", "rule", "let", "similarity"};
    const char *end = line->bytes + line->size, *after = line->bytes;
    while (after < end && is_letter(*after))
        after++;
    for (unsigned kind = 0; kind < sizeof keywords / sizeof *keywords; kind++) {
        if (!lern_scene_is(between(line->bytes, after), keywords[kind]))
            continue;
        const char separator = kind == LERN_BLOCK_LET ? '=' : ':';
        const char *mark = memchr(after, separator, (size_t)(end - after));
        if (!mark)
            lern_scene_fail(reader, end, "expected %c on this line, since it starts with %s", separator,
                            keywords[kind]);
        const lern_text heading = between(after, mark);
        if (heading.size && kind != LERN_BLOCK_RULE && kind != LERN_BLOCK_LET)
            lern_scene_fail(reader, heading.bytes, "expected : after %s", keywords[kind]);
        LERN_PUSH(reader->region, reader->blocks, {(lern_block_kind)kind, line->bytes, heading, {0}});
        *line = between(mark + 1, end);
        return;
    }
}

void lern_scene_split_blocks(lern_scene_reader *reader)
{
    const lern_text text = reader->source.text;
    for (const char *at = text.bytes, *end = at + text.size; at < end;) {
        const char *start = at, *comment = NULL;
        for (; at < end && *at != '\n' && *at != '\r'; at++)
            comment = !comment && *at == ';' ? at : comment;
        lern_text line = between(start, comment ? comment : at);
        at += at < end;
        if (lern_text_valid_size(line) < line.size)
            lern_scene_fail(reader, line.bytes + lern_text_valid_size(line), "this is not valid UTF-8");
        take_heading(reader, &line);
        if (line.size && reader->blocks.count == 0)
            lern_scene_fail(reader, line.bytes, "%s",
                            *line.bytes == '('
                                ? "this looks like PDDL, which takes two files: a domain and a problem"
                                : "expected start:, goal:, rule or let (comments start with ;)");
        if (line.size)
            LERN_PUSH(reader->region, reader->blocks.items[reader->blocks.count - 1].rows, line);
    }
}

static bool is_arrow(const char *at, const char *end)
{
    return end - at >= 2 && at[0] == '-' && at[1] == '>';
}

void lern_scene_split_line(lern_scene_reader *reader, lern_text line, bool into_words)
{
    reader->cells.count = 0;
    for (const char *at = line.bytes, *end = at + line.size; at < end;) {
        const char *start = at;
        if (lern_space_size(at, end)) {
            at += lern_space_size(at, end);
            continue;
        }
        at += is_arrow(at, end) ? 2 : 1;
        const bool goes_on = into_words && *start != '|' && !is_arrow(start, end);
        while (at < end && ((*at & 0xC0) == 0x80 ||
                            (goes_on && !lern_space_size(at, end) && *at != '|' && !is_arrow(at, end))))
            at++;
        LERN_PUSH(reader->region, reader->cells, {start, (size_t)(at - start)});
    }
}

uint32_t lern_scene_read_mark(lern_scene_reader *reader, lern_text cell)
{
    if (cell.size == 1 && *cell.bytes == '?')
        return LERN_SCENE_ANYTHING;
    const uint32_t variable = lern_lexicon_look_up(reader->region, &reader->names, cell);
    if (variable != LERN_NONE)
        return LERN_SCENE_VARIABLE + variable;
    /* A step names its symbols, and has to be read back. */
    for (size_t i = 0; i < cell.size; i++)
        if (strchr("()?|\x7F", cell.bytes[i]) || (i == 0 && cell.size > 1 && cell.bytes[i] == '-'))
            lern_scene_fail(reader, cell.bytes,
                            "%.*s cannot be a symbol: ( ) ? | ; and a leading - are reserved",
                            LERN_QUOTE(cell));
    return lern_lexicon_add(reader->region, &reader->scene->symbols, cell, false);
}
