#include "stored.h"

#include "base/alloc.h"
#include "base/io.h"
#include "store/file.h"

enum {
    MOST_SECTIONS = 64
};

static bool is_sound;

/* A copy on the heap, unlike a mapping, has bounds that AddressSanitizer watches. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names.
const void *__wrap_lern_io_map(int descriptor, size_t size)
{
    void *copy = lern_alloc(size, 1);
    expect(copy && lern_io_read(descriptor, copy, size, 0), "cannot read the file back");
    return copy;
}

void __wrap_lern_io_unmap(const void *bytes, size_t size)
{
    (void)size;
    lern_free((void *)bytes);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void store_sections(lern_kind kind, const uint8_t *bytes, size_t size)
{
    lern_span sections[MOST_SECTIONS];
    size_t count = 0;
    for (lern_text input = {(const char *)bytes, size}; input.size > 0 && count < MOST_SECTIONS; count++) {
        const lern_text piece = take_piece(&input);
        sections[count] = (lern_span){piece.bytes, piece.size};
    }
    expect(lern_file_save(STORED, kind, sections, count, NULL) == LERN_OK, "cannot save the input");
    is_sound = lern_check_file(STORED, &one_thread) == LERN_OK;
}

bool went_well(lern_status status)
{
    expect(!is_sound || status != LERN_DAMAGED, "a file that passed its check is damaged");
    return status == LERN_OK;
}

void check_saved(lern_status status)
{
    if (went_well(status) && is_sound)
        expect(lern_check_file(SAVED, &one_thread) == LERN_OK, "a sound file was changed into a damaged one");
}
