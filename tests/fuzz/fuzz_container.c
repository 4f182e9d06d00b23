/* The input is a file's head, whose checksums are made right. Zeros follow, as many pages as its last byte.
 */
#include "stored.h"

#include "store/file.h"
#include "store/format.h"

#include <string.h>

enum {
    MOST_PAGES = 4
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static union {
        lern_header header;
        uint64_t words[(1 + MOST_PAGES) * LERN_PAGE / sizeof(uint64_t)];
        uint8_t bytes[(1 + MOST_PAGES) * LERN_PAGE];
    } image;
    if (size == 0 || size > LERN_PAGE)
        return 0;
    const size_t pages = bytes[size - 1] % MOST_PAGES;
    memset(&image, 0, sizeof image);
    memcpy(&image, bytes, size - 1);
    if (image.header.section_count < LERN_PAGE / 2)
        image.header.list_checksum = lern_list_checksum(&image.header);
    image.header.checksum = lern_header_checksum(&image.header);
    for (size_t page = 0; page < pages; page++)
        image.words[(1 + pages) * LERN_PAGE / sizeof(uint64_t) + page] =
            lern_page_hash(image.bytes + (1 + page) * LERN_PAGE, page) ^ image.header.identity;
    const bool cut = bytes[size - 1] > INT8_MAX;
    write_file(STORED, &image, cut ? size : LERN_PAGE + pages * (LERN_PAGE + sizeof(uint64_t)));
    expect(lern_check_file(STORED, &one_thread) != LERN_OK, "a body of zeros passed its check");
    return 0;
}
