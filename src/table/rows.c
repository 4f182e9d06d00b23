#include "table/rows.h"

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

lern_status lern_texts_add(lern_texts *texts, const lern_text *items, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += items[i].size;
    LERN_TRY(LERN_RESERVE(texts->bytes, texts->bytes.count + size));
    LERN_TRY(LERN_RESERVE(texts->ends, texts->ends.count + count));
    for (size_t i = 0; i < count; i++) {
        if (items[i].size)
            memcpy(texts->bytes.items + texts->bytes.count, items[i].bytes, items[i].size);
        texts->ends.items[texts->ends.count++] = texts->bytes.count += items[i].size;
    }
    return LERN_OK;
}

void lern_texts_free(lern_texts *texts)
{
    lern_free(texts->bytes.items);
    lern_free(texts->ends.items);
}

int lern_names_search(const lern_texts *names, lern_text name)
{
    for (size_t column = 0; column < names->ends.count; column++)
        if (lern_same_name(lern_texts_at(names, column), name))
            return (int)column;
    return -1;
}

lern_status lern_names_find(const lern_texts *names, lern_text name, int *column)
{
    *column = lern_names_search(names, name);
    if (*column >= 0)
        return LERN_OK;
    enum {
        LIST_BYTES = LERN_ERROR_BYTES / 2
    };
    char list[LERN_ERROR_BYTES];
    size_t used = 0, listed = 0;
    for (; listed < names->ends.count && used < LIST_BYTES; listed++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s\"%.*s\"", listed ? ", " : "",
                                 LERN_QUOTE(lern_texts_at(names, listed)));
    return lern_fail(LERN_INVALID, "there is no column \"%.*s\"; the columns are %.*s%s", LERN_QUOTE(name),
                     (int)used, list, listed < names->ends.count ? " and more" : "");
}

static lern_status add_names(lern_texts *kept, const lern_text *names, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        if (lern_text_valid_size(names[column]) != names[column].size)
            return lern_fail(LERN_INVALID, "the name of column %zu is not valid UTF-8", column + 1);
        const int earlier = lern_names_search(kept, names[column]);
        if (earlier >= 0)
            return lern_fail(LERN_INVALID, "columns %d and %zu are both named \"%.*s\"", earlier + 1,
                             column + 1, LERN_QUOTE(names[column]));
        LERN_TRY(lern_texts_add(kept, &names[column], 1));
    }
    return LERN_OK;
}

lern_status lern_rows_new(lern_rows **rows, const lern_text *names, size_t columns)
{
    *rows = NULL;
    if (columns == 0)
        return lern_fail(LERN_INVALID, "a table needs at least one column");
    if (columns > LERN_MAX_COLUMNS)
        return lern_fail(LERN_TOO_LARGE, "there are %zu columns, and the limit is %d", columns,
                         LERN_MAX_COLUMNS);
    lern_rows *made = lern_alloc_zeroed(1, sizeof *made);
    if (!made)
        return LERN_NO_MEMORY;
    const lern_status status = add_names(&made->names, names, columns);
    if (status == LERN_OK)
        *rows = made;
    else
        lern_rows_free(made);
    return status;
}

void lern_rows_free(lern_rows *rows)
{
    if (!rows)
        return;
    lern_texts_free(&rows->names);
    lern_texts_free(&rows->cells);
    lern_free(rows);
}

lern_status lern_rows_add(lern_rows *rows, const lern_text *cells)
{
    size_t room = LERN_MAX_ROW_BYTES;
    for (size_t column = 0; column < lern_rows_columns(rows); column++) {
        if (cells[column].size > room)
            return lern_fail(LERN_TOO_LARGE, "row %zu is longer than the limit of %d bytes",
                             lern_rows_count(rows) + 1, LERN_MAX_ROW_BYTES);
        room -= cells[column].size;
        if (lern_text_valid_size(cells[column]) != cells[column].size)
            return lern_fail(LERN_INVALID, "row %zu is not valid UTF-8 in column \"%.*s\"",
                             lern_rows_count(rows) + 1, LERN_QUOTE(lern_texts_at(&rows->names, column)));
    }
    return lern_texts_add(&rows->cells, cells, lern_rows_columns(rows));
}

size_t lern_rows_count(const lern_rows *rows)
{
    return rows->cells.ends.count / lern_rows_columns(rows);
}

void lern_rows_clear(lern_rows *rows)
{
    rows->cells.bytes.count = rows->cells.ends.count = 0;
}

void lern_rows_get(const lern_rows *rows, size_t row, lern_text *cells)
{
    for (size_t column = 0; column < lern_rows_columns(rows); column++)
        cells[column] = lern_rows_cell(rows, row, column);
}

lern_status lern_rows_find_column(const lern_rows *rows, lern_text name, int *column)
{
    return lern_names_find(&rows->names, name, column);
}
