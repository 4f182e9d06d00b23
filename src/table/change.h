#ifndef LERN_TABLE_CHANGE_H
#define LERN_TABLE_CHANGE_H

#include "table/table.h"

/* Learns again each segment that has text beyond ASCII, which another version of Unicode may fold
 * differently. For a table that no other thread has yet. */
lern_status lern_table_refold(lern_table *table);

#endif
