#include "input/reader.h"

#include "base/message.h"
#include "base/text.h"
#include "input/formats.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

const option input_format_option = {"input-format", 0, "NAME",
                                    "list, csv, tsv or jsonl (default: by the file's extension)"};
const option encoding_option = {"encoding", 0, "NAME", "such as windows-1252 or utf-16 (default: utf-8)"};
const option separator_option = {"separator", 0, "CHAR", "what parts the cells: one character, or 'tab'"};
const option header_line_option = {"header-line", 0, "N", "the line that names the columns"};

input_format option_input_format(const arguments *given, const option *which, input_format absent)
{
    static const char *const names[] = {"list", "csv", "tsv", "jsonl", NULL};
    return (input_format)option_choice(given, which, names, absent);
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

input_format format_of_path(const char *path)
{
    static const struct {
        const char *extension;
        input_format format;
    } known[] = {{"txt", INPUT_LIST},       {"csv", INPUT_CSV},          {"tsv", INPUT_TSV},
                 {"tab", INPUT_TSV},        {"jsonl", INPUT_JSON_LINES}, {"ndjson", INPUT_JSON_LINES},
                 {"json", INPUT_JSON_LINES}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (has_extension(path, known[i].extension))
            return known[i].format;
    return INPUT_UNKNOWN;
}

/* These would otherwise be told to name an encoding. */
static void refuse_packed_file(const char *path)
{
    static const char *const tables[] = {"xlsx", "xls", "ods", "parquet"};
    static const char *const archives[] = {"gz", "bz2", "xz", "zst", "zip"};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        if (has_extension(path, tables[i]))
            fail("%s is not text; save it as CSV first", path);
    for (size_t i = 0; i < sizeof archives / sizeof *archives; i++)
        if (has_extension(path, archives[i]))
            fail("%s is compressed; unpack it, or pipe it in with --input-format", path);
}

static char given_separator(const arguments *given)
{
    const char *value = option_value(given, &separator_option);
    if (!value)
        return 0;
    if (strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0)
        return '\t';
    if (strlen(value) != 1 || (unsigned char)value[0] >= 0x80 || strchr("\"\r\n", value[0]))
        fail("--separator takes 'tab' or one ASCII character other than a quote, not '%s'", value);
    return value[0];
}

read_options read_options_by_name(const char *path, const arguments *given)
{
    return (read_options){.format = format_of_path(path), .encoding = option_value(given, &encoding_option)};
}

read_options read_options_for(const char *path, const arguments *given)
{
    read_options options = read_options_by_name(path, given);
    options.separator = given_separator(given);
    options.header_line = option_count(given, &header_line_option, 0);
    const bool has_layout = options.separator || options.header_line;
    if (has_layout && (options.format == INPUT_UNKNOWN || options.format == INPUT_LIST))
        options.format = INPUT_CSV;
    options.format = option_input_format(given, &input_format_option, options.format);
    if (has_layout && options.format != INPUT_CSV && options.format != INPUT_TSV)
        fail("--separator and --header-line are for CSV and TSV only");
    return options;
}

void reader_add_column(reader *self, lern_text name)
{
    if (self->names.count == LERN_MAX_COLUMNS)
        lines_fail(&self->source, self->source.number, "a table may have at most %d columns",
                   LERN_MAX_COLUMNS);
    buffer chosen = {0};
    buffer_add_text(&chosen, text_trim(name));
    if (chosen.size == 0) {
        buffer_add_string(&chosen, "column");
        buffer_add_number(&chosen, self->names.count + 1);
    }
    text_list_add(&self->names, buffer_text(&chosen));
    buffer_free(&chosen);
}

reader *reader_open(const char *path, read_options options)
{
    reader *self = allocate(1, sizeof *self);
    lines_open(&self->source, path, options.encoding);
    if (options.encoding_option)
        self->source.encoding_option = options.encoding_option;
    refuse_packed_file(path);
    if (options.cues_for && options.format == INPUT_TSV && !options.header_line && !options.separator &&
        !list_has_header(self, options.cues_for))
        options.format = INPUT_LIST;
    self->has_header = options.format != INPUT_UNKNOWN && options.format != INPUT_LIST;
    if (!self->has_header)
        list_start(self, &options);
    else if (options.format == INPUT_JSON_LINES)
        json_lines_start(self);
    else
        delimited_start(self, &options);
    return self;
}

bool reader_next(reader *self, row *out)
{
    lines_stop_rewinding(&self->source);
    if (!self->next(self, out))
        return false;
    out->number = ++self->rows;
    return true;
}

double reader_number(const reader *self, const row *from, size_t column, const char *noun,
                     double (*read)(lern_text))
{
    const double number = read(from->cells[column]);
    if (isnan(number))
        lines_fail(&self->source, from->line, "the %s '%.*s' is not a number such as 0.5", noun,
                   TEXT_ARGS(from->cells[column]));
    return number;
}

void reader_close(reader *self)
{
    if (!self)
        return;
    if (self->release)
        self->release(self->state);
    lines_close(&self->source);
    text_list_free(&self->names);
    buffer_free(&self->cells);
    free(self);
}
