/* Named features and scenes as patterns. */
#include "patterns.h"
#include "texts.h"

static const char FEATURES[] = "lernmatrix.features";

static void free_features(PyObject *capsule)
{
    lern_features_free(PyCapsule_GetPointer(capsule, FEATURES));
}

static int as_features(PyObject *capsule, void *features)
{
    return (*(lern_features **)features = PyCapsule_GetPointer(capsule, FEATURES)) != NULL;
}

/* The categories' features lie end to end, and `sizes` says how many each has. */
FUNCTION(features_learn)
{
    TEXTS names = {0};
    PyObject *sizes;
    if (!PyArg_ParseTuple(arguments, "O&O!", as_texts, &names, &PyList_Type, &sizes))
        return NULL;
    const size_t count = (size_t)PyList_Size(sizes);
    lern_category *categories;
    OWNED *room = new_room(&categories, count, sizeof *categories);
    for (size_t i = 0, start = 0; room && i < count; start += categories[i++].count)
        categories[i] =
            (lern_category){names.items + start, PyLong_AsSize_t(PyList_GetItem(sizes, (Py_ssize_t)i))};
    lern_features *features;
    if (!room || !succeeded(lern_features_learn(&features, categories, count)))
        return NULL;
    PyObject *owner = PyCapsule_New(features, FEATURES, free_features);
    if (!owner)
        lern_features_free(features);
    return owner ? Py_BuildValue("Nn", owner, (Py_ssize_t)lern_features_units(features)) : NULL;
}

FUNCTION(features_encode)
{
    lern_features *features;
    TEXTS names = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_features, &features, as_texts, &names))
        return NULL;
    uint32_t *positions;
    OWNED *room = new_room(&positions, names.count, sizeof *positions);
    if (!room || !succeeded(lern_features_encode(features, names.items, names.count, positions)))
        return NULL;
    return new_view(room, positions, names.count * sizeof *positions);
}

FUNCTION(features_decode)
{
    lern_features *features;
    PATTERNS given = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_features, &features, as_patterns, &given))
        return NULL;
    const lern_pattern pattern = lern_patterns_at(&given.all, 0);
    lern_text *names;
    OWNED *room = new_room(&names, pattern.count, sizeof *names);
    OWNED *list = room && succeeded(lern_features_decode(features, pattern, names)) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < pattern.count; i++)
        if (!append(list, new_text(names[i])))
            return NULL;
    return Py_XNewRef(list);
}

FUNCTION(features_rank)
{
    lern_features *features;
    TEXTS names = {0};
    PyObject *categories;
    size_t k;
    const char *method;
    lern_similarity similarity;
    if (!PyArg_ParseTuple(arguments, "O&O!O&O&s", as_features, &features, &PyTuple_Type, &categories,
                          as_texts, &names, as_k, &k, &method) ||
        !succeeded(lern_similarity_parse(&similarity, method)))
        return NULL;
    k = Py_MIN(k, (size_t)Py_SIZE(categories) + 1);
    lern_hit *hits;
    OWNED *room = new_room(&hits, k, sizeof *hits);
    if (!room || !succeeded(lern_features_rank(features, names.items, names.count, &similarity, k, hits)))
        return NULL;
    OWNED *list = PyObject_CallNoArgs(hits_type);
    OWNED *column = list ? PyUnicode_FromString("category") : NULL;
    for (size_t i = 0; column && i < k && hits[i].row >= 0; i++)
        if (!append(list, new_named_hit(hits[i].row, Py_XNewRef(PyTuple_GetItem(categories, hits[i].row)),
                                        hits[i].score, column)))
            return NULL;
    return column ? Py_NewRef(list) : NULL;
}

/* ---- Scenes ---- */

static int as_scene_code(PyObject *object, void *address)
{
    lern_scene_code *code = address;
    return PyArg_ParseTuple(object, "O&O&O&O&", as_size, &code->objects, as_size, &code->kinds, as_size,
                            &code->columns, as_size, &code->rows);
}

FUNCTION(scene_cells)
{
    lern_scene_code code;
    size_t cells;
    if (!PyArg_ParseTuple(arguments, "O&", as_scene_code, &code) ||
        !succeeded(lern_scene_cells(&code, &cells)))
        return NULL;
    return PyLong_FromSize_t(cells);
}

static bool refuse_scene(const lern_scene_code *code)
{
    PyErr_Format(PyExc_ValueError, "a scene is %zu objects, each a (kind, column, row) or None",
                 code->objects);
    return false;
}

static bool read_object(const lern_scene_code *code, PyObject *given, lern_scene_object *object)
{
    *object = (lern_scene_object){.kind = LERN_NO_OBJECT};
    if (given == Py_None)
        return true;
    uint32_t *const fields[] = {&object->kind, &object->column, &object->row};
    OWNED *place = PySequence_Check(given) ? PySequence_Tuple(given) : PyTuple_New(0);
    if (!place)
        return false;
    if (Py_SIZE(place) != 3)
        return refuse_scene(code);
    for (Py_ssize_t i = 0; i < 3; i++) {
        size_t number;
        if (!as_size(PyTuple_GetItem(place, i), &number))
            return false;
        *fields[i] = (uint32_t)Py_MIN(number, LERN_NO_OBJECT - 1); /* which is still out of range */
    }
    return true;
}

FUNCTION(scene_encode)
{
    lern_scene_code code;
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "O&O", as_scene_code, &code, &given))
        return NULL;
    OWNED *places = PySequence_Tuple(given);
    if (!places || ((size_t)Py_SIZE(places) != code.objects && !refuse_scene(&code)))
        return NULL;
    lern_scene_object *objects;
    uint32_t *positions;
    size_t count;
    OWNED *object_room = new_room(&objects, code.objects, sizeof *objects);
    OWNED *room = object_room ? new_room(&positions, code.objects, sizeof *positions) : NULL;
    for (size_t i = 0; room && i < code.objects; i++)
        if (!read_object(&code, PyTuple_GetItem(places, (Py_ssize_t)i), &objects[i]))
            return NULL;
    if (!room || !succeeded(lern_scene_encode(&code, objects, positions, &count)))
        return NULL;
    return new_view(room, positions, count * sizeof *positions);
}

FUNCTION(scene_decode)
{
    lern_scene_code code;
    PATTERNS given = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_scene_code, &code, as_patterns, &given))
        return NULL;
    lern_scene_object *objects;
    OWNED *room = new_room(&objects, code.objects, sizeof *objects);
    if (!room || !succeeded(lern_scene_decode(&code, lern_patterns_at(&given.all, 0), objects)))
        return NULL;
    return new_view(room, objects, code.objects * sizeof *objects);
}

PyMethodDef feature_functions[] = {
    LISTED(features_learn), LISTED(features_encode), LISTED(features_decode), LISTED(features_rank),
    LISTED(scene_cells),    LISTED(scene_encode),    LISTED(scene_decode),    {0}};
