#include "patterns.h"

static bool narrow(given_patterns *self, size_t count)
{
    const int64_t *wide = self->positions.buf;
    uint32_t *positions;
    if (!(self->narrowed = new_room(&positions, count, sizeof *positions)))
        return false;
    uint64_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        positions[i] = (uint32_t)wide[i];
        all_bits |= (uint64_t)wide[i];
    }
    self->all.positions = positions;
    for (size_t i = 0; all_bits > UINT32_MAX && i < count; i++)
        if (wide[i] != positions[i]) {
            PyErr_Format(PyExc_ValueError, "position %lld is out of range: positions count from 0",
                         (long long)wide[i]);
            return false;
        }
    return true;
}

static bool read_starts(given_patterns *self, PyObject *starts, size_t positions)
{
    if (PyObject_GetBuffer(starts, &self->starts, PyBUF_SIMPLE) != 0)
        return false;
    const uint64_t *offsets = self->starts.buf;
    const size_t count = (size_t)self->starts.len / sizeof *offsets;
    bool sound = count > 0 && offsets[count - 1] <= positions;
    for (size_t i = 1; i < count; i++)
        sound &= offsets[i - 1] <= offsets[i];
    if (!sound)
        PyErr_SetString(PyExc_ValueError, "indptr must rise, and end within the indices");
    self->all.starts = offsets;
    self->all.count = count - 1;
    return sound;
}

int as_patterns(PyObject *object, void *address)
{
    given_patterns *self = address;
    PyObject *positions, *starts;
    if (object == Py_None)
        return true;
    if (!PyArg_UnpackTuple(object, "patterns", 2, 2, &positions, &starts) ||
        PyObject_GetBuffer(positions, &self->positions, PyBUF_ND) != 0)
        return false;
    const Py_buffer *array = &self->positions;
    const size_t count = (size_t)(array->len / array->itemsize);
    self->given = true;
    self->all = (lern_patterns){array->buf, array->ndim == 2 ? (size_t)array->shape[0] : 1, NULL,
                                array->ndim == 2 ? (size_t)array->shape[1] : count};
    return (array->itemsize == sizeof(uint32_t) || narrow(self, count)) &&
           (starts == Py_None || read_starts(self, starts, count));
}

static bool read_plain_list(PyObject *list, uint32_t *positions, size_t *count)
{
    bool plain = (*count = (size_t)Py_SIZE(list)) <= MOST_PLAIN_POSITIONS;
    for (size_t i = 0; plain && i < *count; i++) {
        PyObject *item = PyList_GetItem(list, (Py_ssize_t)i);
        int overflow;
        const long position = PyLong_CheckExact(item) ? PyLong_AsLongAndOverflow(item, &overflow) : -1;
        plain = (unsigned long)position < LERN_MAX_UNITS;
        positions[i] = (uint32_t)position;
    }
    return plain;
}

bool read_plain_pattern(PyObject *object, uint32_t *positions, size_t *count)
{
    if (PyList_CheckExact(object))
        return read_plain_list(object, positions, count);
    BUFFER array = {0};
    if (PyObject_GetBuffer(object, &array, PyBUF_ND | PyBUF_FORMAT) != 0) {
        PyErr_Clear();
        return false;
    }
    /* NumPy starts the format with a sign unless the items are aligned and in the machine's byte order. */
    bool plain = array.ndim == 1 && (*count = (size_t)array.shape[0]) <= MOST_PLAIN_POSITIONS &&
                 strchr("iIlLqQ", array.format[0]);
    for (size_t i = 0; plain && i < *count; i++) {
        const uint64_t position = array.itemsize == sizeof(uint32_t) ? ((const uint32_t *)array.buf)[i]
                                                                     : ((const uint64_t *)array.buf)[i];
        plain = position < LERN_MAX_UNITS;
        positions[i] = (uint32_t)position;
    }
    return plain;
}

void patterns_release(given_patterns *self)
{
    PyBuffer_Release(&self->positions);
    PyBuffer_Release(&self->starts);
    Py_XDECREF(self->narrowed);
}
