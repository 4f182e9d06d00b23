#include "commands/command.h"

#include "base/buffer.h"
#include "base/message.h"

#include <stdlib.h>

static bool lists(const option *const *options, const option *which)
{
    while (*options && !option_is(*options, which))
        options++;
    return *options != NULL;
}

/* `all` holds options, and ends with NULL once anything has been added. */
static void add_new_options(buffer *all, const option *const *options)
{
    for (; *options; options++) {
        if (all->size > 0 && lists((const option *const *)all->bytes, *options))
            continue;
        const option *const ended[] = {*options, NULL};
        buffer_add(all, (const void *)ended, sizeof ended);
        all->size -= sizeof ended / 2;
    }
}

const option **command_options(const command *self)
{
    buffer all = {0};
    add_new_options(&all, self->options);
    for (const memory_kind *const *kind = memory_kinds; self->usage_for && *kind; kind++)
        add_new_options(&all, self->usage_for(*kind)->options);
    return (const option **)all.bytes;
}

arguments command_parse(const command *self, int count, char **words)
{
    const option **options = command_options(self);
    const arguments given = arguments_parse(count, words, options);
    free((void *)options);
    return given;
}

void command_check_kind(const command *self, const memory_kind *kind, const arguments *given)
{
    for (size_t i = 0; i < given->given_count; i++) {
        const option *which = given->given[i].which;
        if (lists(self->options, which) || lists(self->usage_for(kind)->options, which))
            continue;
        const memory_kind *const *owner = memory_kinds;
        while (!lists(self->usage_for(*owner)->options, which))
            owner++;
        fail("--%s is for %s (--as %s), not for %s; see 'lern %s --help'", which->name, (*owner)->noun,
             (*owner)->name, kind->noun, self->name);
    }
}
