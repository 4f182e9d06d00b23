#ifndef LERN_TABLE_HITS_H
#define LERN_TABLE_HITS_H

#include <lern/table.h>

/* Best first; ties go to the earlier row. */
void lern_hits_sort(lern_hit *hits, size_t count);

#endif
