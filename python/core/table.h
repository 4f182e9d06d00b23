/* A table's rows as Python values. The table must be held. */
#ifndef LERN_PYTHON_TABLE_H
#define LERN_PYTHON_TABLE_H

#include "handle.h"

/* A list of the ids of the hits' rows, and then a list for each column; padding gives None. With NULL hits,
 * they are the first `count` rows. */
PyObject *table_gather(const handle *table, const lern_hit *hits, size_t count);

#endif
