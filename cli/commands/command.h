/* A command is one file in this folder, a name here, and a place in main.c's list. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "kinds/kind.h"

typedef struct command {
    const char *name;
    const char *summary; /* one line, for the program's help */
    const char *usage;   /* what follows the name */
    const char *description;
    const char *examples;         /* or NULL, if the kinds give them */
    const option *const *options; /* NULL ends them */
    /* What a kind of memory adds to the command. NULL if kinds add nothing. */
    const kind_usage *(*usage_for)(const memory_kind *kind);
    bool suits_teams; /* else only the leader of a team runs it */
    size_t fewest_operands, most_operands;
    int (*run)(const arguments *given); /* gives the exit status */
} command;

extern const command learn_command, recall_command, info_command, check_command;
extern const command match_command, forget_command, merge_command, size_command, random_command;
extern const command solve_command;

/* The command's own options and those of every kind. NULL ends them, and the caller frees the list. */
const option **command_options(const command *self);

/* Accepts all of those. `words[0]` is its name. */
arguments command_parse(const command *self, int count, char **words);

/* Fails if an option was given that only other kinds take. */
void command_check_kind(const command *self, const memory_kind *kind, const arguments *given);

#endif
