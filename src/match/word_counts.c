#include "match/word_counts.h"

#include "base/logarithm.h"
#include "match/query.h"
#include "match/whole_words.h"

#include <math.h>

enum {
    CELL_BYTES = 64,
    SLOT_BITS = 16,
    SLOTS = 1 << SLOT_BITS,
    MOST_ENTRIES = SLOTS / 4 * 3 /* by which time the common words are in */
};

typedef struct entry {
    uint32_t check;
    uint16_t rows;     /* that have it; 0 in a free slot */
    uint16_t last_row; /* of those, in the sample */
} entry;

struct lern_word_counts {
    entry slots[SLOTS];
    size_t entries, rows;        /* different ones, in the sample */
    double table_rows, row_bits; /* different ones in the whole table, and the logarithm of that */
    double own_rows;             /* of a word's, those that are likely to be the pair's own */
};

static size_t find(const lern_word_counts *self, uint64_t hash)
{
    size_t at = hash >> (64 - SLOT_BITS);
    while (self->slots[at].rows && self->slots[at].check != (uint32_t)(hash >> 16))
        at = (at + 1) % SLOTS;
    return at;
}

static void count(lern_word_counts *self, uint64_t hash)
{
    entry *found = &self->slots[find(self, hash)];
    if (found->rows ? found->last_row == self->rows : self->entries == MOST_ENTRIES)
        return;
    self->entries += found->rows == 0;
    *found = (entry){(uint32_t)(hash >> 16), found->rows + 1, (uint16_t)self->rows};
}

static void count_cell(lern_word_counts *self, lern_letters cell)
{
    count(self, lern_word_hash(cell));
    for (lern_word_reader words = {.rest = cell}; lern_read_word(&words);) {
        count(self, words.word);
        if (words.joined != words.word)
            count(self, words.joined);
    }
}

static lern_status count_row(lern_word_counts *self, const lern_matcher *matcher, size_t row,
                             lern_folded *folded)
{
    size_t ends[2 * LERN_MOST_PAIRINGS], cells = 0;
    const lern_segment *segment = lern_contents_segment(&matcher->table->contents, row);
    folded->letters.count = 0;
    for (size_t column = 0; column < matcher->table->schema.columns; column++) {
        if (!matcher->is_compared[column])
            continue;
        lern_text cell = {0};
        LERN_TRY(lern_segment_cell(segment, row - segment->first_row, column, &cell));
        LERN_TRY(lern_stored_status(segment, lern_fold(folded, lern_start_of(cell, CELL_BYTES))));
        ends[cells++] = folded->letters.count;
    }
    if (folded->letters.count == 0)
        return LERN_OK;
    const uint64_t whole = ~lern_word_hash(lern_folded_from(folded, 0));
    if (self->slots[find(self, whole)].rows)
        return LERN_OK;
    self->rows++;
    count(self, whole);
    for (size_t i = 0, start = 0; i < cells; start = ends[i++])
        count_cell(self, (lern_letters){folded->letters.items + start, ends[i] - start});
    return LERN_OK;
}

lern_status lern_word_counts_new(lern_word_counts **counts, const lern_matcher *matcher)
{
    const lern_row_source table = {.table = matcher->table};
    const size_t rows = lern_source_count(table), size = lern_min(rows, LERN_MATCH_SAMPLE);
    lern_word_counts *self = *counts = lern_alloc_zeroed(1, sizeof *self);
    if (!self)
        return LERN_NO_MEMORY;
    lern_folded folded = {0};
    lern_status status = LERN_OK;
    for (size_t place = 0; status == LERN_OK && place < size; place++)
        status = count_row(self, matcher, lern_sampled_row(table, place, size), &folded);
    lern_folded_free(&folded);
    const double sampled = (double)(size + 1) / (double)(rows + 1);
    self->table_rows = (double)(self->rows + 1) / sampled;
    self->row_bits = lern_rough_log2(self->table_rows);
    self->own_rows = fmax(sampled * (matcher->within ? 2 : 1), 1);
    return status;
}

double lern_luck(const lern_word_counts *counts, unsigned quarter_bits)
{
    static const double quarters[] = {1, 0.841, 0.707, 0.595};
    return fmin(ldexp(counts->table_rows * quarters[quarter_bits % 4], -(int)(quarter_bits / 4)), 1);
}

bool lern_is_rare(const lern_word_counts *counts, double bits)
{
    return bits > counts->row_bits;
}

double lern_word_bits(const lern_word_counts *counts, lern_letters word)
{
    const double others = counts->slots[find(counts, lern_word_hash(word))].rows - counts->own_rows;
    /* The longer a word that no other row has, the less likely that one should come near it. */
    if (others <= 0)
        return counts->row_bits + (double)word.count;
    return lern_rough_log2((double)counts->rows / others);
}

double lern_cell_bits(const lern_word_counts *counts, lern_letters cell)
{
    const double whole = lern_word_bits(counts, cell);
    double parts = 0;
    while (cell.count)
        parts += lern_word_bits(counts, lern_take_word(&cell));
    return fmin(whole, parts);
}
