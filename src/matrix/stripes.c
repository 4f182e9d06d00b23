#include "matrix/stripes.h"

#include "base/alloc.h"
#include "kernel/kernel.h"

#include <string.h>

enum {
    MOST_LISTED = LERN_PLANE_WORDS / LERN_STRIPED_LIST_WORDS
};

/* The bunches of one stripe. */
typedef uint32_t stripe_bits __attribute__((may_alias));
_Static_assert(sizeof(stripe_bits) * 8 * LERN_BUNCH == LERN_STRIPE, "a bit for each bunch");

static void bound_list(lern_sums *bounds, const lern_row *row)
{
    const uint16_t *list = row->data;
    uint16_t bunches[MOST_LISTED];
    size_t count = 0;
    for (size_t one = 0, last = SIZE_MAX; one < row->ones; last = list[one++] / LERN_BUNCH) {
        bunches[count] = list[one] / LERN_BUNCH;
        count += list[one] / LERN_BUNCH != last;
    }
    lern_sums_add_list(bounds, bunches, count, 1);
}

void lern_stripes_bound(lern_sums *bounds, const lern_row *rows, size_t count, size_t columns)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    lern_sums_clear(bounds, lern_bunch_count(columns));
    for (size_t i = 0; i < count; i++)
        if (rows[i].ones && lern_striped_row_is_list(rows[i].ones, columns))
            bound_list(bounds, &rows[i]);
    for (size_t i = 0; i < count;) {
        lern_addend summaries[LERN_ADD_ROWS];
        size_t gathered = 0;
        for (; i < count && gathered < LERN_ADD_ROWS; i++) {
            summaries[gathered] = (lern_addend){rows[i].data, 1};
            gathered += !lern_striped_row_is_list(rows[i].ones, columns);
        }
        /* Summaries are too short for the CPU to read ahead by itself. */
        for (size_t word = 0; word < bounds->words; word += LERN_LINE_WORDS)
            for (size_t row = 0; row < gathered; row++)
                __builtin_prefetch(summaries[row].bits + word, 0, 2);
        kernel->add(bounds, summaries, gathered);
    }
}

void lern_stripes_choose(lern_stripes *stripes, const lern_sums *bounds, uint32_t least, uint32_t below,
                         size_t columns)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    _Alignas(LERN_ALIGNMENT) uint64_t wanted[LERN_PLANE_WORDS / LERN_BUNCH];
    kernel->reach(bounds, least, wanted);
    const size_t all = (columns + LERN_STRIPE - 1) / LERN_STRIPE;
    size_t count = 0;
    for (size_t stripe = 0; stripe < all; stripe++) {
        stripes->items[count] = (uint8_t)stripe;
        count += ((const stripe_bits *)wanted)[stripe] != 0;
    }
    if (below <= bounds->ceiling) {
        kernel->reach(bounds, below, wanted);
        const size_t listed = count;
        for (size_t i = count = 0; i < listed; i++) {
            stripes->items[count] = stripes->items[i];
            count += ((const stripe_bits *)wanted)[stripes->items[i]] == 0;
        }
    }
    stripes->count = count;
    stripes->items[count] = 0;
}

static void add_list(lern_sums *sums, const lern_row *row, const int16_t *places)
{
    const uint16_t *list = row->data;
    uint16_t moved[MOST_LISTED];
    size_t count = 0;
    for (size_t one = 0; one < row->ones; one++) {
        const int place = places[list[one] / LERN_STRIPE];
        moved[count] = (uint16_t)(place * LERN_STRIPE + list[one] % LERN_STRIPE);
        count += place >= 0;
    }
    if (count)
        lern_sums_add_list(sums, moved, count, 1);
}

void lern_stripes_sum(lern_sums *sums, const lern_stripes *stripes, const lern_row *rows, size_t count,
                      size_t columns, uint32_t most_ones, lern_addend *scratch)
{
    size_t bitmaps = 0, listed = 0;
    for (size_t i = 0; i < count; i++) {
        const bool list = lern_striped_row_is_list(rows[i].ones, columns);
        scratch[bitmaps] =
            (lern_addend){(const uint64_t *)rows[i].data + (list ? 0 : lern_summary_words(columns)), 1};
        bitmaps += !list;
        listed |= list ? rows[i].ones : 0;
    }
    lern_sums_clear(sums, stripes->count * LERN_STRIPE);
    sums->ceiling = (uint32_t)lern_min(bitmaps, most_ones);
    lern_kernel_chosen()->count_stripes(sums, scratch, bitmaps, stripes->items);
    /* An odd number of stripes leaves half of the last line, which must be empty. */
    for (unsigned plane = 0; stripes->count % 2 && plane < lern_bit_length(sums->ceiling); plane++)
        memset(&sums->planes[plane][stripes->count * LERN_STRIPE / 64], 0, LERN_STRIPE / 8);
    if (!listed)
        return;

    int16_t places[LERN_MAX_STRIPES];
    memset(places, -1, sizeof places);
    for (size_t i = 0; i < stripes->count; i++)
        places[stripes->items[i]] = (int16_t)i;
    for (size_t i = 0; i < count; i++)
        if (lern_striped_row_is_list(rows[i].ones, columns))
            add_list(sums, &rows[i], places);
}
