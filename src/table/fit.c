#include "table/fit.h"

#include "base/text.h"
#include "kernel/kernel.h"
#include "table/tuning.h"

#include <math.h>

enum {
    GROUP = 32, /* rows aligned together */
    /* A long text is aligned in overlapping pieces, which bounds the scratch memory. */
    PIECE = 1024,
    OVERLAP = 2 * LERN_ALIGN_LONGEST_WORD
};

/* What a cue is compared with in one row: a cell, or for a free cue all of them. */
typedef struct target {
    const lern_segment *segment;
    size_t row;
    size_t start, letters;      /* in the workspace's folded text */
    size_t first_piece, pieces; /* in the workspace's pieces */
    double likeness;            /* of the letters to the cue's, in the closest cell */
    double spelling;            /* the same for its bytes: 1 only if they are the same */
} target;

static double likeness(size_t shared, size_t cue_size, size_t size)
{
    return (double)lern_min(shared, cue_size + 1) / (double)(lern_max(cue_size, size) + 1);
}

static double letter_likeness(const lern_coded_cue *cue, lern_letters text)
{
    size_t shared = 0;
    unsigned before = 0;
    for (size_t i = 0; i < text.count; before = text.items[i++].code)
        shared += lern_bit(cue->letter_pairs.bits, lern_sketch_place(before, text.items[i].code));
    shared += lern_bit(cue->letter_pairs.bits, lern_sketch_place(before, 0));
    return likeness(shared, cue->letters.count, text.count);
}

static double byte_likeness(const lern_coded_cue *cue, lern_text text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t shared = 0;
    unsigned before = 0;
    for (size_t i = 0; i < text.size; before = bytes[i++])
        shared += lern_bit(cue->byte_pairs.bits, lern_sketch_place(before, bytes[i]));
    shared += lern_bit(cue->byte_pairs.bits, lern_sketch_place(before, 0));
    return likeness(shared, cue->text.size, text.size);
}

static lern_status read_target(const lern_schema *schema, lern_workspace *space, const lern_coded_cue *cue,
                               target *into)
{
    const size_t first = cue->column < 0 ? 0 : (size_t)cue->column;
    const size_t end = cue->column < 0 ? schema->columns : first + 1;
    into->start = space->folded.letters.count;
    into->likeness = -1;
    for (size_t column = first; column < end; column++) {
        if (!lern_is_searched(schema, column))
            continue;
        const size_t start = space->folded.letters.count;
        lern_text cell = {0};
        LERN_TRY(lern_segment_fold(into->segment, into->row, column, &space->folded, &cell));
        const double cell_likeness = letter_likeness(cue, lern_folded_from(&space->folded, start));
        if (cell_likeness < into->likeness)
            continue;
        LERN_TRY(lern_spell(&space->folded, cell, &cell));
        const double spelling = lern_text_equal(cell, cue->text) ? 1 : 0.9 * byte_likeness(cue, cell);
        if (cell_likeness > into->likeness || spelling > into->spelling)
            into->likeness = cell_likeness, into->spelling = spelling;
    }
    into->letters = space->folded.letters.count - into->start;
    return LERN_OK;
}

/* The start of a word at or soon after `at`, so that a piece does not make an edge where there is none. */
static size_t next_edge(lern_letters text, size_t at)
{
    const size_t end = lern_min(text.count, at + LERN_ALIGN_LONGEST_WORD);
    while (at < end && !(text.items[at].traits & LERN_STARTS))
        at++;
    return lern_min(at, text.count);
}

static lern_status add_pieces(lern_workspace *space, target *from, size_t *longest)
{
    const lern_letters text = {space->folded.letters.items + from->start, from->letters};
    LERN_TRY(LERN_RESERVE(space->pieces, space->pieces.count + text.count / PIECE + 1));
    from->first_piece = space->pieces.count;
    for (size_t start = 0, end = 0; end < text.count; start = next_edge(text, start + PIECE)) {
        end = next_edge(text, start + PIECE + OVERLAP);
        space->pieces.items[space->pieces.count++] = (lern_letters){text.items + start, end - start};
        *longest = lern_max(*longest, end - start);
    }
    from->pieces = space->pieces.count - from->first_piece;
    return LERN_OK;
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

/* Any text holds about half of a short word by chance, so that much must be worth little. */
static double word_fit(int cost, int miss)
{
    const double lost = cost <= 0 ? 0 : (double)cost / miss, kept = (1 - lost) * (1 - lost) * (1 - lost);
    return kept / (kept + LERN_STRICTNESS * lost);
}

static double fit_target(const lern_workspace *space, const lern_coded_query *query,
                         const lern_coded_cue *cue, const target *found)
{
    if (found->letters == 0)
        return cue->column < 0 ? 0 : LERN_FIT_BLANK;
    if (found->spelling == 1)
        return 1;
    double covered = 0;
    for (size_t word = 0; word < cue->words; word++) {
        const int16_t *costs = space->costs.items + word * space->pieces.count + found->first_piece;
        int cost = costs[0];
        for (size_t piece = 1; piece < found->pieces; piece++)
            cost = costs[piece] < cost ? costs[piece] : cost;
        covered += query->word_shares.items[cue->first_word + word] *
                   word_fit(cost, query->words.items[cue->first_word + word].miss);
    }
    const double ties = LERN_OTHER_TEXT * (1 - found->likeness) + LERN_OTHER_SPELLING * (1 - found->spelling);
    return covered * (1 - ties / (double)(cue->letters.count * LERN_EDIT));
}

/* Each step's loads are started for all the rows before any is needed. */
static void locate(const lern_contents *contents, const lern_coded_cue *cue, const lern_hit *rows,
                   size_t count, target *targets)
{
    const uint32_t *bounds[GROUP];
    for (size_t i = 0; i < count; i++) {
        const lern_segment *segment = targets[i].segment =
            lern_contents_segment(contents, (size_t)rows[i].row);
        targets[i].row = (size_t)rows[i].row - segment->first_row;
        bounds[i] = (const uint32_t *)segment->parts[LERN_SEGMENT_BOUNDS].bytes +
                    targets[i].row * segment->columns + (cue->column < 0 ? 0 : cue->column);
    }
    for (size_t i = 0; i < count; i++) {
        const lern_span text = targets[i].segment->parts[LERN_SEGMENT_TEXT];
        __builtin_prefetch((const char *)text.bytes + lern_min(*bounds[i], text.size));
    }
}

static lern_status fit_group(const lern_table *table, lern_workspace *space, const lern_coded_query *query,
                             const lern_coded_cue *cue, const lern_hit *rows, size_t count, double *fits)
{
    target targets[GROUP];
    size_t longest = 0;
    space->folded.letters.count = space->pieces.count = 0;
    locate(&table->contents, cue, rows, count, targets);
    for (size_t i = 0; i < count; i++)
        LERN_TRY(read_target(&table->schema, space, cue, &targets[i]));
    for (size_t i = 0; i < count; i++)
        LERN_TRY(add_pieces(space, &targets[i], &longest));
    LERN_TRY(align_pieces(space, query->words.items + cue->first_word, cue->words, longest));
    for (size_t i = 0; i < count; i++)
        fits[i] = fit_target(space, query, cue, &targets[i]);
    return LERN_OK;
}

lern_status lern_fit_cue(const lern_table *table, lern_workspace *space, const lern_coded_query *query,
                         const lern_coded_cue *cue, const lern_hit *rows, size_t count, double *fits)
{
    for (size_t done = 0; done < count; done += GROUP)
        LERN_TRY(
            fit_group(table, space, query, cue, rows + done, lern_min(count - done, GROUP), fits + done));
    return LERN_OK;
}

double lern_geometric_mean(double product, size_t count)
{
    /* The last bit of pow differs between C libraries. */
    return round(pow(product, 1 / (double)count) * 0x1p32) * 0x1p-32;
}
