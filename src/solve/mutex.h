/* Pairs of atoms that are never present together, found by Haslum and Geffner's h2. */
#ifndef LERN_SOLVE_MUTEX_H
#define LERN_SOLVE_MUTEX_H

#include "solve/task.h"

/* A row of `words` for each atom, with a one for each atom that may be present beside it. Gives NULL if that
 * would take more than `most_work`. */
const uint64_t *lern_find_companions(const lern_ground_task *task, uint64_t most_work);

/* Drops the rules that need two atoms which are never together. Gives false if the goal does. */
bool lern_drop_impossible_rules(lern_ground_task *task, const uint64_t *companions);

#endif
