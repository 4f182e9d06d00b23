/* Sorting many short lists of keys, where qsort spends its time on calls and mispredicted branches. */
#ifndef LERN_BASE_SORT_H
#define LERN_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Greatest first. No key is 0. `scratch` holds as many as `keys`. */
void lern_sort_falling(uint64_t *keys, size_t count, uint64_t *scratch);

#endif
