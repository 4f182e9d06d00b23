/* Rows are written in the order of their keys' hashes, so the new directory is filled from start to end. That
 * order also erases what the old layout told of dropped keys. */
#include "matrix/splice.h"

#include "base/alloc.h"
#include "base/error.h"
#include "matrix/strands.h"

#include <string.h>

enum {
    AHEAD = 12 /* rows whose data is being fetched */
};

#define DROPPED UINT32_MAX

/* Kept bits that lie together in one word of an old bitmap, and in one word of a new one. */
typedef struct move {
    uint64_t mask; /* in the new word */
    uint16_t from, to;
    uint32_t turn; /* to the left */
} move;

typedef struct source {
    const lern_matrix *matrix;
    uint32_t *places; /* of each column in the new matrix, or DROPPED */
    LERN_ARRAY(uint16_t) dropped;
    LERN_ARRAY(move) moves;
} source;

/* The strands of a key that may need a bitmap. */
typedef struct long_row {
    const lern_strand *first, *end;
    size_t ones; /* that are kept */
} long_row;

typedef struct splicing {
    source sources[LERN_MOST_PIECES];
    size_t columns;
    lern_strands strands;
    LERN_ARRAY(long_row) long_rows;
} splicing;

static lern_status add_move(source *from, size_t column, size_t place)
{
    if (column % 64 == 0 || place % 64 == 0 || from->places[column - 1] == DROPPED) {
        LERN_TRY(LERN_RESERVE(from->moves, from->moves.count + 1));
        from->moves.items[from->moves.count++] =
            (move){0, (uint16_t)(column / 64), (uint16_t)(place / 64), (place - column) % 64};
    }
    from->moves.items[from->moves.count - 1].mask |= (uint64_t)1 << place % 64;
    return LERN_OK;
}

static lern_status place_columns(source *from, const lern_piece *piece, size_t *columns)
{
    from->matrix = &piece->matrix;
    from->places = lern_alloc(piece->matrix.columns, sizeof *from->places);
    if (!from->places)
        return LERN_NO_MEMORY;
    for (size_t column = 0; column < piece->matrix.columns; column++)
        if (piece->kept[column]) {
            from->places[column] = (uint32_t)*columns;
            LERN_TRY(add_move(from, column, (*columns)++));
        } else {
            from->places[column] = DROPPED;
            LERN_TRY(LERN_RESERVE(from->dropped, from->dropped.count + 1));
            from->dropped.items[from->dropped.count++] = (uint16_t)column;
        }
    return LERN_OK;
}

static inline const void *data_of(const splicing *work, lern_strand part)
{
    return (const uint16_t *)work->sources[part.piece].matrix->data.bytes + part.start;
}

/* A list from a file may name a column that is not there. It is dropped, and `lern check` reports it. */
static inline uint32_t place_of(const source *from, size_t column)
{
    return column < from->matrix->columns ? from->places[column] : DROPPED;
}

static size_t count_kept(const splicing *work, lern_strand part)
{
    const source *from = &work->sources[part.piece];
    size_t lost = 0;
    if (from->dropped.count == 0)
        return part.ones;
    if (lern_row_is_list(part.ones, from->matrix->columns)) {
        const uint16_t *list = data_of(work, part);
        for (size_t i = 0; i < part.ones; i++)
            lost += place_of(from, list[i]) == DROPPED;
    } else {
        const uint8_t *bits = data_of(work, part);
        for (size_t i = 0; i < from->dropped.count; i++)
            lost += bits[from->dropped.items[i] / 8] >> from->dropped.items[i] % 8 & 1;
    }
    return part.ones - lern_min(lost, part.ones);
}

static inline uint64_t moved_bits(const uint64_t *bits, move step)
{
    return (bits[step.from] << step.turn | bits[step.from] >> (64 - step.turn) % 64) & step.mask;
}

/* Writes no further than one past what count_kept says. */
static inline uint16_t *extend_list(const splicing *work, lern_strand part, uint16_t *next)
{
    const source *from = &work->sources[part.piece];
    if (lern_row_is_list(part.ones, from->matrix->columns)) {
        const uint16_t *list = data_of(work, part);
        for (size_t i = 0; i < part.ones; i++) {
            const uint32_t place = place_of(from, list[i]);
            *next = (uint16_t)place;
            next += place != DROPPED;
        }
        return next;
    }
    const uint16_t *const end = next + count_kept(work, part);
    for (const move *step = from->moves.items; step < from->moves.items + from->moves.count; step++)
        for (uint64_t bits = moved_bits(data_of(work, part), *step); bits && next < end; bits &= bits - 1)
            *next++ = (uint16_t)(step->to * 64 + __builtin_ctzll(bits));
    return next;
}

static void extend_bitmap(const splicing *work, lern_strand part, uint64_t *restrict bitmap)
{
    const source *from = &work->sources[part.piece];
    if (lern_row_is_list(part.ones, from->matrix->columns)) {
        const uint16_t *list = data_of(work, part);
        for (size_t i = 0; i < part.ones; i++) {
            const uint32_t place = place_of(from, list[i]);
            if (place != DROPPED)
                bitmap[place / 64] |= (uint64_t)1 << place % 64;
        }
        return;
    }
    const uint64_t *bits = data_of(work, part);
    for (const move *step = from->moves.items; step < from->moves.items + from->moves.count; step++)
        bitmap[step->to] |= moved_bits(bits, *step);
}

static lern_status add_long_row(splicing *work, const lern_strand *last)
{
    long_row row = {last + 1, last + 1, 0};
    while (row.first > work->strands.items && row.first[-1].hash == last->hash)
        row.ones += count_kept(work, *--row.first);
    LERN_TRY(LERN_RESERVE(work->long_rows, work->long_rows.count + 1));
    work->long_rows.items[work->long_rows.count++] = row;
    return LERN_OK;
}

/* How many strands a row has is a coin toss, so here and below nothing branches on it. */
static inline bool ends_row(const lern_strand *part, const lern_strand *end)
{
    return part + 1 == end || part[1].hash != part->hash;
}

/* Finds the long rows, and gives the units that all the others need at most. */
static lern_status measure_rows(splicing *work, size_t *units)
{
    const lern_strand *const end = work->strands.items + work->strands.count;
    size_t ones = 0, total = 0;
    for (const lern_strand *part = work->strands.items; part < end; part++) {
        ones += part->ones;
        const size_t whole = ones * ends_row(part, end);
        ones -= whole;
        if (lern_row_is_list(whole, work->columns))
            total += whole;
        else
            LERN_TRY(add_long_row(work, part));
    }
    *units = total;
    return LERN_OK;
}

/* New data under way. Each row that has a one leaves a strand, with its new start, over those already read.
 */
typedef struct writer {
    uint16_t *data, *bitmap, *list;
    lern_strand *row;
    uint64_t ones;
} writer;

static void write_lists(const splicing *work, const lern_strand *part, const lern_strand *end, writer *out)
{
    const lern_strand *const last = work->strands.items + work->strands.count - 1;
    uint16_t *list = out->list;
    lern_strand *row = out->row;
    for (size_t ones = 0; part < end; part++) {
        __builtin_prefetch(data_of(work, last - part > AHEAD ? part[AHEAD] : *last));
        const uint16_t *before = list;
        list = extend_list(work, *part, list);
        ones += (size_t)(list - before);
        const size_t whole = ones * ends_row(part, end);
        *row = (lern_strand){part->hash, (uint32_t)(list - ones - out->data), ones, 0};
        row += whole > 0;
        ones -= whole;
    }
    out->ones += (size_t)(list - out->list);
    out->list = list;
    out->row = row;
}

static void write_bitmap(const splicing *work, long_row row, writer *out)
{
    const size_t units = lern_bitmap_units(work->columns);
    memset(out->bitmap, 0, units * sizeof *out->bitmap);
    for (const lern_strand *part = row.first; part < row.end; part++)
        extend_bitmap(work, *part, (uint64_t *)out->bitmap);
    *out->row++ = (lern_strand){row.first->hash, (uint32_t)(out->bitmap - out->data),
                                lern_min(row.ones, work->columns), 0};
    out->bitmap += units;
    out->ones += row.ones;
}

/* Bitmaps come first, then lists. */
static lern_status write_data(splicing *work, lern_matrix *matrix, uint64_t *ones)
{
    size_t bitmap_units = 0, list_units = 0;
    LERN_TRY(measure_rows(work, &list_units));
    const long_row *rows = work->long_rows.items;
    for (size_t i = 0; i < work->long_rows.count; i++)
        if (lern_row_is_list(rows[i].ones, work->columns))
            list_units += rows[i].ones;
        else
            bitmap_units += lern_bitmap_units(work->columns);
    if (bitmap_units + list_units > UINT32_MAX)
        return lern_file_damaged(work->sources[0].matrix->file, "a matrix is too large");
    uint16_t *data = lern_alloc(lern_paged_count(bitmap_units + list_units + 1, sizeof *data), sizeof *data);
    if (!data)
        return LERN_NO_MEMORY;

    writer out = {data, data, data + bitmap_units, work->strands.items};
    const lern_strand *next = work->strands.items;
    for (size_t i = 0; i < work->long_rows.count; i++)
        if (!lern_row_is_list(rows[i].ones, work->columns)) {
            write_lists(work, next, rows[i].first, &out);
            write_bitmap(work, rows[i], &out);
            next = rows[i].end;
        }
    write_lists(work, next, work->strands.items + work->strands.count, &out);
    work->strands.count = (size_t)(out.row - work->strands.items);
    matrix->data = (lern_span){data, (size_t)(out.list - data) * sizeof *data};
    *ones = out.ones;
    return LERN_OK;
}

static lern_status write_directory(const splicing *work, lern_matrix *matrix)
{
    const size_t slots = lern_directory_slots(work->strands.count);
    lern_matrix_slot *directory =
        lern_alloc_zeroed(lern_paged_count(slots, sizeof *directory), sizeof *directory);
    if (!directory)
        return LERN_NO_MEMORY;
    for (size_t i = 0, next = 0, wrapped = 0; i < work->strands.count; i++, next++) {
        const lern_strand made = work->strands.items[i];
        const lern_key key = lern_key_of_hash(made.hash);
        next = lern_max(next, lern_matrix_home(key, slots));
        while (next >= slots && directory[wrapped].key)
            wrapped++;
        directory[next < slots ? next : wrapped] = (lern_matrix_slot){key, made.start, made.ones};
    }
    matrix->directory = (lern_span){directory, slots * sizeof *directory};
    return LERN_OK;
}

static lern_status copy_span(lern_span *copy, lern_span span)
{
    void *bytes = lern_alloc(lern_paged_count(span.size, 1), 1);
    if (!bytes)
        return LERN_NO_MEMORY;
    *copy = (lern_span){memcpy(bytes, span.bytes, span.size), span.size};
    return LERN_OK;
}

static lern_status copy_matrix(lern_matrix *copy, uint64_t *ones, const lern_matrix *matrix)
{
    const lern_matrix_slot *slots = matrix->directory.bytes;
    for (size_t i = 0; i < matrix->directory.size / sizeof *slots; i++)
        *ones += slots[i].ones;
    LERN_TRY(copy_span(&copy->directory, matrix->directory));
    return copy_span(&copy->data, matrix->data);
}

static lern_status splice(splicing *work, lern_matrix *matrix, uint64_t *ones, const lern_piece *pieces,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        LERN_TRY(lern_matrix_verify(&pieces[i].matrix));
        LERN_TRY(place_columns(&work->sources[i], &pieces[i], &work->columns));
    }
    matrix->columns = work->columns;
    if (count == 1 && work->sources[0].dropped.count == 0)
        return copy_matrix(matrix, ones, &pieces[0].matrix);
    LERN_TRY(lern_strands_gather(&work->strands, pieces, count));
    LERN_TRY(write_data(work, matrix, ones));
    return write_directory(work, matrix);
}

lern_status lern_matrix_splice(lern_matrix *matrix, uint64_t *ones, const lern_piece *pieces, size_t count)
{
    *matrix = (lern_matrix){0};
    *ones = 0;
    splicing work = {0};
    const lern_status status = splice(&work, matrix, ones, pieces, count);
    lern_free(work.strands.room);
    lern_free(work.long_rows.items);
    for (size_t i = 0; i < count; i++) {
        lern_free(work.sources[i].places);
        lern_free(work.sources[i].dropped.items);
        lern_free(work.sources[i].moves.items);
    }
    return status;
}
