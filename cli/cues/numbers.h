/* Numbers that users give a cue memory, in options and in cells. */
#ifndef CLI_CUES_NUMBERS_H
#define CLI_CUES_NUMBERS_H

#include "input/reader.h"

/* Whether the whole text, less outer spaces, is a decimal number. It may be too large to be finite. */
bool parse_number(lern_text text, double *number);

double option_number(const arguments *given, const option *which, double absent);

/* `noun` is what messages call the cell. */
double cell_number(const reader *file, const row *from, size_t column, const char *noun);

#endif
