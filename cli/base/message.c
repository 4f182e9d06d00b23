#include "base/message.h"

#include "base/progress.h"
#include "base/team.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 4096
};

/* Allocates nothing, as it also reports that memory has run out. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list values)
{
    char raw[MESSAGE_BYTES], safe[MESSAGE_BYTES * VISIBLE_GROWTH];
    (void)vsnprintf(raw, sizeof raw, format, values);
    const size_t size = text_make_visible(safe, lern_text_of(raw));
    progress_erase();
    (void)fprintf(stderr, "lern: %.*s\n", (int)size, safe);
}

void note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (team_leads())
        say(format, values);
    va_end(values);
}

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    team_await_turn();
    say(format, values);
    va_end(values);
    progress_remove_unfinished();
    team_end_job(STATUS_BAD_INPUT);
    _Exit(STATUS_BAD_INPUT);
}
