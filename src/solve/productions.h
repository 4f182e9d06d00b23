/* Associations between sets of sub-vectors, as rules. */
#ifndef LERN_SOLVE_PRODUCTIONS_H
#define LERN_SOLVE_PRODUCTIONS_H

#include "solve/task.h"

#include <lern/productions.h>

/* A sorted copy, without repeats. */
lern_subvectors lern_subvectors_copy(lern_region *region, lern_subvectors given);

/* Both are sorted. */
bool lern_subvectors_include(lern_subvectors all, lern_subvectors some);

/* Writes the state that an association makes, in order, and gives its size. All three are sorted, and
 * `cells` is none of them. */
size_t lern_subvectors_exchange(lern_subvectors state, const lern_association *association, uint32_t *cells);

/* The atom of a sub-vector, which is added if need be. `atoms` holds each atom's cell. */
uint32_t lern_subvector_atom(lern_ground_task *task, lern_tuples *atoms, uint32_t cell);
uint32_t lern_subvectors_condition(lern_ground_task *task, lern_tuples *atoms, lern_subvectors all,
                                   lern_numbers *stack);

/* Adds a rule for each, whose origin is its number. */
void lern_associations_ground(lern_ground_task *task, lern_tuples *atoms,
                              const lern_association *associations, size_t count);

#endif
