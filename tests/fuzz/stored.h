/* Fuzzing what is inside a learnt file. Its checksums are made right, so that its contents are reached. */
#ifndef LERN_TESTS_FUZZ_STORED_H
#define LERN_TESTS_FUZZ_STORED_H

#include "fuzz.h"

#define STORED "stored.lern"
#define SAVED "saved.lern"

/* Saves the input's pieces as the sections of STORED, and checks that file. */
void store_sections(lern_kind kind, const uint8_t *bytes, size_t size);

/* Whether a call succeeded. It is a finding if it meets damage in a file that passed its check. */
bool went_well(lern_status status);

/* Takes the status of saving as SAVED, which must be sound if STORED was. */
void check_saved(lern_status status);

#endif
