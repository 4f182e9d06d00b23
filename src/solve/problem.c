#include "solve/problem.h"

#include "solve/source.h"

typedef struct reading {
    lern_problem *problem;
    void (*read)(lern_problem *, const void *);
    const void *input;
} reading;

static void read_problem(void *context)
{
    const reading *r = context;
    r->read(r->problem, r->input);
}

lern_status lern_problem_make(lern_problem **problem, void (*read)(lern_problem *, const void *),
                              const void *input)
{
    *problem = lern_alloc_zeroed(1, sizeof **problem);
    if (!*problem)
        return LERN_NO_MEMORY;
    const lern_status status =
        lern_region_run(&(*problem)->region, read_problem, &(reading){*problem, read, input});
    if (status != LERN_OK) {
        lern_problem_free(*problem);
        *problem = NULL;
    }
    return status;
}

void lern_problem_free(lern_problem *problem)
{
    if (problem)
        lern_region_free(&problem->region);
    lern_free(problem);
}

void lern_problem_ground(const lern_problem *problem, lern_region *region, lern_ground_task *task,
                         lern_numbers *labels, bool whole_world)
{
    lern_task_init(task, region);
    problem->language->ground(problem->model, task, labels);
    lern_task_simplify(task, whole_world);
}

typedef struct validation {
    lern_region region;
    const lern_problem *problem;
    lern_source plan;
    lern_verdict *verdict;
} validation;

static void validate(void *context)
{
    validation *v = context;
    v->problem->language->replay(v->problem->model, &v->region, lern_source_load(&v->region, v->plan, "plan"),
                                 v->verdict);
}

lern_status lern_plan_validate(lern_verdict *verdict, const lern_problem *problem, lern_source plan,
                               const lern_solve_options *options)
{
    validation v = {.problem = problem, .plan = plan, .verdict = verdict};
    *verdict = (lern_verdict){0};
    LERN_TRY(lern_region_limit(&v.region, options));
    const lern_status status = lern_region_run(&v.region, validate, &v);
    lern_region_free(&v.region);
    return status;
}
