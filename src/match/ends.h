/* How many letters two words share at each end. */
#ifndef LERN_MATCH_ENDS_H
#define LERN_MATCH_ENDS_H

#include "code/fold.h"

typedef struct lern_shared_ends {
    size_t front, back; /* which never overlap */
} lern_shared_ends;

static inline lern_shared_ends lern_ends_shared(lern_letters a, lern_letters b)
{
    const size_t shorter = lern_min(a.count, b.count);
    size_t front = 0, back = 0;
    while (front < shorter && a.items[front].code == b.items[front].code)
        front++;
    while (front + back < shorter && a.items[a.count - 1 - back].code == b.items[b.count - 1 - back].code)
        back++;
    return (lern_shared_ends){front, back};
}

#endif
