#include "solve/productions.h"

lern_subvectors lern_subvectors_copy(lern_region *region, lern_subvectors given)
{
    if (given.count && !given.cells)
        lern_region_fail(region, LERN_INVALID, "%zu sub-vectors are given, but their cells are NULL",
                         given.count);
    if (given.count >= LERN_ABSENT)
        lern_region_fail(region, LERN_TOO_LARGE, "a state has over a billion sub-vectors");
    uint32_t *cells = lern_region_copy(region, given.cells, given.count, sizeof *cells);
    return (lern_subvectors){cells, lern_sort_unique(cells, given.count)};
}

bool lern_subvectors_include(lern_subvectors all, lern_subvectors some)
{
    size_t found = 0;
    for (size_t i = 0; i < all.count && found < some.count; i++)
        found += all.cells[i] == some.cells[found];
    return found == some.count;
}

size_t lern_subvectors_exchange(lern_subvectors state, const lern_association *association, uint32_t *cells)
{
    const lern_subvectors before = association->before, after = association->after;
    size_t count = 0, added = 0;
    for (size_t i = 0, removed = 0; i < state.count; i++) {
        const uint32_t cell = state.cells[i];
        while (added < after.count && after.cells[added] <= cell)
            cells[count++] = after.cells[added++];
        while (removed < before.count && before.cells[removed] < cell)
            removed++;
        if ((removed == before.count || before.cells[removed] != cell) &&
            (count == 0 || cells[count - 1] != cell))
            cells[count++] = cell;
    }
    while (added < after.count)
        cells[count++] = after.cells[added++];
    return count;
}

uint32_t lern_subvector_atom(lern_ground_task *task, lern_tuples *atoms, uint32_t cell)
{
    const uint32_t atom = lern_tuples_add(task->region, atoms, (lern_list){&cell, 1});
    return atom < task->atoms.count ? atom : lern_task_add_atom(task, 0, false);
}

uint32_t lern_subvectors_condition(lern_ground_task *task, lern_tuples *atoms, lern_subvectors all,
                                   lern_numbers *stack)
{
    for (size_t i = 0; i < all.count; i++)
        LERN_PUSH(task->region, *stack, lern_subvector_atom(task, atoms, all.cells[i]));
    return lern_task_all_of(task, stack, 0);
}

void lern_associations_ground(lern_ground_task *task, lern_tuples *atoms,
                              const lern_association *associations, size_t count)
{
    lern_numbers stack = {0};
    for (uint32_t number = 0; number < count; number++) {
        const lern_subvectors before = associations[number].before, after = associations[number].after;
        const uint32_t condition = lern_subvectors_condition(task, atoms, before, &stack);
        for (size_t i = 0; i < before.count; i++)
            lern_task_add_change(task, LERN_ABSENT | lern_subvector_atom(task, atoms, before.cells[i]),
                                 LERN_ALWAYS);
        for (size_t i = 0; i < after.count; i++)
            lern_task_add_change(task, lern_subvector_atom(task, atoms, after.cells[i]), LERN_ALWAYS);
        lern_task_add_rule(task, condition, 1, number);
    }
}
