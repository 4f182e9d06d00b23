/* Using a problem that a fuzzed reader accepted. */
#ifndef LERN_TESTS_FUZZ_PLANNING_H
#define LERN_TESTS_FUZZ_PLANNING_H

#include "fuzz.h"

/* Solves it by the search that `choice` picks, and judges `steps` as a plan for it. */
void use_problem(const lern_problem *problem, size_t choice, lern_text steps);

#endif
