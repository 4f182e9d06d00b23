#include "fuzz.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATOR "\xFE|#|"

const lern_run one_thread = {.threads = 1};

void expect(bool condition, const char *otherwise)
{
    if (condition)
        return;
    /* Standard error itself is closed, to silence the command. */
    __sanitizer_report_error_summary(otherwise);
    __sanitizer_report_error_summary(lern_error());
    abort();
}

lern_text take_piece(lern_text *input)
{
    const char *end = memmem(input->bytes, input->size, SEPARATOR, strlen(SEPARATOR));
    const lern_text piece = {input->bytes, end ? (size_t)(end - input->bytes) : input->size};
    const size_t taken = end ? piece.size + strlen(SEPARATOR) : piece.size;
    *input = (lern_text){input->bytes + taken, input->size - taken};
    return piece;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    expect(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write the input");
}
