/* Columns of text, borrowed from Python strings or from Arrow's buffers. They may be read without the GIL. */
#ifndef LERN_PYTHON_TEXTS_H
#define LERN_PYTHON_TEXTS_H

#include "core.h"

typedef struct texts {
    lern_text *items;
    size_t count;
    PyObject *owners; /* a list of what the items lie in */
} texts;

/* `source` is a sequence of cells, or the capsule of an Arrow stream of strings. A blank is the empty text.
 * Start from all zeros, and release it even after a failure. */
bool texts_read(texts *column, PyObject *source);
bool texts_read_arrow(texts *column, PyObject *capsule);
void texts_release(texts *column);

/* The same for "O&". */
static inline int as_texts(PyObject *source, void *column)
{
    return texts_read(column, source);
}

/* Adds room for `more` items, and gives the first of them. */
lern_text *texts_extend(texts *column, size_t more);

typedef struct grid {
    texts *columns;
    size_t width, height;
} grid;

/* The same for a list of such sources, which must be equally long. */
bool grid_read(grid *cells, PyObject *sources);
void grid_release(grid *cells);

/* Copies named columns for the library. Free `*rows` even after a failure. */
bool rows_read(lern_rows **rows, PyObject *names, PyObject *sources);

static inline void rows_release(lern_rows **rows)
{
    lern_rows_free(*rows);
}

/* Raises the library's error as that of the item at `index`, which is a `noun` such as "row". */
bool failed_at(lern_status status, const char *noun, size_t index);

#define TEXTS __attribute__((cleanup(texts_release))) texts
#define GRID __attribute__((cleanup(grid_release))) grid
#define ROWS __attribute__((cleanup(rows_release))) lern_rows

/* Items that are handled between looks for Ctrl-C. */
#define ITEMS_IN_A_SPELL 65536

#endif
