/* What every kind of memory can do: be saved, opened, packed into bytes and merged. */
#include "handle.h"

#define BY_KIND(kind, verb, ...)                                                                             \
    ((kind) == LERN_KIND_TABLE      ? lern_table_##verb(__VA_ARGS__)                                         \
     : (kind) == LERN_KIND_PATTERNS ? lern_memory_##verb(__VA_ARGS__)                                        \
                                    : lern_cues_##verb(__VA_ARGS__))

FUNCTION(open_file)
{
    const char *path;
    lern_kind kind;
    long_call call = {0};
    if (!PyArg_ParseTuple(arguments, "y", &path) || !WITHOUT_GIL(&call, lern_kind_of_file(&kind, path)))
        return NULL;
    void *memory = NULL;
    const bool made = WITHOUT_GIL(&call, BY_KIND(kind, open, (void *)&memory, path));
    PyObject *opened = new_handle(kind, memory, made);
    return opened ? Py_BuildValue("iN", kind, opened) : NULL;
}

FUNCTION(check_file)
{
    const char *path;
    long_call call;
    if (!PyArg_ParseTuple(arguments, "yO&", &path, as_call, &call) ||
        !WITHOUT_GIL(&call, lern_check_file(path, &call.run)))
        return NULL;
    return Py_NewRef(Py_None);
}

FUNCTION(save)
{
    handle *self;
    const char *path;
    long_call call;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&yO&", as_handle, &self, &path, as_call, &call) ||
        !hold_take(&held, self, NULL) ||
        !WITHOUT_GIL(&call, BY_KIND(self->kind, save, self->memory, path, &call.run)))
        return NULL;
    return Py_NewRef(Py_None);
}

FUNCTION(pack)
{
    handle *self;
    long_call call;
    HOLD held = {0};
    __attribute__((cleanup(lern_bytes_free))) lern_bytes packed = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_handle, &self, as_call, &call) ||
        !hold_take(&held, self, NULL) ||
        !WITHOUT_GIL(&call, BY_KIND(self->kind, pack, self->memory, &packed, &call.run)))
        return NULL;
    return PyBytes_FromStringAndSize(packed.data, (Py_ssize_t)packed.size);
}

FUNCTION(unpack)
{
    int kind;
    BUFFER bytes = {0};
    if (!PyArg_ParseTuple(arguments, "iy*", &kind, &bytes))
        return NULL;
    void *memory = NULL;
    long_call call = {0};
    const bool made =
        WITHOUT_GIL(&call, BY_KIND(kind, unpack, (void *)&memory, bytes.buf, (size_t)bytes.len));
    return new_handle((lern_kind)kind, memory, made);
}

static lern_status merge_memories(const handle *self, const handle *other, const lern_run *run)
{
    if (self->kind == LERN_KIND_TABLE)
        return lern_table_merge(self->memory, other->memory, run);
    if (self->kind == LERN_KIND_PATTERNS)
        return lern_memory_merge(self->memory, other->memory);
    return lern_cues_merge(self->memory, other->memory, run);
}

FUNCTION(merge)
{
    handle *self, *other;
    long_call call;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&", as_handle, &self, as_handle, &other, as_call, &call) ||
        !hold_take(&held, other, self) || !WITHOUT_GIL(&call, merge_memories(self, other, &call.run)))
        return NULL;
    return Py_NewRef(Py_None);
}

PyMethodDef stored_functions[] = {LISTED(open_file), LISTED(check_file), LISTED(save), LISTED(pack),
                                  LISTED(unpack),    LISTED(merge),      {0}};
