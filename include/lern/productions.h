/* Wichert's production system. A state is a set of sub-vectors; an association recognises some of them and
 * exchanges them for others. A handle never changes, so any number of threads may share one. */
#ifndef LERN_PRODUCTIONS_H
#define LERN_PRODUCTIONS_H

#include <lern/solve.h>

/* A sub-vector has one active cell, which says what an object is and where, and is given by that cell's
 * number. Order and repeats mean nothing. */
typedef struct lern_subvectors {
    const uint32_t *cells;
    size_t count;
} lern_subvectors;

/* A sub-vector on both sides must be there, and stays. */
typedef struct lern_association {
    lern_subvectors before, after;
} lern_association;

typedef struct lern_productions lern_productions;

/* Stores a copy of these associations. Free with lern_productions_free. */
LERN_API lern_status lern_productions_store(lern_productions **productions,
                                            const lern_association *associations, size_t count);

/* Learns from examples, each a whole state before and after one step. Those that make the same exchange
 * become one association, which recognises only what was there in all of them. */
LERN_API lern_status lern_productions_learn(lern_productions **productions, const lern_association *examples,
                                            size_t count);

LERN_API void lern_productions_free(lern_productions *productions);

LERN_API size_t lern_productions_count(const lern_productions *productions);

/* Its cells are in rising order, and live as long as the handle. Empty if there is no such association. */
LERN_API lern_association lern_productions_get(const lern_productions *productions, size_t association);

/* Lists the associations that apply, in order. `found` has room for lern_productions_count. */
LERN_API lern_status lern_productions_recall(const lern_productions *productions, lern_subvectors state,
                                             size_t *found, size_t *count);

/* Writes the next state in rising order. `cells` has room for the state and the association's `after`, and
 * may be the state's own. An association that does not apply is LERN_INVALID. */
LERN_API lern_status lern_productions_apply(const lern_productions *productions, size_t association,
                                            lern_subvectors state, uint32_t *cells, size_t *count);

/* The problem of reaching a state that has all of `goal`. It keeps its own copy of everything. */
LERN_API lern_status lern_problem_from_productions(lern_problem **problem,
                                                   const lern_productions *productions, lern_subvectors start,
                                                   lern_subvectors goal);

#endif
