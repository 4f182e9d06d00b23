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
    size_t k;
    const char *method;
    lern_similarity similarity;
    if (!PyArg_ParseTuple(arguments, "O&O&O&s", as_features, &features, as_texts, &names, as_size, &k,
                          &method) ||
        !succeeded(lern_similarity_parse(&similarity, method)))
        return NULL;
    lern_hit *hits;
    OWNED *room = new_room(&hits, k, sizeof *hits);
    if (!room || !succeeded(lern_features_rank(features, names.items, names.count, &similarity, k, hits)))
        return NULL;
    return new_view(room, hits, k * sizeof *hits);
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

/* The objects come as patterns of three numbers each. */
FUNCTION(scene_encode)
{
    lern_scene_code code;
    PATTERNS objects = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_scene_code, &code, as_patterns, &objects))
        return NULL;
    uint32_t *positions;
    size_t count;
    OWNED *room = new_room(&positions, code.objects, sizeof *positions);
    if (!room || !succeeded(lern_scene_encode(&code, (const void *)objects.all.positions, positions, &count)))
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
