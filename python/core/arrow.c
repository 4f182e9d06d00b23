/* Strings read in place through Arrow's C stream interface, whose specification fixes these three layouts. */
#include "texts.h"

typedef struct arrow_schema {
    const char *format, *name, *metadata;
    int64_t flags, child_count;
    void *children, *dictionary;
    void (*release)(struct arrow_schema *);
    void *private_data;
} arrow_schema;

typedef struct arrow_array {
    int64_t length, null_count, offset, buffer_count, child_count;
    const void **buffers;
    void *children, *dictionary;
    void (*release)(struct arrow_array *);
    void *private_data;
} arrow_array;

typedef struct arrow_stream {
    int (*get_schema)(struct arrow_stream *, arrow_schema *);
    int (*get_next)(struct arrow_stream *, arrow_array *);
    const char *(*get_last_error)(struct arrow_stream *);
    void (*release)(struct arrow_stream *);
    void *private_data;
} arrow_stream;

/* A short string lies in its view, straight after its size. */
typedef struct string_view {
    int32_t size;
    char prefix[4];
    int32_t buffer, offset;
} string_view;

typedef enum layout {
    OFFSETS_32,
    OFFSETS_64,
    VIEWS,
    LAYOUTS
} layout;

static const char *const FORMATS[LAYOUTS] = {"u", "U", "vu"};

static lern_text text_at(const arrow_array *array, layout kind, int64_t at)
{
    const uint8_t *present = array->buffers[0];
    if (present && !(present[at / 8] >> at % 8 & 1))
        return (lern_text){0};
    if (kind == VIEWS) {
        const string_view *view = (const string_view *)array->buffers[1] + at;
        const bool is_inline = (size_t)view->size <= sizeof *view - sizeof view->size;
        return (lern_text){is_inline ? (const char *)view + sizeof view->size
                                     : (const char *)array->buffers[2 + view->buffer] + view->offset,
                           (size_t)view->size};
    }
    const int32_t *narrow = array->buffers[1];
    const int64_t *wide = array->buffers[1];
    const int64_t start = kind == OFFSETS_32 ? narrow[at] : wide[at];
    const int64_t end = kind == OFFSETS_32 ? narrow[at + 1] : wide[at + 1];
    return (lern_text){end > start ? (const char *)array->buffers[2] + start : NULL, (size_t)(end - start)};
}

static void free_array(PyObject *capsule)
{
    arrow_array *array = PyCapsule_GetPointer(capsule, NULL);
    if (array->release)
        array->release(array);
    PyMem_Free(array);
}

/* An empty array that lives as long as the column. */
static arrow_array *new_array(texts *column)
{
    arrow_array *array = PyMem_Calloc(1, sizeof *array);
    PyObject *owner = array ? PyCapsule_New(array, NULL, free_array) : PyErr_NoMemory();
    if (!owner)
        PyMem_Free(array);
    return append(column->owners, owner) ? array : NULL;
}

static bool stream_failed(arrow_stream *stream)
{
    const char *cause = stream->get_last_error(stream);
    PyErr_Format(PyExc_ValueError, "cannot read an Arrow column: %s", cause ? cause : "no cause was given");
    return false;
}

static bool read_layout(arrow_stream *stream, layout *kind)
{
    arrow_schema schema;
    if (stream->get_schema(stream, &schema) != 0)
        return stream_failed(stream);
    for (*kind = 0; *kind < LAYOUTS && strcmp(schema.format, FORMATS[*kind]) != 0;)
        ++*kind;
    schema.release(&schema);
    if (*kind == LAYOUTS)
        PyErr_SetString(PyExc_TypeError, "an Arrow column does not hold strings");
    return *kind < LAYOUTS;
}

bool texts_read_arrow(texts *column, PyObject *capsule)
{
    arrow_stream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    layout kind;
    if (!stream || !read_layout(stream, &kind))
        return false;
    for (arrow_array *array; (array = new_array(column));) {
        if (stream->get_next(stream, array) != 0)
            return stream_failed(stream);
        if (!array->release)
            return true;
        lern_text *items = texts_extend(column, (size_t)array->length);
        if (!items)
            return false;
        for (int64_t i = 0; i < array->length; i++)
            items[i] = text_at(array, kind, array->offset + i);
    }
    return false;
}
