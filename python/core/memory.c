/* Pattern memories. */
#include "handle.h"
#include "patterns.h"

FUNCTION(memory_new)
{
    size_t inputs, outputs;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_size, &inputs, as_size, &outputs))
        return NULL;
    lern_memory *memory = NULL;
    const bool made = succeeded(lern_memory_new(&memory, inputs, outputs));
    return new_handle(LERN_KIND_PATTERNS, memory, made);
}

FUNCTION(memory_set_limit)
{
    handle *self;
    size_t bytes;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", as_handle, &self, as_size, &bytes) ||
        !hold_take(&held, NULL, self))
        return NULL;
    lern_memory_set_limit(self->memory, bytes);
    return Py_NewRef(Py_None);
}

FUNCTION(memory_learn)
{
    handle *self;
    PATTERNS questions = {0};
    PATTERNS answers = {0};
    long_call call;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", as_handle, &self, as_patterns, &questions, as_patterns,
                          &answers, as_call, &call) ||
        !hold_take(&held, NULL, self) ||
        !WITHOUT_GIL(&call, lern_memory_learn(self->memory, &questions.all,
                                              answers.given ? &answers.all : NULL, &call.run)))
        return NULL;
    return Py_NewRef(Py_None);
}

static bool read_setting(PyObject *given, const char *name, uint32_t *setting)
{
    size_t value = 0;
    if (given != Py_None && !as_size(given, &value))
        return false;
    if (given != Py_None && (value == 0 || value > UINT32_MAX)) {
        PyErr_Format(PyExc_ValueError, "%s must be from 1 to %u, not %zu", name, UINT32_MAX, value);
        return false;
    }
    *setting = (uint32_t)value;
    return true;
}

/* For "O&": from (method, backward, k, threshold, cells, rounds), where a number may be None. */
static int as_options(PyObject *object, void *address)
{
    lern_memory_options *options = address;
    const char *rule;
    int backward;
    PyObject *given[4];
    uint32_t k, cells, rounds;
    *options = (lern_memory_options)LERN_MEMORY_OPTIONS_INIT;
    if (!PyArg_ParseTuple(object, "spOOOO", &rule, &backward, &given[0], &given[1], &given[2], &given[3]) ||
        !read_setting(given[0], "k", &k) || !read_setting(given[1], "threshold", &options->threshold) ||
        !read_setting(given[2], "cells", &cells) || !read_setting(given[3], "rounds", &rounds))
        return false;
    options->backward = backward;
    options->k = k;
    options->cells = cells;
    options->rounds = rounds ? rounds : options->rounds;
    return succeeded(lern_rule_parse(&options->rule, rule));
}

/* The room of the answers that were last dropped, for another call with as many cues. Fresh room
 * would add a quarter to the time of a batch, and a tenth to that of one cue. */
static lern_answers spare;

enum {
    MOST_SPARE_POSITIONS = 1 << 21
};

static lern_answers take_room(size_t cues)
{
    lern_answers room = {0};
    if (spare.count == cues) {
        room = spare;
        spare = (lern_answers){0};
    }
    return room;
}

static void drop_answers(lern_answers *answers)
{
    if (answers->capacity <= MOST_SPARE_POSITIONS && answers->start_capacity <= MOST_SPARE_POSITIONS) {
        lern_answers_free(&spare);
        spare = *answers;
    } else {
        lern_answers_free(answers);
    }
}

#define ANSWERS __attribute__((cleanup(drop_answers))) lern_answers

static void free_answers(PyObject *capsule)
{
    lern_answers *answers = PyCapsule_GetPointer(capsule, NULL);
    drop_answers(answers);
    PyMem_Free(answers);
}

/* Empty answers that a capsule owns, so that NumPy can use them where they lie. */
static PyObject *new_answers(lern_answers **answers)
{
    *answers = PyMem_Calloc(1, sizeof **answers);
    PyObject *owner = *answers ? PyCapsule_New(*answers, NULL, free_answers) : PyErr_NoMemory();
    if (!owner)
        PyMem_Free(*answers);
    return owner;
}

static PyObject *view_answers(PyObject *owner, const lern_answers *answers)
{
    const size_t starts = answers->starts ? answers->count + 1 : 0;
    const size_t size = starts ? answers->starts[answers->count] * sizeof(uint32_t) : 0;
    return Py_BuildValue("NNN", new_view(owner, answers->starts, starts * sizeof(uint64_t)),
                         new_view(owner, answers->positions, size), new_view(owner, answers->sums, size));
}

static size_t cue_units(const handle *self, bool backward)
{
    return backward ? lern_memory_outputs(self->memory) : lern_memory_inputs(self->memory);
}

/* The cue is a tuple for as_patterns, or else as the user gave it. That gives None unless it is plain, and
 * could not be a vector of zeros and ones. */
FUNCTION(memory_recall)
{
    handle *self;
    PyObject *given;
    lern_memory_options options;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&OO&", as_handle, &self, &given, as_options, &options) ||
        !hold_take(&held, self, NULL))
        return NULL;
    PATTERNS prepared = {0};
    uint32_t positions[MOST_PLAIN_POSITIONS];
    lern_pattern cue = {positions};
    if (PyTuple_Check(given)) {
        if (!as_patterns(given, &prepared))
            return NULL;
        cue = lern_patterns_at(&prepared.all, 0);
    } else if (!read_plain_pattern(given, positions, &cue.count) ||
               cue.count == cue_units(self, options.backward)) {
        return Py_NewRef(Py_None);
    }
    ANSWERS answers = take_room(1);
    long_call call = {0};
    if (!WITHOUT_GIL(&call, lern_memory_recall(self->memory, cue, &options, &answers)))
        return NULL;
    const lern_pattern answer = lern_answers_at(&answers, 0);
    /* NumPy takes a view more quickly than it does the bytearray itself. */
    const size_t size = answer.count * sizeof *answer.positions;
    OWNED *copy = PyByteArray_FromStringAndSize((const char *)answer.positions, (Py_ssize_t)size);
    return copy ? new_view(copy, PyByteArray_AsString(copy), size) : NULL;
}

FUNCTION(memory_recall_many)
{
    handle *self;
    PATTERNS cues = {0};
    lern_memory_options options;
    long_call call;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", as_handle, &self, as_patterns, &cues, as_options, &options,
                          as_call, &call) ||
        !hold_take(&held, self, NULL))
        return NULL;
    options.run = call.run;
    lern_answers *answers;
    OWNED *owner = new_answers(&answers);
    if (owner)
        *answers = take_room(cues.all.count);
    if (!owner || !WITHOUT_GIL(&call, lern_memory_recall_many(self->memory, &cues.all, &options, answers)))
        return NULL;
    return view_answers(owner, answers);
}

FUNCTION(memory_weights)
{
    handle *self;
    size_t first, count;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&", as_handle, &self, as_size, &first, as_size, &count) ||
        !hold_take(&held, self, NULL))
        return NULL;
    lern_answers *rows;
    OWNED *owner = new_answers(&rows);
    long_call call = {0};
    if (!owner || !WITHOUT_GIL(&call, lern_memory_weights(self->memory, first, count, rows)))
        return NULL;
    return view_answers(owner, rows);
}

FUNCTION(memory_sums)
{
    handle *self;
    PATTERNS cue = {0};
    int backward;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&p", as_handle, &self, as_patterns, &cue, &backward) ||
        !hold_take(&held, self, NULL))
        return NULL;
    uint32_t *sums;
    PyObject *room = new_room(&sums, cue_units(self, !backward), sizeof *sums);
    long_call call = {0};
    if (room &&
        !WITHOUT_GIL(&call, lern_memory_sums(self->memory, lern_patterns_at(&cue.all, 0), backward, sums)))
        Py_CLEAR(room);
    return room;
}

FUNCTION(memory_familiarity)
{
    handle *self;
    PATTERNS questions = {0};
    PATTERNS answers = {0};
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&", as_handle, &self, as_patterns, &questions, as_patterns,
                          &answers) ||
        !hold_take(&held, self, NULL))
        return NULL;
    double *shares;
    OWNED *room = new_room(&shares, questions.all.count, sizeof *shares);
    long_call call = {0};
    if (!room || !WITHOUT_GIL(&call, lern_memory_familiarity(self->memory, &questions.all,
                                                             answers.given ? &answers.all : NULL, shares)))
        return NULL;
    return new_view(room, shares, questions.all.count * sizeof *shares);
}

FUNCTION(memory_shape)
{
    handle *self;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&", as_handle, &self) || !hold_take(&held, self, NULL))
        return NULL;
    return Py_BuildValue("nn", (Py_ssize_t)lern_memory_inputs(self->memory),
                         (Py_ssize_t)lern_memory_outputs(self->memory));
}

FUNCTION(memory_describe)
{
    handle *self;
    lern_memory_info info;
    long_call call = {0};
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&", as_handle, &self) || !hold_take(&held, self, NULL) ||
        !WITHOUT_GIL(&call, lern_memory_describe(self->memory, &info)))
        return NULL;
    return Py_BuildValue("nnKNddKdddK", (Py_ssize_t)info.inputs, (Py_ssize_t)info.outputs,
                         (unsigned long long)info.patterns, PyBool_FromLong(info.symmetric),
                         info.question_ones, info.answer_ones, (unsigned long long)info.weights, info.load,
                         info.half_cue_noise, info.whole_cue_noise, (unsigned long long)info.bytes);
}

PyMethodDef memory_functions[] = {LISTED(memory_new),
                                  LISTED(memory_set_limit),
                                  LISTED(memory_learn),
                                  LISTED(memory_recall),
                                  LISTED(memory_recall_many),
                                  LISTED(memory_weights),
                                  LISTED(memory_sums),
                                  LISTED(memory_familiarity),
                                  LISTED(memory_shape),
                                  LISTED(memory_describe),
                                  {0}};
