/* Rows waiting to be learnt. */
#ifndef LERN_TABLE_ROWS_H
#define LERN_TABLE_ROWS_H

#include "base/alloc.h"

#include <lern/rows.h>

/* Texts laid end to end. Start from {0}. */
typedef struct lern_texts {
    LERN_ARRAY(char) bytes;
    LERN_ARRAY(uint64_t) ends;
} lern_texts;

/* Appends all of them or none. */
lern_status lern_texts_add(lern_texts *texts, const lern_text *items, size_t count);
void lern_texts_free(lern_texts *texts);

/* Where text `index` starts. One past the last is allowed. */
static inline size_t lern_texts_start(const lern_texts *texts, size_t index)
{
    return index ? texts->ends.items[index - 1] : 0;
}

static inline lern_text lern_texts_at(const lern_texts *texts, size_t index)
{
    const size_t start = lern_texts_start(texts, index);
    return (lern_text){texts->bytes.items + start, texts->ends.items[index] - start};
}

/* The place of a column's name, ignoring case and outer spaces, or -1. */
int lern_names_search(const lern_texts *names, lern_text name);

/* The same, but an unknown name fails with a message that lists the columns. */
lern_status lern_names_find(const lern_texts *names, lern_text name, int *column);

struct lern_rows {
    lern_texts names, cells;
};

static inline size_t lern_rows_columns(const lern_rows *rows)
{
    return rows->names.ends.count;
}

static inline lern_text lern_rows_cell(const lern_rows *rows, size_t row, size_t column)
{
    return lern_texts_at(&rows->cells, row * lern_rows_columns(rows) + column);
}

#endif
