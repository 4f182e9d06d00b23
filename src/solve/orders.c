/* Koehler and Hoffmann's reasonable orders: a goal is better reached after any landmark that cannot be
 * made without undoing it. */
#include "solve/landmarks.h"

#include <string.h>

static uint32_t atom_of(const lern_landmarks *landmarks, uint32_t landmark)
{
    const lern_list literals = lern_tuple(&landmarks->sets, landmark);
    return literals.count == 1 && literals.items[0] < LERN_ABSENT ? literals.items[0] : LERN_NONE;
}

/* The atoms that may be present just after `atom` is made, having been there before. */
static void find_survivors(const lern_ground_task *task, const uint64_t *companions, lern_list makers,
                           uint32_t atom, uint64_t *survivors, uint64_t *scratch)
{
    const size_t words = task->words;
    memset(survivors, 0, words * sizeof *survivors);
    for (uint32_t i = 0; i < makers.count; i++) {
        const lern_rule *rule = &task->rules.items[makers.items[i]];
        const lern_list literals = lern_literals(task, rule->condition);
        memcpy(scratch, companions + atom * words, words * sizeof *scratch);
        for (uint32_t j = 0; j < literals.count && literals.items[j] < LERN_ABSENT; j++)
            for (size_t word = 0; word < words; word++)
                scratch[word] &= companions[literals.items[j] * words + word];
        for (uint32_t j = 0; j < rule->change_count; j++) {
            const lern_change change = task->changes.items[rule->first_change + j];
            const uint32_t changed = lern_index_of(change.literal);
            if (change.literal < LERN_ABSENT)
                lern_set_bit(scratch, changed);
            else if (change.condition == LERN_ALWAYS && lern_bit(scratch, changed))
                lern_flip_bit(scratch, changed);
        }
        for (size_t word = 0; word < words; word++)
            survivors[word] |= scratch[word];
        lern_spend(task->region, words * (literals.count + 2));
    }
}

/* `later` has a row for each landmark, of all those that come after it. Refuses to close a cycle. */
static bool put_before(const lern_landmarks *landmarks, uint64_t *later, uint32_t first, uint32_t second)
{
    const size_t words = landmarks->words;
    if (first == second || lern_bit(later + second * words, first))
        return false;
    if (lern_bit(later + first * words, second))
        return true;
    for (uint32_t row = 0; row < landmarks->sets.count; row++)
        if (row == first || lern_bit(later + row * words, first)) {
            lern_set_bit(later + row * words, second);
            for (size_t word = 0; word < words; word++)
                later[row * words + word] |= later[second * words + word];
        }
    lern_spend(landmarks->task->region, 4 * (uint64_t)landmarks->sets.count);
    return true;
}

void lern_landmarks_order(lern_landmarks *landmarks, const uint64_t *companions)
{
    const lern_ground_task *task = landmarks->task;
    lern_groups makers = {0};
    for (uint32_t rule = 0; rule < task->rules.count; rule++)
        for (uint32_t i = 0; i < task->rules.items[rule].change_count; i++) {
            const uint32_t literal = task->changes.items[task->rules.items[rule].first_change + i].literal;
            if (literal < LERN_ABSENT)
                lern_groups_add(task->region, &makers, literal, rule);
        }
    lern_groups_close(task->region, &makers, task->atoms.count);

    uint64_t *later = LERN_TAKE(task->region, uint64_t, landmarks->sets.count * landmarks->words);
    for (uint32_t landmark = 0; landmark < landmarks->sets.count; landmark++) {
        const lern_list enabled = lern_group(&landmarks->enables, landmark);
        for (uint32_t i = 0; i < enabled.count; i++)
            put_before(landmarks, later, landmark, enabled.items[i]);
    }
    uint64_t *survivors = LERN_TAKE(task->region, uint64_t, 2 * task->words);
    for (uint32_t landmark = 0; landmark < landmarks->sets.count; landmark++) {
        const uint32_t atom = atom_of(landmarks, landmark);
        if (atom == LERN_NONE || (landmark >= landmarks->goal_count && lern_bit(task->start, atom)))
            continue;
        find_survivors(task, companions, lern_group(&makers, atom), atom, survivors, survivors + task->words);
        for (uint32_t goal = 0; goal < landmarks->goal_count; goal++) {
            const uint32_t wanted = atom_of(landmarks, goal);
            if (wanted != LERN_NONE && !lern_bit(survivors, wanted) &&
                put_before(landmarks, later, landmark, goal)) {
                lern_groups_add(task->region, &landmarks->follows, goal, landmark);
                lern_groups_add(task->region, &landmarks->precedes, landmark, goal);
            }
        }
    }
}
