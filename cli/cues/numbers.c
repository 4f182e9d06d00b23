#include "cues/numbers.h"

#include "base/message.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    LONGEST_NUMBER = 80
};

bool parse_number(lern_text text, double *number)
{
    char copy[LONGEST_NUMBER + 1], *end = NULL;
    text = text_trim(text);
    if (text.size > LONGEST_NUMBER || !text_is_number(text))
        return false;
    memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    *number = strtod(copy, &end);
    return *end == '\0';
}

double option_number(const arguments *given, const option *which, double absent)
{
    const char *value = option_value(given, which);
    if (value && !parse_number(lern_text_of(value), &absent))
        fail("--%s needs a number such as 0.5, not '%s'", which->name, value);
    return absent;
}

double cell_number(const reader *file, const row *from, size_t column, const char *noun)
{
    double number = 0;
    const lern_text cell = from->cells[column];
    if (!parse_number(cell, &number))
        lines_fail(&file->source, from->line, "the %s '%.*s' is not a number such as 0.5", noun,
                   TEXT_ARGS(cell));
    return number;
}
