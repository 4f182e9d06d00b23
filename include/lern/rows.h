/* Rows of text under named columns, gathered for a table to learn. */
#ifndef LERN_ROWS_H
#define LERN_ROWS_H

#include <lern/base.h>

#define LERN_MAX_COLUMNS 4000
#define LERN_MAX_ROW_BYTES (1 << 20)

/* One thread at a time may add rows. */
typedef struct lern_rows lern_rows;

/* Copies the names, which must differ by more than case and outer spaces. Free with lern_rows_free. */
LERN_API lern_status lern_rows_new(lern_rows **rows, const lern_text *names, size_t columns);
LERN_API void lern_rows_free(lern_rows *rows);

/* Copies one cell for each column. A row that is not UTF-8, or is too long, is refused whole. */
LERN_API lern_status lern_rows_add(lern_rows *rows, const lern_text *cells);

LERN_API size_t lern_rows_count(const lern_rows *rows);

/* Removes the rows, and keeps the columns. */
LERN_API void lern_rows_clear(lern_rows *rows);

/* Fills `cells` with a row's, which live until the rows change. The row, counted from 0, must exist. */
LERN_API void lern_rows_get(const lern_rows *rows, size_t row, lern_text *cells);

/* Ignores case and outer spaces. The message for an unknown name lists the columns. */
LERN_API lern_status lern_rows_find_column(const lern_rows *rows, lern_text name, int *column);

#endif
