/* Each shell completes commands, then their options, and otherwise files. */
#include "generate/generate.h"

#include "output/output.h"

#include <stdlib.h>

/* The pieces of a script, in which %c stands for the command, %s its summary, %n the option's name, %l its
 * letter, %v its value and %h its help. */
typedef struct shell_script {
    const char *shell;
    const char *special; /* the characters that need a backslash in quoted text */
    const char *start, *listed_command, *middle;
    const char *command_start, *flag, *lettered_flag, *valued, *lettered_valued, *command_end;
    const char *end;
} shell_script;

static const shell_script bash = {
    .shell = "bash",
    .special = "",
    .start = "_lern() {\n"
             "    local word=${COMP_WORDS[COMP_CWORD]} choices= commands=\"help",
    .listed_command = " %c",
    .middle = "\"\n"
              "    case ${COMP_WORDS[1]} in\n",
    .command_start = "    %c) choices=\"",
    .flag = " --%n",
    .lettered_flag = " -%l --%n",
    .valued = " --%n",
    .lettered_valued = " -%l --%n",
    .command_end = "\" ;;\n",
    .end = "    esac\n"
           "    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
           "        choices=$commands\n"
           "    elif [[ $word != -* ]]; then\n"
           "        choices=\n"
           "    fi\n"
           "    COMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n"
           "}\n"
           "complete -o default -F _lern lern\n",
};

static const shell_script zsh = {
    .shell = "zsh",
    .special = "\\\"$`[]",
    .start = "#compdef lern\n"
             "local -a subcommands=(\n",
    .listed_command = "    \"%c:%s\"\n",
    .middle = ")\n"
              "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
              "    _describe command subcommands\n"
              "    return\n"
              "fi\n"
              "shift words\n"
              "((CURRENT--))\n"
              "case $words[1] in\n",
    .command_start = "%c) _arguments -S \\\n",
    .flag = "    \"*--%n[%h]\" \\\n",
    .lettered_flag = "    \"*\"{-%l,--%n}\"[%h]\" \\\n",
    .valued = "    \"*--%n=[%h]:%v:_files\" \\\n",
    .lettered_valued = "    \"*\"{-%l+,--%n=}\"[%h]:%v:_files\" \\\n",
    .command_end = "    \"*:file:_files\" ;;\n",
    .end = "esac\n",
};

#define FISH_OPTION(rest) "complete -c lern -n '__fish_seen_subcommand_from %c' -l %n -d \"%h\"" rest "\n"

static const shell_script fish = {
    .shell = "fish",
    .special = "\\\"$",
    .start = "",
    .listed_command = "complete -c lern -n __fish_use_subcommand -f -a %c -d \"%s\"\n",
    .middle = "",
    .command_start = "",
    .flag = FISH_OPTION(""),
    .lettered_flag = FISH_OPTION(" -s %l"),
    .valued = FISH_OPTION(" -r"),
    .lettered_valued = FISH_OPTION(" -s %l -r"),
    .command_end = "",
    .end = "",
};

static void print_quoted(const shell_script *script, const char *text)
{
    for (; text && *text; text++) {
        if (strchr(script->special, *text))
            buffer_add_byte(&output, '\\');
        buffer_add_byte(&output, *text);
    }
}

static void fill(const shell_script *script, const char *piece, const command *self, const option *which)
{
    static const char keys[] = "csnlvh";
    const char *const values[] = {self->name,   self->summary,
                                  which->name,  (const char[]){which->letter, '\0'},
                                  which->value, which->help};
    for (; *piece; piece++)
        if (*piece == '%')
            print_quoted(script, values[strchr(keys, *++piece) - keys]);
        else
            buffer_add_byte(&output, *piece);
}

static void print_options(const shell_script *script, const command *self)
{
    const option **options = command_options(self);
    fill(script, script->command_start, self, &help_option);
    for (const option **each = options; *each; each++) {
        const char *plain = (*each)->value ? script->valued : script->flag;
        const char *lettered = (*each)->value ? script->lettered_valued : script->lettered_flag;
        fill(script, (*each)->letter ? lettered : plain, self, *each);
    }
    buffer_add_string(&output, script->command_end);
    free((void *)options);
}

static void print_script(const shell_script *script, const command *const *commands)
{
    buffer_add_string(&output, script->start);
    for (const command *const *each = commands; *each; each++)
        fill(script, script->listed_command, *each, &help_option);
    buffer_add_string(&output, script->middle);
    for (const command *const *each = commands; *each; each++)
        print_options(script, *each);
    buffer_add_string(&output, script->end);
}

bool generate_completion(const command *const *commands, const char *shell)
{
    static const shell_script *const scripts[] = {&bash, &zsh, &fish, NULL};
    const shell_script *const *script = scripts;
    while (*script && strcmp((*script)->shell, shell) != 0)
        script++;
    if (*script)
        print_script(*script, commands);
    return *script != NULL;
}
