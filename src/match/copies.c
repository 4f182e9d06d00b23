#include "match/copies.h"

#include "base/text.h"

#include <xxhash.h>

typedef struct copy_slot {
    uint32_t hash;
    uint32_t latest; /* the place of the latest copy that needs a search */
    uint32_t copies; /* that do; 0 in a free slot */
} copy_slot;

/* A query's hits follow from its paired cells. A table's own row is a candidate too, by all but its id. */
static size_t telling_count(const lern_search *search)
{
    return search->matcher->count + (search->queries.rows ? 0 : search->matcher->table->schema.columns);
}

static lern_status telling_cell(const lern_search *search, size_t place, size_t index, lern_text *cell)
{
    const lern_matcher *matcher = search->matcher;
    const bool paired = index < matcher->count;
    const int column = paired ? matcher->pairings[index].query_column : (int)(index - matcher->count);
    *cell = lern_text_of("");
    if (!paired && column == matcher->table->schema.id_column)
        return LERN_OK;
    return lern_source_cell(search->queries, search->first + place, (size_t)column, cell);
}

static lern_status hash_query(const lern_search *search, size_t place, uint64_t *hash)
{
    for (size_t i = 0; i < telling_count(search); i++) {
        lern_text cell = {0};
        LERN_TRY(telling_cell(search, place, i, &cell));
        *hash = XXH3_64bits_withSeed(cell.bytes, cell.size, *hash);
    }
    return LERN_OK;
}

/* Clears `same` unless they are. */
static lern_status compare_queries(const lern_search *search, size_t place, size_t other, bool *same)
{
    for (size_t i = 0; *same && i < telling_count(search); i++) {
        lern_text cell = {0}, other_cell = {0};
        LERN_TRY(telling_cell(search, place, i, &cell));
        LERN_TRY(telling_cell(search, other, i, &other_cell));
        *same = lern_text_equal(cell, other_cell);
    }
    return LERN_OK;
}

static lern_status find_slot(const lern_search *search, size_t place, copy_slot *slots, copy_slot **slot)
{
    const size_t count = 2 * search->count;
    uint64_t hash = 0;
    LERN_TRY(hash_query(search, place, &hash));
    for (size_t at = (hash >> 16) % count;; at = at + 1 < count ? at + 1 : 0) {
        *slot = &slots[at];
        if (slots[at].copies == 0)
            slots[at] = (copy_slot){(uint32_t)hash, (uint32_t)place, 0};
        bool same = slots[at].hash == (uint32_t)hash;
        if (slots[at].copies > 0)
            LERN_TRY(compare_queries(search, place, slots[at].latest, &same));
        if (same)
            return LERN_OK;
    }
}

static lern_status choose(const lern_search *search, copy_slot *slots, uint32_t *models)
{
    /* A row is not its own candidate. That stops mattering once earlier copies would fill its shortlist. */
    const size_t searched = search->queries.rows ? 1 : lern_search_width(search) + 1;
    for (size_t place = 0; place < search->count; place++) {
        copy_slot *slot = NULL;
        LERN_TRY(find_slot(search, place, slots, &slot));
        if (slot->copies < searched) {
            slot->copies++;
            slot->latest = (uint32_t)place;
        }
        models[place] = slot->latest;
    }
    return LERN_OK;
}

lern_status lern_copies_find(const lern_search *search, uint32_t *models)
{
    copy_slot *slots = lern_alloc_zeroed(2 * search->count, sizeof *slots);
    const lern_status status = slots ? choose(search, slots, models) : LERN_NO_MEMORY;
    lern_free(slots);
    return status;
}
