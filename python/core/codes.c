/* Making patterns, at random or from images, and sizing a memory for them. */
#include "patterns.h"

FUNCTION(patterns_random)
{
    size_t count, units, ones;
    unsigned long long given_seed;
    if (!PyArg_ParseTuple(arguments, "O&O&O&K", as_size, &count, as_size, &units, as_size, &ones,
                          &given_seed))
        return NULL;
    uint64_t seed = given_seed;
    uint32_t *positions;
    long_call call = {0};
    if (!succeeded(lern_patterns_random(NULL, 0, units, ones, &seed)))
        return NULL;
    OWNED *room = new_room(&positions, count, ones * sizeof *positions);
    if (!room || !WITHOUT_GIL(&call, lern_patterns_random(positions, count, units, ones, &seed)))
        return NULL;
    return new_view(room, positions, count * ones * sizeof *positions);
}

/* ---- Sizing ---- */

/* For "O&": from the fields in order. */
static int as_design(PyObject *object, void *address)
{
    lern_design *design = address;
    int symmetric = 0;
    const bool read = PyArg_ParseTuple(object, "O&O&O&O&O&p", as_size, &design->inputs, as_size,
                                       &design->outputs, as_size, &design->question_ones, as_size,
                                       &design->answer_ones, as_size, &design->cue_ones, &symmetric);
    design->symmetric = symmetric;
    return read;
}

FUNCTION(design_forecast)
{
    lern_design design;
    size_t patterns;
    lern_forecast forecast;
    long_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_design, &design, as_size, &patterns) ||
        !WITHOUT_GIL(&call, lern_design_forecast(&design, patterns, &forecast)))
        return NULL;
    return Py_BuildValue("nddK", (Py_ssize_t)forecast.cue_ones, forecast.noise, forecast.load,
                         (unsigned long long)forecast.bytes);
}

FUNCTION(design_capacity)
{
    lern_design design;
    double noise;
    uint64_t patterns;
    long_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&d", as_design, &design, &noise) ||
        !WITHOUT_GIL(&call, lern_design_capacity(&design, noise, &patterns)))
        return NULL;
    return PyLong_FromUnsignedLongLong(patterns);
}

FUNCTION(design_fit)
{
    lern_design design;
    size_t patterns;
    double noise;
    long_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&d", as_design, &design, as_size, &patterns, &noise) ||
        !WITHOUT_GIL(&call, lern_design_fit(&design, patterns, noise)))
        return NULL;
    return Py_BuildValue("nn", (Py_ssize_t)design.inputs, (Py_ssize_t)design.question_ones);
}

FUNCTION(paper_ones)
{
    size_t units;
    return PyArg_ParseTuple(arguments, "O&", as_size, &units) ? PyLong_FromSize_t(lern_paper_ones(units))
                                                              : NULL;
}

FUNCTION(paper_pairs)
{
    size_t units, ones;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_size, &units, as_size, &ones))
        return NULL;
    return PyLong_FromUnsignedLongLong(lern_paper_pairs(units, ones));
}

/* ---- Masks ---- */

static const char MASKS[] = "lernmatrix.masks";

static void free_masks(PyObject *capsule)
{
    lern_masks_free(PyCapsule_GetPointer(capsule, MASKS));
}

static PyObject *own_masks(lern_masks *masks, bool made)
{
    PyObject *owner = made ? PyCapsule_New(masks, MASKS, free_masks) : NULL;
    if (!owner)
        lern_masks_free(masks);
    return owner;
}

static int as_masks(PyObject *capsule, void *masks)
{
    return (*(lern_masks **)masks = PyCapsule_GetPointer(capsule, MASKS)) != NULL;
}

/* For "O&": a BUFFER over an array of bytes, shaped (count, height, width, channels). */
static int as_pixels(PyObject *array, void *buffer)
{
    return PyObject_GetBuffer(array, buffer, PyBUF_ND) == 0;
}

static lern_images images_in(const Py_buffer *pixels)
{
    const Py_ssize_t *shape = pixels->shape;
    return (lern_images){pixels->buf, (size_t)shape[0], (size_t)shape[2], (size_t)shape[1], (size_t)shape[3]};
}

FUNCTION(masks_learn)
{
    BUFFER pixels = {0};
    lern_mask_options options = LERN_MASK_OPTIONS_INIT;
    size_t rounds;
    unsigned long long seed;
    long_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&KO&", as_pixels, &pixels, as_size, &options.side, as_size,
                          &options.cells, as_size, &rounds, &seed, as_call, &call))
        return NULL;
    options.rounds = (unsigned)Py_MIN(rounds, UINT_MAX);
    options.seed = seed;
    options.run = call.run;
    const lern_images images = images_in(&pixels);
    lern_masks *masks = NULL;
    const bool made = WITHOUT_GIL(&call, lern_masks_learn(&masks, &images, &options));
    return own_masks(masks, made);
}

FUNCTION(masks_from_cells)
{
    BUFFER pixels = {0};
    size_t height, width;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", as_pixels, &pixels, as_size, &height, as_size, &width))
        return NULL;
    const lern_images cells = images_in(&pixels);
    lern_masks *masks = NULL;
    const bool made = succeeded(lern_masks_from_cells(&masks, &cells, width, height));
    return own_masks(masks, made);
}

FUNCTION(masks_describe)
{
    lern_masks *masks;
    if (!PyArg_ParseTuple(arguments, "O&", as_masks, &masks))
        return NULL;
    lern_masks_info info;
    lern_masks_describe(masks, &info);
    const lern_images *cells = &info.cells;
    return Py_BuildValue("nnny#", (Py_ssize_t)info.masks, (Py_ssize_t)info.units, (Py_ssize_t)cells->width,
                         cells->pixels,
                         (Py_ssize_t)(cells->count * cells->width * cells->height * cells->channels));
}

FUNCTION(masks_encode)
{
    lern_masks *masks;
    BUFFER pixels = {0};
    BUFFER positions = {0};
    long_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&w*O&", as_masks, &masks, as_pixels, &pixels, &positions, as_call,
                          &call))
        return NULL;
    const lern_images images = images_in(&pixels);
    if (!WITHOUT_GIL(&call, lern_masks_encode(masks, &images, &call.run, positions.buf)))
        return NULL;
    return Py_NewRef(Py_None);
}

FUNCTION(masks_decode)
{
    lern_masks *masks;
    PATTERNS pattern = {0};
    BUFFER pixels = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&w*", as_masks, &masks, as_patterns, &pattern, &pixels) ||
        !succeeded(lern_masks_decode(masks, lern_patterns_at(&pattern.all, 0), pixels.buf)))
        return NULL;
    return Py_NewRef(Py_None);
}

PyMethodDef code_functions[] = {LISTED(patterns_random), LISTED(design_forecast),  LISTED(design_capacity),
                                LISTED(design_fit),      LISTED(paper_ones),       LISTED(paper_pairs),
                                LISTED(masks_learn),     LISTED(masks_from_cells), LISTED(masks_describe),
                                LISTED(masks_encode),    LISTED(masks_decode),     {0}};
