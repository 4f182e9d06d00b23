/* Cues that the caller works out, for tables and cue memories alike. */
#ifndef LERN_PYTHON_OUTSIDE_H
#define LERN_PYTHON_OUTSIDE_H

#include "core.h"

/* Reads a tuple of (float32 strengths, uint32 targets or None) as bytes, which are borrowed. The result owns
 * the room for `*cues`. */
static inline PyObject *outside_read(PyObject *given, const lern_outside_cue **cues, size_t *count)
{
    *count = (size_t)PyTuple_Size(given);
    if (*count == 0)
        return Py_NewRef(Py_None);
    lern_outside_cue *read;
    OWNED *room = new_room(&read, *count, sizeof *read);
    if (!room)
        return NULL;
    for (size_t i = 0; i < *count; i++) {
        const char *strengths, *targets;
        Py_ssize_t size, target_size;
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, (Py_ssize_t)i), "y#z#", &strengths, &size, &targets,
                              &target_size))
            return NULL;
        read[i] =
            (lern_outside_cue){(const void *)strengths, (const void *)targets, (size_t)size / sizeof(float)};
    }
    *cues = read;
    return Py_NewRef(room);
}

#endif
