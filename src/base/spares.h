/* Working memory that a handle keeps between calls, so that most allocate nothing. Threads may share it. */
#ifndef LERN_BASE_SPARES_H
#define LERN_BASE_SPARES_H

#include <stdatomic.h>
#include <stddef.h>

#define LERN_MOST_SPARES 64

/* Start from {0}. Taking and keeping do not count as changes to the handle. */
typedef struct lern_spares {
    _Atomic(void *) kept[LERN_MOST_SPARES];
} lern_spares;

/* NULL if there is none. */
static inline void *lern_spares_take(const lern_spares *spares)
{
    void *spare = NULL;
    for (size_t i = 0; !spare && i < LERN_MOST_SPARES; i++)
        if (spares->kept[i])
            spare = atomic_exchange(&((lern_spares *)spares)->kept[i], NULL);
    return spare;
}

/* Gives NULL, or one for which there is no room. Keeping NULL does nothing. */
static inline void *lern_spares_keep(const lern_spares *spares, void *spare)
{
    for (size_t i = 0; spare && i < LERN_MOST_SPARES; i++)
        spare = atomic_exchange(&((lern_spares *)spares)->kept[i], spare);
    return spare;
}

#endif
