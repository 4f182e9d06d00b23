/* Counting a cue's open pairs in words straight from their letters.
 *
 * A letter here is one of a few classes, and class 0 marks both ends of a word. A word has the pair (a, b) if
 * b comes one or two places after a. */
#ifndef LERN_KERNEL_PAIRS_H
#define LERN_KERNEL_PAIRS_H

#include <stddef.h>
#include <stdint.h>

enum {
    LERN_CLASSES = 32,
    LERN_BUNCH = 8, /* words stored together: their first letters, then their second, and so on */
    LERN_LONGEST_WORD = 64,
    LERN_SET_LETTERS = 16,
    LERN_SET_BYTES = 4,
    LERN_SET_PAIRS = 8 * LERN_SET_BYTES
};

/* A sum for each bunch, in bit planes. One more plane, the last, marks the bunches that are taken. */
typedef struct lern_bounds {
    uint64_t *bits; /* aligned; the planes lie end to end */
    size_t words;   /* in each: whole lines, and for at most 8,192 bunches */
    unsigned planes;
} lern_bounds;

enum {
    LERN_FEW_PLANES = 5,
    LERN_MOST_BOUND_PLANES = 8,
    LERN_LINES_AHEAD = 2,  /* of a summary. The caller fetches the first so many */
    LERN_SPARE_BUNCHES = 1 /* the room that a list of bunches needs past its end */
};

/* For the sum of `count` bitmaps. */
static inline unsigned lern_bound_planes(size_t count)
{
    return count < 1 << LERN_FEW_PLANES ? LERN_FEW_PLANES : LERN_MOST_BOUND_PLANES;
}

/* Some of a cue's pairs. */
typedef struct lern_pair_set {
    uint32_t begins[LERN_CLASSES],
        ends[LERN_CLASSES]; /* pair i is (a, b) if begins[a] and ends[b] have bit i */
    /* The same for a vector's shuffle, a byte at a time, with the classes numbered afresh from 1. */
    uint8_t number[LERN_CLASSES]; /* 0 for a class that none of them has */
    uint8_t first[LERN_SET_BYTES][LERN_SET_LETTERS], second[LERN_SET_BYTES][LERN_SET_LETTERS];
    uint8_t pairs, numbers; /* in use */
} lern_pair_set;

/* A bit for each of the set's pairs that a word of a bunch has. */
static inline uint32_t lern_pairs_in_word(const lern_pair_set *set, const uint8_t *letters, size_t length)
{
    uint32_t last = set->begins[0], begun = last, found = 0;
    for (size_t at = 0; at < length; at++) {
        const size_t letter = letters[at * LERN_BUNCH] % LERN_CLASSES;
        found |= begun & set->ends[letter];
        begun = last | set->begins[letter];
        last = set->begins[letter];
    }
    return found | (begun & set->ends[0]);
}

typedef struct lern_pair_count {
    const lern_pair_set *sets;
    size_t set_count;
    const uint8_t *letters; /* of every bunch */
    size_t length;          /* of each word, from 1 to LERN_LONGEST_WORD */
} lern_pair_count;

/* Counts stop here: at all of a word's pairs and one again, as a cue may repeat some. */
static inline uint32_t lern_most_pairs(size_t length)
{
    return 2 * (uint32_t)length + 2;
}

#endif
