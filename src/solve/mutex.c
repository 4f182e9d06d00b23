#include "solve/mutex.h"

#include <string.h>

typedef struct pairing {
    const lern_ground_task *task;
    uint64_t *rows;
    uint64_t *reached; /* the diagonal */
    uint64_t *beside;  /* what may be present after the current rule */
    bool grew;
} pairing;

static uint64_t *row_of(const pairing *p, uint32_t atom)
{
    return p->rows + atom * p->task->words;
}

static void pair_with_beside(pairing *p, uint32_t atom)
{
    uint64_t *row = row_of(p, atom);
    lern_set_bit(p->reached, atom);
    for (size_t word = 0; word < p->task->words; word++) {
        uint64_t fresh = p->beside[word] & ~row[word];
        row[word] |= fresh;
        for (; fresh; fresh &= fresh - 1) {
            lern_set_bit(row_of(p, (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(fresh)), atom);
            p->task->region->work += 3;
            p->grew = true;
        }
    }
}

/* Choices and the conditions of changes are taken at their most generous, so no pair is missed. */
static void try_rule(pairing *p, const lern_rule *rule)
{
    const lern_ground_task *task = p->task;
    const lern_list literals = lern_literals(task, rule->condition);
    const lern_change *changes = task->changes.items + rule->first_change;
    uint64_t *beside = p->beside;
    lern_spend(task->region, 20 + task->words * (literals.count + rule->change_count) / 2);
    memcpy(beside, p->reached, task->words * sizeof *beside);
    for (uint32_t i = 0; i < literals.count && literals.items[i] < LERN_CHOICE; i++) {
        const uint32_t atom = lern_index_of(literals.items[i]);
        if (literals.items[i] >= LERN_ABSENT) {
            beside[atom / 64] &= ~((uint64_t)1 << (atom % 64));
            continue;
        }
        if (!lern_bit(beside, atom))
            return;
        const uint64_t *row = row_of(p, atom);
        for (size_t word = 0; word < task->words; word++)
            beside[word] &= row[word];
    }
    for (uint32_t i = 0; i < rule->change_count; i++) {
        const uint32_t atom = lern_index_of(changes[i].literal);
        if (changes[i].literal < LERN_ABSENT)
            lern_set_bit(beside, atom);
        else if (changes[i].condition == LERN_ALWAYS && lern_bit(beside, atom))
            lern_flip_bit(beside, atom);
    }
    for (uint32_t i = 0; i < rule->change_count; i++)
        if (changes[i].literal < LERN_ABSENT)
            pair_with_beside(p, changes[i].literal);
}

const uint64_t *lern_find_companions(const lern_ground_task *task, uint64_t most_work)
{
    lern_region *region = task->region;
    const uint64_t atoms = task->atoms.count, last_work = region->work + most_work;
    if (atoms * atoms + 4 * task->changes.count * task->words > most_work)
        return NULL;
    pairing p = {.task = task,
                 .rows = LERN_TAKE(region, uint64_t, atoms * task->words),
                 .reached = LERN_TAKE(region, uint64_t, task->words),
                 .beside = lern_region_copy(region, task->start, task->words, sizeof(uint64_t))};
    for (uint32_t atom = 0; atom < atoms; atom++)
        if (lern_bit(task->start, atom))
            pair_with_beside(&p, atom);
    do {
        p.grew = false;
        for (size_t rule = 0; rule < task->rules.count; rule++)
            try_rule(&p, &task->rules.items[rule]);
    } while (p.grew && region->work < last_work);
    return p.grew ? NULL : p.rows;
}

static bool is_possible(const lern_ground_task *task, const uint64_t *companions, uint32_t condition)
{
    const lern_list literals = lern_literals(task, condition);
    for (uint32_t i = 0; i < literals.count && literals.items[i] < LERN_ABSENT; i++)
        for (uint32_t j = 0; j <= i; j++)
            if (!lern_bit(companions + literals.items[i] * task->words, literals.items[j]))
                return false;
    return true;
}

bool lern_drop_impossible_rules(lern_ground_task *task, const uint64_t *companions)
{
    size_t kept = 0;
    for (size_t rule = 0; rule < task->rules.count; rule++)
        if (is_possible(task, companions, task->rules.items[rule].condition))
            task->rules.items[kept++] = task->rules.items[rule];
    task->rules.count = kept;
    return is_possible(task, companions, task->goal);
}
