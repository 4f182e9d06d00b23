#include "match/summary.h"

#include "base/message.h"
#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    CHART_LINES = 4,
    STEPS = 8 /* of a bar, in one line */
};

static void draw_bars(buffer *chart, const score_tally *best)
{
    static const char *const blocks[STEPS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    uint64_t tallest = 1;
    for (size_t bin = 0; bin < SCORE_BINS; bin++)
        tallest = best->bins[bin] > tallest ? best->bins[bin] : tallest;
    for (uint64_t line = CHART_LINES; line-- > 0;) {
        buffer_add_string(chart, "    ");
        for (size_t bin = 0; bin < SCORE_BINS; bin++) {
            /* By the square root and rounded up, so that a small hump shows beside a tall one. */
            const double share = sqrt((double)best->bins[bin] / (double)tallest);
            const uint64_t height = (uint64_t)ceil(share * CHART_LINES * STEPS);
            const uint64_t here = height > line * STEPS ? height - line * STEPS : 0;
            buffer_add_string(chart, blocks[here < STEPS ? here : STEPS]);
        }
        buffer_add_byte(chart, '\n');
    }
}

static void draw_axis(buffer *chart, double line)
{
    const size_t marked = (size_t)fmin(fmax(line, 0) * SCORE_BINS, SCORE_BINS - 1);
    buffer_add_string(chart, "  0 ");
    for (size_t bin = 0; bin < SCORE_BINS; bin++)
        buffer_add_string(chart, bin == marked ? "▲" : "─");
    buffer_add_string(chart, " 1  best scores; ▲ is the line\n");
}

void summarise(const match_job *job, const score_tally *best, const char *format, ...)
{
    char counts[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(counts, sizeof counts, format, values);
    va_end(values);
    if (job->info.rows == 0 || best->count == 0) {
        note("nothing found: %s has no rows", job->info.rows ? job->stream->file->source.name : "the table");
        return;
    }
    note("%s; the line is at %.6f%s", counts, job->line_was_given ? job->line + HALF_LAST_DIGIT : job->line,
         job->line_was_given ? "" : " (--min-score moves it)");
    if (!isatty(STDERR_FILENO))
        return;
    buffer chart = {0};
    draw_bars(&chart, best);
    draw_axis(&chart, job->line);
    (void)fprintf(stderr, "%.*s", TEXT_ARGS(chart));
    buffer_free(&chart);
}
