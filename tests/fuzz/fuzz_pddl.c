/* A domain, a problem and a plan. */
#include "planning.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lern_text input = {(const char *)bytes, size};
    const lern_source domain = {"domain", take_piece(&input)};
    const lern_source task = {"problem", take_piece(&input)};
    lern_problem *problem = NULL;
    if (lern_problem_read_pddl(&problem, domain, task) == LERN_OK)
        use_problem(problem, size, take_piece(&input));
    lern_problem_free(problem);
    return 0;
}
