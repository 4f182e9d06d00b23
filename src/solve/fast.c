/* The default search. No one search suits every domain, so four take turns, by a count of work that is the
 * same on every machine. One that keeps advancing gets most of the time. One that stalls may have walked into
 * a trap that its estimate cannot see, and begins again with other ties. */
#include "solve/lanes.h"
#include "solve/mutex.h"
#include "solve/search.h"

/* Amounts of work are in about nanoseconds. docs/solving.md has the problems on which they were chosen. */
enum {
    MUTEX_WORK = 30000000,
    TURN = 100000,
    STALL_PENALTY = 8,
    FIRST_PATIENCE = 10000000,
    PATIENCE_GROWTH = 2,
    HIGHEST_PRICE = 24,
    LEAST_SHORTENING = 1000000,
    SHORTENING_SHARE = 8 /* of the work so far, one part in this many more */
};

typedef struct lane {
    const lern_lane_kind *kind;
    uint64_t price;    /* of its work: a lane at twice the price gets half the time */
    uint64_t patience; /* the work that it may do without advancing; 0 for no end */
    uint32_t attempt;
    uint64_t bill;
    uint64_t useful, stalled; /* this attempt's work, up to and since it last advanced */
    void *search;
} lane;

static uint64_t debt(const lane *l)
{
    return l->bill + STALL_PENALTY * l->price * l->stalled;
}

static void begin_again(lane *l)
{
    l->useful = l->stalled = 0;
    l->price = lern_min(l->price + 1, HIGHEST_PRICE);
    l->kind->begin(l->search, ++l->attempt);
}

static lern_lane_result take_turn(lane *l, lern_guides *guides, lern_numbers *plan)
{
    const lern_region *region = guides->task->region;
    const uint64_t before = region->work;
    if (!l->search) {
        l->search = l->kind->make(guides);
        l->kind->begin(l->search, l->attempt);
    }
    lern_lane_result result = LERN_LANE_GOES_ON;
    while (result == LERN_LANE_GOES_ON && region->work - before < TURN)
        result = l->kind->step(l->search, plan);
    l->bill += l->price * (region->work - before);
    l->stalled += region->work - before;
    if (result == LERN_LANE_ADVANCED) {
        l->useful += l->stalled;
        l->stalled = 0;
    } else if (result == LERN_LANE_DRY) {
        l->bill = debt(l);
        begin_again(l);
    } else if (result == LERN_LANE_GOES_ON && l->patience && l->stalled > l->patience + l->useful) {
        l->patience *= PATIENCE_GROWTH;
        l->bill = debt(l);
        begin_again(l);
    }
    return result;
}

static lern_outcome race(lern_guides *guides, lern_numbers *plan)
{
    lane lanes[] = {
        {.kind = &lern_greedy_lane, .price = 3},
        {.kind = &lern_wide_lane, .price = 6, .patience = FIRST_PATIENCE},
        {.kind = &lern_deep_lane, .price = 6, .patience = FIRST_PATIENCE},
        /* The first lane's understudy, which waits until that has had a fair chance. */
        {.kind = &lern_greedy_lane,
         .price = 8,
         .patience = FIRST_PATIENCE,
         .attempt = 1,
         .bill = 20 * FIRST_PATIENCE},
    };
    for (;;) {
        lane *next = lanes;
        for (size_t i = 1; i < sizeof lanes / sizeof *lanes; i++)
            next = debt(&lanes[i]) < debt(next) ? &lanes[i] : next;
        const lern_lane_result result = take_turn(next, guides, plan);
        if (result == LERN_LANE_SOLVED || result == LERN_LANE_UNSOLVABLE)
            return result == LERN_LANE_SOLVED ? LERN_SOLVED : LERN_UNSOLVABLE;
    }
}

typedef struct shortening {
    const lern_matcher *matcher;
    lern_numbers *plan;
} shortening;

static void shorten(void *context)
{
    const shortening *s = context;
    lern_shorten(s->matcher, s->plan, LEAST_SHORTENING + s->matcher->task->region->work / SHORTENING_SHARE);
}

lern_outcome lern_search_fast(lern_ground_task *task, lern_numbers *plan)
{
    lern_region *region = task->region;
    if (lern_holds(task, task->start, task->goal))
        return LERN_SOLVED;
    const uint64_t *companions = lern_find_companions(task, MUTEX_WORK);
    if (companions && !lern_drop_impossible_rules(task, companions))
        return LERN_UNSOLVABLE;
    lern_guides guides = {.task = task};
    lern_relaxed_init(&guides.relaxed, task);
    lern_matcher_init(&guides.matcher, task);
    lern_symmetry_init(&guides.symmetry, task);
    lern_landmarks_find(&guides.landmarks, &guides.relaxed, companions);
    if (race(&guides, plan) == LERN_UNSOLVABLE)
        return LERN_UNSOLVABLE;

    /* Reaching a limit now is no reason to give up the plan. */
    const lern_status status = lern_region_run(region, shorten, &(shortening){&guides.matcher, plan});
    if (status != LERN_OK && region->limit == LERN_SOLVED)
        lern_region_stop(region, status);
    region->limit = LERN_SOLVED;
    return LERN_SOLVED;
}
