#include "generate/generate.h"

#include "output/output.h"

static void markup(const char *text)
{
    buffer_add_string(&output, text);
}

/* So that what is copied from the page can be typed. */
static void print(const char *text)
{
    for (; *text; text++) {
        if (*text == '.' && output.bytes[output.size - 1] == '\n')
            markup("\\&");
        const char *special = *text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : *text == '\\' ? "\\e" : NULL;
        markup(special ? special : (const char[]){*text, '\0'});
    }
}

/* Help is in paragraphs, in which an indented line is an example or a list, to be shown as it is. */
static void print_help(const char *text)
{
    bool as_is = false;
    for (; *text; text += strcspn(text, "\n"), text += *text == '\n') {
        if (as_is != (*text == ' '))
            markup(as_is ? ".EE\n" : ".EX\n");
        as_is = *text == ' ';
        if (*text == '\n') {
            markup(".PP\n");
            continue;
        }
        for (const char *at = text; *at && *at != '\n'; at++)
            print((const char[]){*at, '\0'});
        markup("\n");
    }
    markup(as_is ? ".EE\n" : "");
}

static void print_option(const option *which)
{
    markup(".TP\n\\fB");
    print(which->letter ? (const char[]){'-', which->letter, ',', ' ', '\0'} : "");
    print("--");
    print(which->name);
    markup(which->value ? " \\fI" : "");
    print(which->value ? which->value : "");
    markup("\\fR\n");
    print(which->help);
    markup("\n");
}

static void print_usage(const char *description, const option *const *options, const char *examples)
{
    print_help(description);
    for (; *options; options++)
        print_option(*options);
    markup(examples ? ".PP\n" : "");
    print_help(examples ? examples : "");
}

static void print_command(const command *self)
{
    markup(".SS lern ");
    print(self->name);
    markup(" ");
    print(self->usage);
    markup("\n");
    print_usage(self->description, self->options, self->examples);
    for (const memory_kind *const *kind = memory_kinds; self->usage_for && *kind; kind++) {
        const kind_usage *usage = self->usage_for(*kind);
        markup(".PP\n\\fBFor ");
        print((*kind)->noun);
        print(" (--as ");
        print((*kind)->name);
        markup("):\\fR\n");
        print_usage(usage->description, usage->options, usage->examples);
    }
}

void generate_manual(const command *const *commands, const char *conclusion)
{
    markup(".TH LERN 1 \"\" \"Lernmatrix " LERN_VERSION "\"\n"
           ".SH NAME\nlern \\- an associative memory that recalls from misspelt and partial cues\n"
           ".SH SYNOPSIS\n.B lern\n.I COMMAND\n.RI [ ARGUMENT ]...\n"
           ".SH DESCRIPTION\n");
    for (const command *const *each = commands; *each; each++) {
        markup(".TP\n.B ");
        print((*each)->name);
        markup("\n");
        print((*each)->summary);
        markup("\n");
    }
    print_help(conclusion);
    markup(".SH COMMANDS\n");
    for (; *commands; commands++)
        print_command(*commands);
}
