/* The learnt file that a command saves. */
#ifndef CLI_TARGET_H
#define CLI_TARGET_H

#include "base/arguments.h"

extern const option output_option;

/* Fails unless -o names a file that is safe to replace. `source`, unless NULL, is one that it must not be. */
const char *option_target(const arguments *given, const char *command, const char *source);

#endif
