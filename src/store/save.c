/* Laying sections out in checksummed pages. */
#include "store/file.h"

#include "base/error.h"
#include "base/pool.h"
#include "store/draft.h"
#include "store/format.h"
#include "store/shards.h"

#include <string.h>

enum {
    CHUNK = 256 * LERN_PAGE /* hashed and written at a time, and still in the cache for the second */
};

typedef struct writer {
    lern_draft draft;
    lern_bytes *packed; /* in place of the draft */
    const lern_run *run;
    lern_header *head;
    size_t head_size;
    uint64_t *checksums;
    size_t pages, pages_written;
    uint8_t *chunk;
    size_t filled;
    size_t pieces; /* spans in the last section */
} writer;

static lern_status put(writer *out, const void *bytes, size_t size, uint64_t offset)
{
    if (!out->packed)
        return lern_draft_write(&out->draft, bytes, size, offset);
    memcpy((uint8_t *)out->packed->data + offset, bytes, size);
    return LERN_OK;
}

static lern_status flush(writer *out)
{
    const size_t size = lern_round_up(out->filled, LERN_PAGE), first = out->pages_written;
    memset(out->chunk + out->filled, 0, size - out->filled);
    for (size_t i = 0; i < size / LERN_PAGE; i++)
        out->checksums[first + i] = lern_page_hash(out->chunk + i * LERN_PAGE, first + i);
    LERN_TRY(put(out, out->chunk, size, out->head_size + first * LERN_PAGE));
    out->pages_written += size / LERN_PAGE;
    out->filled = 0;
    return lern_report(out->run, out->pages_written * LERN_PAGE, out->pages * LERN_PAGE);
}

static lern_status append(writer *out, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t part = lern_min(size - done, CHUNK - out->filled);
        memcpy(out->chunk + out->filled, (const uint8_t *)bytes + done, part);
        out->filled += part;
        done += part;
        if (out->filled == CHUNK)
            LERN_TRY(flush(out));
    }
    return LERN_OK;
}

static size_t spans_in(const writer *out, size_t section, size_t count)
{
    return section + 1 == count ? out->pieces : 1;
}

static size_t section_size(const writer *out, const lern_span *sections, size_t section, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < spans_in(out, section, count); i++)
        size += sections[section + i].size;
    return size;
}

static lern_status write_body(writer *out, const lern_span *sections, size_t count)
{
    static const uint8_t zeros[LERN_ALIGNMENT];
    for (size_t i = 0; i < count; i++) {
        for (size_t piece = 0; piece < spans_in(out, i, count); piece++)
            LERN_TRY(append(out, sections[i + piece].bytes, sections[i + piece].size));
        LERN_TRY(append(out, zeros, lern_round_up(out->filled, LERN_ALIGNMENT) - out->filled));
    }
    return out->filled ? flush(out) : LERN_OK;
}

static lern_status write_checksums(writer *out)
{
    const size_t size = out->pages * sizeof *out->checksums;
    out->head->identity = XXH3_64bits(out->checksums, size);
    for (size_t page = 0; page < out->pages; page++)
        out->checksums[page] ^= out->head->identity;
    return put(out, out->checksums, size, out->head_size + out->pages * LERN_PAGE);
}

static lern_status write_head(writer *out, lern_kind kind, const lern_span *sections, size_t count)
{
    lern_header *header = out->head;
    uint64_t *sizes = (uint64_t *)(header + 1);
    for (size_t i = 0; i < count; i++)
        sizes[i] = section_size(out, sections, i, count);
    memcpy(header->magic, LERN_MAGIC, sizeof header->magic);
    header->version = LERN_FORMAT_VERSION;
    header->kind = kind;
    header->section_count = count;
    header->body_pages = out->pages;
    header->list_checksum = lern_list_checksum(header);
    header->checksum = lern_header_checksum(header);
    return put(out, header, out->head_size, 0);
}

static lern_status write_file(writer *out, lern_kind kind, const lern_span *sections, size_t count)
{
    size_t body_size = 0;
    for (size_t i = 0; i < count; i++)
        body_size += lern_round_up(section_size(out, sections, i, count), LERN_ALIGNMENT);
    out->pages = lern_round_up(body_size, LERN_PAGE) / LERN_PAGE;
    out->head_size = lern_head_size(count);
    out->head = lern_alloc_zeroed(out->head_size, 1);
    out->checksums = lern_alloc(out->pages, sizeof *out->checksums);
    out->chunk = lern_alloc(CHUNK, 1);
    if (!out->head || !out->checksums || !out->chunk)
        return LERN_NO_MEMORY;
    if (out->packed) {
        out->packed->size = out->head_size + out->pages * (LERN_PAGE + sizeof *out->checksums);
        if (!(out->packed->data = lern_alloc(out->packed->size, 1)))
            return LERN_NO_MEMORY;
    }
    LERN_TRY(write_body(out, sections, count));
    LERN_TRY(write_checksums(out));
    LERN_TRY(write_head(out, kind, sections, count));
    return out->packed ? LERN_OK : lern_draft_commit(&out->draft);
}

lern_status lern_file_save(const char *path, lern_kind kind, const lern_span *sections, size_t count,
                           const lern_run *run)
{
    return lern_file_save_at(LERN_AT_PATH(path), kind, sections, count, 1, run);
}

lern_status lern_file_save_at(lern_place place, lern_kind kind, const lern_span *spans, size_t count,
                              size_t pieces, const lern_run *run)
{
    writer out = {.packed = place.packed, .run = run, .pieces = pieces};
    lern_status status =
        out.packed ? LERN_OK : lern_draft_begin(&out.draft, place.path, place.set ? place.set : place.path);
    if (status == LERN_OK)
        status = write_file(&out, kind, spans, count);
    if (!out.packed)
        lern_draft_end(&out.draft);
    else if (status != LERN_OK)
        lern_bytes_free(out.packed);
    lern_free(out.head);
    lern_free(out.checksums);
    lern_free(out.chunk);
    if (status == LERN_OK && !out.packed && !place.set && !(kind & LERN_LIST_OF_SHARDS))
        lern_shards_sweep(place.path);
    return status;
}

void lern_bytes_free(lern_bytes *bytes)
{
    lern_free(bytes->data);
    *bytes = (lern_bytes){0};
}
