/* The `lern` program: choosing a command, and the help. */
#include "base/message.h"
#include "base/progress.h"
#include "base/team.h"
#include "commands/command.h"
#include "generate/generate.h"
#include "output/output.h"

static const command *const commands[] = {&learn_command,
                                          &recall_command,
                                          &match_command,
                                          &forget_command,
                                          &merge_command,
                                          &info_command,
                                          &check_command,
                                          &size_command,
                                          &random_command,
                                          &solve_command,
                                          NULL};

static const char introduction[] =
    "Lernmatrix is an associative memory. It recalls rows from misspelt and partial cues, matches tables,\n"
    "completes patterns, intersects weak cues, and solves planning problems.\n"
    "\n"
    "Usage: lern COMMAND [ARGUMENT]...\n"
    "\n"
    "Commands:\n";

static const char conclusion[] =
    "\n"
    "Examples:\n"
    "  lern recall words.txt recieve\n"
    "  lern learn people.csv -o people.lern\n"
    "  lern recall people.lern --in name='jon smyth' --in city=berln\n"
    "  lern match people.csv visitors.csv\n"
    "  lern recall links.csv --as cues cottage swiss cake\n"
    "  echo '3 17 42 -> 5 8' | lern recall - --as patterns 3 17\n"
    "  lern solve examples/worlds/maze.scene\n"
    "\n"
    "'lern COMMAND --help' explains a command, and 'lern --version' names the release.\n"
    "'lern --generate man|bash|zsh|fish' writes the manual page, or a shell's completion.\n"
    "Exit status: 0 done; 1 nothing found; 2 bad usage, input or file; 3 gave up at a limit.\n";

static void print(const char *text)
{
    buffer_add_string(&output, text);
}

/* Ends the line that began at `start`, with `text` at `indent`. */
static void print_beside(size_t start, size_t indent, const char *text)
{
    const size_t used = output.size - start;
    output_spaces(used + 2 < indent ? indent - used : 2);
    print(text);
    print("\n");
}

static void print_program_help(void)
{
    print(introduction);
    for (const command *const *each = commands; *each; each++) {
        const size_t start = output.size;
        print("  ");
        print((*each)->name);
        print_beside(start, 10, (*each)->summary);
    }
    print(conclusion);
}

static void print_option(const option *which)
{
    const size_t start = output.size;
    print(which->letter ? (const char[]){' ', ' ', '-', which->letter, ',', ' ', '\0'} : "      ");
    print("--");
    print(which->name);
    print(which->value ? " " : "");
    print(which->value ? which->value : "");
    print_beside(start, 27, which->help);
}

static void print_usage(const char *description, const option *const *options, const char *examples)
{
    print(description);
    print("\nOptions:\n");
    for (; *options; options++)
        print_option(*options);
    print(examples ? "\nExamples:\n" : "");
    print(examples ? examples : "");
}

static void print_command_help(const command *chosen)
{
    print("Usage: lern ");
    print(chosen->name);
    print(" ");
    print(chosen->usage);
    print("\n\n");
    print_usage(chosen->description, chosen->options, chosen->examples);
    for (const memory_kind *const *kind = memory_kinds; chosen->usage_for && *kind; kind++) {
        const kind_usage *usage = chosen->usage_for(*kind);
        print("\nFor ");
        print((*kind)->noun);
        print(" (--as ");
        print((*kind)->name);
        print("):\n");
        print_usage(usage->description, usage->options, usage->examples);
    }
}

static void print_version(void)
{
    print("lern " LERN_VERSION " (");
    print(lern_kernel_name());
    print(" kernel)\n");
}

static void generate(const char *what)
{
    if (strcmp(what, "man") == 0)
        generate_manual(commands, conclusion);
    else if (!generate_completion(commands, what))
        fail("--generate takes one of man, bash, zsh or fish");
}

static const command *find_command(const char *name)
{
    for (const command *const *each = commands; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    fail("there is no command '%s'; 'lern --help' lists them", name);
}

static void check_operands(const command *chosen, const arguments *given)
{
    if (given->operand_count < chosen->fewest_operands)
        fail("a file is missing; usage: lern %s %s", chosen->name, chosen->usage);
    if (given->operand_count > chosen->most_operands)
        fail("'%s' is one argument too many; usage: lern %s %s", given->operands[chosen->most_operands],
             chosen->name, chosen->usage);
}

static int run_command(int count, char **words)
{
    const command *chosen = find_command(words[0]);
    arguments given = command_parse(chosen, count, words);
    int status = STATUS_DONE;
    if (option_value(&given, &help_option)) {
        print_command_help(chosen);
    } else if (chosen->suits_teams || team_leads()) {
        check_operands(chosen, &given);
        progress_init();
        status = chosen->run(&given);
    }
    arguments_free(&given);
    return status;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv)
{
    int status = STATUS_DONE;
    if (argc < 2)
        fail("a command is missing; 'lern --help' lists them, with examples");
    if (strcmp(argv[1], "--version") == 0)
        print_version();
    else if (strcmp(argv[1], "--generate") == 0)
        generate(argc == 3 ? argv[2] : "");
    else if (!asks_for_help(argv[1]))
        status = run_command(argc - 1, argv + 1);
    else if (argc > 2)
        print_command_help(find_command(argv[2]));
    else
        print_program_help();
    progress_erase();
    output_close();
    return status;
}
