#include "commands/command.h"

#include "base/message.h"
#include "base/numbers.h"
#include "output/output.h"

#include <stdlib.h>

static const option units_option = {"units", 0, "N", "positions run from 0 to N - 1"};
static const option ones_option = {"ones", 0, "K",
                                   "positions in a pattern (default: the paper's, log2(N / 4))"};
static const option pairs_option = {"pairs", 0, NULL, "give each pattern an answer"};
static const option seed_option = {"seed", 0, "N", "the same seed gives the same patterns (default: 0)"};

enum {
    BATCH_POSITIONS = 1 << 20
};

static void write_line(const uint32_t *positions, size_t ones, size_t sides)
{
    for (size_t i = 0; i < sides * ones; i++) {
        if (i > 0)
            buffer_add_string(&output, i == ones ? " -> " : " ");
        buffer_add_number(&output, positions[i]);
    }
    output_end_line();
}

static int run(const arguments *given)
{
    if (given->operand_count == 0 || !option_value(given, &units_option))
        fail("random needs a count and --units N; see 'lern random --help'");
    uint64_t left = 0, seed = option_seed(given, &seed_option);
    if (!read_count(given->operands[0], &left))
        fail("the count must be a whole number from 0 up, not '%s'", given->operands[0]);
    const size_t units = option_count(given, &units_option, 0),
                 sides = option_value(given, &pairs_option) ? 2 : 1;
    const size_t ones = option_count(given, &ones_option, lern_paper_ones(units));
    uint32_t *positions = allocate(BATCH_POSITIONS, sizeof *positions);
    check(lern_patterns_random(positions, 0, units, ones, &seed));
    buffer_add_string(&output, "# units ");
    buffer_add_number(&output, units);
    output_end_line();
    for (size_t count = BATCH_POSITIONS / (sides * ones); left > 0; left -= count) {
        count = left < count ? left : count;
        check(lern_patterns_random(positions, count * sides, units, ones, &seed));
        for (size_t i = 0; i < count; i++)
            write_line(positions + i * sides * ones, ones, sides);
    }
    free(positions);
    return STATUS_DONE;
}

const command random_command = {
    .name = "random",
    .summary = "write random patterns, for a pattern memory",
    .usage = "COUNT --units N [OPTION]...",
    .description =
        "Writes a pattern file. Positions come in random order, so the start of a line is a random cue.\n",
    .examples = "  lern random 3 --units 1000\n"
                "  lern random 20000 --units 4096 --ones 12 --pairs --seed 7 > pairs.txt\n",
    .options =
        (const option *const[]){&units_option, &ones_option, &pairs_option, &seed_option, &help_option, NULL},
    .most_operands = 1,
    .run = run,
};
