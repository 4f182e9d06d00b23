#include "plot.h"

#include <stdio.h>

enum {
    WIDTH = 660,
    BARS_LEFT = 150,
    PIXELS_PER_PERCENT = 4,
    ROW_HEIGHT = 30,
    TITLE_HEIGHT = 36
};

typedef struct label {
    char text[32];
} label;

/* Such as "C1+C3 -> T4". */
static label label_of(const outcome *which)
{
    label made = {0};
    size_t size = 0;
    for (const char *cue = which->cues; *cue; cue++)
        size += (size_t)snprintf(made.text + size, sizeof made.text - size, "%sC%c", size ? "+" : "", *cue);
    (void)snprintf(made.text + size, sizeof made.text - size, " -> T%d", which->target);
    return made;
}

void print_outcomes(const experiment *what)
{
    printf("\n%s\n  %-16s %6s %6s\n", what->title, "percent won", "paper", "ours");
    for (const outcome *each = what->outcomes; each->cues; each++)
        printf("  %-16s %6.0f %6.1f\n", label_of(each).text, each->paper, each->ours);
}

/* The stream remembers any error until it is closed. */
#define put(file, ...) (void)fprintf(file, __VA_ARGS__)

static void plot_bar(FILE *file, int top, double percent, const char *colour)
{
    const double length = percent * PIXELS_PER_PERCENT;
    put(file, "<rect x='%d' y='%d' width='%.1f' height='11' fill='%s'/>\n", BARS_LEFT, top, length, colour);
    put(file, "<text x='%.1f' y='%d' font-size='11'>%.0f</text>\n", BARS_LEFT + length + 4, top + 10,
        percent);
}

void plot_outcomes(const experiment *all, const char *path)
{
    static const char paper[] = "#999999", ours[] = "#0b62a4";
    int height = TITLE_HEIGHT, top = TITLE_HEIGHT;
    for (const experiment *what = all; what->title; what++, height += TITLE_HEIGHT)
        for (const outcome *each = what->outcomes; each->cues; each++)
            height += ROW_HEIGHT;
    FILE *file = fopen(path, "w");
    if (!file)
        fail("the plot's file cannot be created");
    put(file, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' ",
        WIDTH, height);
    put(file, "font-size='13'>\n<rect width='100%%' height='100%%' fill='white'/>\n");
    put(file, "<text x='10' y='22'>Percent of trials won: <tspan fill='%s'>&#9632; the paper</tspan> ",
        paper);
    put(file, "<tspan fill='%s'>&#9632; Lernmatrix</tspan></text>\n", ours);
    for (const experiment *what = all; what->title; what++) {
        put(file, "<text x='10' y='%d' font-weight='bold'>%s</text>\n", top + 22, what->title);
        top += TITLE_HEIGHT;
        for (const outcome *each = what->outcomes; each->cues; each++, top += ROW_HEIGHT) {
            put(file, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", BARS_LEFT - 8, top + 16,
                label_of(each).text);
            plot_bar(file, top, each->paper, paper);
            plot_bar(file, top + 12, each->ours, ours);
        }
    }
    put(file, "</svg>\n");
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        fail("the plot cannot be written");
}
