/* What each format gives the reader: starting one sets its names, `next`, `state` and `release`. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "input/reader.h"

void list_start(reader *self, const read_options *options);
void delimited_start(reader *self, const read_options *options);
void json_lines_start(reader *self);

/* Whether a line near the start names the table's columns. */
bool list_has_header(reader *self, const lern_table *table);

/* Adds a column. One with a blank name is called after its position, as in "column3". */
void reader_add_column(reader *self, lern_text name);

#endif
