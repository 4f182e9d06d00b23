/* Standard output, buffered, with every write checked. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/buffer.h"

/* Add whole lines here. */
extern buffer output;

/* Ends a line, and writes once enough have gathered. So a run that is stopped ends on a whole line. */
void output_end_line(void);

void output_flush(void);

/* Flushes, and reports the errors that some file systems keep until closing. */
void output_close(void);

void output_spaces(size_t count);

#endif
