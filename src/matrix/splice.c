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
    lern_key key;
    uint32_t start;
    uint32_t ones : 24, source : 8;
} strand;

typedef struct splicing {
    source sources[LERN_MOST_PIECES];
    size_t columns;
    strand *strands; /* by hash and then by source, in the end of the room that they were given */
    size_t strand_count;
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

static inline bool precedes(const strand *a, const strand *b)
{
    return lern_key_hash(a->key) < lern_key_hash(b->key);
}

static int by_hash(const void *a, const void *b)
{
    return precedes(b, a) - precedes(a, b);
}

static void list_strands(const splicing *work, size_t index, strand *strands, size_t count)
{
    const lern_matrix_slot *slot = work->sources[index].matrix->directory.bytes;
    for (size_t listed = 0; listed < count; listed += slot++->key != 0)
        strands[listed] = (strand){slot->key, slot->start, slot->ones, index};
    size_t moves = 0;
    for (size_t i = 1; i < count && moves < USUAL_MOVES * count; i++) {
        const strand next = strands[i];
        size_t at = i;
        for (; at > 0 && precedes(&next, &strands[at - 1]); at--)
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
        const bool is_old = precedes(old, more);
        *next++ = *(is_old ? old : more);
        old += is_old, more += !is_old;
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

/* The strands of one key. */
typedef struct row {
    const strand *first, *end;
    size_t ones; /* exact if they need a bitmap, and otherwise at least as many as are kept */
} row;

static inline row row_at(const splicing *work, const strand *first)
{
    row found = {first, first + 1, first->ones};
    for (; found.end < work->strands + work->strand_count && found.end->key == first->key; found.end++)
        found.ones += found.end->ones;
    if (!lern_row_is_list(found.ones, work->columns)) {
        found.ones = 0;
        for (const strand *part = first; part < found.end; part++)
            found.ones += count_kept(work, *part);
    }
    return found;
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

/* Bitmaps come first, then lists. Leaves a strand for each row that has a one, with its new start. */
static lern_status write_data(splicing *work, lern_matrix *matrix, uint64_t *ones)
{
    const strand *const end = work->strands + work->strand_count;
    const size_t stride = lern_bitmap_units(work->columns);
    size_t bitmap_units = 0, list_units = 0;
    for (row at = {.end = work->strands}; at.end < end;) {
        at = row_at(work, at.end);
        const bool is_list = lern_row_is_list(at.ones, work->columns);
        bitmap_units += is_list ? 0 : stride;
        list_units += is_list ? at.ones : 0;
    }
    if (bitmap_units + list_units > UINT32_MAX)
        return lern_file_damaged(work->sources[0].matrix->file, "a matrix is too large");
    uint16_t *const data =
        lern_alloc(lern_paged_count(bitmap_units + list_units + 1, sizeof *data), sizeof *data);
    if (!data)
        return LERN_NO_MEMORY;

    uint16_t *bitmap = data, *list = data + bitmap_units;
    size_t rows = 0;
    for (row at = {.end = work->strands}; at.end < end;) {
        if (end - at.end > AHEAD)
            __builtin_prefetch(data_of(work, at.end[AHEAD]));
        at = row_at(work, at.end);
        uint16_t *start = list;
        if (lern_row_is_list(at.ones, work->columns)) {
            for (const strand *part = at.first; part < at.end; part++)
                list = extend_list(work, *part, list);
            at.ones = (size_t)(list - start);
        } else {
            start = memset(bitmap, 0, stride * sizeof *bitmap);
            for (const strand *part = at.first; part < at.end; part++)
                extend_bitmap(work, *part, (uint64_t *)bitmap);
            bitmap += stride;
        }
        work->strands[rows] =
            (strand){at.first->key, (uint32_t)(start - data), lern_min(at.ones, work->columns), 0};
        rows += at.ones > 0;
        *ones += at.ones;
    }
    work->strand_count = rows;
    matrix->data = (lern_span){data, (size_t)(list - data) * sizeof *data};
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
        next = lern_max(next, lern_matrix_home(made.key, slots));
        while (next >= slots && directory[wrapped].key)
            wrapped++;
        directory[next < slots ? next : wrapped] = (lern_matrix_slot){made.key, made.start, made.ones};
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
    for (size_t i = 0; i < count; i++) {
        lern_free(work.sources[i].places);
        lern_free(work.sources[i].dropped.items);
        lern_free(work.sources[i].moves.items);
    }
    return status;
}
