#include "input/records.h"

#include "base/message.h"
#include "base/text.h"

enum {
    NO_QUOTE = 0xff /* never occurs in UTF-8 */
};

void records_open(records *self, lines *source, char separator)
{
    *self = (records){.source = source, .separator = separator};
    csv_init(&self->parser, CSV_STRICT);
    csv_set_delim(&self->parser, (unsigned char)separator);
    csv_set_blk_size(&self->parser, 4096);
}

void records_close(records *self)
{
    csv_free(&self->parser);
    text_list_free(&self->parsed);
    buffer_free(&self->cell_store);
}

static void on_cell(void *bytes, size_t size, void *context)
{
    text_list_add(&((records *)context)->parsed, (lern_text){bytes, size});
}

static void on_record_end(int terminator, void *context)
{
    (void)terminator;
    ((records *)context)->complete = true;
}

/* False if text follows a closing quote. Lax parsing would swallow the rows after such a quote, so we are
 * strict, and relax only for a quote inside a bare cell, as in: 5" disk. */
static bool feed(records *self, lern_text text)
{
    for (;;) {
        const size_t parsed = csv_parse(&self->parser, text.bytes, text.size, on_cell, on_record_end, self);
        if (parsed == text.size)
            return true;
        if (csv_error(&self->parser) != CSV_EPARSE)
            fail("out of memory");
        if (self->parser.quoted)
            return false;
        csv_set_opts(&self->parser, 0);
        csv_parse(&self->parser, text.bytes + parsed, 1, on_cell, on_record_end, self);
        csv_set_opts(&self->parser, CSV_STRICT);
        text = text_after(text, parsed + 1);
    }
}

static void restart(records *self)
{
    csv_fini(&self->parser, NULL, NULL, NULL);
    text_list_clear(&self->parsed);
    self->complete = false;
}

static bool feed_line(records *self, lern_text line)
{
    return feed(self, line) && feed(self, lern_text_of(self->source->ending));
}

static record_flaw parse_record(records *self, lern_text line)
{
    restart(self);
    if (!feed_line(self, line)) {
        if (self->separator != '\t')
            return RECORD_TEXT_AFTER_QUOTE;
        /* Spreadsheets quote TSV but most programs do not, so this is a cell like: "Weird Al" Yankovic. */
        restart(self);
        csv_set_quote(&self->parser, NO_QUOTE);
        feed_line(self, line);
        csv_set_quote(&self->parser, CSV_QUOTE);
    }
    for (size_t size = line.size; !self->complete; size += line.size + 1)
        if (size > 2 * (size_t)LERN_MAX_ROW_BYTES || !lines_next(self->source, &line) ||
            !feed_line(self, line))
            return RECORD_UNCLOSED_QUOTE;
    return RECORD_SOUND;
}

static void add_cell(records *self, lern_text cell)
{
    buffer_add(&self->cell_store, &cell, sizeof cell);
}

static bool is_padding(char byte)
{
    return byte == CSV_SPACE || byte == CSV_TAB;
}

/* Gives what libcsv would for a line with no quote, at several times its speed and with no copy. */
static void cut_bare_line(records *self, lern_text rest)
{
    for (;;) {
        const char *end = memchr(rest.bytes, self->separator, rest.size);
        lern_text cell = {rest.bytes, end ? (size_t)(end - rest.bytes) : rest.size};
        while (cell.size > 0 && is_padding(cell.bytes[0]))
            cell = text_after(cell, 1);
        while (cell.size > 0 && is_padding(cell.bytes[cell.size - 1]))
            cell.size--;
        add_cell(self, cell);
        if (!end)
            return;
        rest = text_after(rest, (size_t)(end + 1 - rest.bytes));
    }
}

bool records_next(records *self)
{
    lern_text line;
    if (!lines_next(self->source, &line))
        return false;
    self->line = self->source->number;
    self->flaw = RECORD_SOUND;
    self->cell_store.size = 0;
    const char *separator = memchr(line.bytes, self->separator, line.size);
    self->spaced = separator && separator + 1 < line.bytes + line.size && separator[1] == ' ';
    if (memchr(line.bytes, CSV_QUOTE, line.size)) {
        self->flaw = parse_record(self, line);
        for (size_t i = 0; i < self->parsed.count; i++)
            add_cell(self, text_list_at(&self->parsed, i));
    } else if (!text_is_blank(line)) {
        cut_bare_line(self, line);
    }
    self->cells = (const lern_text *)self->cell_store.bytes;
    self->count = self->cell_store.size / sizeof *self->cells;
    return true;
}

void records_require_sound(const records *self)
{
    if (self->flaw == RECORD_UNCLOSED_QUOTE)
        lines_fail(self->source, self->line, "cell %zu opens a quote that is not closed", self->count + 1);
    if (self->flaw == RECORD_TEXT_AFTER_QUOTE)
        lines_fail(self->source, self->line,
                   "cell %zu goes on after its closing quote; a quote inside quotes is written twice (\"\")",
                   self->count + 1);
}

size_t records_used_cells(const records *self)
{
    size_t used = self->count;
    while (used > 0 && text_is_blank(self->cells[used - 1]))
        used--;
    return used;
}
