/* What the fuzz targets share. */
#ifndef LERN_TESTS_FUZZ_H
#define LERN_TESTS_FUZZ_H

#include <lern/lern.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

extern const lern_run one_thread;

/* Reports a finding unless the condition holds. */
void expect(bool condition, const char *otherwise);

/* Takes the start of `input` up to the next separator, so that a piece can grow without harm to the rest. */
lern_text take_piece(lern_text *input);

void write_file(const char *path, const void *bytes, size_t size);

#endif
