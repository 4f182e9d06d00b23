/* The message that goes with a failed status. */
#ifndef LERN_BASE_ERROR_H
#define LERN_BASE_ERROR_H

#include <lern/base.h>

#define LERN_ERROR_BYTES 1024

void lern_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets this thread's message, whose arguments may include lern_error(), and gives `status`. */
#define lern_fail(status, ...) (lern_set_error(__VA_ARGS__), (status))

/* Returns from the calling function unless `call` succeeds. Only for when there is nothing to release. */
#define LERN_TRY(call)                                                                                       \
    do {                                                                                                     \
        const lern_status tried = (call);                                                                    \
        if (tried != LERN_OK)                                                                                \
            return tried;                                                                                    \
    } while (0)

/* The arguments for "%.*s" that quote the start of a user's text. */
#define LERN_QUOTE(text) lern_quoted_size(text), ((text).size ? (text).bytes : "")
int lern_quoted_size(lern_text text);

/* Refuses an options struct that was not set up by its *_INIT macro. */
lern_status lern_check_options_version(uint32_t version);

#endif
