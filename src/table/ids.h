/* Finding rows by their ids: the values of the id column, or else their lasting numbers. Outer spaces are no
 * part of an id. */
#ifndef LERN_TABLE_IDS_H
#define LERN_TABLE_IDS_H

#include "table/table.h"

static inline size_t lern_id_slots(size_t rows)
{
    return 2 * rows + 1;
}

/* Builds the id part of the last of `segments`, checking its ids against all of them. Messages count the
 * first segment's rows from `first_row`. */
lern_status lern_ids_learn(lern_segment *const *segments, size_t count, size_t id_column, size_t first_row);

/* Fails if a row that is mapped from `shard` has the id of an earlier row. */
lern_status lern_ids_check_shard(const lern_table *table, const lern_file *shard);

/* As lern_table_find_id, for a caller that holds the lock. */
lern_status lern_row_of_id(const lern_table *table, lern_text id, int64_t *row);

#endif
