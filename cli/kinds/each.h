/* The --each file, which holds many queries for any kind of memory. */
#ifndef CLI_EACH_H
#define CLI_EACH_H

#include "input/reader.h"
#include "output/writer.h"

extern const option each_option, each_format_option;

/* Fails unless the file, if there is one, can be read beside the memory, which is the first operand. */
void each_check(const arguments *given);

/* READING_OPTIONS describe the file only if the memory is a learnt file. Otherwise they were for the memory,
 * and just --encoding carries over. */
read_options each_read_options(const arguments *given);

/* After a batch: shows its results if the input has paused, or else the count of queries so far. */
void each_report(writer *out, bool input_paused, uint64_t queries);

#endif
