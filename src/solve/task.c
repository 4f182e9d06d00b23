#include "solve/task.h"

void lern_task_init(lern_ground_task *task, lern_region *region)
{
    *task = (lern_ground_task){.region = region};
    lern_tuples_add(region, &task->conditions, (lern_list){0}); /* LERN_ALWAYS */
}

uint32_t lern_task_add_atom(lern_ground_task *task, uint32_t family, bool at_start)
{
    const uint32_t atom = (uint32_t)task->atoms.count;
    if (atom == LERN_ABSENT - 1)
        lern_region_fail(task->region, LERN_TOO_LARGE, "the problem has over a billion atoms");
    LERN_PUSH(task->region, task->atoms, {.family = family, .origin = atom, .at_start = at_start});
    return atom;
}

static lern_list pop_set(lern_numbers *stack, size_t first)
{
    if (stack->count == first)
        return (lern_list){0};
    const uint32_t count = lern_sort_unique(stack->items + first, stack->count - first);
    stack->count = first;
    return (lern_list){stack->items + first, count};
}

static bool contradicts_itself(lern_list literals)
{
    uint32_t present = 0;
    for (uint32_t i = 0; i < literals.count && literals.items[i] < LERN_CHOICE; i++) {
        if (literals.items[i] < LERN_ABSENT)
            continue;
        const uint32_t atom = lern_index_of(literals.items[i]);
        while (literals.items[present] < atom)
            present++;
        if (literals.items[present] == atom)
            return true;
    }
    return false;
}

uint32_t lern_task_all_of(lern_ground_task *task, lern_numbers *stack, size_t first)
{
    const lern_list literals = pop_set(stack, first);
    if (literals.count == 0)
        return LERN_ALWAYS;
    return contradicts_itself(literals) ? LERN_NEVER
                                        : lern_tuples_add(task->region, &task->conditions, literals);
}

bool lern_task_any_of(lern_ground_task *task, lern_numbers *stack, size_t first)
{
    lern_list conditions = pop_set(stack, first);
    if (conditions.count && conditions.items[conditions.count - 1] == LERN_NEVER)
        conditions.count--;
    if (conditions.count == 0)
        return false;
    if (conditions.count == 1 || conditions.items[0] == LERN_ALWAYS) {
        const lern_list literals = lern_literals(task, conditions.items[0]);
        for (uint32_t i = 0; i < literals.count; i++)
            LERN_PUSH(task->region, *stack, literals.items[i]);
    } else {
        LERN_PUSH(task->region, *stack,
                  LERN_CHOICE | lern_tuples_add(task->region, &task->choices, conditions));
    }
    return true;
}

void lern_task_add_rule(lern_ground_task *task, uint32_t condition, double cost, uint32_t origin)
{
    const uint32_t first = task->changes_in_rules;
    const uint32_t count = (uint32_t)task->changes.count - first;
    lern_change *changes = task->changes.items;
    for (size_t i = first, removals = first; i < task->changes.count; i++)
        if (changes[i].literal >= LERN_ABSENT) {
            const lern_change removal = changes[i];
            changes[i] = changes[removals];
            changes[removals++] = removal;
        }
    task->changes_in_rules += count;
    task->most_changes = (uint32_t)lern_max(task->most_changes, count);
    LERN_PUSH(task->region, task->rules, {condition, first, count, origin, cost});
    lern_spend(task->region, 50 + 20 * (uint64_t)count);
}

uint32_t lern_list_ones(const uint64_t *bits, size_t words, uint32_t *ones)
{
    uint32_t count = 0;
    for (size_t word = 0; word < words; word++)
        for (uint64_t rest = bits[word]; rest; rest &= rest - 1)
            ones[count++] = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(rest);
    return count;
}

bool lern_choice_holds(const lern_ground_task *task, const uint64_t *state, uint32_t choice)
{
    const lern_list conditions = lern_tuple(&task->choices, choice);
    task->region->work += 4 * (uint64_t)conditions.count;
    for (uint32_t i = 0; i < conditions.count; i++)
        if (lern_holds(task, state, conditions.items[i]))
            return true;
    return false;
}

uint32_t lern_apply(const lern_ground_task *task, uint32_t rule, uint64_t *state, uint32_t *flipped)
{
    const lern_rule *applied = &task->rules.items[rule];
    uint32_t firing = 0, count = 0;
    /* Every condition is judged in the old state. */
    for (uint32_t i = 0; i < applied->change_count; i++) {
        const lern_change change = task->changes.items[applied->first_change + i];
        if (change.condition == LERN_ALWAYS || lern_holds(task, state, change.condition))
            flipped[firing++] = change.literal;
    }
    for (uint32_t i = 0; i < firing; i++) {
        const uint32_t atom = lern_index_of(flipped[i]);
        if (lern_bit(state, atom) == flipped[i] >> 30) {
            lern_flip_bit(state, atom);
            flipped[count++] = atom;
        }
    }
    task->region->work += 5 + 3 * (uint64_t)applied->change_count;
    return count;
}

uint32_t lern_unmet_goals(const lern_ground_task *task, const uint64_t *state)
{
    const lern_list goals = lern_literals(task, task->goal);
    uint32_t unmet = 0;
    for (uint32_t i = 0; i < goals.count; i++)
        unmet += !lern_literal_holds(task, state, goals.items[i]);
    task->region->work += goals.count;
    return unmet;
}

double lern_similarity_to_goal(const lern_ground_task *task, const uint64_t *state)
{
    if (!task->graded) {
        if (task->goal == LERN_NEVER)
            return 0;
        const uint32_t goals = lern_literals(task, task->goal).count;
        return goals ? 1 - (double)lern_unmet_goals(task, state) / goals : 1;
    }
    uint64_t shared = task->base_likeness;
    for (size_t word = 0; word < task->words; word++)
        for (uint64_t rest = state[word]; rest; rest &= rest - 1)
            shared += task->atoms.items[word * 64 + (size_t)__builtin_ctzll(rest)].likeness;
    task->region->work += 32 * task->words;
    return shared < task->full_likeness ? (double)shared / (double)task->full_likeness : 1;
}
