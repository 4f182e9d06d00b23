/* Pattern files: a line of positions for each pattern, or two parted by "->" for a pair. See
 * docs/patterns.md. */
#ifndef CLI_PATTERNS_FILE_H
#define CLI_PATTERNS_FILE_H

#include "base/arguments.h"
#include "input/lines.h"

/* All zeros is an empty list. */
typedef struct pattern_list {
    buffer positions, starts;
    size_t count;
} pattern_list;

/* Adds the two as one pattern. */
void pattern_list_add(pattern_list *self, lern_pattern pattern, lern_pattern more);
lern_patterns pattern_list_view(const pattern_list *self);
void pattern_list_clear(pattern_list *self);
void pattern_list_free(pattern_list *self);

/* 0 is a size not yet known. */
typedef struct shape {
    size_t inputs, outputs;
} shape;

typedef struct pattern_line {
    lern_pattern question, answer; /* the same, unless it is a pair */
    bool is_pair;
} pattern_line;

typedef struct pattern_reader {
    lines source; /* has no name when reading the command line */
    shape units;  /* as given, or from the file's "# units" line */
    bool has_patterns;
    buffer positions;
} pattern_reader;

void pattern_reader_open(pattern_reader *self, const char *path, const arguments *given, shape units);
void pattern_reader_close(pattern_reader *self);

/* The line lives until the next call, and is empty if blank or a comment. False at the end. Anything
 * malformed fails, naming the line. */
bool pattern_reader_next(pattern_reader *self, pattern_line *line);

/* Reads the operands after the first as one line. */
pattern_line pattern_reader_operands(pattern_reader *self, const arguments *given);

/* Fails, naming the latest line, if a position is not below `units`; 0 allows any. */
void pattern_reader_check(const pattern_reader *self, lern_pattern pattern, size_t units);

/* Checks both sides of a line that is to be learnt, or looked for. */
void pattern_reader_check_both(const pattern_reader *self, const pattern_line *line);

#endif
