#include "plot.h"

#include "example.h"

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

static void plot_bar(FILE *svg, int top, double percent, const char *colour)
{
    const double length = percent * PIXELS_PER_PERCENT;
    draw(svg, "<rect x='%d' y='%d' width='%.1f' height='11' fill='%s'/>\n", BARS_LEFT, top, length, colour);
    draw(svg, "<text x='%.1f' y='%d' font-size='11'>%.0f</text>\n", BARS_LEFT + length + 4, top + 10,
         percent);
}

void plot_outcomes(const experiment *all, const char *path)
{
    static const char paper[] = "#999999", ours[] = "#0b62a4";
    int height = TITLE_HEIGHT, top = TITLE_HEIGHT;
    for (const experiment *what = all; what->title; what++, height += TITLE_HEIGHT)
        for (const outcome *each = what->outcomes; each->cues; each++)
            height += ROW_HEIGHT;
    FILE *svg = svg_open(path, WIDTH, height);
    draw(svg, "<text x='10' y='22'>Percent of trials won: <tspan fill='%s'>&#9632; the paper</tspan> ",
         paper);
    draw(svg, "<tspan fill='%s'>&#9632; Lernmatrix</tspan></text>\n", ours);
    for (const experiment *what = all; what->title; what++) {
        draw(svg, "<text x='10' y='%d' font-weight='bold'>%s</text>\n", top + 22, what->title);
        top += TITLE_HEIGHT;
        for (const outcome *each = what->outcomes; each->cues; each++, top += ROW_HEIGHT) {
            draw(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", BARS_LEFT - 8, top + 16,
                 label_of(each).text);
            plot_bar(svg, top, each->paper, paper);
            plot_bar(svg, top + 12, each->ours, ours);
        }
    }
    svg_close(svg, path);
}
