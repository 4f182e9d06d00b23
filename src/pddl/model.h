/* A PDDL domain and problem as they were written, with every name resolved. */
#ifndef LERN_PDDL_MODEL_H
#define LERN_PDDL_MODEL_H

#include "solve/problem.h"
#include "solve/source.h"

#define LERN_PDDL_MAX_ARITY 64          /* of a predicate or function */
#define LERN_PDDL_MAX_VARIABLES 256     /* in scope at once */
#define LERN_PDDL_MAX_TYPINGS 100000000 /* types times objects */

/* A term is an object's number, or this plus a variable's. Parameters are variables 0, 1 and so on. */
#define LERN_PDDL_VARIABLE (1U << 31)

typedef enum lern_pddl_kind {
    LERN_PDDL_AND,
    LERN_PDDL_OR,
    LERN_PDDL_NOT,
    LERN_PDDL_FORALL,
    LERN_PDDL_EXISTS,
    LERN_PDDL_WHEN, /* a condition, then an effect */
    LERN_PDDL_EQUAL,
    LERN_PDDL_ATOM /* or a function's term */
} lern_pddl_kind;

/* A condition or an effect. A quantifier binds one variable in its one part. */
typedef struct lern_pddl_formula {
    lern_pddl_kind kind;
    uint32_t symbol; /* an atom's, or a quantifier's variable */
    uint32_t type;   /* a quantifier's */
    uint32_t count;  /* of parts or terms */
    const struct lern_pddl_formula *parts;
    const uint32_t *terms;
} lern_pddl_formula;

typedef struct lern_pddl_type {
    uint32_t name; /* LERN_NONE for an `either` */
    lern_numbers parents, members;
    uint64_t *has; /* a bit for each object */
} lern_pddl_type;

/* A predicate or a function. */
typedef struct lern_pddl_symbol {
    uint32_t name, arity;
    bool is_function;
    bool changes; /* some effect names it */
} lern_pddl_symbol;

typedef struct lern_pddl_action {
    uint32_t name;
    uint32_t namesake; /* an earlier action of that name, or LERN_NONE */
    uint32_t parameter_count;
    const uint32_t *types;
    lern_pddl_formula precondition, effect;
    double fixed_cost;
    LERN_ARRAY(lern_pddl_formula) cost_terms;
} lern_pddl_action;

/* What a word names, or LERN_NONE. One word may name one of each. */
typedef struct lern_pddl_meaning {
    uint32_t type, object, predicate, function, action;
} lern_pddl_meaning;

typedef struct lern_pddl {
    lern_lexicon words;
    lern_pddl_meaning *meanings;
    LERN_ARRAY(lern_pddl_type) types; /* the first is `object` */
    lern_numbers objects;             /* their names */
    LERN_ARRAY(lern_pddl_symbol) symbols;
    LERN_ARRAY(lern_pddl_action) actions;
    lern_tuples start;  /* ground atoms: a symbol, then objects */
    lern_tuples valued; /* ground function terms, likewise */
    LERN_ARRAY(double) values;
    lern_pddl_formula goal;
    bool has_costs;
} lern_pddl;

typedef uint32_t lern_pddl_key[1 + LERN_PDDL_MAX_ARITY];

static inline uint32_t lern_pddl_object(uint32_t term, const uint32_t *binding)
{
    return term & LERN_PDDL_VARIABLE ? binding[term - LERN_PDDL_VARIABLE] : term;
}

/* The ground atom, which is written in `key`. */
static inline lern_list lern_pddl_bind(const lern_pddl_formula *atom, const uint32_t *binding, uint32_t *key)
{
    key[0] = atom->symbol;
    for (uint32_t i = 0; i < atom->count; i++)
        key[i + 1] = lern_pddl_object(atom->terms[i], binding);
    return (lern_list){key, atom->count + 1};
}

/* Negative if the cost names a value that the problem does not give, which makes the action inapplicable. */
double lern_pddl_cost(const lern_pddl *pddl, const lern_pddl_action *action, const uint32_t *binding);

/* Appends "(name object ...)". */
void lern_pddl_print(const lern_pddl *pddl, uint32_t name, lern_list objects, lern_region *region,
                     lern_string *text);

/* The parts of lern_language. A label is an action's number, then its objects. */
void lern_pddl_ground(const void *model, lern_ground_task *task, lern_numbers *labels);
void lern_pddl_replay(const void *model, lern_region *region, lern_source plan, lern_verdict *verdict);

#endif
