/* Lines of CSV or TSV gathered into records. libcsv reads those that have quotes. */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include "input/lines.h"

#include <csv.h>

typedef enum record_flaw {
    RECORD_SOUND,
    RECORD_UNCLOSED_QUOTE,
    RECORD_TEXT_AFTER_QUOTE
} record_flaw;

typedef struct records {
    /* The latest record, which lives until the next line is read. An empty line has no cells. */
    const lern_text *cells;
    size_t count;
    uint64_t line; /* where it starts */
    record_flaw flaw;
    bool spaced; /* a space follows a separator, as it does in prose */

    lines *source;
    char separator;
    struct csv_parser parser;
    bool complete;
    text_list parsed;
    buffer cell_store;
} records;

void records_open(records *self, lines *source, char separator);
void records_close(records *self);

/* False at the end. A flaw is only noted, since the separator may be a guess. */
bool records_next(records *self);

/* Fails if the latest record has a flaw. */
void records_require_sound(const records *self);

/* The number of cells, up to the last that is not blank. */
size_t records_used_cells(const records *self);

#endif
