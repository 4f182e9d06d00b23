/* A table, pattern memory or cue memory, as Python owns it.
 *
 * The library locks each call, but text that it lends lives only until the next change, and closing needs
 * everyone out. So a function holds its handle throughout: with other readers, or alone to change it. */
#ifndef LERN_PYTHON_HANDLE_H
#define LERN_PYTHON_HANDLE_H

#include "core.h"

/* The GIL guards these fields. */
typedef struct handle {
    PyObject base;
    lern_kind kind;
    void *memory;    /* NULL once closed */
    PyObject *names; /* a table's columns, as a tuple */
    int id_column;
    unsigned readers;
    bool changing;
    unsigned wanted_in; /* the generation of the process in which a change is waiting, or 0 */
} handle;

extern PyType_Spec handle_spec;
extern PyObject *handle_type;

/* Takes over `memory`, which may be NULL unless it was `made`. If not, it is freed, and this fails. */
PyObject *new_handle(lern_kind kind, void *memory, bool made);

/* For "O&": a borrowed `handle *`. */
int as_handle(PyObject *object, void *address);

typedef struct hold {
    handle *read, *changed;
    struct hold *outer; /* this thread's previous one */
} hold;

/* Waits for both at once, of which either may be NULL. It fails if one is closed, or on Ctrl-C. */
bool hold_take(hold *held, handle *read, handle *changed);
void hold_release(hold *held);

#define HOLD __attribute__((cleanup(hold_release))) hold

#endif
