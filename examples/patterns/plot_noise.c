/* Fills memories with random patterns, and plots each rule's noise from half a cue beside the exact forecast.
 *
 * Usage: lern-plot-noise [CUES [OUT.svg]] */
#include "example.h"

#include <math.h>

enum {
    UNITS = 4096,
    ONES = 12,
    GIVEN = ONES / 2,
    STEP = 5000,
    STEPS = 14,
    PATTERNS = STEP * STEPS,

    LEFT = 80,
    TOP = 50,
    PLOT_WIDTH = 630,
    PLOT_HEIGHT = 400,
    LEAST_POWER = -4, /* of ten, on the noise axis */
    MOST_POWER = 1
};

/* The winners rule needs a one in each sub-vector, so it has patterns of its own. */
typedef enum contents {
    PAIRS,
    ALONE,
    SUB_VECTORS,
    CONTENTS
} contents;

typedef struct curve {
    const char *name, *colour;
    contents stored;
    lern_rule rule;
    uint32_t threshold;
    double noise[STEPS];
} curve;

static curve curves[] = {
    {"max, pairs", "#0072b2", PAIRS, .rule = LERN_RULE_MAX},
    {"max, with themselves", "#56b4e9", ALONE, .rule = LERN_RULE_MAX},
    {"threshold 5 of 6, pairs", "#999999", PAIRS, LERN_RULE_THRESHOLD, .threshold = GIVEN - 1},
    {"top 12, pairs", "#e69f00", PAIRS, .rule = LERN_RULE_TOP},
    {"bidirectional, pairs", "#d55e00", PAIRS, .rule = LERN_RULE_BIDIRECTIONAL},
    {"iterative, with themselves", "#009e73", ALONE, .rule = LERN_RULE_ITERATIVE},
    {"winners, 12 x 341 units", "#cc79a7", SUB_VECTORS, .rule = LERN_RULE_WINNERS},
};
enum {
    CURVES = sizeof curves / sizeof *curves
};

typedef struct experiment {
    lern_memory *memory;
    uint32_t *questions, *answers;
} experiment;

static experiment prepare(contents stored)
{
    const size_t cells = UNITS / ONES, units = stored == SUB_VECTORS ? ONES * cells : UNITS;
    experiment made = {.questions = allocate(2 * PATTERNS * ONES, sizeof(uint32_t))};
    made.answers = made.questions + (stored == PAIRS ? PATTERNS * ONES : 0);
    uint64_t seed = 1;
    if (stored == SUB_VECTORS) {
        check(lern_patterns_random(made.questions, PATTERNS * ONES, cells, 1, &seed));
        for (size_t i = 0; i < PATTERNS * ONES; i++)
            made.questions[i] += (uint32_t)(i % ONES * cells);
    } else {
        check(lern_patterns_random(made.questions, 2 * PATTERNS, units, ONES, &seed));
    }
    check(lern_memory_new(&made.memory, units, units));
    return made;
}

/* False and missing ones, for each true one. */
static double measure(const experiment *trial, const curve *line, size_t cues)
{
    lern_memory_options options = LERN_MEMORY_OPTIONS_INIT;
    options.rule = line->rule;
    options.threshold = line->threshold;
    options.cells = UNITS / ONES;
    lern_answers answers = {0};
    size_t wrong = 0;
    for (size_t i = 0; i < cues; i++) {
        check(lern_memory_recall(trial->memory, (lern_pattern){trial->questions + i * ONES, GIVEN}, &options,
                                 &answers));
        const lern_pattern found = lern_answers_at(&answers, 0);
        size_t right = 0;
        for (size_t at = 0; at < found.count; at++)
            for (size_t one = 0; one < ONES; one++)
                right += found.positions[at] == trial->answers[i * ONES + one];
        wrong += found.count + ONES - 2 * right;
    }
    lern_answers_free(&answers);
    return (double)wrong / (double)(cues * ONES);
}

static lern_forecast forecast_for(contents stored, size_t patterns)
{
    lern_forecast forecast;
    check(lern_design_forecast(&(lern_design){UNITS, UNITS, ONES, ONES, GIVEN, stored == ALONE}, patterns,
                               &forecast));
    return forecast;
}

static void run_experiments(size_t cues)
{
    for (contents stored = PAIRS; stored < CONTENTS; stored++) {
        const experiment trial = prepare(stored);
        for (size_t step = 0; step < STEPS; step++) {
            const size_t start = step * STEP * ONES, learnt = (step + 1) * STEP;
            check(lern_memory_learn(trial.memory,
                                    &(lern_patterns){trial.questions + start, STEP, .ones = ONES},
                                    &(lern_patterns){trial.answers + start, STEP, .ones = ONES}, NULL));
            for (curve *line = curves; line < curves + CURVES; line++)
                if (line->stored == stored)
                    line->noise[step] = measure(&trial, line, cues < learnt ? cues : learnt);
        }
        lern_memory_free(trial.memory);
        free(trial.questions);
    }
}

static void print_table(void)
{
    printf("patterns,forecast");
    for (const curve *line = curves; line < curves + CURVES; line++)
        printf(",\"%s\"", line->name);
    for (size_t step = 0; step < STEPS; step++) {
        printf("\n%zu,%.5f", (step + 1) * STEP, forecast_for(PAIRS, (step + 1) * STEP).noise);
        for (const curve *line = curves; line < curves + CURVES; line++)
            printf(",%.5f", line->noise[step]);
    }
    printf("\n");
}

static double x_of(size_t patterns)
{
    return LEFT + (double)patterns * PLOT_WIDTH / PATTERNS;
}

static double y_of(double noise)
{
    return TOP + (MOST_POWER - log10(noise)) * PLOT_HEIGHT / (MOST_POWER - LEAST_POWER);
}

static bool is_shown(double noise)
{
    return noise >= pow(10, LEAST_POWER) && noise <= pow(10, MOST_POWER);
}

static void draw_axes(FILE *svg)
{
    const int bottom = TOP + PLOT_HEIGHT;
    draw(svg, "<text x='%d' y='28' font-size='17'>Noise from half a cue, with %d ones in %d units</text>\n",
         LEFT, ONES, UNITS);
    for (int power = LEAST_POWER; power <= MOST_POWER; power++) {
        const double noise = pow(10, power);
        draw(svg,
             "<path d='M%d %.1fh%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%g%%</text>\n",
             LEFT, y_of(noise), PLOT_WIDTH, LEFT - 8, y_of(noise) + 5, 100 * noise);
    }
    for (size_t patterns = 0; patterns <= PATTERNS; patterns += 2 * STEP)
        draw(svg,
             "<g transform='translate(%.1f %d)' text-anchor='middle'><path d='M0 0v-%d' stroke='#ddd'/>"
             "<text y='22'>%zu</text><text y='42' fill='#666'>%.0f%%</text></g>\n",
             x_of(patterns), bottom, PLOT_HEIGHT, patterns, 100 * forecast_for(PAIRS, patterns).load);
    draw(svg,
         "<g transform='translate(%d %d)'><text y='22'>patterns stored</text>"
         "<text y='42' fill='#666'>load: weights set by pairs</text></g>\n",
         LEFT + PLOT_WIDTH + 40, bottom);
}

static void draw_key(FILE *svg, int place, const char *name, const char *style)
{
    draw(svg, "<g transform='translate(%d %d)'><path d='M0 0h24' %s/><text x='32' y='5'>%s</text></g>\n",
         LEFT + PLOT_WIDTH + 20, TOP + 10 + 26 * place, style, name);
}

static void draw_curve(FILE *svg, int place)
{
    const curve *line = &curves[place];
    char style[64];
    (void)snprintf(style, sizeof style, "stroke='%s' stroke-width='3'", line->colour);
    draw(svg, "<polyline fill='none' %s points='", style);
    for (size_t step = 0; step < STEPS; step++)
        if (is_shown(line->noise[step]))
            draw(svg, "%.1f,%.1f ", x_of((step + 1) * STEP), y_of(line->noise[step]));
    draw(svg, "'/>\n");
    draw_key(svg, place, line->name, style);
}

static void draw_forecasts(FILE *svg)
{
    static const char style[] = "stroke='black' stroke-dasharray='4 4'";
    for (contents stored = PAIRS; stored <= ALONE; stored++) {
        draw(svg, "<polyline fill='none' %s points='", style);
        for (size_t patterns = STEP; patterns <= PATTERNS; patterns += STEP / 10) {
            const double noise = forecast_for(stored, patterns).noise;
            if (is_shown(noise))
                draw(svg, "%.1f,%.1f ", x_of(patterns), y_of(noise));
        }
        draw(svg, "'/>\n");
    }
    draw_key(svg, CURVES, "exact forecasts for max", style);
}

int main(int argc, char **argv)
{
    const char *out = argc > 2 ? argv[2] : "noise.svg";
    run_experiments(argc > 1 ? count_argument(argv[1], 1, PATTERNS) : 20000);
    print_table();
    FILE *svg = svg_open(out, LEFT + PLOT_WIDTH + 270, TOP + PLOT_HEIGHT + 60);
    draw_axes(svg);
    for (int place = 0; place < CURVES; place++)
        draw_curve(svg, place);
    draw_forecasts(svg);
    svg_close(svg, out);
    return 0;
}
