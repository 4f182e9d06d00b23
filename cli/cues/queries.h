/* Queries for a cue memory, in batches: the one on the command line, or those of an --each file. */
#ifndef CLI_CUES_QUERIES_H
#define CLI_CUES_QUERIES_H

#include "input/reader.h"

extern const option outside_option;

typedef struct cue_queries {
    /* The latest batch. Queries that are blank, or have an unknown cue, are left out. */
    buffer batch;   /* of lern_cue_query */
    buffer numbers; /* a uint64_t for each */
    size_t count;
    bool input_paused, finished;
    uint64_t unknown; /* queries left out so far for an unknown cue */

    const lern_cues *memory;
    reader *file; /* or NULL */
    bool *cell_is_cue;
    size_t most_words; /* in any query */
    uint32_t common[LERN_MAX_QUERY_CUES];
    size_t common_count;
    lern_outside_cue outside[LERN_MAX_QUERY_CUES];
    size_t outside_count;
    buffer words;
} cue_queries;

/* Cues on the command line, and outside ones, join every query. To `count_words` it may look ahead, so that
 * `most_words` is tight. */
void cue_queries_open(cue_queries *self, const lern_cues *memory, const arguments *given, bool count_words);
void cue_queries_close(cue_queries *self);

/* Reads a batch of at most `most`, which may be empty. False at the end. */
bool cue_queries_next(cue_queries *self, size_t most);

#endif
