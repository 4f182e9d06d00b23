#ifndef LERN_TABLE_HITS_H
#define LERN_TABLE_HITS_H

#include <lern/table.h>

/* Best first; ties go to the earlier row. */
void lern_hits_sort(lern_hit *hits, size_t count);

/* Sorts, drops repeats, and gives how many hits are left. */
size_t lern_hits_unique(lern_hit *hits, size_t count);

/* Sorts the candidates, and fills k hits with the best that score above 0, and then with padding. */
void lern_hits_choose(lern_hit *candidates, size_t count, lern_hit *hits, size_t k);

#endif
