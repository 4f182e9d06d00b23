/* Standard output sent to a file that appears whole or not at all. */
#ifndef CLI_DIVERT_H
#define CLI_DIVERT_H

/* Call before anything is written. */
void divert_output(const char *path);

/* The path as it was given, or "standard output". */
const char *divert_name(void);

/* Puts the file in place, if there is one. Call once all has been written. */
void divert_finish(void);

#endif
