/* A table from a file that the user names: learnt already, or text to learn now. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "input/reader.h"

extern const option id_option, prior_option, code_option;
#define LEARNING_OPTIONS &id_option, &prior_option, &code_option

lern_table *source_open_learnt(const char *path);

/* No rows yet, under the file's columns. Free with lern_rows_free. */
lern_rows *source_new_rows(const reader *file);
void source_add_row(lern_rows *rows, const reader *file, const row *latest);

/* Obeys LEARNING_OPTIONS and READING_OPTIONS. Text of unknown format is a list, unless an option names a
 * column: `needs_columns` says that one of the command's own does. */
lern_table *source_learn(const char *path, const arguments *given, bool needs_columns);

/* Adds the rows of a text file. */
void source_append(lern_table *table, const char *path, const arguments *given);

/* Whichever of the two suits the file. */
lern_table *source_open(const char *path, const arguments *given, bool needs_columns);

void source_save(const lern_table *table, const char *path, const arguments *given);

#endif
