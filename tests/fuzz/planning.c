#include "planning.h"

void use_problem(const lern_problem *problem, size_t choice, lern_text steps)
{
    const lern_solve_options options = {LERN_OPTIONS_VERSION,
                                        (lern_search)(choice % (LERN_SEARCH_OPTIMAL + 1)), .time_limit = 0.02,
                                        .memory_limit = 64 << 20};
    lern_plan *plan = NULL, *other = NULL;
    lern_verdict verdict;
    char *svg = NULL;
    const bool validated =
        lern_plan_validate(&verdict, problem, (lern_source){"plan", steps}, &options) == LERN_OK;
    if (lern_solve(&plan, problem, &options) != LERN_OK)
        return;
    expect(plan->outcome != LERN_UNSOLVABLE || !validated || !verdict.valid,
           "an unsolvable problem has a plan");
    lern_solve_options plainly = options;
    plainly.search = LERN_SEARCH_BREADTH;
    if (plan->outcome == LERN_UNSOLVABLE && lern_solve(&other, problem, &plainly) == LERN_OK)
        expect(other->outcome != LERN_SOLVED, "one search solves what another proved unsolvable");
    (void)lern_frames_draw(&svg, problem, plan);
    lern_frames_free(svg);
    lern_plan_free(plan);
    lern_plan_free(other);
}
