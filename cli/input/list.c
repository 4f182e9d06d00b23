/* Lists: a row a line, with no header. Blank lines are rows too, so that row numbers are line numbers. */
#include "input/formats.h"

#include "base/message.h"
#include "base/text.h"
#include "input/layout.h"

#include <stdlib.h>

/* Blank lines wait here for a line with text, so that those which end the file are dropped. */
typedef struct list {
    lern_text waiting;
    uint64_t waiting_line;
} list;

static bool next_line(reader *self, row *out)
{
    list *state = self->state;
    while (state->waiting_line <= self->rows) {
        if (!lines_next(&self->source, &state->waiting))
            return false;
        state->waiting = text_trim(state->waiting);
        if (state->waiting.size > 0)
            state->waiting_line = self->source.number;
    }
    static const lern_text blank = {"", 0};
    const uint64_t line = self->rows + 1;
    *out = (row){.cells = line == state->waiting_line ? &state->waiting : &blank, .count = 1, .line = line};
    return true;
}

/* Blank cells at the right are left out. */
static row cut_at_tabs(reader *self, lern_text line)
{
    row result = {.line = self->source.number};
    self->cells.size = 0;
    for (size_t count = 1;; count++) {
        const char *tab = memchr(line.bytes, '\t', line.size);
        const size_t size = tab ? (size_t)(tab - line.bytes) : line.size;
        const lern_text cell = text_trim((lern_text){line.bytes, size});
        buffer_add(&self->cells, &cell, sizeof cell);
        if (cell.size > 0)
            result.count = count;
        if (!tab)
            break;
        line = text_after(line, size + 1);
    }
    result.cells = (const lern_text *)self->cells.bytes;
    return result;
}

static bool next_cut_line(reader *self, row *out)
{
    lern_text line;
    if (!lines_next(&self->source, &line))
        return false;
    *out = cut_at_tabs(self, line);
    return true;
}

size_t reader_widest_line(reader *self)
{
    size_t widest = 0;
    for (lern_text line; lines_survey(&self->source, &line);) {
        const size_t count = cut_at_tabs(self, line).count;
        widest = count > widest ? count : widest;
    }
    lines_rewind(&self->source, 1);
    return widest;
}

static size_t count_column_names(lern_text line, char separator, const lern_table *table)
{
    size_t count = 0;
    for (;;) {
        const char *end = memchr(line.bytes, separator, line.size);
        const size_t size = end ? (size_t)(end - line.bytes) : line.size;
        lern_text name = text_trim((lern_text){line.bytes, size});
        if (name.size >= 2 && name.bytes[0] == '"')
            name = (lern_text){name.bytes + 1, name.size - 2};
        int column = 0;
        count += lern_table_find_column(table, name, &column) == LERN_OK;
        if (!end)
            return count;
        line = text_after(line, size + 1);
    }
}

/* A cue may happen to be a column's name, so one name counts only on a line that opens a block. */
bool list_has_header(reader *self, const lern_table *table)
{
    bool found = false, opens_block = true;
    lern_text line;
    while (!found && self->source.number <= MOST_TITLE_RECORDS && lines_next(&self->source, &line)) {
        for (const char *separator = LIKELY_SEPARATORS; *separator; separator++)
            found |= count_column_names(line, *separator, table) >= (opens_block ? 1U : 2U);
        opens_block = text_is_blank(line);
        if (!opens_block && lines_would_wait(&self->source))
            break;
    }
    lines_rewind(&self->source, 1);
    return found;
}

/* Prose puts a space after its commas, and a header does not. */
static bool looks_like_header(lern_text line)
{
    for (size_t i = 0; i + 1 < line.size; i++)
        if (strchr(",;\t", line.bytes[i]) && line.bytes[i + 1] != ' ')
            return true;
    return text_starts_with(line, "{\"");
}

static void warn_if_table(reader *self)
{
    lern_text line;
    if (lines_next(&self->source, &line) && looks_like_header(text_trim(line)))
        note("%s: read as a list, a row a line; for columns, add --input-format csv, tsv or jsonl",
             self->source.name);
    lines_rewind(&self->source, 1);
}

void list_start(reader *self, const read_options *options)
{
    reader_add_column(self, lern_text_of(LIST_COLUMN));
    if (options->cues_for || options->cuts_lines) {
        self->next = next_cut_line;
        return;
    }
    if (options->format == INPUT_UNKNOWN)
        warn_if_table(self);
    self->next = next_line;
    self->state = allocate(1, sizeof(list));
    self->release = free;
}
