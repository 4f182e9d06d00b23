/* Rows set aside in a private file that has no name, and so cannot outlive the process. */
#ifndef CLI_MATCH_SPOOL_H
#define CLI_MATCH_SPOOL_H

#include <lern/lern.h>

typedef struct spool spool;

/* The file is made when the first row comes, in the folder that TMPDIR names. */
spool *spool_new(size_t columns);
void spool_free(spool *self);

void spool_write(spool *self, const lern_text *cells);

/* Ends the writing, and starts the reading. */
void spool_rewind(spool *self);

/* The cells live until the next call. False at the end. */
bool spool_read(spool *self, lern_text *cells);

#endif
