#include "matrix/lexicon_search.h"

#include "base/error.h"
#include "kernel/kernel.h"

enum {
    MOST_BOUNDED = (1 << LERN_MOST_BOUND_PLANES) - 1 /* pairs; more than this rule out little */
};

static uint8_t number_class(lern_pair_set *set, size_t letter_class)
{
    const bool is_new = set->number[letter_class] == 0;
    set->numbers += is_new;
    return set->number[letter_class] |= (uint8_t)(is_new * set->numbers);
}

lern_status lern_cue_pairs_prepare(lern_cue_pairs *pairs, size_t count)
{
    pairs->rows.count = count;
    pairs->sets.count = 0;
    for (size_t done = 0; done < count;) {
        LERN_TRY(LERN_RESERVE(pairs->sets, pairs->sets.count + 1));
        lern_pair_set *set = &pairs->sets.items[pairs->sets.count++];
        *set = (lern_pair_set){0};
        for (; done < count && set->pairs < LERN_SET_PAIRS && set->numbers + 2 < LERN_SET_LETTERS;
             set->pairs++) {
            const size_t row = pairs->rows.items[done++];
            const uint8_t bit = (uint8_t)(1 << set->pairs % 8);
            set->begins[row / LERN_CLASSES] |= 1U << set->pairs;
            set->ends[row % LERN_CLASSES] |= 1U << set->pairs;
            set->first[set->pairs / 8][number_class(set, row / LERN_CLASSES)] |= bit;
            set->second[set->pairs / 8][number_class(set, row % LERN_CLASSES)] |= bit;
        }
    }
    return LERN_OK;
}

void lern_cue_pairs_free(lern_cue_pairs *pairs)
{
    lern_free(pairs->rows.items);
    lern_free(pairs->sets.items);
}

static lern_bounds shape_bounds(const lern_lexicon *lexicon, const lern_cue_pairs *pairs)
{
    if (lexicon->summaries.size == 0 || pairs->rows.count > MOST_BOUNDED)
        return (lern_bounds){0};
    return (lern_bounds){NULL, lern_bitmap_words(lern_summary_bits(lexicon->columns)),
                         lern_bound_planes(pairs->rows.count)};
}

size_t lern_search_room(const lern_lexicon *lexicon, const lern_cue_pairs *pairs)
{
    const lern_bounds bounds = shape_bounds(lexicon, pairs);
    return bounds.words * (bounds.planes + 1);
}

lern_status lern_search_start(lern_lexicon_search *search, lern_lexicon lexicon, const lern_cue_pairs *pairs,
                              uint64_t *room)
{
    *search = (lern_lexicon_search){lexicon, pairs, shape_bounds(&lexicon, pairs)};
    if (search->bounds.words == 0)
        return LERN_OK;
    search->bounds.bits = room;
    const size_t stride = lern_summary_bytes(lexicon.columns),
                 ahead = lern_min(search->bounds.words, (size_t)LERN_LINES_AHEAD * LERN_LINE_WORDS);
    const uint16_t *places = lexicon.summaries.bytes;
    const uint64_t *rows[MOST_BOUNDED];
    LERN_TRY(lern_file_verify(lexicon.file, places, LERN_PLACES_BYTES));
    for (size_t i = 0; i < pairs->rows.count; i++) {
        const size_t start = LERN_PLACES_BYTES + places[pairs->rows.items[i]] * stride;
        if (start + stride > lexicon.summaries.size)
            return lern_file_damaged(lexicon.file, "a row lies outside its matrix");
        rows[i] = (const void *)((const char *)lexicon.summaries.bytes + start);
        for (size_t word = 0; word < ahead; word += LERN_LINE_WORDS)
            __builtin_prefetch(rows[i] + word);
        if (lexicon.file)
            LERN_TRY(lern_file_verify(lexicon.file, rows[i], stride));
    }
    lern_kernel_chosen()->bound(&search->bounds, rows, pairs->rows.count);
    return LERN_OK;
}

uint32_t lern_search_cutoff(const lern_lexicon_search *search, size_t keep)
{
    /* Lower bounds are too common to be worth finding. */
    uint32_t reached = (uint32_t)search->pairs->rows.count / 3,
             missed = (uint32_t)search->pairs->rows.count + 1;
    while (search->bounds.words && reached + 1 < missed) {
        const uint32_t middle = (reached + missed) / 2;
        *(lern_kernel_chosen()->take(&search->bounds, middle, NULL) >= keep ? &reached : &missed) = middle;
    }
    return search->bounds.words ? reached : 0;
}

static void read_sums(const lern_lexicon_search *search, const uint16_t *columns, size_t count,
                      lern_column_sum *found)
{
    const lern_bounds *sums = &search->bounds;
    for (size_t i = 0; i < count; i++) {
        size_t sum = 0;
        for (size_t plane = sums->planes; plane-- > 0;)
            sum = 2 * sum + lern_bit(sums->bits + plane * sums->words, columns[i]);
        found[i] =
            (lern_column_sum){columns[i], (uint16_t)lern_min(sum, lern_most_pairs(search->lexicon.length))};
    }
}

static bool has_sums(const lern_lexicon_search *search)
{
    return search->bounds.words && search->lexicon.columns <= LERN_MOST_SINGLY;
}

size_t lern_search_take(const lern_lexicon_search *search, uint32_t level, uint16_t *bunches)
{
    const lern_lexicon *lexicon = &search->lexicon;
    const size_t all = lern_bunch_count(lexicon->columns), size = LERN_BUNCH * lexicon->length;
    if (search->bounds.words == 0) {
        for (size_t bunch = 0; bunch < all; bunch++)
            bunches[bunch] = (uint16_t)bunch;
        return all;
    }
    const size_t count = lern_kernel_chosen()->take(&search->bounds, level, bunches);
    if (has_sums(search) || count == 0 || bunches[count - 1] >= all)
        return count;
    for (size_t i = 0; i < count; i++) {
        const char *letters = (const char *)lexicon->letters.bytes + bunches[i] * size;
        __builtin_prefetch(letters, 0, 2);
        __builtin_prefetch(letters + size / 2, 0, 2);
        __builtin_prefetch(letters + size - 1, 0, 2);
    }
    return count;
}

lern_status lern_search_count(const lern_lexicon_search *search, const uint16_t *bunches, size_t count,
                              uint32_t least, lern_column_sum *found, size_t *found_count)
{
    const lern_lexicon *lexicon = &search->lexicon;
    *found_count = count;
    if (count == 0 || has_sums(search)) {
        read_sums(search, bunches, count, found);
        return LERN_OK;
    }
    if (bunches[count - 1] >= lern_bunch_count(lexicon->columns))
        return lern_file_damaged(lexicon->file, "a matrix has a one outside its columns");
    const lern_pair_count job = {search->pairs->sets.items, search->pairs->sets.count, lexicon->letters.bytes,
                                 lexicon->length};
    const size_t size = LERN_BUNCH * lexicon->length;
    for (size_t i = 0; lexicon->file && i < count; i++)
        LERN_TRY(lern_file_verify(lexicon->file, job.letters + bunches[i] * size, size));
    *found_count = lern_kernel_chosen()->count_pairs(&job, bunches, count, least, found);
    return LERN_OK;
}
