#include "solve/match.h"

/* For each family, the share of its atoms that are present at the start: a guess at any state's. */
static double *guess_densities(const lern_ground_task *task)
{
    size_t families = 0;
    for (size_t atom = 0; atom < task->atoms.count; atom++)
        families = lern_max(families, task->atoms.items[atom].family + (size_t)1);
    double *present = LERN_TAKE(task->region, double, families),
           *all = LERN_TAKE(task->region, double, families);
    for (size_t atom = 0; atom < task->atoms.count; atom++) {
        present[task->atoms.items[atom].family] += task->atoms.items[atom].at_start;
        all[task->atoms.items[atom].family]++;
    }
    for (size_t family = 0; family < families; family++)
        present[family] = (present[family] + 1) / (all[family] + 1);
    return present;
}

void lern_matcher_init(lern_matcher *matcher, const lern_ground_task *task)
{
    lern_region *region = task->region;
    *matcher = (lern_matcher){.task = task, .watched = LERN_TAKE(region, uint64_t, task->words)};
    for (uint32_t rule = 0; rule < task->rules.count; rule++)
        lern_groups_add(region, &matcher->rules, task->rules.items[rule].condition, rule);
    lern_groups_close(region, &matcher->rules, task->conditions.count);

    const double *densities = guess_densities(task);
    for (uint32_t condition = 0; condition < task->conditions.count; condition++) {
        if (lern_group(&matcher->rules, condition).count == 0)
            continue;
        const lern_list literals = lern_literals(task, condition);
        uint32_t rarest = (uint32_t)task->atoms.count;
        double least = 2;
        for (uint32_t i = 0; i < literals.count && literals.items[i] < LERN_ABSENT; i++)
            if (densities[task->atoms.items[literals.items[i]].family] < least) {
                rarest = literals.items[i];
                least = densities[task->atoms.items[rarest].family];
            }
        lern_groups_add(region, &matcher->watchers, rarest, condition);
        if (rarest < task->atoms.count)
            lern_set_bit(matcher->watched, rarest);
    }
    lern_groups_close(region, &matcher->watchers, task->atoms.count + 1);
}

static inline void try_watchers(const lern_matcher *matcher, uint32_t atom, const uint64_t *state,
                                lern_numbers *rules)
{
    const lern_list conditions = lern_group(&matcher->watchers, atom);
    for (uint32_t i = 0; i < conditions.count; i++) {
        if (!lern_holds(matcher->task, state, conditions.items[i]))
            continue;
        const lern_list found = lern_group(&matcher->rules, conditions.items[i]);
        LERN_ROOM(matcher->task->region, *rules, found.count);
        for (uint32_t j = 0; j < found.count; j++)
            rules->items[rules->count++] = found.items[j];
    }
    matcher->task->region->work += 5 + 6 * (uint64_t)conditions.count;
}

void lern_matcher_list(const lern_matcher *matcher, const uint64_t *state, lern_numbers *rules)
{
    const lern_ground_task *task = matcher->task;
    rules->count = 0;
    for (size_t word = 0; word < task->words; word++)
        for (uint64_t rest = state[word] & matcher->watched[word]; rest; rest &= rest - 1)
            try_watchers(matcher, (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(rest), state, rules);
    try_watchers(matcher, (uint32_t)task->atoms.count, state, rules);
    lern_spend(task->region, task->words + rules->count);
}
