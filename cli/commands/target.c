#include "commands/target.h"

#include "base/message.h"
#include "input/lines.h"

#include <sys/stat.h>

const option output_option = {"output", 'o', "FILE", "where to save what is learnt"};

/* Only a learnt file may be replaced, or an empty one such as mktemp leaves. */
static void check_target(const char *source, const char *target)
{
    struct stat about;
    if (strcmp(target, "-") == 0)
        fail("a learnt file cannot go to standard output; give -o a file's name");
    if (stat(target, &about) != 0)
        return;
    if (source && is_same_file(source, target))
        fail("%s is the source itself; give -o another name", target);
    if (!S_ISREG(about.st_mode))
        fail("%s is not a regular file; give -o a file's name", target);
    if (about.st_size > 0 && !lern_is_learnt_file(target))
        fail("%s exists and is not a learnt file; remove it, or give -o another name", target);
}

const char *option_target(const arguments *given, const char *command, const char *source)
{
    const char *target = option_value(given, &output_option);
    if (!target || !*target)
        fail("%s needs -o FILE, to say where to save the result", command);
    check_target(source, target);
    return target;
}
