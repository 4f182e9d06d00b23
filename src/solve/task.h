/* A ground task, which is all that the searches see of PDDL, of a picture or of a production system.
 *
 * A state is a bitmap of atoms. A rule has a condition, and changes that may have conditions of their own.
 * A condition is a sorted list of literals that must all hold. A literal is an atom, an atom's absence, or
 * a choice: a list of earlier conditions of which one must hold. */
#ifndef LERN_SOLVE_TASK_H
#define LERN_SOLVE_TASK_H

#include "kernel/sums.h"
#include "solve/lists.h"

/* A literal is one of these plus an index. */
#define LERN_PRESENT 0U
#define LERN_ABSENT (1U << 30)
#define LERN_CHOICE (2U << 30)

/* Conditions. */
#define LERN_ALWAYS 0U
#define LERN_NEVER LERN_NONE

typedef struct lern_change {
    uint32_t literal, condition;
} lern_change;

typedef struct lern_rule {
    uint32_t condition;
    uint32_t first_change, change_count; /* removals come first, so that an addition wins */
    uint32_t origin;                     /* by which its maker knows it */
    double cost;
} lern_rule;

typedef struct lern_atom {
    uint32_t family;   /* a small number shared by atoms of one kind, such as a predicate's */
    uint32_t likeness; /* what it adds to the similarity to the goal, in a task that is `graded` */
    uint32_t origin;   /* its number before the task was simplified */
    bool at_start;
} lern_atom;

typedef struct lern_ground_task {
    lern_region *region;
    LERN_ARRAY(lern_atom) atoms;
    lern_tuples conditions, choices;
    LERN_ARRAY(lern_rule) rules;
    LERN_ARRAY(lern_change) changes;
    uint32_t changes_in_rules; /* the rest await their rule */
    uint32_t goal;
    lern_string obstacle;   /* why the goal is out of reach, if its maker can tell */
    bool graded;            /* otherwise similarity is the share of the goal's literals that hold */
    uint64_t base_likeness; /* of the atoms that were dropped for being always present */
    uint64_t full_likeness;
    const struct lern_objects *objects; /* or NULL */
    uint32_t most_changes;              /* of any rule */
    /* Set by lern_task_simplify. */
    size_t words;
    uint64_t *start;
} lern_ground_task;

/* ---- Making ---- */

void lern_task_init(lern_ground_task *task, lern_region *region);
uint32_t lern_task_add_atom(lern_ground_task *task, uint32_t family, bool at_start);

/* Each takes the numbers from `first` on off `stack`. The first gives the condition that all these literals
 * hold. The second leaves in their place literals that say that one of these conditions holds, or gives
 * false if none can. */
uint32_t lern_task_all_of(lern_ground_task *task, lern_numbers *stack, size_t first);
bool lern_task_any_of(lern_ground_task *task, lern_numbers *stack, size_t first);

static inline void lern_task_add_change(lern_ground_task *task, uint32_t literal, uint32_t condition)
{
    LERN_PUSH(task->region, task->changes, {literal, condition});
}

/* Makes a rule of the changes added since the last one. */
void lern_task_add_rule(lern_ground_task *task, uint32_t condition, double cost, uint32_t origin);

/* Drops the rules that can never apply and the atoms that never change and, unless `whole_world` is set,
 * whatever cannot help towards the goal. A goal that is plainly out of reach becomes LERN_NEVER. */
void lern_task_simplify(lern_ground_task *task, bool whole_world);

/* ---- Using ---- */

static inline uint32_t lern_index_of(uint32_t literal)
{
    return literal & (LERN_ABSENT - 1);
}

/* Facts number the literals densely. An atom's is its own number. */
static inline uint32_t lern_fact_of(const lern_ground_task *task, uint32_t literal)
{
    return lern_index_of(literal) + (literal >> 30) * (uint32_t)task->atoms.count;
}

static inline uint32_t lern_literal_of(const lern_ground_task *task, uint32_t fact)
{
    const uint32_t atoms = (uint32_t)task->atoms.count, kind = (fact >= atoms) + (fact >= 2 * atoms);
    return kind << 30 | (fact - kind * atoms);
}

static inline size_t lern_fact_count(const lern_ground_task *task)
{
    return 2 * task->atoms.count + task->choices.count;
}

static inline lern_list lern_literals(const lern_ground_task *task, uint32_t condition)
{
    return lern_tuple(&task->conditions, condition);
}

static inline size_t lern_words_for(size_t bits)
{
    return bits / 64 + 1;
}

static inline void lern_set_bit(uint64_t *bits, size_t at)
{
    bits[at / 64] |= (uint64_t)1 << (at % 64);
}

static inline void lern_flip_bit(uint64_t *bits, size_t at)
{
    bits[at / 64] ^= (uint64_t)1 << (at % 64);
}

/* Writes the positions of the ones, in order, and gives their number. */
uint32_t lern_list_ones(const uint64_t *bits, size_t words, uint32_t *ones);

bool lern_choice_holds(const lern_ground_task *task, const uint64_t *state, uint32_t choice);

static inline bool lern_literal_holds(const lern_ground_task *task, const uint64_t *state, uint32_t literal)
{
    return literal < LERN_CHOICE ? lern_bit(state, lern_index_of(literal)) != literal >> 30
                                 : lern_choice_holds(task, state, lern_index_of(literal));
}

static inline bool lern_holds(const lern_ground_task *task, const uint64_t *state, uint32_t condition)
{
    const lern_list literals = lern_literals(task, condition);
    for (uint32_t i = 0; i < literals.count; i++)
        if (!lern_literal_holds(task, state, literals.items[i]))
            return false;
    return true;
}

/* Applies a rule in place. Lists the atoms that it flipped, at most `most_changes`, and gives their number.
 * One that is removed and added again is listed twice. */
uint32_t lern_apply(const lern_ground_task *task, uint32_t rule, uint64_t *state, uint32_t *flipped);

static inline void lern_undo(uint64_t *state, const uint32_t *flipped, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        lern_flip_bit(state, flipped[i]);
}

uint32_t lern_unmet_goals(const lern_ground_task *task, const uint64_t *state);

/* |C & F| / |C|, for the goal's features C and the state's F. */
double lern_similarity_to_goal(const lern_ground_task *task, const uint64_t *state);

#endif
