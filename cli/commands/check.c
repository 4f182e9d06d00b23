#include "commands/command.h"

#include "base/message.h"
#include "base/progress.h"

#include <unistd.h>

static int run(const arguments *given)
{
    int status = STATUS_DONE;
    for (size_t i = 0; i < given->operand_count; i++) {
        const lern_run checking = progress_begin("checking", option_threads(given));
        const bool sound = lern_check_file(mappable(given->operands[i]), &checking) == LERN_OK;
        progress_end();
        if (!sound) {
            note("%s", lern_error());
            status = STATUS_BAD_INPUT;
        } else if (isatty(STDERR_FILENO)) {
            note("'%s' is sound", given->operands[i]);
        }
    }
    return status;
}

const command check_command = {
    .name = "check",
    .summary = "prove that learnt files are undamaged",
    .usage = "FILE... [OPTION]...",
    .description =
        "Verifies every page of each FILE, and that its contents agree with each other. It takes about as\n"
        "long as learning did. It names each file that is damaged, and then exits with 2.\n",
    .examples = "  lern check people.lern words.lern\n",
    .options = (const option *const[]){&threads_option, &help_option, NULL},
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
