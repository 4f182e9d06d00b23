/* Of several moves that differ only by objects which are interchangeable in this state, one is enough.
 *
 * An object's signature sums a hash of each atom that has it, with its own places blanked. Swapping two
 * objects with the same traits and signature leaves the state, the rules and the goal as they were. */
#ifndef LERN_SOLVE_SYMMETRY_H
#define LERN_SOLVE_SYMMETRY_H

#include "solve/task.h"

/* What a language that has objects tells of them. */
typedef struct lern_objects {
    uint32_t count;
    uint64_t *traits;           /* a hash of all that sets an object apart, other than atoms */
    lern_tuples atoms;          /* by origin: a symbol, then objects */
    uint32_t start_count;       /* these come first, and are present at the start */
    const lern_numbers *labels; /* of rules: an action, then objects */
    uint32_t *arities;          /* of each action */
} lern_objects;

/* Adds a tuple of a symbol and objects to its objects' signatures, under a `salt` that says what it means. */
void lern_sign(uint64_t *signatures, lern_list tuple, uint64_t salt);

typedef struct lern_symmetry {
    const lern_ground_task *task;
    uint64_t *fixed, *signatures; /* of each object: without and with the atoms that change */
    uint64_t *telling;            /* the atoms with an object that has a twin; NULL if there are no twins */
    LERN_ARRAY(uint64_t) seen;
} lern_symmetry;

void lern_symmetry_init(lern_symmetry *symmetry, const lern_ground_task *task);

/* Keeps the first of each kind, in order. */
void lern_symmetry_prune(lern_symmetry *symmetry, const uint64_t *state, lern_numbers *rules);

#endif
