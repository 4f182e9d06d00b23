/* A picture world and a plan. */
#include "planning.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lern_text input = {(const char *)bytes, size};
    lern_problem *problem = NULL;
    if (lern_problem_read_scene(&problem, (lern_source){"scene", take_piece(&input)}) == LERN_OK)
        use_problem(problem, size, take_piece(&input));
    lern_problem_free(problem);
    return 0;
}
