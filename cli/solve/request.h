/* What `lern solve` is asked: the problem, the search and the limits. */
#ifndef CLI_SOLVE_REQUEST_H
#define CLI_SOLVE_REQUEST_H

#include "base/arguments.h"
#include "base/buffer.h"

extern const option search_option, time_limit_option, memory_limit_option, text_encoding_option;

/* Without `run`. */
lern_solve_options request_options(const arguments *given);

/* Reads the operands, and takes the time that this took off the limit in `options`. */
lern_problem *request_problem(const arguments *given, lern_solve_options *options);

/* The source may borrow `text`, which the caller frees. */
lern_source request_source(const arguments *given, const char *path, buffer *text);

#endif
