/* The sections of a domain and of a problem. */
#include "pddl/reader.h"

#include <string.h>

typedef struct document {
    lern_source source;
    const lern_form *define; /* its sections start at part 2 */
} document;

static bool is_listed(const char *word, const char *const *list)
{
    while (*list && strcmp(word, *list) != 0)
        list++;
    return *list != NULL;
}

/* A requirement is only a promise: features are refused where they are used, declared or not. */
static void read_requirements(lern_pddl_reader *reader, const lern_form *section)
{
    /* clang-format off */
    static const char *const known[] = {
        ":strips", ":typing", ":equality", ":adl", ":negative-preconditions", ":disjunctive-preconditions",
        ":existential-preconditions", ":universal-preconditions", ":quantified-preconditions",
        ":conditional-effects", ":action-costs", ":fluents", ":numeric-fluents", ":object-fluents",
        ":derived-predicates", ":domain-axioms", ":durative-actions", ":duration-inequalities",
        ":continuous-effects", ":timed-initial-literals", ":preferences", ":constraints", NULL};
    /* clang-format on */
    for (uint32_t i = 1; i < section->count; i++)
        if (!is_listed(lern_pddl_text(reader, &section->parts[i]), known))
            lern_pddl_fail(reader, &section->parts[i], "the requirement %s is not supported",
                           lern_pddl_text(reader, &section->parts[i]));
}

static void read_parameters(lern_pddl_reader *reader, const lern_form *list)
{
    lern_pddl_declare_variables(reader, list);
    for (uint32_t i = 0; i < reader->variable_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (reader->variable_names[i] == reader->variable_names[j])
                lern_pddl_fail(reader, list, "the parameter %s is declared twice",
                               lern_word(&reader->pddl->words, reader->variable_names[i]));
}

static void read_action(lern_pddl_reader *reader, const lern_form *section)
{
    static const char *const keys[] = {":parameters", ":precondition", ":effect"};
    const lern_form *values[3] = {0};
    if (section->count < 2)
        lern_pddl_fail(reader, section, "the action has no name");
    lern_pddl_meaning *meaning = lern_pddl_name(reader, &section->parts[1], "an action");
    for (uint32_t i = 2; i < section->count; i += 2) {
        const lern_form *key = &section->parts[i];
        const char *text = lern_pddl_text(reader, key);
        size_t which = 0;
        while (which < 3 && strcmp(text, keys[which]) != 0)
            which++;
        if (which == 3)
            lern_pddl_fail(reader, key,
                           "%s is not supported here: expected :parameters, :precondition or :effect",
                           *text ? text : "a list");
        if (values[which] || i + 1 == section->count)
            lern_pddl_fail(reader, key, values[which] ? "%s is given twice" : "nothing follows %s", text);
        values[which] = key + 1;
    }

    lern_pddl_action action = {.name = section->parts[1].word, .namesake = meaning->action};
    if (values[0])
        read_parameters(reader, values[0]);
    action.parameter_count = reader->variable_count;
    action.types =
        lern_region_copy(reader->region, reader->variable_types, action.parameter_count, sizeof(uint32_t));
    if (values[1])
        action.precondition = lern_pddl_read_condition(reader, values[1]);
    if (values[2])
        action.effect = lern_pddl_read_effect(reader, values[2], &action);
    reader->variable_count = 0;
    meaning->action = (uint32_t)reader->pddl->actions.count;
    LERN_PUSH(reader->region, reader->pddl->actions, action);
}

static lern_list read_ground_atom(lern_pddl_reader *reader, const lern_form *form, bool is_function,
                                  uint32_t *key)
{
    const lern_pddl_formula atom = lern_pddl_read_atom(reader, form, is_function);
    key[0] = atom.symbol;
    memcpy(key + 1, atom.terms, atom.count * sizeof *key);
    return (lern_list){key, atom.count + 1};
}

static void read_value(lern_pddl_reader *reader, const lern_form *fact)
{
    lern_pddl *pddl = reader->pddl;
    const double value = lern_pddl_read_number(reader, &fact->parts[2]);
    if (lern_pddl_is_total_cost(reader, &fact->parts[1]))
        return;
    lern_pddl_key key;
    const lern_list term = read_ground_atom(reader, &fact->parts[1], true, key);
    const uint32_t number = lern_tuples_add(reader->region, &pddl->valued, term);
    if (number == pddl->values.count)
        LERN_PUSH(reader->region, pddl->values, value);
    else if (pddl->values.items[number] != value)
        lern_pddl_fail(reader, fact, "this function has been given another value already");
}

static void read_start(lern_pddl_reader *reader, const lern_form *section)
{
    lern_pddl_key key;
    for (uint32_t i = 1; i < section->count; i++) {
        const lern_form *fact = &section->parts[i];
        const char *head = lern_pddl_head(reader, fact);
        if (fact->count == 3 && strcmp(head, "=") == 0)
            read_value(reader, fact);
        else if (fact->count == 3 && fact->parts[2].count && strcmp(head, "at") == 0)
            lern_pddl_fail(reader, fact,
                           "timed initial literals (:timed-initial-literals) are not supported");
        else if (fact->count != 2 || strcmp(head, "not") != 0)
            lern_tuples_add(reader->region, &reader->pddl->start, read_ground_atom(reader, fact, false, key));
    }
    for (uint32_t i = 1; i < section->count; i++) {
        const lern_form *fact = &section->parts[i];
        if (fact->count == 2 && strcmp(lern_pddl_head(reader, fact), "not") == 0 &&
            lern_tuples_find(&reader->pddl->start, read_ground_atom(reader, &fact->parts[1], false, key)) !=
                LERN_NONE)
            lern_pddl_fail(reader, fact, "this atom is given as both true and false");
    }
}

static void read_goal(lern_pddl_reader *reader, const lern_form *section)
{
    if (section->count != 2)
        lern_pddl_fail(reader, section, "the goal must be one condition: join several with (and ...)");
    reader->pddl->goal = lern_pddl_read_condition(reader, &section->parts[1]);
}

static void read_metric(lern_pddl_reader *reader, const lern_form *section)
{
    if (section->count != 3 || strcmp(lern_pddl_text(reader, &section->parts[1]), "minimize") != 0 ||
        !lern_pddl_is_total_cost(reader, &section->parts[2]))
        lern_pddl_fail(reader, section, "this :metric is not supported: only minimize (total-cost) is");
    reader->pddl->has_costs = true;
}

/* Gives how many there were. */
static uint32_t read_sections(lern_pddl_reader *reader, const document *file, const char *keyword,
                              void (*read)(lern_pddl_reader *, const lern_form *))
{
    uint32_t count = 0;
    reader->source = &file->source;
    for (uint32_t i = 2; i < file->define->count; i++)
        if (strcmp(lern_pddl_head(reader, &file->define->parts[i]), keyword) == 0) {
            read(reader, &file->define->parts[i]);
            count++;
        }
    return count;
}

static document open_document(lern_pddl_reader *reader, lern_source source, const char *kind,
                              const char *const *keywords)
{
    document file = {.source = lern_source_load(reader->region, source, kind)};
    const lern_form all = lern_forms_read(reader->region, &file.source, &reader->pddl->words);
    const lern_source *named = &file.source;
    /* The files of 1998 start as Lisp programs. */
    const uint32_t first = all.count > 1 && strcmp(lern_pddl_head(reader, all.parts), "in-package") == 0;
    const lern_form *define = all.count ? &all.parts[first] : &all;
    if (all.count == 0 || strcmp(lern_pddl_head(reader, define), "define") != 0 || define->count < 2 ||
        define->parts[1].count != 2)
        lern_source_fail(reader->region, named, define->at, "expected (define (%s NAME) ...)", kind);
    if (strcmp(lern_pddl_head(reader, &define->parts[1]), kind) != 0)
        lern_source_fail(reader->region, named, define->parts[1].at,
                         "expected (%s NAME): the domain comes first, then the problem", kind);
    if (all.count > first + 1)
        lern_source_fail(reader->region, named, all.parts[first + 1].at,
                         "this is after the end of the %s: is there a ) too many before it?", kind);
    reader->source = named;
    for (uint32_t i = 2; i < define->count; i++) {
        const lern_form *section = &define->parts[i];
        const char *head = lern_pddl_head(reader, section);
        lern_pddl_refuse_unsupported(reader, section);
        if (!is_listed(head, keywords))
            lern_pddl_fail(reader, section, "%s is not a supported section of a %s", *head ? head : "this",
                           kind);
    }
    reader->source = NULL;
    file.define = define;
    return file;
}

static void check_domain_name(lern_pddl_reader *reader, const document *domain, const document *task)
{
    const lern_form *name = &domain->define->parts[1].parts[1];
    reader->source = &task->source;
    for (uint32_t i = 2; i < task->define->count; i++) {
        const lern_form *section = &task->define->parts[i];
        if (strcmp(lern_pddl_head(reader, section), ":domain") == 0 &&
            (section->count != 2 || section->parts[1].word != name->word))
            lern_pddl_fail(reader, section, "the problem is not for the domain %s, which %s defines",
                           lern_pddl_text(reader, name), domain->source.name);
    }
}

double lern_pddl_cost(const lern_pddl *pddl, const lern_pddl_action *action, const uint32_t *binding)
{
    double cost = action->fixed_cost;
    for (size_t i = 0; i < action->cost_terms.count; i++) {
        lern_pddl_key key;
        const uint32_t term =
            lern_tuples_find(&pddl->valued, lern_pddl_bind(&action->cost_terms.items[i], binding, key));
        if (term == LERN_NONE)
            return -1;
        cost += pddl->values.items[term];
    }
    return pddl->has_costs ? cost : 1;
}

void lern_pddl_print(const lern_pddl *pddl, uint32_t name, lern_list objects, lern_region *region,
                     lern_string *text)
{
    lern_print(region, text, "(%s", lern_word(&pddl->words, name));
    for (uint32_t i = 0; i < objects.count; i++)
        lern_print(region, text, " %s", lern_word(&pddl->words, pddl->objects.items[objects.items[i]]));
    lern_print(region, text, ")");
}

static void name_step(const void *model, const uint32_t *label, lern_region *region, lern_string *step)
{
    const lern_pddl *pddl = model;
    const lern_pddl_action *action = &pddl->actions.items[label[0]];
    lern_pddl_print(pddl, action->name, (lern_list){label + 1, action->parameter_count}, region, step);
}

static void read_both(lern_problem *problem, const void *input)
{
    static const lern_language language = {lern_pddl_ground, name_step, lern_pddl_replay};
    static const char *const domain_sections[] = {":requirements", ":types",  ":constants", ":predicates",
                                                  ":functions",    ":action", NULL};
    static const char *const task_sections[] = {":domain", ":requirements", ":objects", ":init",
                                                ":goal",   ":metric",       NULL};
    const lern_source *sources = input;
    lern_region *region = &problem->region;
    lern_pddl *pddl = LERN_TAKE(region, lern_pddl, 1);
    lern_pddl_reader reader = {.region = region, .pddl = pddl};
    const uint32_t root_type = lern_lexicon_add(region, &pddl->words, lern_text_of("object"), false);
    const document domain = open_document(&reader, sources[0], "domain", domain_sections);
    const document task = open_document(&reader, sources[1], "problem", task_sections);
    pddl->meanings = LERN_TAKE(region, lern_pddl_meaning, pddl->words.tuples.count);
    memset(pddl->meanings, 0xFF, pddl->words.tuples.count * sizeof *pddl->meanings);

    check_domain_name(&reader, &domain, &task);
    read_sections(&reader, &domain, ":requirements", read_requirements);
    read_sections(&reader, &task, ":requirements", read_requirements);
    lern_pddl_declare_root_type(&reader, root_type);
    read_sections(&reader, &domain, ":types", lern_pddl_declare_types);
    read_sections(&reader, &domain, ":constants", lern_pddl_declare_objects);
    read_sections(&reader, &task, ":objects", lern_pddl_declare_objects);
    lern_pddl_close_objects(&reader);
    read_sections(&reader, &domain, ":predicates", lern_pddl_declare_predicates);
    read_sections(&reader, &domain, ":functions", lern_pddl_declare_functions);
    read_sections(&reader, &domain, ":action", read_action);
    read_sections(&reader, &task, ":init", read_start);
    if (read_sections(&reader, &task, ":goal", read_goal) != 1)
        lern_pddl_fail(&reader, task.define, "the problem must have one :goal");
    read_sections(&reader, &task, ":metric", read_metric);

    problem->language = &language;
    problem->model = pddl;
    problem->unit_cost = !pddl->has_costs;
}

lern_status lern_problem_read_pddl(lern_problem **problem, lern_source domain, lern_source task)
{
    const lern_source sources[] = {domain, task};
    return lern_problem_make(problem, read_both, sources);
}
