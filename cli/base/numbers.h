/* Numbers as users write them, in options and in cells. */
#ifndef CLI_NUMBERS_H
#define CLI_NUMBERS_H

#include <lern/lern.h>

/* Whether a spreadsheet would take it for one, such as 12, -0.5, +1e-3 or -1.234,50. */
bool text_is_number(lern_text text);

/* NaN unless the text, less outer spaces, is a decimal number. It may be too large to be finite. */
double text_number(lern_text text);

/* The same for a number that is seldom above 1, and so may also be written as 0,8 or 80%. */
double text_share(lern_text text);

/* Whether it is all digits. A number that is too large to hold gives UINT64_MAX. */
bool read_count(const char *text, uint64_t *count);

#endif
