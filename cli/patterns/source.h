/* Getting a pattern memory: from a pattern file, or from a learnt one. */
#ifndef CLI_PATTERNS_SOURCE_H
#define CLI_PATTERNS_SOURCE_H

#include "patterns/file.h"

extern const option units_option, outputs_option;

/* From --units and --outputs. */
shape option_shape(const arguments *given);

static inline shape shape_of(const lern_memory *memory)
{
    return (shape){lern_memory_inputs(memory), lern_memory_outputs(memory)};
}

/* Fails if the options give other sizes than the file's. `given` may be NULL. */
lern_memory *patterns_open(const char *path, const arguments *given);

/* Learns a pattern file into `memory` or, if that is NULL, into a new one. */
lern_memory *patterns_learn(lern_memory *memory, const char *path, const arguments *given);

void patterns_save(const lern_memory *memory, const char *path, const arguments *given);

/* For recall, which may go `both_ways`. It also chooses how a team divides the work. */
lern_memory *patterns_open_or_learn(const char *path, const arguments *given, bool both_ways);

#endif
