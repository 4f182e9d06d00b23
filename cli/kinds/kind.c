#include "kinds/kind.h"

#include "base/message.h"
#include "input/reader.h"

const memory_kind *const memory_kinds[] = {
    &table_kind,
    &patterns_kind,
    &cues_kind,
    NULL,
};

const option as_option = {"as", 0, "KIND", "the kind of memory, as named below (default: table)"};

/* Standard input can be mapped if it was redirected from a file. */
const char *mappable(const char *path)
{
    return strcmp(path, "-") == 0 ? "/dev/stdin" : path;
}

bool is_learnt(const char *path)
{
    /* By name too, so that a file whose start is damaged is reported, not read as a list. */
    return has_extension(path, "lern") || lern_is_learnt_file(mappable(path));
}

const memory_kind *kind_of_learnt(const char *path)
{
    lern_kind stored_as = LERN_KIND_TABLE;
    const lern_status status = lern_kind_of_file(&stored_as, mappable(path));
    if (status == LERN_FOREIGN)
        fail("%s; 'lern learn' makes one", lern_error());
    check(status);
    for (const memory_kind *const *each = memory_kinds; *each; each++)
        if ((*each)->stored_as == stored_as)
            return *each;
    fail("%s holds a kind of memory that this release of the command cannot use", input_name(path));
}

static const memory_kind *kind_named(const arguments *given)
{
    const char *names[sizeof memory_kinds / sizeof(const memory_kind *)] = {0};
    for (size_t i = 0; memory_kinds[i]; i++)
        names[i] = memory_kinds[i]->name;
    return memory_kinds[option_choice(given, &as_option, names, 0)];
}

const memory_kind *kind_for(const arguments *given, const char *path)
{
    const memory_kind *named = kind_named(given);
    if (!is_learnt(path))
        return named;
    const memory_kind *stored = kind_of_learnt(path);
    if (stored != named && option_value(given, &as_option))
        fail("%s holds %s, not %s; leave out --as", input_name(path), stored->noun, named->noun);
    return stored;
}
