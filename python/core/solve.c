/* The solver. A problem is read afresh for each call, which costs little beside grounding it. */
#include "core.h"

static void release_problem(lern_problem **problem)
{
    lern_problem_free(*problem);
}

static void release_plan(lern_plan **plan)
{
    lern_plan_free(*plan);
}

#define PROBLEM __attribute__((cleanup(release_problem))) lern_problem
#define PLAN __attribute__((cleanup(release_plan))) lern_plan

/* For "O&": from (name, text or None). */
static int as_source(PyObject *object, void *address)
{
    lern_source *source = address;
    Py_ssize_t size = 0;
    const bool read = PyArg_ParseTuple(object, "yz#", &source->name, &source->text.bytes, &size);
    source->text.size = (size_t)size;
    return read;
}

/* For "O&": from (scene,) or (domain, task). */
static int as_problem(PyObject *object, void *problem)
{
    lern_source first, second = {0};
    long_call call = {0};
    return PyArg_ParseTuple(object, "O&|O&", as_source, &first, as_source, &second) &&
           WITHOUT_GIL(&call, second.name ? lern_problem_read_pddl(problem, first, second)
                                          : lern_problem_read_scene(problem, first));
}

/* For "O&": from (seconds, bytes). */
static int as_limits(PyObject *object, void *address)
{
    lern_solve_options *options = address;
    size_t bytes = 0;
    const bool read = PyArg_ParseTuple(object, "dO&", &options->time_limit, as_size, &bytes);
    options->memory_limit = bytes;
    return read;
}

static PyObject *list_steps(const lern_plan *plan)
{
    OWNED *steps = PyList_New((Py_ssize_t)plan->length);
    for (size_t i = 0; steps && i < plan->length; i++)
        if (!put(steps, i, new_text(lern_text_of(plan->steps[i].text))))
            return NULL;
    return Py_XNewRef(steps);
}

static PyObject *draw(const lern_problem *problem, const lern_plan *plan)
{
    char *svg = NULL;
    long_call call = {0};
    PyObject *text =
        WITHOUT_GIL(&call, lern_frames_draw(&svg, problem, plan)) ? new_text(lern_text_of(svg)) : NULL;
    lern_frames_free(svg);
    return text;
}

FUNCTION(solve)
{
    PROBLEM *problem = NULL;
    lern_solve_options options = LERN_SOLVE_OPTIONS_INIT;
    const char *search;
    int draws;
    long_call call;
    if (!PyArg_ParseTuple(arguments, "O&sO&pO&", as_problem, &problem, &search, as_limits, &options, &draws,
                          as_call, &call) ||
        !succeeded(lern_search_parse(&options.search, search)))
        return NULL;
    options.run = call.run;
    PLAN *plan = NULL;
    if (!WITHOUT_GIL(&call, lern_solve(&plan, problem, &options)))
        return NULL;
    OWNED *frames = draws ? draw(problem, plan) : Py_NewRef(Py_None);
    return frames ? Py_BuildValue("sNdKON", lern_outcome_name(plan->outcome), list_steps(plan), plan->cost,
                                  (unsigned long long)plan->expanded, frames,
                                  new_text(lern_text_of(plan->reason)))
                  : NULL;
}

FUNCTION(validate)
{
    PROBLEM *problem = NULL;
    lern_source plan;
    lern_solve_options options = LERN_SOLVE_OPTIONS_INIT;
    long_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", as_problem, &problem, as_source, &plan, as_limits, &options,
                          as_call, &call))
        return NULL;
    options.run = call.run;
    lern_verdict verdict;
    if (!WITHOUT_GIL(&call, lern_plan_validate(&verdict, problem, plan, &options)))
        return NULL;
    return Py_BuildValue("NdnN", PyBool_FromLong(verdict.valid), verdict.cost,
                         (Py_ssize_t)verdict.failed_step, new_text(lern_text_of(verdict.reason)));
}

PyMethodDef solve_functions[] = {LISTED(solve), LISTED(validate), {0}};
