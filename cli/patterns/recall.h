/* `lern recall` for a pattern memory. */
#ifndef CLI_PATTERNS_RECALL_H
#define CLI_PATTERNS_RECALL_H

#include "base/arguments.h"

/* NULL ends them. */
extern const option *const patterns_recall_options[];

int patterns_recall(const arguments *given, const char *path);

#endif
