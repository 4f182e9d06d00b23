#include "solve/answer.h"

#include "base/message.h"
#include "output/cells.h"
#include "output/output.h"
#include "output/writer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct column {
    const char *name;
    column_kind kind;
} column;

static writer *start_table(const arguments *given, const column *columns)
{
    writer *out = writer_new(given);
    for (; columns->name; columns++)
        writer_add_own_column(out, columns->name, columns->kind);
    return out;
}

static void write_cost(writer *out, double cost)
{
    if (cost < 0x1p63 && cost == (double)(uint64_t)cost)
        write_count(out, (uint64_t)cost);
    else
        write_score(out, isfinite(cost) ? cost : NAN);
}

static void print_line(const char *text)
{
    add_visible(&output, lern_text_of(text));
    output_end_line();
}

static void print_as_row(const arguments *given, const lern_plan *plan)
{
    writer *out = start_table(given, (const column[]){{"outcome", COLUMN_TEXT},
                                                      {"length", COLUMN_NUMBER},
                                                      {"cost", COLUMN_NUMBER},
                                                      {"expanded", COLUMN_NUMBER},
                                                      {"atoms", COLUMN_NUMBER},
                                                      {"rules", COLUMN_NUMBER},
                                                      {"steps", COLUMN_TEXT},
                                                      {0}});
    lern_text *steps = allocate(plan->length + 1, sizeof *steps);
    for (size_t i = 0; i < plan->length; i++)
        steps[i] = lern_text_of(plan->steps[i].text);
    writer_turn_sideways(out);
    write_text(out, lern_text_of(lern_outcome_name(plan->outcome)));
    write_count(out, plan->length);
    write_cost(out, plan->cost);
    write_count(out, plan->expanded);
    write_count(out, plan->atoms);
    write_count(out, plan->rules);
    write_list(out, steps, plan->length);
    writer_close(out);
    free(steps);
}

static void print_as_competitions_do(const lern_plan *plan)
{
    char total[80];
    for (size_t i = 0; i < plan->length; i++)
        print_line(plan->steps[i].text);
    (void)snprintf(total, sizeof total, "; cost = %.15g (%s cost)", plan->cost,
                   plan->unit_cost ? "unit" : "general");
    print_line(total);
}

int print_plan(const arguments *given, const lern_plan *plan)
{
    if (option_value(given, &format_option))
        print_as_row(given, plan);
    else if (plan->outcome == LERN_SOLVED)
        print_as_competitions_do(plan);
    if (plan->outcome == LERN_SOLVED)
        return STATUS_DONE;
    if (plan->outcome == LERN_UNSOLVABLE) {
        note("unsolvable: no plan reaches the goal%s%s", *plan->reason ? ", as " : "", plan->reason);
        return STATUS_NOTHING_FOUND;
    }
    if (plan->outcome == LERN_STUCK)
        note("stuck after %zu step%s: no move looks more like the goal; --search similarity backtracks",
             plan->length, plan->length == 1 ? "" : "s");
    else
        note("gave up at the %s limit, after expanding %llu states",
             plan->outcome == LERN_OUT_OF_TIME ? "time" : "memory", (unsigned long long)plan->expanded);
    return STATUS_GAVE_UP;
}

int print_verdict(const arguments *given, const lern_verdict *verdict)
{
    if (option_value(given, &format_option)) {
        writer *out = start_table(given, (const column[]){{"verdict", COLUMN_TEXT},
                                                          {"length", COLUMN_NUMBER},
                                                          {"cost", COLUMN_NUMBER},
                                                          {"reason", COLUMN_TEXT},
                                                          {0}});
        writer_turn_sideways(out);
        write_text(out, lern_text_of(verdict->valid ? "valid" : "invalid"));
        write_count(out, verdict->length);
        write_cost(out, verdict->cost);
        write_text(out, lern_text_of(verdict->reason));
        writer_close(out);
    } else {
        char line[sizeof verdict->reason + 16];
        if (verdict->valid)
            (void)snprintf(line, sizeof line, "valid: %zu step%s, cost %.15g", verdict->length,
                           verdict->length == 1 ? "" : "s", verdict->cost);
        else
            (void)snprintf(line, sizeof line, "invalid: %s", verdict->reason);
        print_line(line);
    }
    return verdict->valid ? STATUS_DONE : STATUS_NOTHING_FOUND;
}

int print_survey(const arguments *given, const lern_survey *survey)
{
    writer *out = start_table(given, (const column[]){{"distance", COLUMN_NUMBER},
                                                      {"similarity", COLUMN_NUMBER},
                                                      {"states", COLUMN_NUMBER},
                                                      {0}});
    for (size_t i = 0; i < survey->count; i++) {
        write_cost(out, survey->entries[i].distance);
        write_score(out, survey->entries[i].similarity);
        write_count(out, survey->entries[i].states);
    }
    writer_close(out);
    return STATUS_DONE;
}

void save_frames(const char *path, const lern_problem *problem, const lern_plan *plan)
{
    char *svg = NULL;
    check(lern_frames_draw(&svg, problem, plan));
    FILE *file = fopen(path, "w");
    const bool written = file && fputs(svg, file) != EOF;
    if (!file || fclose(file) != 0 || !written)
        fail("cannot write '%s': %s", path, strerror(errno));
    lern_frames_free(svg);
}
