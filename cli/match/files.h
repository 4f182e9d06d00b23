/* The files of `lern match`, and the options that say how each is read or written. */
#ifndef CLI_MATCH_FILES_H
#define CLI_MATCH_FILES_H

#include "match/job.h"

extern const option match_id_option, match_output_option;

/* READING_OPTIONS describe both files. These overrule them for the queries. */
extern const option query_format_option, query_encoding_option, query_separator_option,
    query_header_line_option;
#define QUERY_READING_OPTIONS                                                                                \
    &query_format_option, &query_encoding_option, &query_separator_option, &query_header_line_option

/* Sets the job's writer, table and queries. `rereads` is as for stream_open. */
void files_open(match_job *job, const arguments *given, bool rereads);
void files_close(match_job *job);

#endif
