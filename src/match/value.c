#include "match/value.h"

#include "base/text.h"

#include <utf8proc.h>

enum {
    EXACT_DIGITS = 15 /* in a double; a longer run of digits is a code, not a quantity */
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte)
{
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

/* The bytes of a space or the sign of a unit, or 0 for anything else. */
static size_t unit_size(const char *at, const char *end)
{
    int32_t character = 0;
    const utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, end - at, &character);
    if (size <= 0)
        return 0;
    const utf8proc_category_t category = utf8proc_category(character);
    return character == '%' || category == UTF8PROC_CATEGORY_SC || category == UTF8PROC_CATEGORY_ZS
               ? (size_t)size
               : 0;
}

bool lern_read_number(lern_text text, double *number)
{
    uint64_t whole = 0;
    size_t digits = 0, after_mark = 0, marks = 0;
    char mark = 0;
    bool negative = false, mixed_marks = false;
    for (const char *at = text.bytes, *end = at + text.size; at < end;) {
        size_t size = 1;
        if (is_digit(*at) && ++digits <= EXACT_DIGITS) {
            whole = 10 * whole + (uint64_t)(*at - '0');
            after_mark++;
        } else if ((*at == '.' || *at == ',') && (!mark || after_mark == 3)) {
            mixed_marks |= mark && mark != *at;
            mark = *at, marks++, after_mark = 0;
        } else if ((*at == '-' || *at == '+') && digits == 0) {
            negative = *at == '-';
        } else if (is_digit(*at) || (size = unit_size(at, end)) == 0) {
            return false;
        }
        at += size;
    }
    const bool groups = !mixed_marks && (marks > 1 || (mark == ',' && after_mark == 3 && whole >= 1000));
    if (digits == 0 || (groups && after_mark != 3))
        return false;
    double scale = 1;
    for (size_t i = 0; mark && !groups && i < after_mark; i++)
        scale *= 10;
    *number = (negative ? -1 : 1) * (double)whole / scale;
    return true;
}

typedef struct field {
    int value;
    size_t digits; /* 0 for a month's name */
} field;

static int month_named(const char *name, size_t size)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (int month = 0; size >= 3 && month < 12; month++) {
        size_t same = 0;
        while (same < size && months[month][same] == (name[same] | ' '))
            same++;
        if (same == size)
            return month + 1;
    }
    return 0;
}

/* Takes a number or a month's name, and what parts it from the next. */
static bool take_field(const char **from, const char *end, field *taken)
{
    const char *at = *from;
    *taken = (field){0};
    for (; at < end && is_digit(*at) && taken->digits < 8; at++, taken->digits++)
        taken->value = 10 * taken->value + (*at - '0');
    const char *letters = at;
    while (at < end && is_letter(*at))
        at++;
    if (taken->digits == 0 && (taken->value = month_named(letters, (size_t)(at - letters))) == 0)
        return false;
    /* Two letters after digits are an ordinal's ending, and one is the T before a time. */
    if (taken->digits && at - letters > 2)
        return false;
    while (at < end && *at && strchr("-/., ", *at))
        at++;
    *from = at;
    return true;
}

static bool arrange(const field *fields, lern_date *date)
{
    const bool year_first = fields[0].digits == 4;
    const field year = fields[year_first ? 0 : 2];
    field month = fields[1], day = fields[year_first ? 2 : 0];
    if (!year_first && (day.digits == 0 || (month.digits && month.value > 12)))
        month = fields[0], day = fields[1];
    *date = (lern_date){.year = year.value,
                        .month = month.value,
                        .day = day.value,
                        .has_century = year.digits == 4,
                        .may_swap = !year_first && month.digits && day.value <= 12};
    return (year.digits == 2 || year.digits == 4) && day.digits && day.digits <= 2 && month.digits <= 2 &&
           month.value >= 1 && month.value <= 12 && day.value >= 1 && day.value <= 31;
}

bool lern_read_date(lern_text text, lern_date *date)
{
    text = lern_text_trim(text);
    const char *at = text.bytes, *end = at + text.size;
    field fields[3];
    if (text.size == 0 || !take_field(&at, end, &fields[0]))
        return false;
    if (fields[0].digits == 8) {
        const int packed = fields[0].value;
        fields[0] = (field){packed / 10000, 4};
        fields[1] = (field){packed / 100 % 100, 2};
        fields[2] = (field){packed % 100, 2};
    } else if (!take_field(&at, end, &fields[1]) || !take_field(&at, end, &fields[2])) {
        return false;
    }
    if (!arrange(fields, date))
        return false;
    /* Spreadsheets add midnight to plain dates. */
    for (const char *rest = at; rest < end; rest++)
        date->has_time |= is_digit(*rest) && *rest != '0';
    return at == end || (is_digit(*at) && memchr(at, ':', (size_t)(end - at)));
}

int lern_read_marker(lern_text text)
{
    static const char *const markers[LERN_MARKERS] = {"n/a",  "#n/a",   "\\n",  "-",       "--",      "?",
                                                      "<na>", "(null)", "na",   "nan",     "nat",     "nil",
                                                      "tbd",  "null",   "none", "missing", "unknown", "n.a."};
    const size_t longest = 7;
    text = lern_text_trim(text);
    for (int marker = 0; text.size && text.size <= longest && marker < LERN_MARKERS; marker++) {
        size_t same = 0;
        while (same < text.size && markers[marker][same] &&
               markers[marker][same] ==
                   (is_letter(text.bytes[same]) ? text.bytes[same] | ' ' : text.bytes[same]))
            same++;
        if (same == text.size && !markers[marker][same])
            return marker;
    }
    return -1;
}
