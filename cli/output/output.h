/* Standard output, buffered, with every write checked. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/buffer.h"

/* Add whole lines here. */
extern buffer output;

enum {
    WRITE_BYTES = 1 << 16
};

void output_flush(void);

/* Call only between lines, so that a run that is stopped ends on a whole one. */
static inline void output_flush_if_full(void)
{
    if (output.size >= WRITE_BYTES)
        output_flush();
}

static inline void output_end_line(void)
{
    buffer_add_byte(&output, '\n');
    output_flush_if_full();
}

/* Flushes, and reports the errors that some file systems keep until closing. */
void output_close(void);

void output_spaces(size_t count);

#endif
