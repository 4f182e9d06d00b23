/* Each rule takes one step of Wichert's, and may then thin that first answer. The iterative rule follows
 * Schwenker, Sommer and Palm, and the bidirectional one Sommer and Palm. */
#include "memory/rules.h"

#include "base/error.h"
#include "base/text.h"

static const char *const names[] = {"max", "threshold", "top", "iterative", "bidirectional", "winners"};

const char *lern_rule_name(lern_rule rule)
{
    return (size_t)rule < sizeof names / sizeof *names ? names[rule] : NULL;
}

lern_status lern_rule_parse(lern_rule *rule, const char *name)
{
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (lern_same_name(lern_text_of(name), lern_text_of(names[i]))) {
            *rule = (lern_rule)i;
            return LERN_OK;
        }
    return lern_fail(
        LERN_INVALID,
        "there is no method \"%.*s\" for patterns: choose max, threshold, top, iterative, bidirectional "
        "or winners",
        LERN_QUOTE(lern_text_of(name)));
}

lern_status lern_rule_plan_make(lern_rule_plan *plan, const lern_memory *memory,
                                const lern_memory_options *options)
{
    const bool backward = options->backward;
    *plan = (lern_rule_plan){.rule = options->rule,
                             .onward = lern_memory_side(memory, backward),
                             .back = lern_memory_side(memory, !backward),
                             .symmetric = lern_memory_is_symmetric(memory),
                             .threshold = options->threshold,
                             .cells = options->cells,
                             .rounds = options->rounds};
    if (plan->rule == LERN_RULE_MAX || plan->rule == LERN_RULE_THRESHOLD)
        return LERN_OK;
    const size_t answer_ones = lern_memory_mean_ones(memory, backward);
    const size_t question_ones = lern_memory_mean_ones(memory, !backward);
    plan->k = options->k ? options->k : answer_ones;
    plan->question_k = question_ones == answer_ones ? plan->k : question_ones;
    if (!lern_rule_name(plan->rule))
        return lern_fail(LERN_INVALID, "there is no rule number %d", (int)plan->rule);
    if (plan->rule == LERN_RULE_ITERATIVE && !plan->symmetric)
        return lern_fail(
            LERN_INVALID,
            "the iterative rule is for patterns stored with themselves; for pairs, use bidirectional");
    if (plan->rule == LERN_RULE_WINNERS && (plan->cells == 0 || plan->onward->columns % plan->cells != 0))
        return lern_fail(LERN_INVALID,
                         "the winners rule needs a number of cells that divides the %zu units, not %zu",
                         plan->onward->columns, plan->cells);
    return LERN_OK;
}

/* The rules read the matrix through these two alone. */
static inline lern_status find_best(lern_recaller *work, const lern_weights *weights,
                                    const lern_selection *wanted, lern_units *best)
{
    return work->journal ? lern_journal_best(work->journal, work->tally, weights, wanted, best)
                         : lern_tally_best(work->tally, weights, wanted, best);
}

static lern_status find_sums(lern_recaller *work, const lern_weights *weights, lern_pattern rows,
                             lern_units *units)
{
    return work->journal
               ? lern_journal_sums(work->journal, work->tally, weights, rows, units)
               : lern_tally_sums(work->tally, weights, rows, lern_units_pattern(units), units->sums);
}

static lern_status copy_units(lern_units *to, const lern_units *from)
{
    to->count = 0;
    return lern_units_add(to, from);
}

/* Keeps those of `units` that are in `kept`, which is a part of them. */
static void keep_only(lern_units *units, const lern_units *kept)
{
    size_t count = 0;
    for (size_t i = 0; count < kept->count; i++) {
        units->sums[count] = units->sums[i];
        units->positions[count] = units->positions[i];
        count += units->positions[i] == kept->positions[count];
    }
    units->count = count;
}

static void drop_last_ties(lern_units *units, size_t k)
{
    const uint32_t cutoff = lern_units_cutoff(units, k);
    for (size_t i = units->count, surplus = units->count - lern_min(k, units->count); surplus > 0;)
        if (units->sums[--i] == cutoff)
            units->sums[i] = 0, surplus--;
    lern_units_cut(units, 1);
}

/* Each round keeps the k units of the first answer that get the most input, and any that tie. The input comes
 * from the active units themselves, or from the question that they recall. */
static lern_status thin(const lern_rule_plan *plan, lern_recaller *work)
{
    if (work->first.count <= plan->k)
        return LERN_OK;
    LERN_TRY(copy_units(&work->active, &work->first));
    for (unsigned round = 0; round < plan->rounds; round++) {
        lern_pattern sources = lern_units_pattern(&work->active);
        if (plan->rule == LERN_RULE_BIDIRECTIONAL) {
            const lern_selection question = {sources, plan->question_k, .least = 1};
            LERN_TRY(find_best(work, plan->back, &question, &work->other));
            sources = lern_units_pattern(&work->other);
        }
        lern_units *next = &work->next;
        LERN_TRY(copy_units(next, &work->first));
        LERN_TRY(find_sums(work, plan->onward, sources, next));
        lern_units_cut(next, lern_units_cutoff(next, plan->k));
        if (next->count == work->active.count &&
            memcmp(next->positions, work->active.positions, next->count * sizeof *next->positions) == 0)
            break;
        LERN_TRY(copy_units(&work->active, next));
    }
    keep_only(&work->first, &work->active);
    return LERN_OK;
}

/* One past the last unit in the same sub-vector as unit `first`. */
static size_t group_end(const lern_units *units, size_t first, size_t cells)
{
    const size_t limit = (units->positions[first] / cells + 1) * cells;
    while (first < units->count && units->positions[first] < limit)
        first++;
    return first;
}

/* Keeps each sub-vector's highest sums, or with `only_one` the first of those. Gives how many sub-vectors
 * have any. */
static size_t keep_group_best(lern_units *units, size_t cells, bool only_one)
{
    size_t kept = 0, groups = 0;
    for (size_t first = 0, end = 0; first < units->count; first = end, groups++) {
        end = group_end(units, first, cells);
        const size_t start = kept;
        for (size_t i = first; i < end; i++) {
            if (kept > start && units->sums[i] > units->sums[start])
                kept = start;
            if (kept == start || (units->sums[i] == units->sums[start] && !only_one)) {
                units->positions[kept] = units->positions[i];
                units->sums[kept++] = units->sums[i];
            }
        }
    }
    units->count = kept;
    return groups;
}

/* Lets the units that have won outright choose between the rest, for as long as that settles any. */
static lern_status settle_ties(const lern_rule_plan *plan, lern_recaller *work)
{
    lern_units *first = &work->first, *sure = &work->active, *next = &work->next;
    for (size_t round = 0, before = SIZE_MAX; round < plan->rounds && first->count < before; round++) {
        before = first->count;
        LERN_TRY(lern_units_reserve(sure, first->count));
        sure->count = 0;
        for (size_t i = 0, end = 0; i < first->count; i = end)
            if ((end = group_end(first, i, plan->cells)) == i + 1)
                sure->positions[sure->count++] = first->positions[i];
        if (sure->count == first->count)
            break;
        LERN_TRY(copy_units(next, first));
        LERN_TRY(find_sums(work, plan->onward, lern_units_pattern(sure), next));
        (void)keep_group_best(next, plan->cells, false);
        keep_only(first, next);
    }
    return LERN_OK;
}

static lern_status choose_winners(const lern_rule_plan *plan, lern_recaller *work, lern_selection *step)
{
    /* The highest sum is usually reached in every sub-vector, and then no other sum matters. */
    if (keep_group_best(&work->first, plan->cells, false) < plan->onward->columns / plan->cells) {
        step->keep = SIZE_MAX;
        LERN_TRY(find_best(work, plan->onward, step, &work->first));
        (void)keep_group_best(&work->first, plan->cells, false);
    }
    if (plan->symmetric)
        LERN_TRY(settle_ties(plan, work));
    (void)keep_group_best(&work->first, plan->cells, true);
    return LERN_OK;
}

lern_status lern_rule_apply(const lern_rule_plan *plan, lern_recaller *recaller, lern_pattern cue,
                            lern_pattern ahead)
{
    LERN_TRY(lern_tally_distinct(recaller->tally, &cue));
    lern_selection step = {cue, 1, (uint32_t)lern_max(plan->threshold, 1), ahead};
    if (plan->rule == LERN_RULE_THRESHOLD) {
        step.keep = SIZE_MAX;
        step.least = plan->threshold ? plan->threshold : (uint32_t)lern_max(cue.count, 1);
    } else if (plan->rule == LERN_RULE_TOP) {
        step.keep = plan->k;
    }
    LERN_TRY(find_best(recaller, plan->onward, &step, &recaller->first));
    switch (plan->rule) {
    case LERN_RULE_TOP:
        drop_last_ties(&recaller->first, plan->k);
        return LERN_OK;
    case LERN_RULE_ITERATIVE:
    case LERN_RULE_BIDIRECTIONAL:
        return thin(plan, recaller);
    case LERN_RULE_WINNERS:
        return choose_winners(plan, recaller, &step);
    default:
        return LERN_OK;
    }
}
