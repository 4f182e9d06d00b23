/* A pattern memory as the sections of a file. docs/format.md specifies them. */
#include "base/error.h"
#include "memory/memory.h"

typedef struct memory_header {
    uint64_t inputs, outputs;
    lern_history history;
    uint64_t writes, ones;
} memory_header;

enum {
    HEADER,
    STARTS, /* empty for bitmaps */
    ROWS,
    SECTIONS
};

/* The rows are written from where they lie, as a packed copy would double the memory. */
static lern_status save_lists(const lern_weights *weights, lern_span header, lern_place place,
                              const lern_run *run)
{
    uint64_t *starts = lern_alloc(weights->rows + 1, sizeof *starts);
    lern_span *spans = lern_alloc(ROWS + weights->rows, sizeof *spans);
    lern_status status = LERN_NO_MEMORY;
    if (starts && spans) {
        spans[HEADER] = header;
        spans[STARTS] = (lern_span){starts, (weights->rows + 1) * sizeof *starts};
        starts[0] = 0;
        for (size_t row = 0; row < weights->rows; row++) {
            const lern_pattern list = lern_weights_list(weights, row);
            starts[row + 1] = starts[row] + list.count;
            spans[ROWS + row] = (lern_span){list.positions, list.count * sizeof *list.positions};
        }
        status = lern_file_save_at(place, LERN_KIND_PATTERNS, spans, SECTIONS, weights->rows, run);
    }
    lern_free(starts);
    lern_free(spans);
    return status;
}

static size_t bitmap_bytes(const lern_weights *weights)
{
    return weights->rows * lern_bitmap_words(weights->columns) * sizeof *weights->bits;
}

static lern_status save(const lern_memory *memory, lern_place place, const lern_run *run)
{
    const lern_weights *weights = &memory->forward;
    /* So that saving never gives damage a fresh checksum. */
    LERN_TRY(lern_weights_verify(weights));
    const memory_header header = {memory->inputs, memory->outputs, memory->history, weights->writes,
                                  lern_memory_count_weights(memory)};
    lern_span sections[SECTIONS] = {{&header, sizeof header}};
    if (weights->writes > 0 && !weights->bits)
        return save_lists(weights, sections[HEADER], place, run);
    if (weights->writes > 0)
        sections[ROWS] = (lern_span){weights->bits, bitmap_bytes(weights)};
    return lern_file_save_at(place, LERN_KIND_PATTERNS, sections, SECTIONS, 1, run);
}

static lern_status save_at(const lern_memory *memory, lern_place place, const lern_run *run)
{
    (void)lern_memory_begin_reading(memory, false);
    const lern_status status = save(memory, place, run);
    lern_memory_end_reading(memory);
    return status;
}

static bool header_is_sound(const memory_header *header)
{
    const lern_history *history = &header->history;
    return header->inputs > 0 && header->inputs <= LERN_MAX_UNITS && header->outputs > 0 &&
           header->outputs <= LERN_MAX_UNITS && header->ones <= header->inputs * header->outputs &&
           header->ones <= header->writes && history->pairs <= history->patterns &&
           (history->pairs > 0 || history->question_ones == history->answer_ones);
}

static bool map_rows(lern_weights *weights, const lern_file *file, uint64_t ones)
{
    const lern_span starts = lern_file_section(file, STARTS), rows = lern_file_section(file, ROWS);
    if (weights->writes == 0)
        return starts.size == 0 && rows.size == 0;
    weights->file = file;
    if (starts.size == 0) {
        weights->bits = (uint64_t *)rows.bytes;
        return rows.size == bitmap_bytes(weights);
    }
    weights->starts = starts.bytes;
    weights->listed = (lern_pattern){rows.bytes, ones};
    return starts.size == (weights->rows + 1) * sizeof *weights->starts &&
           rows.size == ones * sizeof(uint32_t);
}

/* The memory takes the file only if this succeeds. */
static lern_status load(lern_memory **memory, lern_file *file)
{
    const lern_span first = lern_file_section(file, HEADER);
    const memory_header *header = first.bytes;
    LERN_TRY(lern_file_verify(file, first.bytes, first.size));
    if (lern_file_section_count(file) != SECTIONS || first.size != sizeof *header || !header_is_sound(header))
        return lern_file_damaged(file, "its memory's header is impossible");
    LERN_TRY(lern_memory_new(memory, header->inputs, header->outputs));
    (*memory)->history = header->history;
    (*memory)->ones = header->ones;
    (*memory)->forward.writes = header->writes;
    if (!map_rows(&(*memory)->forward, file, header->ones))
        return lern_file_damaged(file, "its weights do not fit its header");
    (*memory)->file = file;
    return LERN_OK;
}

static lern_status open_at(lern_memory **memory, lern_place place)
{
    lern_file *file = NULL;
    *memory = NULL;
    LERN_TRY(lern_file_open_at(&file, place, LERN_KIND_PATTERNS));
    const lern_status status = load(memory, file);
    if (status == LERN_OK)
        return LERN_OK;
    lern_memory_free(*memory);
    *memory = NULL;
    lern_file_close(file);
    return status;
}

lern_status lern_memory_save(const lern_memory *memory, const char *path, const lern_run *run)
{
    return save_at(memory, LERN_AT_PATH(path), run);
}

lern_status lern_memory_pack(const lern_memory *memory, lern_bytes *packed, const lern_run *run)
{
    return save_at(memory, lern_into_bytes(packed), run);
}

lern_status lern_memory_open(lern_memory **memory, const char *path)
{
    return open_at(memory, LERN_AT_PATH(path));
}

lern_status lern_memory_unpack(lern_memory **memory, const void *data, size_t size)
{
    return open_at(memory, LERN_FROM_BYTES(data, size));
}
