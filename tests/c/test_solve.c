/* What the command cannot show: failures, cancelling, sharing, and the parts of the default search. */
#include "base/io.h"
#include "base/pool.h"
#include "solve/novelty.h"
#include "solve/problem.h"
#include "solve/search.h"

#include "check.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char domain[] =
    "(define (domain ferry) (:types car bank) (:constants home - bank)"
    " (:predicates (at ?c - car ?b - bank) (on ?c - car) (moored ?b - bank)) (:functions (total-cost) (far "
    "?b))"
    " (:action board :parameters (?c - car ?b - (either bank car))"
    "  :precondition (and (at ?c ?b) (moored ?b) (forall (?d - car) (not (on ?d))))"
    "  :effect (and (on ?c) (not (at ?c ?b)) (increase (total-cost) 1)))"
    " (:action sail :parameters (?a ?b - bank) :precondition (and (moored ?a) (or (= ?a home) (= ?b home)))"
    "  :effect (and (moored ?b) (not (moored ?a)) (increase (total-cost) (far ?b))"
    "   (forall (?c - car) (when (on ?c) (and (not (on ?c)) (at ?c ?b)))))))";
static const char task[] = "(define (problem two) (:domain ferry) (:objects a b - car isle - bank)"
                           " (:init (at a home) (at b home) (moored home) (= (far home) 2) (= (far isle) 3))"
                           " (:goal (forall (?c - car) (at ?c isle))) (:metric minimize (total-cost)))";
static const char scene[] = "similarity: near\nstart:\n.23\n145\ngoal:\n123\n45?\nlet t = 12345\nlet u = 12\n"
                            "rule slide turning cost 2:\nt. -> .t\nrule swap cost 9:\nu|3|t -> 3|u|t";

static lern_status read_either(lern_problem **problem, lern_text first, lern_text second)
{
    return second.bytes
               ? lern_problem_read_pddl(problem, (lern_source){NULL, first}, (lern_source){NULL, second})
               : lern_problem_read_scene(problem, (lern_source){NULL, first});
}

/* Makes every call there is. Leaves the plan's cost, or -1. */
static lern_status use(lern_text first, lern_text second, const lern_solve_options *options, double *cost)
{
    lern_problem *problem = NULL;
    lern_plan *plan = NULL;
    lern_survey *survey = NULL;
    lern_verdict verdict;
    char *svg = NULL;
    lern_status status = read_either(&problem, first, second);
    if (status == LERN_OK)
        status = lern_solve(&plan, problem, options);
    *cost = plan && plan->outcome == LERN_SOLVED ? plan->cost : -1;
    if (status == LERN_OK && !second.bytes)
        status = lern_frames_draw(&svg, problem, plan);
    if (status == LERN_OK)
        status = lern_plan_validate(&verdict, problem,
                                    (lern_source){.text = lern_text_of("(sail home isle)")}, options);
    if (status == LERN_OK && options->search == LERN_SEARCH_BREADTH)
        status = lern_problem_survey(&survey, problem, options);
    lern_survey_free(survey);
    lern_frames_free(svg);
    lern_plan_free(plan);
    lern_problem_free(problem);
    return status;
}

static double fail_each_allocation(const char *first, const char *second, lern_search search)
{
    const lern_solve_options options = {.version = LERN_OPTIONS_VERSION, .search = search};
    for (long successes = 0;; successes++) {
        double cost = 0;
        lern_alloc_fail_after(successes);
        const lern_status status = use(lern_text_of(first), lern_text_of(second), &options, &cost);
        if (lern_alloc_fail_after(-1) >= 0) {
            assert_ok(status);
            return cost;
        }
        assert_int_equal(status, LERN_NO_MEMORY);
    }
}

static void each_allocation_may_fail(void **unused)
{
    (void)unused;
    for (int search = LERN_SEARCH_FAST; search <= LERN_SEARCH_OPTIMAL; search++)
        assert_true(fail_each_allocation(domain, task, (lern_search)search) ==
                    (search == LERN_SEARCH_CLIMB ? -1 : 10));
    assert_true(fail_each_allocation(scene, NULL, LERN_SEARCH_CLIMB) == 6);
}

static void any_memory_limit_gives_a_right_plan_or_none(void **unused)
{
    (void)unused;
    lern_problem *problem = NULL;
    size_t outcomes[LERN_OUT_OF_MEMORY + 1] = {0};
    assert_ok(read_either(&problem, lern_text_of(domain), lern_text_of(task)));
    for (uint64_t limit = 1; limit < 400000; limit += 1009) {
        lern_plan *plan = NULL;
        assert_ok(lern_solve(&plan, problem,
                             &(lern_solve_options){.version = LERN_OPTIONS_VERSION, .memory_limit = limit}));
        assert_true(plan->outcome == LERN_SOLVED ? plan->length >= 5
                                                 : plan->outcome == LERN_OUT_OF_MEMORY && !plan->length);
        outcomes[plan->outcome]++;
        lern_plan_free(plan);
    }
    assert_true(outcomes[LERN_SOLVED] && outcomes[LERN_OUT_OF_MEMORY]);
    lern_problem_free(problem);
}

static void damaged_text_is_refused_or_solved(void **unused)
{
    (void)unused;
    static const char likely[] = "()?-|>;:= \n.1tu\xC3";
    const char *const whole[] = {domain, task, scene};
    lern_random random = {1};
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        const size_t size = strlen(whole[round % 3]), at = lern_random_below(&random, (uint32_t)size);
        /* No NUL follows it, so that a sanitizer sees any read past the end. */
        char *bytes = memcpy(malloc(size), whole[round % 3], size);
        if (round % 2)
            bytes[at] = likely[lern_random_below(&random, sizeof likely)];
        else
            memset(bytes + at, ' ', lern_min(size - at, 1 + lern_random_below(&random, 12)));
        const lern_text text = {bytes, size};
        const lern_solve_options options = {.version = LERN_OPTIONS_VERSION,
                                            .search = (lern_search)(round % 5)};
        double cost = 0;
        const lern_status status =
            use(round % 3 == 1 ? lern_text_of(domain) : text,
                round % 3 == 1 ? text : lern_text_of(round % 3 ? NULL : task), &options, &cost);
        free(bytes);
        accepted += status == LERN_OK;
        if (status != LERN_OK &&
            (status != LERN_INVALID || strstr(lern_error(), "replay") || !strchr(lern_error(), ':')))
            fail_msg("round %d: %s", round, lern_error());
    }
    assert_in_range(accepted, 100, 1500);
}

static void files_are_read_and_their_failures_named(void **unused)
{
    (void)unused;
    char path[] = "scene-XXXXXX";
    const int file = mkstemp(path);
    lern_problem *problem = NULL;
    assert_true(lern_io_write(file, scene, strlen(scene), 0) && lern_io_close(file));
    for (long successes = 0; successes < 3; successes++) {
        lern_io_fail_after(successes, EIO);
        assert_fails(lern_problem_read_scene(&problem, (lern_source){.name = path}), LERN_IO, path);
    }
    assert_ok(lern_problem_read_scene(&problem, (lern_source){.name = path}));
    lern_problem_free(problem);
    assert_int_equal(truncate(path, LERN_MAX_SOURCE_BYTES + 1), 0);
    assert_fails(lern_problem_read_scene(&problem, (lern_source){.name = path}), LERN_TOO_LARGE, "256 MiB");
    assert_int_equal(unlink(path), 0);
}

static bool stop_once_searching(void *context, uint64_t done, uint64_t total)
{
    (void)context, (void)total;
    return done == 0;
}

static void an_endless_search_can_be_cancelled(void **unused)
{
    (void)unused;
    static const char odd[] = "start:\n2134\n5678\n9ABC\nDEF.\ngoal:\n1234\n5678\n9ABC\nDEF.\n"
                              "let t = 123456789ABCDEF\nrule slide turning:\nt. -> .t";
    const lern_solve_options options = {.version = LERN_OPTIONS_VERSION,
                                        .run = {.progress = stop_once_searching}};
    double cost = 0;
    assert_int_equal(use(lern_text_of(odd), (lern_text){0}, &options, &cost), LERN_CANCELLED);
}

static lern_status solve_shared(void *problem, size_t number, unsigned worker)
{
    (void)number, (void)worker;
    lern_plan *plan = NULL;
    LERN_TRY(lern_solve(&plan, problem, NULL));
    const bool right = plan->cost == 10;
    lern_plan_free(plan);
    return right ? LERN_OK : lern_fail(LERN_INVALID, "another plan");
}

static void threads_share_a_problem(void **unused)
{
    (void)unused;
    lern_problem *problem = NULL;
    assert_ok(read_either(&problem, lern_text_of(domain), lern_text_of(task)));
    assert_ok(lern_pool_run(&(lern_run){.threads = 4}, 40, solve_shared, problem));
    lern_problem_free(problem);
}

/* A random walk that ends at the goal is as wasteful as a plan can be. */
static void walk_and_shorten(void *context)
{
    lern_region *region = context;
    lern_problem *problem = NULL;
    lern_ground_task ground;
    lern_matcher matcher;
    lern_rule_memory memory;
    lern_recaller recalled = {.region = region};
    lern_numbers labels = {0}, rules = {0}, plan = {0};
    lern_random random = {2};
    assert_ok(read_either(&problem, lern_text_of(domain), lern_text_of(task)));
    lern_problem_ground(problem, region, &ground, &labels, true);
    lern_problem_free(problem);
    lern_matcher_init(&matcher, &ground);
    lern_rule_memory_learn(&memory, &ground);
    uint64_t *state = lern_region_copy(region, ground.start, ground.words, sizeof *state);
    uint32_t *flipped = LERN_TAKE(region, uint32_t, ground.most_changes);
    while (plan.count < 100 || !lern_holds(&ground, state, ground.goal)) {
        lern_matcher_list(&matcher, state, &rules);
        lern_recall_by_state(&memory, &recalled, state);
        assert_int_equal(lern_sort_unique(rules.items, rules.count), recalled.rules.count);
        assert_memory_equal(rules.items, recalled.rules.items, rules.count * sizeof *rules.items);
        LERN_PUSH(region, plan, rules.items[lern_random_below(&random, (uint32_t)rules.count)]);
        lern_apply(&ground, plan.items[plan.count - 1], state, flipped);
    }
    lern_shorten(&matcher, &plan, 1000000);
    assert_int_equal(plan.count, 5);
}

static void learn_novelty(void *context)
{
    lern_novelty novelty = {.task = &(lern_ground_task){.region = context, .words = 1}};
    const lern_list third = {(uint32_t[]){2}, 1};
    assert_int_equal(lern_novelty_learn(&novelty, 0, &(uint64_t){3}, (lern_list){0}), LERN_NEW_ATOM);
    assert_int_equal(lern_novelty_learn(&novelty, 0, &(uint64_t){5}, third), LERN_NEW_ATOM);
    assert_int_equal(lern_novelty_learn(&novelty, 0, &(uint64_t){6}, third), LERN_NEW_PAIR);
    assert_int_equal(lern_novelty_learn(&novelty, 0, &(uint64_t){7}, third), LERN_NOTHING_NEW);
    assert_int_equal(lern_novelty_learn(&novelty, 1, &(uint64_t){7}, third), LERN_NEW_ATOM);
}

static void run_in_region(void (*body)(void *))
{
    lern_region region = {0};
    assert_ok(lern_region_run(&region, body, &region));
    lern_region_free(&region);
}

static void both_matchers_agree_and_needless_steps_go(void **unused)
{
    (void)unused;
    run_in_region(walk_and_shorten);
}

static void a_state_is_novel_if_it_sets_a_new_weight(void **unused)
{
    (void)unused;
    run_in_region(learn_novelty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(any_memory_limit_gives_a_right_plan_or_none),
        cmocka_unit_test(damaged_text_is_refused_or_solved),
        cmocka_unit_test(files_are_read_and_their_failures_named),
        cmocka_unit_test(an_endless_search_can_be_cancelled),
        cmocka_unit_test(threads_share_a_problem),
        cmocka_unit_test(both_matchers_agree_and_needless_steps_go),
        cmocka_unit_test(a_state_is_novel_if_it_sets_a_new_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
