/* The one reader of users' text files: rows of cells under named columns, streamed. See docs/input.md. */
#ifndef CLI_READER_H
#define CLI_READER_H

#include "base/arguments.h"
#include "input/lines.h"

/* The name of a list's only column. */
#define LIST_COLUMN "text"

typedef enum input_format {
    INPUT_UNKNOWN = -1,
    INPUT_LIST,
    INPUT_CSV,
    INPUT_TSV,
    INPUT_JSON_LINES
} input_format;

extern const option input_format_option, encoding_option, separator_option, header_line_option;
#define READING_OPTIONS &input_format_option, &encoding_option, &separator_option, &header_line_option

/* The format that the option names, else `absent`. */
input_format option_input_format(const arguments *given, const option *which, input_format absent);

bool has_extension(const char *path, const char *extension);
input_format format_of_path(const char *path);

typedef struct read_options {
    input_format format;         /* an unknown one is read as a list */
    const char *encoding;        /* NULL is UTF-8 */
    char separator;              /* 0 finds it */
    uint64_t header_line;        /* 0 finds it */
    const char *encoding_option; /* the one that messages suggest; NULL is --encoding */

    /* For files of cues. A list's lines are then cut at tabs, so its rows vary in width; and a TSV file is
     * such a list unless it has a header that names the table's columns. */
    const lern_table *cues_for;
    bool cuts_lines; /* at tabs likewise, for cues that are not a table's */
} read_options;

/* From the file's name and --encoding alone. */
read_options read_options_by_name(const char *path, const arguments *given);

/* From READING_OPTIONS and the file's name. */
read_options read_options_for(const char *path, const arguments *given);

typedef struct row {
    const lern_text *cells; /* they live until the next row is read */
    size_t count;
    uint64_t number; /* from 1: in a list the line, in a table the count of rows so far */
    uint64_t line;
} row;

typedef struct reader {
    lines source;
    text_list names;
    bool has_header; /* false for a list */

    /* For the formats in input/formats.h. */
    bool (*next)(struct reader *self, row *out);
    void (*release)(void *state);
    void *state;
    buffer cells;
    uint64_t rows;
} reader;

/* "-" is standard input. Every problem with the file, here or later, fails with its line. */
reader *reader_open(const char *path, read_options options);
void reader_close(reader *self);

/* False at the end. */
bool reader_next(reader *self, row *out);

/* A cell, by one of the functions of base/numbers.h. `noun` is what messages call it. */
double reader_number(const reader *self, const row *from, size_t column, const char *noun,
                     double (*read)(lern_text));

/* The most cells in a line of a list of cues. For a pipe, only its start is seen. Call it before reading. */
size_t reader_widest_line(reader *self);

#endif
