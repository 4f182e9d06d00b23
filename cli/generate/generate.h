/* The manual page and the shells' completion, written from the commands' own tables. */
#ifndef CLI_GENERATE_H
#define CLI_GENERATE_H

#include "commands/command.h"

/* NULL ends `commands`. `conclusion` is the end of the program's help. */
void generate_manual(const command *const *commands, const char *conclusion);

/* `shell` is the user's word. False if there is no such shell. */
bool generate_completion(const command *const *commands, const char *shell);

#endif
