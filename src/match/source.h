/* Rows to read cells from: those of a table, whose lock the caller holds, or the caller's own. */
#ifndef LERN_MATCH_SOURCE_H
#define LERN_MATCH_SOURCE_H

#include "table/table.h"

typedef struct lern_row_source {
    const lern_table *table;
    const lern_rows *rows; /* if not NULL, in place of the table */
} lern_row_source;

static inline size_t lern_source_count(lern_row_source source)
{
    return source.rows ? lern_rows_count(source.rows) : source.table->contents.rows;
}

static inline const lern_texts *lern_source_names(lern_row_source source)
{
    return source.rows ? &source.rows->names : &source.table->names;
}

static inline lern_status lern_source_cell(lern_row_source source, size_t row, size_t column, lern_text *cell)
{
    if (source.rows) {
        *cell = lern_rows_cell(source.rows, row, column);
        return LERN_OK;
    }
    const lern_segment *segment = lern_contents_segment(&source.table->contents, row);
    return lern_segment_cell(segment, row - segment->first_row, column, cell);
}

/* The row at `place` in a sample of `size` that is spread over all of them. The offset within each stretch is
 * scrambled, as a fixed stride could fall in step with the rows. */
size_t lern_sampled_row(lern_row_source source, size_t place, size_t size);

#endif
