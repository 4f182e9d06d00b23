#include "matrix/weights.h"

#include "base/alloc.h"
#include "base/error.h"
#include "matrix/pairs.h"

/* Bitmaps recall faster, so they may take up to eight times the lists' room while that stays affordable. */
#define SMALL_BITMAPS ((uint64_t)4 << 20)
#define AFFORDABLE_BITMAPS ((uint64_t)1 << 30)
enum {
    BITMAP_ALLOWANCE = 8,
    MALLOC_OVERHEAD = 16
};

void lern_weights_free(lern_weights *weights)
{
    for (size_t row = 0; weights->lists && row < weights->rows; row++)
        lern_free(weights->lists[row].columns);
    lern_free(weights->lists);
    if (!weights->file)
        lern_free(weights->bits);
    *weights = (lern_weights){.rows = weights->rows, .columns = weights->columns};
}

static uint64_t bitmap_bytes(size_t rows, size_t columns)
{
    return rows * lern_bitmap_words(columns) * sizeof(uint64_t);
}

static uint64_t list_bytes(size_t rows, size_t columns, uint64_t writes)
{
    return rows * (sizeof(lern_weight_list) + MALLOC_OVERHEAD) +
           lern_min(writes, rows * columns) * sizeof(uint32_t);
}

bool lern_weights_would_be_dense(size_t rows, size_t columns, uint64_t writes)
{
    const uint64_t bitmaps = bitmap_bytes(rows, columns), lists = list_bytes(rows, columns, writes);
    return bitmaps <= SMALL_BITMAPS ||
           bitmaps <= lists * (bitmaps <= AFFORDABLE_BITMAPS ? BITMAP_ALLOWANCE : 1);
}

uint64_t lern_weights_bytes(size_t rows, size_t columns, uint64_t writes)
{
    if (writes == 0)
        return 0;
    return lern_weights_would_be_dense(rows, columns, writes) ? bitmap_bytes(rows, columns)
                                                              : list_bytes(rows, columns, writes);
}

static lern_status verify_bitmap(const lern_weights *weights, size_t row)
{
    const uint64_t *bits = lern_weights_bitmap(weights, row);
    const size_t words = lern_bitmap_words(weights->columns), first = weights->columns / 64;
    LERN_TRY(lern_file_verify(weights->file, bits, words * sizeof *bits));
    uint64_t padding = 0;
    for (size_t word = first; word < words; word++)
        padding |= bits[word] >> (word == first ? weights->columns % 64 : 0);
    return padding ? lern_file_damaged(weights->file, "a row has weights past its end") : LERN_OK;
}

static lern_status verify_list(const lern_weights *weights, size_t row)
{
    const uint64_t *bounds = weights->starts + row;
    LERN_TRY(lern_file_verify(weights->file, bounds, 2 * sizeof *bounds));
    if (bounds[0] > bounds[1] || bounds[1] > weights->listed.count)
        return lern_file_damaged(weights->file, "a row lies outside its matrix");
    const lern_pattern list = lern_weights_list(weights, row);
    LERN_TRY(lern_file_verify(weights->file, list.positions, list.count * sizeof *list.positions));
    uint32_t wrong = list.count > 0 && list.positions[list.count - 1] >= weights->columns;
    for (size_t i = 1; i < list.count; i++)
        wrong |= list.positions[i - 1] >= list.positions[i];
    return wrong ? lern_file_damaged(weights->file, "a row's weights are out of order or range") : LERN_OK;
}

lern_status lern_weights_verify_row(const lern_weights *weights, size_t row)
{
    if (!weights->file)
        return LERN_OK;
    return weights->bits ? verify_bitmap(weights, row) : verify_list(weights, row);
}

lern_status lern_weights_verify(const lern_weights *weights)
{
    for (size_t row = 0; weights->file && row < weights->rows; row++)
        LERN_TRY(lern_weights_verify_row(weights, row));
    return LERN_OK;
}

size_t lern_weights_count(const lern_weights *weights, size_t row)
{
    if (!weights->bits)
        return lern_weights_list(weights, row).count;
    const uint64_t *bits = lern_weights_bitmap(weights, row);
    size_t ones = 0;
    for (size_t word = 0; word < lern_bitmap_words(weights->columns); word++)
        ones += (size_t)__builtin_popcountll(bits[word]);
    return ones;
}

static lern_status join(lern_weights *weights, const lern_pairs *pairs, const lern_run *run)
{
    return weights->bits ? lern_bitmaps_join(weights, pairs, run) : lern_lists_join(weights, pairs, run);
}

/* `weights` owns bitmaps if `other`, which is verified, has them. */
static lern_status add_matrix(lern_weights *weights, const lern_weights *other)
{
    if (!other->bits)
        return join(weights, &(lern_pairs){other->rows, .matrix = other}, &(lern_run){.threads = 1});
    const size_t words = weights->rows * lern_bitmap_words(weights->columns);
    for (size_t word = 0; word < words; word++)
        weights->bits[word] |= other->bits[word];
    return LERN_OK;
}

static lern_status allocate(lern_weights *weights, bool dense)
{
    if (dense)
        weights->bits = lern_alloc_zeroed(bitmap_bytes(weights->rows, weights->columns), 1);
    else
        weights->lists = lern_alloc_zeroed(weights->rows, sizeof *weights->lists);
    return weights->bits || weights->lists ? LERN_OK : LERN_NO_MEMORY;
}

/* Gives the matrix its own memory, in this form, with the same weights. */
static lern_status take_form(lern_weights *weights, bool dense)
{
    if (!weights->file && (dense ? weights->bits != NULL : weights->lists != NULL))
        return LERN_OK;
    LERN_TRY(lern_weights_verify(weights));
    lern_weights made = {weights->rows, weights->columns, .writes = weights->writes};
    lern_status status = allocate(&made, dense);
    if (status == LERN_OK && weights->writes > 0)
        status = add_matrix(&made, weights);
    lern_weights_free(status == LERN_OK ? weights : &made);
    if (status == LERN_OK)
        *weights = made;
    return status;
}

/* Has a want of memory say what the whole matrix needs. */
static lern_status explain(lern_status status, uint64_t bytes)
{
    if (status != LERN_NO_MEMORY)
        return status;
    return lern_fail(status, "out of memory: the weights need %.4g GB", (double)bytes / 1e9);
}

static lern_status check_room(uint64_t bytes, uint64_t most_bytes)
{
    if (bytes <= most_bytes)
        return LERN_OK;
    return lern_fail(LERN_TOO_LARGE, "the weights would need %.4g GB, and there is room for %.4g GB",
                     (double)bytes / 1e9, (double)most_bytes / 1e9);
}

/* Adds `pairs`, or else `other`. */
static lern_status grow(lern_weights *weights, const lern_pairs *pairs, const lern_weights *other,
                        uint64_t writes, uint64_t most_bytes, const lern_run *run)
{
    if (writes == 0)
        return LERN_OK;
    if (__builtin_add_overflow(writes, weights->writes, &writes))
        writes = UINT64_MAX;
    const uint64_t bytes = lern_weights_bytes(weights->rows, weights->columns, writes);
    LERN_TRY(check_room(bytes, most_bytes));
    /* A failed change may have left bitmaps sooner than they were due. */
    const bool dense = weights->bits || (other && other->bits) ||
                       lern_weights_would_be_dense(weights->rows, weights->columns, writes);
    LERN_TRY(explain(take_form(weights, dense), bytes));
    LERN_TRY(explain(other ? add_matrix(weights, other) : join(weights, pairs, run), bytes));
    weights->writes = writes;
    return LERN_OK;
}

lern_status lern_weights_learn(lern_weights *weights, const lern_patterns *questions,
                               const lern_patterns *answers, uint64_t most_bytes, const lern_run *run)
{
    uint64_t writes = 0;
    for (size_t i = 0; i < questions->count; i++)
        writes += lern_patterns_at(questions, i).count * lern_patterns_at(answers, i).count;
    const lern_pairs pairs = {questions->count, questions, .answers = answers};
    return grow(weights, &pairs, NULL, writes, most_bytes, run);
}

lern_status lern_weights_merge(lern_weights *weights, const lern_weights *other, uint64_t most_bytes)
{
    LERN_TRY(lern_weights_verify(other));
    return grow(weights, NULL, other, other->writes, most_bytes, NULL);
}

lern_status lern_weights_transpose(lern_weights *turned, const lern_weights *weights, uint64_t most_bytes)
{
    *turned = (lern_weights){.rows = weights->columns, .columns = weights->rows};
    LERN_TRY(lern_weights_verify(weights));
    lern_status status = LERN_OK;
    if (weights->bits) {
        const uint64_t bytes = bitmap_bytes(turned->rows, turned->columns);
        LERN_TRY(check_room(bytes, most_bytes));
        LERN_TRY(explain(allocate(turned, true), bytes));
        lern_bitmaps_transpose(turned, weights);
        turned->writes = weights->writes;
    } else {
        const lern_pairs pairs = {weights->rows, .matrix = weights, .turned = true};
        status = grow(turned, &pairs, NULL, weights->writes, most_bytes, &(lern_run){.threads = 1});
    }
    if (status != LERN_OK)
        lern_weights_free(turned);
    return status;
}
