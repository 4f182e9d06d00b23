/* Statuses become exceptions, and long calls run without the GIL but still answer Ctrl-C. */
#include "core.h"

#include <errno.h>
#include <time.h>

/* Taking the GIL from a busy thread costs 5 ms. */
static const double SECONDS_BETWEEN_LOOKS = 0.1;

static PyObject *exception_for(lern_status status)
{
    switch (status) {
    case LERN_NO_MEMORY:
        return PyExc_MemoryError;
    case LERN_IO:
        return PyExc_OSError;
    case LERN_FOREIGN:
    case LERN_NEWER:
    case LERN_DAMAGED:
        return bad_file_error;
    default:
        return PyExc_ValueError;
    }
}

bool succeeded(lern_status status)
{
    if (status == LERN_OK)
        return true;
    /* With errno, OSError becomes FileNotFoundError and the like. The message tells if it is still the cause.
     */
    const int cause = errno;
    const bool has_cause = status == LERN_IO && strstr(lern_error(), strerror(cause));
    PyObject *message = new_text(lern_text_of(lern_error()));
    OWNED *details = has_cause ? Py_BuildValue("iN", cause, message) : message;
    if (details)
        PyErr_SetObject(exception_for(status), details);
    return false;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool tell(PyObject *progress, unsigned long long done, unsigned long long total)
{
    OWNED *result = PyObject_CallFunction(progress, "KK", done, total);
    return result != NULL;
}

static bool look_up_from_work(void *context, uint64_t done, uint64_t total)
{
    long_call *call = context;
    const bool tells_of_end = call->progress && total > 0 && done == total;
    if (call->raised || (now() < call->next_look && !tells_of_end))
        return !call->raised;
    PyEval_RestoreThread(call->thread);
    call->raised = PyErr_CheckSignals() != 0 || (call->progress && !tell(call->progress, done, total));
    call->thread = PyEval_SaveThread();
    call->next_look = now() + SECONDS_BETWEEN_LOOKS;
    return !call->raised;
}

int as_call(PyObject *object, void *address)
{
    long_call *call = address;
    *call = (long_call){.run = {.progress = look_up_from_work, .context = call}};
    if (!PyArg_ParseTuple(object, "IO", &call->run.threads, &call->progress))
        return false;
    if (call->progress == Py_None) {
        call->progress = NULL;
        call->next_look = now() + SECONDS_BETWEEN_LOOKS;
    }
    return true;
}

void call_begin(long_call *call)
{
    call->thread = PyEval_SaveThread();
}

bool call_end(long_call *call, lern_status status)
{
    PyEval_RestoreThread(call->thread); /* which keeps errno */
    return !call->raised && succeeded(status);
}
