/* Storing, learning, recalling and applying associations. */
#include "solve/productions.h"

#include "solve/match.h"

#include <string.h>

struct lern_productions {
    lern_region region;
    LERN_ARRAY(lern_association) associations;
    lern_tuples atoms;
    lern_ground_task task;
    lern_rule_memory memory;
};

typedef struct lesson {
    lern_productions *productions;
    const lern_association *given;
    size_t count;
    bool are_examples;
} lesson;

static lern_subvectors without(lern_region *region, lern_subvectors all, lern_subvectors some)
{
    uint32_t *cells = LERN_TAKE(region, uint32_t, all.count);
    return (lern_subvectors){cells,
                             lern_subvectors_exchange(all, &(lern_association){.before = some}, cells)};
}

/* Numbers an example by what it takes away and what it brings. */
static uint32_t number_exchange(lern_region *region, lern_tuples *exchanges, lern_numbers *key,
                                lern_association example)
{
    key->count = 0;
    LERN_ROOM(region, *key, 1 + example.before.count + example.after.count);
    key->items[0] = (uint32_t)lern_subvectors_exchange(
        example.before, &(lern_association){.before = example.after}, key->items + 1);
    key->count = 1 + key->items[0];
    key->count += lern_subvectors_exchange(example.after, &(lern_association){.before = example.before},
                                           key->items + key->count);
    return key->count > 1 ? lern_tuples_add(region, exchanges, lern_list_from(key, 0)) : LERN_NONE;
}

static void learn(void *context)
{
    const lesson *l = context;
    lern_productions *p = l->productions;
    lern_region *region = &p->region;
    lern_tuples exchanges = {0};
    lern_numbers key = {0};
    for (size_t i = 0; i < l->count; i++) {
        const lern_association one = {lern_subvectors_copy(region, l->given[i].before),
                                      lern_subvectors_copy(region, l->given[i].after)};
        const size_t number = l->are_examples ? number_exchange(region, &exchanges, &key, one) : i;
        if (number == LERN_NONE)
            lern_region_fail(region, LERN_INVALID, "example %zu is the same before and after", i);
        if (number == p->associations.count) {
            LERN_PUSH(region, p->associations, one);
            continue;
        }
        lern_association *known = &p->associations.items[number];
        const lern_subvectors incidental = without(region, known->before, one.before);
        if (incidental.count)
            *known = (lern_association){without(region, known->before, incidental),
                                        without(region, known->after, incidental)};
    }
    lern_task_init(&p->task, region);
    lern_associations_ground(&p->task, &p->atoms, p->associations.items, p->associations.count);
    lern_rule_memory_learn(&p->memory, &p->task);
}

static lern_status make(lern_productions **productions, lesson given)
{
    *productions = given.productions = lern_alloc_zeroed(1, sizeof **productions);
    if (!*productions)
        return LERN_NO_MEMORY;
    const lern_status status = lern_region_run(&given.productions->region, learn, &given);
    if (status != LERN_OK) {
        lern_productions_free(*productions);
        *productions = NULL;
    }
    return status;
}

lern_status lern_productions_store(lern_productions **productions, const lern_association *associations,
                                   size_t count)
{
    return make(productions, (lesson){NULL, associations, count, false});
}

lern_status lern_productions_learn(lern_productions **productions, const lern_association *examples,
                                   size_t count)
{
    return make(productions, (lesson){NULL, examples, count, true});
}

void lern_productions_free(lern_productions *productions)
{
    if (productions)
        lern_region_free(&productions->region);
    lern_free(productions);
}

size_t lern_productions_count(const lern_productions *productions)
{
    return productions->associations.count;
}

lern_association lern_productions_get(const lern_productions *productions, size_t association)
{
    return association < productions->associations.count ? productions->associations.items[association]
                                                         : (lern_association){0};
}

typedef struct question {
    lern_region region;
    const lern_productions *productions;
    lern_subvectors state;
    size_t association;
    size_t *found, *count;
    uint32_t *cells;
} question;

static lern_status ask(void (*answer)(void *), question *q)
{
    *q->count = 0;
    const lern_status status = lern_region_run(&q->region, answer, q);
    lern_region_free(&q->region);
    return status;
}

static void recall(void *context)
{
    question *q = context;
    const lern_subvectors state = lern_subvectors_copy(&q->region, q->state);
    lern_recaller recaller = {.region = &q->region};
    for (size_t i = 0; i < state.count; i++) {
        const uint32_t atom = lern_tuples_find(&q->productions->atoms, (lern_list){&state.cells[i], 1});
        if (atom != LERN_NONE)
            LERN_PUSH(&q->region, recaller.cue, atom);
    }
    lern_recall_by_cue(&q->productions->memory, &recaller);
    for (size_t i = 0; i < recaller.rules.count; i++)
        q->found[i] = recaller.rules.items[i];
    *q->count = recaller.rules.count;
}

lern_status lern_productions_recall(const lern_productions *productions, lern_subvectors state, size_t *found,
                                    size_t *count)
{
    return ask(recall,
               &(question){.productions = productions, .state = state, .found = found, .count = count});
}

static void apply(void *context)
{
    question *q = context;
    if (q->association >= q->productions->associations.count)
        lern_region_fail(&q->region, LERN_INVALID, "there is no association %zu", q->association);
    const lern_association *association = &q->productions->associations.items[q->association];
    const lern_subvectors state = lern_subvectors_copy(&q->region, q->state);
    if (!lern_subvectors_include(state, association->before))
        lern_region_fail(&q->region, LERN_INVALID, "association %zu does not apply to this state",
                         q->association);
    *q->count = lern_subvectors_exchange(state, association, q->cells);
}

lern_status lern_productions_apply(const lern_productions *productions, size_t association,
                                   lern_subvectors state, uint32_t *cells, size_t *count)
{
    return ask(apply, &(question){.productions = productions,
                                  .state = state,
                                  .association = association,
                                  .cells = cells,
                                  .count = count});
}
