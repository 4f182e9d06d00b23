/* Recalled rows as results: query, rank, score, id, the row's cells, and each cue's score if asked. */
#ifndef CLI_HITS_H
#define CLI_HITS_H

#include "output/writer.h"
#include "table/queries.h"

typedef struct hit_writer {
    writer *out;
    const lern_table *table;
    const queries *asked;
    const lern_recall_options *options;
    double least;     /* the lowest score that is written */
    size_t explained; /* how many cues' scores each result gives */

    lern_table_info info;
    lern_text *cells;
    bool for_people;
} hit_writer;

/* Adds the columns. The first six fields must be set. */
void hits_open(hit_writer *self);
void hits_close(hit_writer *self);

/* Writes the hits, k for each query of the latest batch, and gives how many there were. */
size_t hits_write(const hit_writer *self, const lern_hit *hits);

#endif
