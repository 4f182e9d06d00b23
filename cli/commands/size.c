#include "commands/command.h"

#include "base/message.h"

static const option units_option = {"units", 0, "N", "the length of a question, and of an answer"};
static const option ones_option = {"ones", 0, "K", "the ones in each (default: the paper's, log2(N / 4))"};
static const option objects_option = {"objects", 0, "X",
                                      "instead of those: the paper's code for scenes of X objects"};
static const option patterns_option = {"patterns", 0, "M", "how many are stored (default: as many as fit)"};
static const option noise_option = {"noise", 0, "P",
                                    "false ones for each true one, as 0.01 or 1% (the default)"};
static const option cue_option = {"cue-ones", 0, "C", "the ones in a cue (default: half of the question's)"};
static const option symmetric_option = {"symmetric", 0, NULL, "each pattern is stored with itself"};

#define DEFAULT_NOISE 0.01

static double option_noise(const arguments *given)
{
    const double noise = option_share(given, &noise_option, DEFAULT_NOISE);
    if (noise <= 0)
        fail("--noise needs a number above 0, such as 0.01 or 1%%");
    return noise;
}

static lern_design design_of(const arguments *given, uint64_t patterns, double noise)
{
    size_t units = option_count(given, &units_option, 0), ones = option_count(given, &ones_option, 0);
    const size_t objects = option_count(given, &objects_option, 0);
    if (objects > 0) {
        if (units > 0 || ones > 0)
            fail("--objects decides the units and the ones, so leave those out");
        ones = objects;
        units = objects * lern_paper_scene_cells(objects);
        if (units == 0 || units > LERN_MAX_UNITS)
            fail("the paper's code for %zu objects takes more than %u units", objects, LERN_MAX_UNITS);
    }
    if (units == 0 && patterns == 0)
        fail("size needs --units N, --patterns M or --objects X; see 'lern size --help'");
    if (units > 0 && ones == 0)
        ones = lern_paper_ones(units);
    lern_design design = {units,
                          units,
                          ones,
                          ones,
                          option_count(given, &cue_option, 0),
                          option_value(given, &symmetric_option) != NULL};
    if (units == 0)
        check(lern_design_fit(&design, patterns, noise));
    return design;
}

typedef struct figure {
    const char *name;
    uint64_t count;
    const double *fraction; /* in its place */
} figure;

static void write_figures(const arguments *given, const figure *figures, size_t count)
{
    writer *out = writer_new(given);
    writer_turn_sideways(out);
    for (size_t i = 0; i < count; i++)
        writer_add_own_column(out, figures[i].name, COLUMN_TEXT);
    for (size_t i = 0; i < count; i++)
        if (figures[i].fraction)
            write_score(out, *figures[i].fraction);
        else
            write_count(out, figures[i].count);
    writer_close(out);
}

static int run(const arguments *given)
{
    const double noise = option_noise(given);
    uint64_t patterns = option_count(given, &patterns_option, 0), capacity = 0, whole_capacity = 0;
    const lern_design design = design_of(given, patterns, noise);
    lern_design whole = design;
    whole.cue_ones = design.question_ones;
    check(lern_design_capacity(&design, noise, &capacity));
    check(lern_design_capacity(&whole, noise, &whole_capacity));
    patterns = patterns ? patterns : capacity;
    lern_forecast forecast, whole_forecast;
    check(lern_design_forecast(&design, patterns, &forecast));
    check(lern_design_forecast(&whole, patterns, &whole_forecast));

    const figure figures[] = {
        {"units", .count = design.inputs},
        {"ones", .count = design.question_ones},
        {"cue_ones", .count = forecast.cue_ones},
        {"paper_ones", .count = lern_paper_ones(design.inputs)},
        {"paper_pairs", .count = lern_paper_pairs(design.inputs, design.question_ones)},
        {"paper_scene_cells", .count = lern_paper_scene_cells(design.question_ones)},
        {"allowed_noise", .fraction = &noise},
        {"capacity", .count = capacity},
        {"whole_cue_capacity", .count = whole_capacity},
        {"patterns", .count = patterns},
        {"load", .fraction = &forecast.load},
        {"noise", .fraction = &forecast.noise},
        {"whole_cue_noise", .fraction = &whole_forecast.noise},
        {"bytes", .count = forecast.bytes},
        {"dense_bytes", .count = forecast.dense_bytes},
    };
    write_figures(given, figures, sizeof figures / sizeof *figures);
    return STATUS_DONE;
}

const command size_command = {
    .name = "size",
    .summary = "say how much a pattern memory holds, or how large it must be",
    .usage = "[--units N] [--patterns M] [OPTION]...",
    .description =
        "Gives Wichert's estimates beside the exact forecast for random patterns, recalled by his rule.\n"
        "Without --units, finds the fewest that hold --patterns at --noise.\n",
    .examples = "  lern size --units 4096 --ones 12\n"
                "  lern size --patterns 1000000 --noise 1%\n"
                "  lern size --units 1000000 --patterns 1000000\n"
                "  lern size --objects 10\n",
    .options =
        (const option *const[]){&units_option, &ones_option, &objects_option, &patterns_option, &noise_option,
                                &cue_option, &symmetric_option, &format_option, &help_option, NULL},
    .run = run,
};
