/* `lern recall` for a cue memory. */
#ifndef CLI_CUES_RECALL_H
#define CLI_CUES_RECALL_H

#include "base/arguments.h"

extern const option *const cues_recall_options[];

int cues_recall(const arguments *given, const char *path);

#endif
