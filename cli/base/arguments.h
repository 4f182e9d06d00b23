/* A command line, parsed. Each option is defined beside the code that obeys it. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <lern/lern.h>

typedef struct command_option {
    const char *name;  /* after "--" */
    char letter;       /* after "-", or 0 */
    const char *value; /* its name in the help, or NULL for a flag */
    const char *help;
} option;

typedef struct given_option {
    const option *which;
    const char *value;
} given_option;

typedef struct arguments {
    const char **operands;
    size_t operand_count;
    given_option *given; /* in the order typed */
    size_t given_count;
} arguments;

extern const option help_option, threads_option;

/* `words[0]` is the command's name, and NULL ends `accepted`. The result borrows words and options. */
arguments arguments_parse(int count, char **words, const option *const *accepted);
void arguments_free(arguments *self);

/* Options are the same if their names are, as each kind of memory may word its own help. */
bool option_is(const option *a, const option *b);

/* The last value given, "" for a flag, or NULL if the option is absent. */
const char *option_value(const arguments *self, const option *which);

/* A whole number from 1 up. One too large to hold gives SIZE_MAX. */
size_t option_count(const arguments *self, const option *which, size_t absent);

/* A whole number from 0 up, which is also the default. */
uint64_t option_seed(const arguments *self, const option *which);

/* A finite number, as text_share reads it. */
double option_share(const arguments *self, const option *which, double absent);

/* The value's position in `choices`, which NULL ends. */
int option_choice(const arguments *self, const option *which, const char *const *choices, int absent);

/* NaN unless all of `value` is a finite number. */
double number_in(const char *value);

/* As lern_run takes it. */
unsigned option_threads(const arguments *self);

#endif
