/* A production system with a start and a goal, as a problem. Its steps read "(association 7)". */
#include "solve/problem.h"
#include "solve/productions.h"
#include "solve/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct model {
    lern_association *associations;
    size_t count;
    lern_subvectors start, goal;
} model;

static void ground(const void *given, lern_ground_task *task, lern_numbers *labels)
{
    const model *m = given;
    lern_tuples atoms = {0};
    lern_numbers stack = {0};
    for (size_t i = 0; i < m->start.count; i++) {
        const uint32_t atom = lern_subvector_atom(task, &atoms, m->start.cells[i]);
        task->atoms.items[atom].at_start = true;
    }
    lern_associations_ground(task, &atoms, m->associations, m->count);
    for (uint32_t i = 0; i < m->count; i++)
        LERN_PUSH(task->region, *labels, i);
    task->goal = lern_subvectors_condition(task, &atoms, m->goal, &stack);

    const lern_list goal = lern_literals(task, task->goal);
    for (uint32_t i = 0; i < goal.count; i++)
        task->atoms.items[goal.items[i]].likeness = 1;
    task->full_likeness = goal.count;
    task->graded = true;
}

static void name_step(const void *given, const uint32_t *label, lern_region *region, lern_string *step)
{
    (void)given;
    lern_print(region, step, "(association %u)", label[0]);
}

static const lern_association *find_association(const model *m, const lern_lexicon *words,
                                                const lern_form *step)
{
    if (step->count != 2 || strcmp(lern_word(words, step->parts[0].word), "association") != 0)
        return NULL;
    char *end = NULL;
    const unsigned long number = strtoul(lern_word(words, step->parts[1].word), &end, 10);
    return !*end && number < m->count ? &m->associations[number] : NULL;
}

static void replay(const void *given, lern_region *region, lern_source plan, lern_verdict *verdict)
{
    const model *m = given;
    lern_lexicon words = {0};
    const lern_form steps = lern_steps_read(region, &plan, &words);
    lern_subvectors state = m->start;
    lern_numbers rooms[2] = {0};
    for (uint32_t i = 0; i < steps.count; i++) {
        const lern_association *association = find_association(m, &words, &steps.parts[i]);
        if (!association || !lern_subvectors_include(state, association->before)) {
            lern_verdict_fail(verdict, &words, &steps.parts[i], "%s",
                              association ? "it does not apply" : "there is no such association");
            return;
        }
        lern_numbers *room = &rooms[i % 2];
        LERN_ROOM(region, *room, state.count + association->after.count);
        state = (lern_subvectors){room->items, lern_subvectors_exchange(state, association, room->items)};
        verdict->cost = (double)++verdict->length;
        lern_spend(region, 4 * state.count);
    }
    verdict->valid = lern_subvectors_include(state, m->goal);
    if (!verdict->valid)
        (void)snprintf(verdict->reason, sizeof verdict->reason, "the goal is not reached");
}

typedef struct request {
    const lern_productions *productions;
    lern_subvectors start, goal;
} request;

static void copy_model(lern_problem *problem, const void *input)
{
    static const lern_language language = {ground, name_step, replay};
    const request *r = input;
    lern_region *region = &problem->region;
    model *m = LERN_TAKE(region, model, 1);
    m->count = lern_productions_count(r->productions);
    m->associations = LERN_TAKE(region, lern_association, m->count);
    for (size_t i = 0; i < m->count; i++) {
        const lern_association one = lern_productions_get(r->productions, i);
        m->associations[i] = (lern_association){lern_subvectors_copy(region, one.before),
                                                lern_subvectors_copy(region, one.after)};
    }
    m->start = lern_subvectors_copy(region, r->start);
    m->goal = lern_subvectors_copy(region, r->goal);
    problem->language = &language;
    problem->model = m;
    problem->unit_cost = true;
}

lern_status lern_problem_from_productions(lern_problem **problem, const lern_productions *productions,
                                          lern_subvectors start, lern_subvectors goal)
{
    return lern_problem_make(problem, copy_model, &(request){productions, start, goal});
}
