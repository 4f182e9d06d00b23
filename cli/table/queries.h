/* Queries for a table, in batches: the one on the command line, or those of an --each file. */
#ifndef CLI_QUERIES_H
#define CLI_QUERIES_H

#include "input/reader.h"

extern const option in_option;

/* Whether an --in names a column that a list would not have. */
bool queries_need_columns(const arguments *given);

typedef struct query_label {
    uint64_t number;
    lern_text id; /* if `has_ids` */
} query_label;

typedef struct queries {
    /* The latest batch. Queries with only blank cues are left out. */
    const lern_query *batch;
    const query_label *labels;
    size_t count;
    bool input_paused; /* the batch was cut short, because no more input has come yet */

    bool has_ids;  /* the file has the table's id column */
    reader *file;  /* or NULL */
    buffer places; /* an int for each place in a query: the column that its cue is tied to */

    text_list common_cues; /* from the command line; they take the first places of every query */
    bool *cell_is_cue;     /* for each of the file's columns, if it has a header */
    size_t id_cell;
    bool places_are_fixed, finished;
    text_list texts;
    buffer cue_store, query_store, label_store;
} queries;

/* The operands after the first are free cues. */
void queries_open(queries *self, const lern_table *table, const arguments *given);
void queries_close(queries *self);

/* The most cues in any query. For a list this looks ahead, so call it before the first batch. */
size_t queries_count_places(queries *self);

/* The column that the cue in `place` is tied to, or LERN_NO_COLUMN. */
int queries_column_at(const queries *self, size_t place);

/* Reads a batch of at most `most`, which may be empty. False at the end. */
bool queries_next(queries *self, size_t most);

#endif
