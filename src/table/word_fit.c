#include "table/word_fit.h"

#include "kernel/kernel.h"
#include "table/tuning.h"

/* A long text is aligned in overlapping pieces, which bounds the scratch memory. */
enum {
    PIECE = 1024,
    OVERLAP = 2 * LERN_ALIGN_LONGEST_WORD
};

/* The start of a word at or soon after `at`, so that a piece does not make an edge where there is none. */
static size_t next_edge(lern_letters text, size_t at)
{
    const size_t end = lern_min(text.count, at + LERN_ALIGN_LONGEST_WORD);
    while (at < end && !(text.items[at].traits & LERN_STARTS))
        at++;
    return lern_min(at, text.count);
}

/* Even an empty text is a piece. */
static lern_status add_pieces(lern_workspace *space, lern_letters text, size_t *longest)
{
    LERN_TRY(LERN_RESERVE(space->pieces, space->pieces.count + text.count / PIECE + 1));
    for (size_t start = 0;; start = next_edge(text, start + PIECE)) {
        const size_t end = next_edge(text, start + PIECE + OVERLAP);
        space->pieces.items[space->pieces.count++] = (lern_letters){text.items + start, end - start};
        *longest = lern_max(*longest, end - start);
        if (end == text.count)
            return LERN_OK;
    }
}

/* Leaves a cost for each word and piece in the workspace. */
static lern_status align_pieces(lern_workspace *space, const lern_align_word *words, size_t word_count,
                                size_t longest)
{
    const lern_align_costs costs = {.omitted = {LERN_OMITTED_SLIGHT, LERN_OMITTED_VOWEL, LERN_OMITTED_OTHER},
                                    .added = {LERN_ADDED_SLIGHT, LERN_ADDED_VOWEL, LERN_ADDED_OTHER},
                                    .changed = LERN_CHANGED,
                                    .changed_to_kin = LERN_CHANGED_TO_KIN,
                                    .swapped = LERN_SWAPPED,
                                    .at_start = LERN_AT_START,
                                    .inside = LERN_INSIDE,
                                    .space = LERN_SPACE,
                                    .joint = LERN_JOINT,
                                    .jump = LERN_JUMP};
    const size_t pieces = space->pieces.count;
    LERN_TRY(LERN_RESERVE(space->costs, word_count * pieces));
    LERN_TRY(LERN_RESERVE(space->align_scratch, lern_align_scratch_bytes(longest) + LERN_ALIGNMENT));
    char *scratch = space->align_scratch.items;
    scratch += -(uintptr_t)scratch % LERN_ALIGNMENT;
    int16_t *const found = space->costs.items;
    lern_kernel_chosen()->align(&(lern_align_cue){&costs, words, word_count}, space->pieces.items, pieces,
                                scratch, found);
    /* A negative cost is a refund to the word before. */
    for (size_t i = word_count * pieces; i-- > pieces;)
        if (found[i] < 0) {
            found[i - pieces] = (int16_t)(found[i - pieces] + found[i]);
            found[i] = 0;
        }
    return LERN_OK;
}

/* Leaves the least cost of each text at the front. */
static void join_pieces(int16_t *costs, const lern_letters *pieces, const lern_letters *texts, size_t count)
{
    for (size_t text = 0, piece = 0; text < count; text++, piece++) {
        int16_t least = costs[piece];
        while (pieces[piece].items + pieces[piece].count != texts[text].items + texts[text].count)
            if (costs[++piece] < least)
                least = costs[piece];
        costs[text] = least;
    }
}

lern_status lern_fit_words(lern_workspace *space, const lern_align_word *words, size_t word_count,
                           const lern_letters *texts, size_t count, const float **fits)
{
    size_t longest = 0;
    space->pieces.count = 0;
    for (size_t text = 0; text < count; text++)
        LERN_TRY(add_pieces(space, texts[text], &longest));
    LERN_TRY(align_pieces(space, words, word_count, longest));
    LERN_TRY(LERN_RESERVE(space->word_fits, word_count * count));
    for (size_t word = 0; word < word_count; word++) {
        int16_t *costs = space->costs.items + word * space->pieces.count;
        if (space->pieces.count > count)
            join_pieces(costs, space->pieces.items, texts, count);
        for (size_t text = 0; text < count; text++)
            space->word_fits.items[word * count + text] = lern_word_fit(costs[text], words[word].miss);
    }
    *fits = space->word_fits.items;
    return LERN_OK;
}
