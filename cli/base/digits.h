/* Whole numbers in decimal, four digits at a time. A batch of results is mostly these, and a loop over single
 * digits takes longer than recalling a pattern does. */
#ifndef CLI_DIGITS_H
#define CLI_DIGITS_H

#include <stdint.h>
#include <string.h>

enum {
    LONGEST_COUNT = 20, /* the room that spelling any number needs */
    QUADS = 10000
};

/* "000000010002...9999" */
extern const char quads[4 * QUADS + 4];

/* Each gives the end of what it spelt. This spells the last `count` digits of a number below QUADS, but
 * needs room for four. */
static inline char *spell_digits(char *out, uint64_t number, size_t count)
{
    memcpy(out, quads + 4 * number + 4 - count, 4);
    return out + count;
}

static inline char *spell_quad(char *out, uint64_t number)
{
    return spell_digits(out, number, (size_t)1 + (number > 9) + (number > 99) + (number > 999));
}

/* The same as spell_count, which cannot be inlined into itself. */
char *spell_long_count(char *out, uint64_t number);

static inline char *spell_count(char *out, uint64_t number)
{
    if (number < QUADS)
        return spell_quad(out, number);
    const uint64_t start = number / QUADS;
    out = start < QUADS ? spell_quad(out, start) : spell_long_count(out, start);
    return spell_digits(out, number % QUADS, 4);
}

#endif
