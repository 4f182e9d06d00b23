/* Conditions and effects. */
#include "base/text.h"
#include "pddl/reader.h"

void lern_pddl_refuse_unsupported(const lern_pddl_reader *reader, const lern_form *form)
{
    static const struct {
        const char *keywords, *feature;
    } unsupported[] = {
        {" :derived :axiom ", "derived predicates (:derived-predicates)"},
        {" :durative-action ", "durative actions (:durative-actions)"},
        {" :process :event ", "processes and events (:time)"},
        {" :constraints always sometime within at-most-once ", "trajectory constraints (:constraints)"},
        {" preference is-violated ", "preferences (:preferences)"},
        {" :task :method :htn ", "task hierarchies (:hierarchy)"},
        {" oneof unknown ", "uncertain states and effects (:non-deterministic)"},
        {" probabilistic ", "probabilistic effects (:probabilistic-effects)"},
        {" < > <= >= + - * / assign increase decrease scale-up scale-down ",
         "numeric fluents (:numeric-fluents), other than adding a number or a fixed function to total-cost,"},
    };
    const char *head = lern_pddl_head(reader, form);
    const size_t size = strlen(head);
    for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported && size; i++)
        for (const char *at = unsupported[i].keywords; (at = strstr(at, head)); at++)
            if (at[-1] == ' ' && at[size] == ' ')
                lern_pddl_fail(reader, form, "%s: %s are not supported", head, unsupported[i].feature);
}

static void expect_parts(const lern_pddl_reader *reader, const lern_form *form, uint32_t count)
{
    if (form->count != count + 1)
        lern_pddl_fail(reader, form, "%s takes %u argument%s, not %u", lern_pddl_head(reader, form), count,
                       count == 1 ? "" : "s", form->count - 1);
}

static uint32_t read_term(const lern_pddl_reader *reader, const lern_form *form)
{
    const char *text = lern_pddl_text(reader, form);
    if (!*text)
        lern_pddl_fail(reader, form,
                       "expected an object or a variable: functions as terms (:numeric-fluents, "
                       ":object-fluents) are not supported");
    if (*text == '?') {
        for (uint32_t variable = reader->variable_count; variable-- > 0;)
            if (reader->variable_names[variable] == form->word)
                return LERN_PDDL_VARIABLE + variable;
        lern_pddl_fail(reader, form, "the variable %s is not declared", text);
    }
    const uint32_t object = reader->pddl->meanings[form->word].object;
    if (object == LERN_NONE)
        lern_pddl_fail(reader, form, "the object %s is not declared", text);
    return object;
}

static lern_pddl_formula with_terms(lern_pddl_reader *reader, const lern_form *form, lern_pddl_kind kind,
                                    uint32_t symbol, uint32_t count)
{
    expect_parts(reader, form, count);
    uint32_t *terms = LERN_TAKE(reader->region, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        terms[i] = read_term(reader, &form->parts[i + 1]);
    return (lern_pddl_formula){.kind = kind, .symbol = symbol, .count = count, .terms = terms};
}

lern_pddl_formula lern_pddl_read_atom(lern_pddl_reader *reader, const lern_form *form, bool is_function)
{
    const char *what = is_function ? "function" : "predicate";
    if (!*lern_pddl_head(reader, form))
        lern_pddl_fail(reader, form, "expected a %s and its arguments, such as (on a b)", what);
    const lern_pddl_meaning *meaning = &reader->pddl->meanings[form->parts->word];
    const uint32_t symbol = is_function ? meaning->function : meaning->predicate;
    if (symbol == LERN_NONE) {
        lern_pddl_refuse_unsupported(reader, form);
        lern_pddl_fail(reader, form->parts, "the %s %s is not declared", what, lern_pddl_head(reader, form));
    }
    return with_terms(reader, form, LERN_PDDL_ATOM, symbol, reader->pddl->symbols.items[symbol].arity);
}

static lern_pddl_formula around(lern_pddl_reader *reader, lern_pddl_kind kind, const lern_pddl_formula *parts,
                                uint32_t count)
{
    return (lern_pddl_formula){
        .kind = kind, .count = count, .parts = lern_region_copy(reader->region, parts, count, sizeof *parts)};
}

static lern_pddl_formula negated(lern_pddl_reader *reader, lern_pddl_formula formula)
{
    return around(reader, LERN_PDDL_NOT, &formula, 1);
}

static lern_pddl_formula read_quantified(lern_pddl_reader *reader, const lern_form *form, lern_pddl_kind kind,
                                         bool is_effect)
{
    expect_parts(reader, form, 2);
    const uint32_t outer = reader->variable_count;
    lern_pddl_declare_variables(reader, &form->parts[1]);
    lern_pddl_formula body = is_effect ? lern_pddl_read_effect(reader, &form->parts[2], NULL)
                                       : lern_pddl_read_condition(reader, &form->parts[2]);
    while (reader->variable_count > outer) {
        body = around(reader, kind, &body, 1);
        body.symbol = --reader->variable_count;
        body.type = reader->variable_types[body.symbol];
    }
    return body;
}

static bool is_empty_list(const lern_form *form)
{
    return form->word == LERN_NONE && form->count == 0;
}

lern_pddl_formula lern_pddl_read_condition(lern_pddl_reader *reader, const lern_form *form)
{
    const char *head = lern_pddl_head(reader, form);
    if (is_empty_list(form))
        return (lern_pddl_formula){.kind = LERN_PDDL_AND};
    const bool is_and = strcmp(head, "and") == 0, is_imply = strcmp(head, "imply") == 0;
    if (is_and || is_imply || strcmp(head, "or") == 0) {
        if (is_imply)
            expect_parts(reader, form, 2);
        lern_pddl_formula *parts = LERN_TAKE(reader->region, lern_pddl_formula, form->count - 1);
        for (uint32_t i = 1; i < form->count; i++)
            parts[i - 1] = lern_pddl_read_condition(reader, &form->parts[i]);
        if (is_imply)
            parts[0] = negated(reader, parts[0]);
        return (lern_pddl_formula){
            .kind = is_and ? LERN_PDDL_AND : LERN_PDDL_OR, .count = form->count - 1, .parts = parts};
    }
    if (strcmp(head, "not") == 0) {
        expect_parts(reader, form, 1);
        return negated(reader, lern_pddl_read_condition(reader, &form->parts[1]));
    }
    if (strcmp(head, "forall") == 0)
        return read_quantified(reader, form, LERN_PDDL_FORALL, false);
    if (strcmp(head, "exists") == 0)
        return read_quantified(reader, form, LERN_PDDL_EXISTS, false);
    if (strcmp(head, "=") == 0)
        return with_terms(reader, form, LERN_PDDL_EQUAL, 0, 2);
    return lern_pddl_read_atom(reader, form, false);
}

double lern_pddl_read_number(const lern_pddl_reader *reader, const lern_form *form)
{
    double number = 0;
    if (!lern_text_to_number(lern_text_of(lern_pddl_text(reader, form)), &number))
        lern_pddl_fail(reader, form, "expected a number");
    if (number < 0)
        lern_pddl_fail(reader, form, "negative costs and values are not supported");
    if (number > LERN_MAX_COST)
        lern_pddl_fail(reader, form, "a cost may be at most %g", LERN_MAX_COST);
    return number;
}

bool lern_pddl_is_total_cost(const lern_pddl_reader *reader, const lern_form *form)
{
    return strcmp(lern_pddl_text(reader, form->count == 1 ? form->parts : form), "total-cost") == 0;
}

static void read_cost(lern_pddl_reader *reader, const lern_form *form, lern_pddl_action *action)
{
    const lern_form *amount = &form->parts[2];
    if (!action)
        lern_pddl_fail(reader, form, "conditional costs, inside when or forall, are not supported");
    if (lern_pddl_is_total_cost(reader, amount))
        lern_pddl_refuse_unsupported(reader, form);
    if (amount->word != LERN_NONE)
        action->fixed_cost += lern_pddl_read_number(reader, amount);
    else
        LERN_PUSH(reader->region, action->cost_terms, lern_pddl_read_atom(reader, amount, true));
}

lern_pddl_formula lern_pddl_read_effect(lern_pddl_reader *reader, const lern_form *form,
                                        lern_pddl_action *action)
{
    const char *head = lern_pddl_head(reader, form);
    if (is_empty_list(form))
        return (lern_pddl_formula){.kind = LERN_PDDL_AND};
    if (strcmp(head, "and") == 0) {
        lern_pddl_formula *parts = LERN_TAKE(reader->region, lern_pddl_formula, form->count - 1);
        for (uint32_t i = 1; i < form->count; i++)
            parts[i - 1] = lern_pddl_read_effect(reader, &form->parts[i], action);
        return (lern_pddl_formula){.kind = LERN_PDDL_AND, .count = form->count - 1, .parts = parts};
    }
    if (strcmp(head, "forall") == 0)
        return read_quantified(reader, form, LERN_PDDL_FORALL, true);
    if (strcmp(head, "when") == 0) {
        expect_parts(reader, form, 2);
        lern_pddl_formula parts[2] = {lern_pddl_read_condition(reader, &form->parts[1])};
        parts[1] = lern_pddl_read_effect(reader, &form->parts[2], NULL);
        return around(reader, LERN_PDDL_WHEN, parts, 2);
    }
    if (strcmp(head, "increase") == 0 && form->count == 3 &&
        lern_pddl_is_total_cost(reader, &form->parts[1])) {
        read_cost(reader, form, action);
        return (lern_pddl_formula){.kind = LERN_PDDL_AND};
    }
    const bool removes = strcmp(head, "not") == 0;
    if (removes)
        expect_parts(reader, form, 1);
    const lern_pddl_formula atom = lern_pddl_read_atom(reader, removes ? &form->parts[1] : form, false);
    reader->pddl->symbols.items[atom.symbol].changes = true;
    return removes ? negated(reader, atom) : atom;
}
