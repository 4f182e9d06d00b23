/* Ground, search, name the steps and replay them. */
#include "base/text.h"
#include "solve/problem.h"
#include "solve/search.h"

static const struct {
    const char *name;
    lern_outcome (*run)(lern_ground_task *task, lern_numbers *plan);
} searches[] = {
    [LERN_SEARCH_FAST] = {"fast", lern_search_fast},
    [LERN_SEARCH_CLIMB] = {"climb", lern_search_climb},
    [LERN_SEARCH_SIMILARITY] = {"similarity", lern_search_similarity},
    [LERN_SEARCH_BREADTH] = {"breadth", lern_search_breadth},
    [LERN_SEARCH_OPTIMAL] = {"optimal", lern_search_optimal},
};

#define SEARCH_COUNT (sizeof searches / sizeof *searches)

lern_status lern_search_parse(lern_search *search, const char *name)
{
    for (size_t i = 0; i < SEARCH_COUNT; i++)
        if (lern_same_name(lern_text_of(name), lern_text_of(searches[i].name))) {
            *search = (lern_search)i;
            return LERN_OK;
        }
    return lern_fail(LERN_INVALID,
                     "there is no search \"%.*s\": use fast, climb, similarity, breadth or optimal",
                     LERN_QUOTE(lern_text_of(name)));
}

const char *lern_search_name(lern_search search)
{
    return (size_t)search < SEARCH_COUNT ? searches[search].name : NULL;
}

const char *lern_outcome_name(lern_outcome outcome)
{
    static const char *const names[] = {"solved", "unsolvable", "stuck", "out of time", "out of memory"};
    return (size_t)outcome < sizeof names / sizeof *names ? names[outcome] : NULL;
}

typedef struct solving {
    const lern_problem *problem;
    lern_search search;
    lern_region region;
    lern_ground_task task;
    lern_numbers labels, rules;
    lern_string text; /* the steps, a line each */
    lern_plan plan;
} solving;

static void ground_and_search(void *context)
{
    solving *s = context;
    lern_problem_ground(s->problem, &s->region, &s->task, &s->labels,
                        s->search == LERN_SEARCH_CLIMB || s->search == LERN_SEARCH_SIMILARITY ||
                            s->search == LERN_SEARCH_BREADTH);
    s->plan.atoms = s->task.atoms.count;
    s->plan.rules = s->task.rules.count;
    s->plan.outcome =
        s->task.goal == LERN_NEVER ? LERN_UNSOLVABLE : searches[s->search].run(&s->task, &s->rules);
}

static void write_and_replay(void *context)
{
    solving *s = context;
    const lern_language *language = s->problem->language;
    lern_print(&s->region, &s->text, "%s", "");
    for (size_t i = 0; i < s->rules.count; i++) {
        const uint32_t *label = s->labels.items + s->task.rules.items[s->rules.items[i]].origin;
        language->name(s->problem->model, label, &s->region, &s->text);
        lern_print(&s->region, &s->text, "\n");
    }
    if (s->plan.outcome != LERN_SOLVED)
        return;
    lern_verdict verdict = {0};
    language->replay(s->problem->model, &s->region, (lern_source){"plan", {s->text.items, s->text.count}},
                     &verdict);
    if (!verdict.valid)
        lern_region_fail(&s->region, LERN_INVALID, "the plan that was found fails its replay: %s",
                         verdict.reason);
}

/* One allocation holds the plan, its steps, their text and the reason. */
static lern_status hand_over(lern_plan **result, const solving *s)
{
    const size_t length = s->rules.count;
    const char *reason =
        s->plan.outcome == LERN_UNSOLVABLE && s->task.obstacle.count ? s->task.obstacle.items : "";
    const size_t reason_size = strlen(reason) + 1;
    lern_plan *plan = lern_alloc(sizeof *plan + length * sizeof(lern_step) + s->text.count + reason_size, 1);
    if (!plan)
        return LERN_NO_MEMORY;
    lern_step *steps = (lern_step *)(plan + 1);
    char *text = memcpy(steps + length, s->text.items, s->text.count);
    *plan = s->plan;
    plan->steps = steps;
    plan->length = length;
    plan->reason = memcpy(text + s->text.count, reason, reason_size);
    for (size_t i = 0; i < length; i++) {
        const lern_rule *rule = &s->task.rules.items[s->rules.items[i]];
        steps[i] = (lern_step){text, s->labels.items[rule->origin], rule->cost};
        plan->cost += steps[i].cost;
        text = strchr(text, '\n');
        *text++ = '\0';
    }
    *result = plan;
    return LERN_OK;
}

lern_status lern_solve(lern_plan **plan, const lern_problem *problem, const lern_solve_options *options)
{
    *plan = NULL;
    solving s = {.problem = problem, .plan = {.unit_cost = problem->unit_cost}};
    LERN_TRY(lern_region_limit(&s.region, options));
    s.search = options ? options->search : LERN_SEARCH_FAST;
    if (!lern_search_name(s.search))
        return lern_fail(LERN_INVALID, "there is no search number %d", (int)s.search);

    lern_status status = lern_region_run(&s.region, ground_and_search, &s);
    if (s.region.limit != LERN_SOLVED) {
        status = LERN_OK;
        s.plan.outcome = s.region.limit;
        s.rules.count = 0;
    }
    s.plan.expanded = s.region.expanded;
    /* A plan that was found in time is worth the moment that it takes to check. */
    s.region.deadline = 0;
    s.region.memory_limit = 0;
    if (status == LERN_OK)
        status = lern_region_run(&s.region, write_and_replay, &s);
    if (status == LERN_OK)
        status = hand_over(plan, &s);
    lern_region_free(&s.region);
    return status;
}

void lern_plan_free(lern_plan *plan)
{
    lern_free(plan);
}
