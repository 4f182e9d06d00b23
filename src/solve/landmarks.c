#include "solve/landmarks.h"

#include <string.h>

enum {
    LARGEST_SET = 4,
    MOST_TO_ORDER = 1500,
    /* Past this, a landmark's achievers are no longer narrowed down to those that can come first. */
    MOST_WORK = 60000000
};

typedef struct finder {
    lern_landmarks *landmarks;
    lern_relaxed *relaxed;
    const lern_ground_task *task;
    lern_region *region;
    uint64_t last_work;
    lern_groups achievers; /* of each fact, conditions */
    lern_numbers first_achievers, literals;
    uint32_t *uses;  /* of each fact, by the first achievers; zero between landmarks */
    bool *is_single; /* of each fact, whether it is a landmark by itself */
} finder;

static uint32_t add_single(finder *f, uint32_t literal)
{
    f->is_single[lern_fact_of(f->task, literal)] = true;
    return lern_tuples_add(f->region, &f->landmarks->sets, (lern_list){&literal, 1});
}

static bool any_holds(const lern_ground_task *task, const uint64_t *state, lern_list literals)
{
    for (uint32_t i = 0; i < literals.count; i++)
        if (lern_literal_holds(task, state, literals.items[i]))
            return true;
    return false;
}

static void find_first_achievers(finder *f, lern_list literals)
{
    uint32_t facts[LARGEST_SET];
    size_t candidates = 0;
    for (uint32_t i = 0; i < literals.count; i++) {
        facts[i] = lern_fact_of(f->task, literals.items[i]);
        candidates += lern_group(&f->achievers, facts[i]).count;
    }
    const bool narrowed = candidates > 1 && f->region->work < f->last_work;
    if (narrowed)
        lern_relaxed_reach(f->relaxed, (lern_list){facts, literals.count});
    f->first_achievers.count = 0;
    for (uint32_t i = 0; i < literals.count; i++) {
        const lern_list conditions = lern_group(&f->achievers, facts[i]);
        for (uint32_t j = 0; j < conditions.count; j++)
            if (!narrowed || lern_relaxed_reached(f->relaxed, conditions.items[j]))
                LERN_PUSH(f->region, f->first_achievers, conditions.items[j]);
    }
    lern_spend(f->region, 30 * candidates);
}

static void count_uses(finder *f, bool counting)
{
    for (size_t i = 0; i < f->first_achievers.count; i++) {
        const lern_list literals = lern_literals(f->task, f->first_achievers.items[i]);
        for (uint32_t j = 0; j < literals.count; j++) {
            uint32_t *uses = &f->uses[lern_fact_of(f->task, literals.items[j])];
            *uses = counting ? *uses + 1 : 0;
        }
    }
}

/* Gathers the atoms of a family that the first achievers need, if each needs one and they are few. */
static bool gather_family(finder *f, uint32_t family)
{
    f->literals.count = 0;
    for (size_t i = 0; i < f->first_achievers.count; i++) {
        const lern_list literals = lern_literals(f->task, f->first_achievers.items[i]);
        const size_t before = f->literals.count;
        for (uint32_t j = 0; j < literals.count && literals.items[j] < LERN_ABSENT; j++)
            if (f->task->atoms.items[literals.items[j]].family == family && !f->is_single[literals.items[j]])
                LERN_PUSH(f->region, f->literals, literals.items[j]);
        if (f->literals.count == before)
            return false;
        f->literals.count = lern_sort_unique(f->literals.items, f->literals.count);
        if (f->literals.count > LARGEST_SET)
            return false;
    }
    return f->literals.count > 1 && !any_holds(f->task, f->task->start, lern_list_from(&f->literals, 0));
}

static void chain_back(finder *f, uint32_t landmark)
{
    const lern_list own = lern_tuple(&f->landmarks->sets, landmark);
    if (any_holds(f->task, f->task->start, own))
        return;
    find_first_achievers(f, own);
    if (f->first_achievers.count == 0)
        return;
    const lern_list sample = lern_literals(f->task, f->first_achievers.items[0]);
    count_uses(f, true);
    for (uint32_t i = 0; i < sample.count; i++)
        if (f->uses[lern_fact_of(f->task, sample.items[i])] == f->first_achievers.count)
            lern_groups_add(f->region, &f->landmarks->enables, add_single(f, sample.items[i]), landmark);
    count_uses(f, false);
    for (uint32_t i = 0; i < sample.count && sample.items[i] < LERN_ABSENT; i++)
        if (!f->is_single[sample.items[i]] && gather_family(f, f->task->atoms.items[sample.items[i]].family))
            lern_groups_add(f->region, &f->landmarks->enables,
                            lern_tuples_add(f->region, &f->landmarks->sets, lern_list_from(&f->literals, 0)),
                            landmark);
}

/* Chaining back misses a bottleneck that lies behind a choice of routes. Every relaxed plan has it. */
static void find_bottlenecks(finder *f)
{
    lern_relaxed_plan(f->relaxed, f->task->start);
    const lern_numbers *facts = &f->relaxed->facts;
    for (size_t i = 0; i < facts->count && f->region->work < f->last_work; i++) {
        if (f->is_single[facts->items[i]])
            continue;
        lern_relaxed_reach(f->relaxed, (lern_list){&facts->items[i], 1});
        if (!lern_relaxed_reached(f->relaxed, f->task->goal))
            add_single(f, lern_literal_of(f->task, facts->items[i]));
    }
}

static void mark_atoms(const lern_ground_task *task, uint32_t condition, uint64_t *atoms)
{
    const lern_list literals = lern_literals(task, condition);
    for (uint32_t i = 0; i < literals.count; i++) {
        if (literals.items[i] < LERN_CHOICE) {
            lern_set_bit(atoms, lern_index_of(literals.items[i]));
            continue;
        }
        const lern_list conditions = lern_tuple(&task->choices, lern_index_of(literals.items[i]));
        for (uint32_t j = 0; j < conditions.count; j++)
            mark_atoms(task, conditions.items[j], atoms);
    }
}

void lern_landmarks_find(lern_landmarks *landmarks, lern_relaxed *relaxed, const uint64_t *companions)
{
    const lern_ground_task *task = relaxed->task;
    lern_region *region = task->region;
    *landmarks = (lern_landmarks){.task = task};
    finder f = {.landmarks = landmarks,
                .relaxed = relaxed,
                .task = task,
                .region = region,
                .last_work = region->work + MOST_WORK,
                .uses = LERN_TAKE(region, uint32_t, relaxed->goal_fact),
                .is_single = LERN_TAKE(region, bool, relaxed->goal_fact)};
    for (uint32_t at = 0; at < relaxed->made.starts[task->conditions.count]; at++)
        lern_groups_add(region, &f.achievers, relaxed->made.values[at], relaxed->supports[at].condition);
    lern_groups_close(region, &f.achievers, relaxed->goal_fact + (size_t)1);

    const lern_list goals = lern_literals(task, task->goal);
    for (uint32_t i = 0; i < goals.count; i++)
        add_single(&f, goals.items[i]);
    landmarks->goal_count = goals.count;
    uint32_t chained = 0;
    while (chained < landmarks->sets.count)
        chain_back(&f, chained++);
    find_bottlenecks(&f);
    while (chained < landmarks->sets.count)
        chain_back(&f, chained++);

    landmarks->words = lern_words_for(landmarks->sets.count);
    landmarks->marks = LERN_TAKE(region, uint64_t, landmarks->words);
    lern_groups_close(region, &landmarks->enables, landmarks->sets.count);
    if (companions && landmarks->sets.count <= MOST_TO_ORDER)
        lern_landmarks_order(landmarks, companions);
    lern_groups_close(region, &landmarks->follows, landmarks->sets.count);
    lern_groups_close(region, &landmarks->precedes, landmarks->sets.count);
    landmarks->goal_atoms = LERN_TAKE(region, uint64_t, task->words);
    mark_atoms(task, task->goal, landmarks->goal_atoms);
}

static bool all_passed(const uint64_t *passed, lern_list landmarks)
{
    for (uint32_t i = 0; i < landmarks.count; i++)
        if (!passed || !lern_bit(passed, landmarks.items[i]))
            return false;
    return true;
}

uint32_t lern_landmarks_count(lern_landmarks *landmarks, const uint64_t *state, const uint64_t *passed_before,
                              uint64_t *passed)
{
    const uint32_t count = landmarks->sets.count;
    uint32_t to_come = 0;
    memset(landmarks->marks, 0, landmarks->words * sizeof(uint64_t));
    for (size_t word = 0; word < landmarks->words; word++)
        passed[word] = passed_before ? passed_before[word] : 0;
    for (uint32_t landmark = 0; landmark < count; landmark++)
        if (any_holds(landmarks->task, state, lern_tuple(&landmarks->sets, landmark))) {
            lern_set_bit(landmarks->marks, landmark);
            if (!lern_bit(passed, landmark) &&
                all_passed(passed_before, lern_group(&landmarks->follows, landmark)))
                lern_set_bit(passed, landmark);
        }
    for (uint32_t landmark = 0; landmark < count; landmark++)
        to_come +=
            !lern_bit(passed, landmark) || (!lern_bit(landmarks->marks, landmark) &&
                                            (landmark < landmarks->goal_count ||
                                             !all_passed(passed, lern_group(&landmarks->enables, landmark))));
    lern_spend(landmarks->task->region, 8 * (uint64_t)count);
    return to_come;
}

static uint32_t unsettle(lern_landmarks *landmarks, uint32_t goal)
{
    if (lern_bit(landmarks->marks, goal))
        return 0;
    lern_set_bit(landmarks->marks, goal);
    const lern_list later = lern_group(&landmarks->precedes, goal);
    uint32_t count = 1;
    for (uint32_t i = 0; i < later.count; i++)
        count += unsettle(landmarks, later.items[i]);
    landmarks->task->region->work += later.count;
    return count;
}

uint32_t lern_landmarks_unsettled(lern_landmarks *landmarks, const uint64_t *state)
{
    const lern_ground_task *task = landmarks->task;
    if (landmarks->precedes.starts[landmarks->goal_count] == 0)
        return lern_unmet_goals(task, state);
    const lern_list goals = lern_literals(task, task->goal);
    uint32_t count = 0;
    memset(landmarks->marks, 0, landmarks->words * sizeof(uint64_t));
    for (uint32_t goal = 0; goal < goals.count; goal++)
        if (!lern_literal_holds(task, state, goals.items[goal]))
            count += unsettle(landmarks, goal);
    task->region->work += 3 * (uint64_t)goals.count;
    return count;
}
