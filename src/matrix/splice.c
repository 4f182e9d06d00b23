/* A directory's slots are nearly in the order of their keys' hashes. So the pieces' directories are sorted
 * cheaply and merged as lists, and the new one is written from start to end. That order also erases what the
 * old layout told of dropped keys. */
#include "matrix/splice.h"

#include "base/alloc.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    AHEAD = 12,     /* rows whose data is being fetched */
    USUAL_MOVES = 8 /* for each row of a nearly sorted directory, with room to spare */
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

/* One piece's part of a row. */
typedef struct strand {
    uint64_t hash; /* of its key */
    uint32_t start;
    uint32_t ones : 24, source : 8;
} strand;

/* The strands of a key that may need a bitmap. */
typedef struct long_row {
    const strand *first, *end;
    size_t ones; /* that are kept */
} long_row;

typedef struct splicing {
    source sources[LERN_MOST_PIECES];
    size_t columns;
    strand *strands; /* by hash and then by source, in the end of the room that they were given */
    size_t strand_count;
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

static size_t count_rows(const lern_matrix *matrix)
{
    const lern_matrix_slot *slots = matrix->directory.bytes;
    size_t count = 0;
    for (size_t i = 0; i < matrix->directory.size / sizeof *slots; i++)
        count += slots[i].key != 0;
    return count;
}

static int by_hash(const void *a, const void *b)
{
    const uint64_t first = ((const strand *)a)->hash, second = ((const strand *)b)->hash;
    return (first > second) - (first < second);
}

/* Moves each strand back past the larger ones just before it, with no branch to mispredict. Few are then out
 * of place. */
static void sweep_back(strand *strands, size_t count)
{
    strand pair[2] = {strands[count - 1]};
    size_t held = 0;
    uint64_t least = pair[held].hash;
    for (size_t at = count - 1; at > 0; at--) {
        pair[!held] = strands[at - 1];
        held ^= strands[at - 1].hash < least;
        least = lern_min(least, strands[at - 1].hash);
        strands[at] = pair[!held];
    }
    strands[0] = pair[held];
}

static void list_strands(const splicing *work, size_t index, strand *strands, size_t count)
{
    const lern_matrix_slot *slot = work->sources[index].matrix->directory.bytes;
    for (size_t listed = 0; listed < count; listed += slot++->key != 0)
        strands[listed] = (strand){lern_key_hash(slot->key), slot->start, slot->ones, index};
    if (count > 1)
        sweep_back(strands, count);
    size_t moves = 0;
    for (size_t i = 1; i < count && moves < USUAL_MOVES * count; i++) {
        const strand next = strands[i];
        size_t at = i;
        for (; at > 0 && next.hash < strands[at - 1].hash; at--)
            strands[at] = strands[at - 1];
        strands[at] = next;
        moves += i - at;
    }
    if (moves >= USUAL_MOVES * count)
        qsort(strands, count, sizeof *strands, by_hash);
}

/* Into the room before the work's strands. */
static void merge_strands(splicing *work, const strand *more, size_t count)
{
    const strand *old = work->strands, *const old_end = old + work->strand_count, *const end = more + count;
    strand *next = work->strands -= count;
    work->strand_count += count;
    while (more < end && old < old_end) {
        const size_t is_old = old->hash < more->hash;
        *next++ =
            more[(old - more) * (ptrdiff_t)is_old]; /* both lie in one array, and this takes no branch */
        old += is_old, more += 1 - is_old;
    }
    memcpy(next, more, (size_t)(end - more) * sizeof *more);
}

/* The last pieces go first, since they are mostly the narrowest. The caller frees `room`. */
static lern_status gather_strands(splicing *work, size_t pieces, strand **room)
{
    size_t counts[LERN_MOST_PIECES], total = 0, spare = 0;
    for (size_t i = 0; i < pieces; i++) {
        total += counts[i] = count_rows(work->sources[i].matrix);
        spare = lern_max(spare, i + 1 < pieces ? counts[i] : 0);
    }
    *room = lern_alloc(lern_paged_count(spare + total, sizeof **room), sizeof **room);
    if (!*room)
        return LERN_NO_MEMORY;
    work->strands = *room + spare + total;
    for (size_t i = pieces; i-- > 0;)
        if (i + 1 == pieces) {
            work->strands -= work->strand_count = counts[i];
            list_strands(work, i, work->strands, counts[i]);
        } else {
            list_strands(work, i, *room, counts[i]);
            merge_strands(work, *room, counts[i]);
        }
    return LERN_OK;
}

static inline const void *data_of(const splicing *work, strand part)
{
    return (const uint16_t *)work->sources[part.source].matrix->data.bytes + part.start;
}

/* A list from a file may name a column that is not there. It is dropped, and `lern check` reports it. */
static inline uint32_t place_of(const source *from, size_t column)
{
    return column < from->matrix->columns ? from->places[column] : DROPPED;
}

static size_t count_kept(const splicing *work, strand part)
{
    const source *from = &work->sources[part.source];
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
static inline uint16_t *extend_list(const splicing *work, strand part, uint16_t *next)
{
    const source *from = &work->sources[part.source];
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

static void extend_bitmap(const splicing *work, strand part, uint64_t *restrict bitmap)
{
    const source *from = &work->sources[part.source];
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

static lern_status add_long_row(splicing *work, const strand *last)
{
    long_row row = {last + 1, last + 1, 0};
    while (row.first > work->strands && row.first[-1].hash == last->hash)
        row.ones += count_kept(work, *--row.first);
    LERN_TRY(LERN_RESERVE(work->long_rows, work->long_rows.count + 1));
    work->long_rows.items[work->long_rows.count++] = row;
    return LERN_OK;
}

/* How many strands a row has is a coin toss, so here and below nothing branches on it. */
static inline bool ends_row(const strand *part, const strand *end)
{
    return part + 1 == end || part[1].hash != part->hash;
}

/* Finds the long rows, and gives the units that all the others need at most. */
static lern_status measure_rows(splicing *work, size_t *units)
{
    const strand *const end = work->strands + work->strand_count;
    size_t ones = 0, total = 0;
    for (const strand *part = work->strands; part < end; part++) {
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
    strand *row;
    uint64_t ones;
} writer;

static void write_lists(const splicing *work, const strand *part, const strand *end, writer *out)
{
    const strand *const last = work->strands + work->strand_count - 1;
    uint16_t *list = out->list;
    strand *row = out->row;
    for (size_t ones = 0; part < end; part++) {
        __builtin_prefetch(data_of(work, last - part > AHEAD ? part[AHEAD] : *last));
        const uint16_t *before = list;
        list = extend_list(work, *part, list);
        ones += (size_t)(list - before);
        const size_t whole = ones * ends_row(part, end);
        *row = (strand){part->hash, (uint32_t)(list - ones - out->data), ones, 0};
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
    for (const strand *part = row.first; part < row.end; part++)
        extend_bitmap(work, *part, (uint64_t *)out->bitmap);
    *out->row++ =
        (strand){row.first->hash, (uint32_t)(out->bitmap - out->data), lern_min(row.ones, work->columns), 0};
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

    writer out = {data, data, data + bitmap_units, work->strands};
    const strand *next = work->strands;
    for (size_t i = 0; i < work->long_rows.count; i++)
        if (!lern_row_is_list(rows[i].ones, work->columns)) {
            write_lists(work, next, rows[i].first, &out);
            write_bitmap(work, rows[i], &out);
            next = rows[i].end;
        }
    write_lists(work, next, work->strands + work->strand_count, &out);
    work->strand_count = (size_t)(out.row - work->strands);
    matrix->data = (lern_span){data, (size_t)(out.list - data) * sizeof *data};
    *ones = out.ones;
    return LERN_OK;
}

static lern_status write_directory(const splicing *work, lern_matrix *matrix)
{
    const size_t slots = lern_directory_slots(work->strand_count);
    lern_matrix_slot *directory =
        lern_alloc_zeroed(lern_paged_count(slots, sizeof *directory), sizeof *directory);
    if (!directory)
        return LERN_NO_MEMORY;
    for (size_t i = 0, next = 0, wrapped = 0; i < work->strand_count; i++, next++) {
        const strand made = work->strands[i];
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
    strand *room = NULL;
    lern_status status = gather_strands(work, count, &room);
    if (status == LERN_OK && (status = write_data(work, matrix, ones)) == LERN_OK)
        status = write_directory(work, matrix);
    lern_free(room);
    return status;
}

lern_status lern_matrix_splice(lern_matrix *matrix, uint64_t *ones, const lern_piece *pieces, size_t count)
{
    *matrix = (lern_matrix){0};
    *ones = 0;
    splicing work = {0};
    const lern_status status = splice(&work, matrix, ones, pieces, count);
    lern_free(work.long_rows.items);
    for (size_t i = 0; i < count; i++) {
        lern_free(work.sources[i].places);
        lern_free(work.sources[i].dropped.items);
        lern_free(work.sources[i].moves.items);
    }
    return status;
}
