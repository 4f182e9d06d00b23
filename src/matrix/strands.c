/* A directory's slots are nearly in the order of their keys' hashes, so each is sorted cheaply. */
#include "matrix/strands.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_MOVES = 8 /* for each row of a nearly sorted directory, with room to spare */
};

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
    const uint64_t first = ((const lern_strand *)a)->hash, second = ((const lern_strand *)b)->hash;
    return (first > second) - (first < second);
}

/* Moves each strand back past the larger ones just before it, with no branch to mispredict. Few are then out
 * of place. */
static void sweep_back(lern_strand *strands, size_t count)
{
    lern_strand pair[2] = {strands[count - 1]};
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

static void list_strands(const lern_piece *pieces, size_t index, lern_strand *strands, size_t count)
{
    const lern_matrix_slot *slot = pieces[index].matrix.directory.bytes;
    for (size_t listed = 0; listed < count; listed += slot++->key != 0)
        strands[listed] = (lern_strand){lern_key_hash(slot->key), slot->start, slot->ones, index};
    if (count > 1)
        sweep_back(strands, count);
    size_t moves = 0;
    for (size_t i = 1; i < count && moves < USUAL_MOVES * count; i++) {
        const lern_strand next = strands[i];
        size_t at = i;
        for (; at > 0 && next.hash < strands[at - 1].hash; at--)
            strands[at] = strands[at - 1];
        strands[at] = next;
        moves += i - at;
    }
    if (moves >= USUAL_MOVES * count)
        qsort(strands, count, sizeof *strands, by_hash);
}

/* Into the room before those already listed. */
static void merge_strands(lern_strands *all, const lern_strand *more, size_t count)
{
    const lern_strand *old = all->items, *const old_end = old + all->count, *const end = more + count;
    lern_strand *next = all->items -= count;
    all->count += count;
    while (more < end && old < old_end) {
        const size_t is_old = old->hash < more->hash;
        *next++ =
            more[(old - more) * (ptrdiff_t)is_old]; /* both lie in one array, and this takes no branch */
        old += is_old, more += 1 - is_old;
    }
    memcpy(next, more, (size_t)(end - more) * sizeof *more);
}

/* The last pieces go first, since they are mostly the narrowest. */
lern_status lern_strands_gather(lern_strands *strands, const lern_piece *pieces, size_t count)
{
    size_t rows[LERN_MOST_PIECES], total = 0, spare = 0;
    for (size_t i = 0; i < count; i++) {
        total += rows[i] = count_rows(&pieces[i].matrix);
        spare = lern_max(spare, i + 1 < count ? rows[i] : 0);
    }
    lern_strand *room = lern_alloc(lern_paged_count(spare + total, sizeof *room), sizeof *room);
    if (!room)
        return LERN_NO_MEMORY;
    *strands = (lern_strands){room + spare + total, 0, room};
    for (size_t i = count; i-- > 0;)
        if (i + 1 == count) {
            strands->items -= strands->count = rows[i];
            list_strands(pieces, i, strands->items, rows[i]);
        } else {
            list_strands(pieces, i, room, rows[i]);
            merge_strands(strands, room, rows[i]);
        }
    return LERN_OK;
}
