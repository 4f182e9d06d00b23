#include "match/answers.h"

#include <stdlib.h>

/* An answer starts with its fingerprint. */
static int by_fingerprint(const void *one, const void *other)
{
    const uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

void lern_known_answers_sort(lern_known_answers *answers)
{
    qsort(answers->items, answers->count, sizeof *answers->items, by_fingerprint);
}

const lern_known_answer *lern_known_answers_find(const lern_known_answers *answers, uint64_t fingerprint)
{
    return bsearch(&fingerprint, answers->items, answers->count, sizeof *answers->items, by_fingerprint);
}
