/* Planning, from each row's two paths: a domain and a problem. The answers are the plans' costs. */
#include "timer.h"

#include <stdlib.h>

static int64_t cost_of_solving(const char *domain, const char *task, double seconds)
{
    const lern_solve_options options = {LERN_OPTIONS_VERSION, .time_limit = seconds};
    lern_problem *problem = NULL;
    lern_plan *plan = NULL;
    check(lern_problem_read_pddl(&problem, (lern_source){domain}, (lern_source){task}));
    check(lern_solve(&plan, problem, &options));
    const int64_t cost = plan->outcome == LERN_SOLVED ? (int64_t)plan->cost : -1;
    lern_plan_free(plan);
    lern_problem_free(problem);
    return cost;
}

void time_solve(char **arguments)
{
    const sheet paths = read_sheet(arguments[0]);
    const double seconds = (double)number_of(arguments[1]);
    lern_hit *costs = zeroed(paths.rows, sizeof *costs);
    while (next_lap()) {
        start_clock();
        for (size_t row = 0; row < paths.rows; row++)
            costs[row].row =
                cost_of_solving(paths.cells[2 * row].bytes, paths.cells[2 * row + 1].bytes, seconds);
        stop_clock();
    }
    put_hits(costs, paths.rows, 1);
    free(costs);
}
