/* The rows of a file of queries, in batches. Its start is read ahead, for the matcher to learn from. */
#ifndef CLI_MATCH_STREAM_H
#define CLI_MATCH_STREAM_H

#include "input/reader.h"
#include "match/spool.h"

typedef struct query_stream {
    reader *file;
    lern_rows *sample; /* the same for a file as for its bytes in a pipe */
    lern_rows *batch;
    uint64_t first; /* the rows before the latest batch */

    spool *rest; /* the rows after the sample, if they are to be read again */
    bool rereading, file_has_ended;
    lern_text *cells;
} query_stream;

/* Reads the header. `rereads` allows one stream_rewind. */
query_stream *stream_open(const char *path, read_options reading, bool rereads);
void stream_close(query_stream *self);

/* Call once, before the first batch. */
void stream_read_sample(query_stream *self);

/* Fills `batch` with at most `most` rows. False at the end. */
bool stream_next(query_stream *self, size_t most);

/* Whether the latest batch holds every query. */
bool stream_is_one_batch(const query_stream *self);

/* Starts again, once the end has been reached. */
void stream_rewind(query_stream *self);

#endif
