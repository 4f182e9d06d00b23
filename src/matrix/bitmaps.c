/* Learning into bitmaps. A large batch is first grouped by row, so that each row comes from main memory once
 * and not once for each weight. */
#include "base/alloc.h"
#include "base/error.h"
#include "base/pool.h"
#include "matrix/pairs.h"

#include <string.h>

enum {
    CACHED_BYTES = 1 << 19, /* a matrix this small gains nothing from grouping */
    MOST_GROUPED_ONES = 1 << 22,
    ROWS_A_TASK = 256,
    PAIRS_AHEAD = 24
};

static inline void set_bits(uint64_t *bits, lern_pattern columns)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < columns.count; i++)
        bits[columns.positions[i] / 64] |= (uint64_t)1 << columns.positions[i] % 64;
}

static void join_in_order(const lern_weights *weights, const lern_pairs *pairs)
{
    const size_t words = lern_bitmap_words(weights->columns);
    for (size_t i = 0; i < pairs->count; i++) {
        lern_pair pair;
        lern_pairs_get(pairs, i, &pair);
        for (size_t at = 0; at < pair.rows.count; at++)
            set_bits(weights->bits + pair.rows.positions[at] * words, pair.columns);
    }
}

typedef struct grouping {
    const lern_weights *weights;
    const lern_pairs *pairs;
    size_t most_ones;  /* of questions, in hand at once */
    size_t first, end; /* the pairs in hand */
    uint32_t *starts;  /* of each row's members, and one more */
    uint32_t *members; /* pairs, counted from `first` */
} grouping;

/* Takes the next pairs in hand, and lists those that each row is in. */
static void group_next(grouping *work)
{
    const lern_patterns *questions = work->pairs->questions;
    uint32_t *next = work->starts + 1;
    memset(work->starts, 0, (work->weights->rows + 2) * sizeof *next);
    work->first = work->end;
    for (size_t ones = 0; work->end < questions->count && work->end - work->first < work->most_ones;
         work->end++) {
        const lern_pattern rows = lern_patterns_at(questions, work->end);
        if ((ones += rows.count) > work->most_ones)
            break;
        for (size_t at = 0; at < rows.count; at++)
            next[rows.positions[at] + 1]++;
    }
    for (size_t row = 1; row < work->weights->rows; row++)
        next[row] += next[row - 1];
    for (size_t i = work->first; i < work->end; i++) {
        const lern_pattern rows = lern_patterns_at(questions, i);
        for (size_t at = 0; at < rows.count; at++)
            work->members[next[rows.positions[at]]++] = (uint32_t)(i - work->first);
    }
    memset(work->members + work->starts[work->weights->rows], 0, PAIRS_AHEAD * sizeof *work->members);
}

/* The answer of one member of a row. That of a later one is fetched meanwhile. */
static inline lern_pattern member_answer(const lern_patterns *answers, const uint32_t *member)
{
    const lern_pattern later = lern_patterns_at(answers, member[PAIRS_AHEAD]);
    __builtin_prefetch(later.positions);
    __builtin_prefetch(later.positions + later.count);
    return lern_patterns_at(answers, *member);
}

/* `fetched` says how much of the next row needs no fetching. */
static void join_row(uint64_t *bits, size_t words, lern_patterns answers, const uint32_t *member,
                     const uint32_t *end, size_t fetched)
{
    for (; member < end; member++) {
        for (int line = 0; line < 2 && fetched < words; line++, fetched += LERN_LINE_WORDS)
            __builtin_prefetch(bits + words + fetched, 1);
        set_bits(bits, member_answer(&answers, member));
    }
}

static lern_status join_some_rows(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const grouping *work = context;
    const lern_patterns answers =
        lern_patterns_part(work->pairs->answers, work->first, work->end - work->first);
    const size_t words = lern_bitmap_words(work->weights->columns);
    const size_t end_row = lern_min((task + 1) * ROWS_A_TASK, work->weights->rows);
    for (size_t row = task * ROWS_A_TASK; row < end_row; row++) {
        uint64_t *bits = work->weights->bits + row * words;
        const uint32_t *first = work->members + work->starts[row],
                       *end = work->members + work->starts[row + 1];
        join_row(bits, words, answers, first, end, row + 1 < end_row ? 0 : words);
    }
    return LERN_OK;
}

lern_status lern_bitmaps_join(lern_weights *weights, const lern_pairs *pairs, const lern_run *run)
{
    LERN_TRY(lern_report(run, 0, pairs->count));
    const size_t ones = pairs->matrix ? 0 : lern_patterns_joined(pairs->questions).count;
    if (ones < 4 * weights->rows || weights->rows * lern_bitmap_words(weights->columns) * 8 <= CACHED_BYTES) {
        join_in_order(weights, pairs);
        return LERN_OK;
    }
    /* Fewer pairs at a time keep their answers in the cache, but each turn is a pass over the matrix. */
    const size_t lines = weights->rows * lern_bitmap_words(weights->columns) / LERN_LINE_WORDS;
    const size_t most_ones = lern_min(lern_max(2 * lines, LERN_MAX_ONES), MOST_GROUPED_ONES);
    grouping work = {weights, pairs, most_ones, .starts = lern_alloc(weights->rows + 2, sizeof *work.starts),
                     .members = lern_alloc(lern_min(ones, most_ones) + PAIRS_AHEAD, sizeof *work.members)};
    const lern_status status = work.starts && work.members ? LERN_OK : LERN_NO_MEMORY;
    while (status == LERN_OK && work.end < pairs->count) {
        group_next(&work);
        lern_stage stage = {run, (unsigned)(100 * work.first / pairs->count),
                            (unsigned)(100 * work.end / pairs->count)};
        const lern_run part = lern_stage_run_to_end(&stage);
        (void)lern_pool_run(&part, (weights->rows + ROWS_A_TASK - 1) / ROWS_A_TASK, join_some_rows, &work);
    }
    lern_free(work.starts);
    lern_free(work.members);
    return status;
}

/* Swaps the two off-diagonal quarters, and then those of each quarter, and so on down. */
static void transpose_square(uint64_t *square)
{
    uint64_t mask = UINT32_MAX;
#pragma GCC unroll 6
    for (size_t half = 32; half > 0; half /= 2) {
        for (size_t top = 0; top < 64; top += 2 * half)
            for (size_t row = top; row < top + half; row++) {
                const uint64_t swapped = ((square[row] >> half) ^ square[row + half]) & mask;
                square[row] ^= swapped << half;
                square[row + half] ^= swapped;
            }
        mask ^= mask << half / 2;
    }
}

/* A tile is a cache line each way, so that every line is read once and written once. */
void lern_bitmaps_transpose(lern_weights *turned, const lern_weights *weights)
{
    enum {
        TILE = LERN_LINE_WORDS * 64
    };
    uint64_t squares[LERN_LINE_WORDS][LERN_LINE_WORDS][64];
    for (size_t top = 0; top < weights->rows; top += TILE)
        for (size_t left = 0; left < weights->columns; left += TILE) {
            for (size_t row = 0; row < TILE; row++)
                for (size_t word = 0; word < LERN_LINE_WORDS; word++)
                    squares[row / 64][word][row % 64] =
                        top + row < weights->rows ? lern_weights_bitmap(weights, top + row)[left / 64 + word]
                                                  : 0;
            for (size_t i = 0; i < LERN_LINE_WORDS * LERN_LINE_WORDS; i++)
                transpose_square(squares[i / LERN_LINE_WORDS][i % LERN_LINE_WORDS]);
            for (size_t column = 0; column < lern_min(TILE, weights->columns - left); column++) {
                uint64_t *line =
                    turned->bits + (left + column) * lern_bitmap_words(turned->columns) + top / 64;
                for (size_t word = 0; word < LERN_LINE_WORDS; word++)
                    line[word] = squares[word][column / 64][column % 64];
            }
        }
}
