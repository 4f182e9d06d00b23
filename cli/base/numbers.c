#include "base/numbers.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_NUMBER = 80
};

static bool skip_either(lern_text *rest, char one, char other)
{
    if (rest->size == 0 || (*rest->bytes != one && *rest->bytes != other))
        return false;
    *rest = text_after(*rest, 1);
    return true;
}

static bool skip_digits(lern_text *rest)
{
    const size_t size = rest->size;
    while (rest->size > 0 && *rest->bytes >= '0' && *rest->bytes <= '9')
        *rest = text_after(*rest, 1);
    return rest->size < size;
}

bool text_is_number(lern_text text)
{
    skip_either(&text, '+', '-');
    bool has_digits = skip_digits(&text);
    while (skip_either(&text, '.', ','))
        has_digits |= skip_digits(&text);
    if (skip_either(&text, 'e', 'E')) {
        skip_either(&text, '+', '-');
        has_digits &= skip_digits(&text);
    }
    return has_digits && text.size == 0;
}

/* Most numbers are a few digits and a point. Doubles hold those digits and their scale exactly, so one
 * division gives what strtod would, in a fraction of its time. */
static bool read_short_decimal(lern_text text, double *number)
{
    uint64_t digits = 0, scale = 1;
    size_t points = 0;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned digit = (unsigned)(text.bytes[i] - '0');
        if (digit <= 9) {
            digits = 10 * digits + digit;
            scale *= points ? 10 : 1;
        } else if (text.bytes[i] != '.' || points++ > 0) {
            return false;
        }
    }
    *number = (double)digits / (double)scale;
    return text.size > points;
}

static double read_decimal(lern_text text, bool allows_comma)
{
    double number = 0;
    if (text.size <= DBL_DIG && read_short_decimal(text, &number))
        return number;
    char copy[LONGEST_NUMBER + 1], *end = NULL;
    if (text.size > LONGEST_NUMBER || !text_is_number(text))
        return NAN;
    for (size_t i = 0; i < text.size; i++)
        copy[i] = (char)(allows_comma && text.bytes[i] == ',' ? '.' : text.bytes[i]);
    copy[text.size] = '\0';
    number = strtod(copy, &end);
    return *end ? NAN : number;
}

double text_number(lern_text text)
{
    return read_decimal(text_trim(text), false);
}

double text_share(lern_text text)
{
    text = text_trim(text);
    if (text.size > 0 && text.bytes[text.size - 1] == '%')
        return read_decimal(text_trim((lern_text){text.bytes, text.size - 1}), true) / 100;
    return read_decimal(text, true);
}

bool read_count(const char *text, uint64_t *count)
{
    *count = strtoull(text, NULL, 10);
    return *text && text[strspn(text, "0123456789")] == '\0';
}
