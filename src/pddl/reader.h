/* What the readers of declarations, formulas and sections share. */
#ifndef LERN_PDDL_READER_H
#define LERN_PDDL_READER_H

#include "pddl/model.h"

typedef struct lern_pddl_reader {
    lern_region *region;
    lern_pddl *pddl;
    const lern_source *source; /* the one being read */
    uint32_t variable_count;   /* in scope */
    uint32_t variable_names[LERN_PDDL_MAX_VARIABLES], variable_types[LERN_PDDL_MAX_VARIABLES];
} lern_pddl_reader;

#define lern_pddl_fail(reader, form, ...)                                                                    \
    lern_source_fail((reader)->region, (reader)->source, (form)->at, __VA_ARGS__)

/* Empty for a list. */
static inline const char *lern_pddl_text(const lern_pddl_reader *reader, const lern_form *form)
{
    return form->word == LERN_NONE ? "" : lern_word(&reader->pddl->words, form->word);
}

/* The word that a list starts with, or else the empty string. */
static inline const char *lern_pddl_head(const lern_pddl_reader *reader, const lern_form *form)
{
    return form->count ? lern_pddl_text(reader, form->parts) : "";
}

/* Of a form that must be a name. `what` is such as "a type". */
lern_pddl_meaning *lern_pddl_name(const lern_pddl_reader *reader, const lern_form *form, const char *what);

/* Stops with the feature's name if `form` starts with a keyword of PDDL that is not supported. */
void lern_pddl_refuse_unsupported(const lern_pddl_reader *reader, const lern_form *form);

/* ---- declare.c: each takes a section. Objects are closed before any variable or symbol is declared. ---- */

void lern_pddl_declare_root_type(lern_pddl_reader *reader, uint32_t name);
void lern_pddl_declare_types(lern_pddl_reader *reader, const lern_form *section);
void lern_pddl_declare_objects(lern_pddl_reader *reader, const lern_form *section);
void lern_pddl_close_objects(lern_pddl_reader *reader);
void lern_pddl_declare_predicates(lern_pddl_reader *reader, const lern_form *section);
void lern_pddl_declare_functions(lern_pddl_reader *reader, const lern_form *section);
/* Brings them into scope. */
void lern_pddl_declare_variables(lern_pddl_reader *reader, const lern_form *list);

/* ---- formula.c ---- */

lern_pddl_formula lern_pddl_read_atom(lern_pddl_reader *reader, const lern_form *form, bool is_function);
lern_pddl_formula lern_pddl_read_condition(lern_pddl_reader *reader, const lern_form *form);
/* Costs go to `action`, which is NULL inside `when` and `forall`. */
lern_pddl_formula lern_pddl_read_effect(lern_pddl_reader *reader, const lern_form *form,
                                        lern_pddl_action *action);
double lern_pddl_read_number(const lern_pddl_reader *reader, const lern_form *form);
bool lern_pddl_is_total_cost(const lern_pddl_reader *reader, const lern_form *form);

#endif
