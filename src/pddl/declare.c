/* Typed lists: of types, objects, variables, predicates and functions. */
#include "pddl/reader.h"

#include <string.h>

/* `type` is NULL where none is given. */
typedef void declarer(lern_pddl_reader *reader, const lern_form *item, const lern_form *type);

static void read_typed_list(lern_pddl_reader *reader, const lern_form *list, uint32_t first,
                            declarer *declare)
{
    if (list->word != LERN_NONE)
        lern_pddl_fail(reader, list, "expected a list in parentheses, not %s", lern_pddl_text(reader, list));
    while (first < list->count) {
        uint32_t dash = first;
        while (dash < list->count && strcmp(lern_pddl_text(reader, &list->parts[dash]), "-") != 0)
            dash++;
        if (dash + 1 == list->count)
            lern_pddl_fail(reader, &list->parts[dash], "expected a type after -");
        for (; first < dash; first++)
            declare(reader, &list->parts[first], dash < list->count ? &list->parts[dash + 1] : NULL);
        first = dash + 2;
    }
}

lern_pddl_meaning *lern_pddl_name(const lern_pddl_reader *reader, const lern_form *form, const char *what)
{
    const char *text = lern_pddl_text(reader, form);
    if (!*text || *text == '?' || *text == ':')
        lern_pddl_fail(reader, form, "expected the name of %s, not %s", what, *text ? text : "a list");
    return &reader->pddl->meanings[form->word];
}

/* ---- Types ---- */

static uint32_t add_type(lern_pddl_reader *reader, uint32_t name)
{
    LERN_PUSH(reader->region, reader->pddl->types, {.name = name});
    return (uint32_t)reader->pddl->types.count - 1;
}

void lern_pddl_declare_root_type(lern_pddl_reader *reader, uint32_t name)
{
    reader->pddl->meanings[name].type = add_type(reader, name);
}

static uint32_t find_type(lern_pddl_reader *reader, const lern_form *name, bool may_be_new)
{
    lern_pddl_meaning *meaning = lern_pddl_name(reader, name, "a type");
    if (meaning->type == LERN_NONE && !may_be_new)
        lern_pddl_fail(reader, name, "the type %s is not declared", lern_pddl_text(reader, name));
    if (meaning->type == LERN_NONE)
        meaning->type = add_type(reader, name->word);
    return meaning->type;
}

/* The names in a type: itself, or those of an `either`. */
static lern_form alternatives(const lern_pddl_reader *reader, const lern_form *type)
{
    if (!type)
        return (lern_form){0};
    if (type->word != LERN_NONE)
        return (lern_form){.count = 1, .parts = type};
    if (strcmp(lern_pddl_head(reader, type), "either") != 0 || type->count < 2)
        lern_pddl_fail(reader, type, "expected a type, or (either TYPE ...)");
    return (lern_form){.count = type->count - 1, .parts = type->parts + 1};
}

static void declare_type(lern_pddl_reader *reader, const lern_form *name, const lern_form *parent)
{
    const uint32_t type = find_type(reader, name, true);
    const lern_form parents = alternatives(reader, parent);
    for (uint32_t i = 0; i < parents.count; i++) {
        const uint32_t above = find_type(reader, &parents.parts[i], true);
        LERN_PUSH(reader->region, reader->pddl->types.items[type].parents, above);
    }
}

void lern_pddl_declare_types(lern_pddl_reader *reader, const lern_form *section)
{
    read_typed_list(reader, section, 1, declare_type);
}

/* ---- Objects ---- */

/* One that is declared twice has both types. */
static void declare_object(lern_pddl_reader *reader, const lern_form *name, const lern_form *type)
{
    lern_pddl *pddl = reader->pddl;
    lern_pddl_meaning *meaning = lern_pddl_name(reader, name, "an object");
    if (meaning->object == LERN_NONE) {
        meaning->object = (uint32_t)pddl->objects.count;
        LERN_PUSH(reader->region, pddl->objects, name->word);
        LERN_PUSH(reader->region, pddl->types.items[0].members, meaning->object);
    }
    const lern_form names = alternatives(reader, type);
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t own = find_type(reader, &names.parts[i], false);
        LERN_PUSH(reader->region, pddl->types.items[own].members, meaning->object);
    }
}

void lern_pddl_declare_objects(lern_pddl_reader *reader, const lern_form *section)
{
    read_typed_list(reader, section, 1, declare_object);
}

/* Room for the members of the type with this number. */
static uint64_t *new_members(lern_pddl_reader *reader, size_t type)
{
    const size_t objects = reader->pddl->objects.count;
    if ((type + 1) * objects > LERN_PDDL_MAX_TYPINGS)
        lern_region_fail(reader->region, LERN_TOO_LARGE,
                         "the number of types times the number of objects may be at most %d",
                         LERN_PDDL_MAX_TYPINGS);
    return LERN_TAKE(reader->region, uint64_t, lern_words_for(objects));
}

static void list_members(lern_pddl_reader *reader, lern_pddl_type *type)
{
    const size_t words = lern_words_for(reader->pddl->objects.count);
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += type->has[word] ? (size_t)__builtin_popcountll(type->has[word]) : 0;
    type->members.count = 0;
    LERN_ROOM(reader->region, type->members, count);
    type->members.count = lern_list_ones(type->has, words, type->members.items);
}

void lern_pddl_close_objects(lern_pddl_reader *reader)
{
    lern_pddl_type *types = reader->pddl->types.items;
    const size_t count = reader->pddl->types.count;
    for (size_t type = 0; type < count; type++)
        types[type].has = new_members(reader, type);
    lern_numbers above = {0};
    for (uint32_t type = 0; type < count; type++)
        for (size_t i = 0; i < types[type].members.count; i++) {
            const uint32_t object = types[type].members.items[i];
            LERN_PUSH(reader->region, above, type);
            while (above.count) {
                const lern_pddl_type *next = &types[above.items[--above.count]];
                if (lern_bit(next->has, object))
                    continue;
                lern_set_bit(next->has, object);
                for (size_t j = 0; j < next->parents.count; j++)
                    LERN_PUSH(reader->region, above, next->parents.items[j]);
            }
        }
    for (size_t type = 0; type < count; type++)
        list_members(reader, &types[type]);
}

/* ---- Variables, predicates and functions ---- */

static uint32_t read_type(lern_pddl_reader *reader, const lern_form *type)
{
    const lern_form names = alternatives(reader, type);
    if (names.count < 2)
        return names.count ? find_type(reader, names.parts, false) : 0;
    const size_t words = lern_words_for(reader->pddl->objects.count);
    uint64_t *has = new_members(reader, reader->pddl->types.count);
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t one = find_type(reader, &names.parts[i], false);
        for (size_t word = 0; word < words; word++)
            has[word] |= reader->pddl->types.items[one].has[word];
    }
    const uint32_t either = add_type(reader, LERN_NONE);
    reader->pddl->types.items[either].has = has;
    list_members(reader, &reader->pddl->types.items[either]);
    return either;
}

static void declare_variable(lern_pddl_reader *reader, const lern_form *name, const lern_form *type)
{
    if (*lern_pddl_text(reader, name) != '?')
        lern_pddl_fail(reader, name, "expected a variable, such as ?x");
    if (reader->variable_count == LERN_PDDL_MAX_VARIABLES)
        lern_pddl_fail(reader, name, "more than %d variables are in scope", LERN_PDDL_MAX_VARIABLES);
    reader->variable_names[reader->variable_count] = name->word;
    reader->variable_types[reader->variable_count++] = read_type(reader, type);
}

void lern_pddl_declare_variables(lern_pddl_reader *reader, const lern_form *list)
{
    read_typed_list(reader, list, 0, declare_variable);
}

/* Its type bears on no plan, so it is not held against a domain that never declares it. */
static void declare_argument(lern_pddl_reader *reader, const lern_form *name, const lern_form *type)
{
    (void)type;
    declare_variable(reader, name, NULL);
}

static void declare_symbol(lern_pddl_reader *reader, const lern_form *form, bool is_function)
{
    if (form->count == 0)
        lern_pddl_fail(reader, form, "expected a declaration, such as (on ?x ?y)");
    lern_pddl_meaning *meaning =
        lern_pddl_name(reader, form->parts, is_function ? "a function" : "a predicate");
    uint32_t *symbol = is_function ? &meaning->function : &meaning->predicate;
    read_typed_list(reader, form, 1, declare_argument);
    const uint32_t arity = reader->variable_count;
    reader->variable_count = 0;
    if (arity > LERN_PDDL_MAX_ARITY)
        lern_pddl_fail(reader, form, "%s has more than %d arguments", lern_pddl_head(reader, form),
                       LERN_PDDL_MAX_ARITY);
    if (*symbol == LERN_NONE) {
        *symbol = (uint32_t)reader->pddl->symbols.count;
        LERN_PUSH(reader->region, reader->pddl->symbols, {form->parts->word, arity, is_function, false});
    } else if (reader->pddl->symbols.items[*symbol].arity != arity) {
        lern_pddl_fail(reader, form, "%s is declared twice, with different numbers of arguments",
                       lern_pddl_head(reader, form));
    }
}

void lern_pddl_declare_predicates(lern_pddl_reader *reader, const lern_form *section)
{
    for (uint32_t i = 1; i < section->count; i++)
        declare_symbol(reader, &section->parts[i], false);
}

static void declare_function(lern_pddl_reader *reader, const lern_form *form, const lern_form *type)
{
    if (type && strcmp(lern_pddl_text(reader, type), "number") != 0)
        lern_pddl_fail(reader, type, "object fluents (:object-fluents) are not supported");
    declare_symbol(reader, form, true);
}

void lern_pddl_declare_functions(lern_pddl_reader *reader, const lern_form *section)
{
    read_typed_list(reader, section, 1, declare_function);
}
