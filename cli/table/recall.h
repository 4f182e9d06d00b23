/* `lern recall` for a table. */
#ifndef CLI_TABLE_RECALL_H
#define CLI_TABLE_RECALL_H

#include "base/arguments.h"

extern const option results_option, method_option, min_score_option, explain_option;

int table_recall(const arguments *given, const char *path);

#endif
