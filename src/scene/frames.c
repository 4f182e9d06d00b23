/* Draws a plan as a sheet of frames. The start is drawn once, and each frame adds what differs from it. */
#include "scene/scene.h"

#include <string.h>

enum {
    MOST_FRAMES = 400,
    MOST_CELLS = 250000, /* in all the frames; past either limit, steps are skipped evenly */
    SHEET_WIDTH = 1100,
    MARGIN = 16,
    CAPTION = 18,
    CAPTION_LETTER = 7 /* its width */
};

typedef struct painter {
    lern_region region;
    const lern_scene *scene;
    const lern_plan *plan;
    lern_string svg;
    size_t side;                      /* of a cell, in pixels */
    size_t frame_width, frame_height; /* with caption and margin */
    size_t across, drawn;
} painter;

static void write_text(painter *p, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&", *text))
            lern_print(&p->region, &p->svg, "&#%d;", *text);
        else
            lern_print(&p->region, &p->svg, "%c", *text);
    }
}

/* A dot is drawn as floor and # as wall. Other symbols are lettered, in hues far apart. */
static void define_symbol(painter *p, uint32_t symbol)
{
    const char *text = lern_word(&p->scene->symbols, symbol);
    const bool is_floor = strcmp(text, ".") == 0, is_wall = strcmp(text, "#") == 0;
    lern_print(&p->region, &p->svg, "<g id=\"s%u\"><rect width=\"10\" height=\"10\" fill=\"%s\"/>", symbol,
               is_wall ? "#3b4048" : "#f1efe9");
    if (is_floor || is_wall) {
        lern_print(&p->region, &p->svg, "</g>\n");
        return;
    }
    lern_print(&p->region, &p->svg,
               "<rect x=\".3\" y=\".3\" width=\"9.4\" height=\"9.4\" fill=\"hsl(%u,70%%,72%%)\"/>"
               "<text x=\"5\" y=\"7\" font-size=\"%zu\" text-anchor=\"middle\">",
               symbol * 137 % 360, lern_max(lern_min(14 / strlen(text), 6), 1));
    write_text(p, text);
    lern_print(&p->region, &p->svg, "</text></g>\n");
}

static void draw_cells(painter *p, const uint32_t *picture, const uint32_t *beneath)
{
    const uint32_t width = p->scene->width;
    for (uint32_t place = 0; place < p->scene->start.count; place++)
        if (!beneath || beneath[place] != picture[place])
            lern_print(&p->region, &p->svg, "<use href=\"#s%u\" x=\"%u\" y=\"%u\"/>", picture[place],
                       place % width * 10, place / width * 10);
}

static void draw_frame(painter *p, const uint32_t *picture, size_t steps_taken)
{
    const size_t x = MARGIN + p->drawn % p->across * p->frame_width,
                 y = MARGIN + p->drawn / p->across * p->frame_height;
    p->drawn++;
    lern_print(&p->region, &p->svg, "<g class=\"frame\"><text x=\"%zu\" y=\"%zu\">", x, y + CAPTION - 6);
    if (steps_taken)
        lern_print(&p->region, &p->svg, "%zu ", steps_taken);
    write_text(p, steps_taken ? p->plan->steps[steps_taken - 1].text : "start");
    lern_print(&p->region, &p->svg,
               "</text><g transform=\"translate(%zu %zu) scale(%zu.%zu)\"><use href=\"#start\"/>", x,
               y + CAPTION, p->side / 10, p->side % 10);
    draw_cells(p, picture, p->scene->start.items);
    lern_print(&p->region, &p->svg, "</g></g>\n");
}

static void start_sheet(painter *p, size_t frames)
{
    const lern_scene *scene = p->scene;
    size_t caption = 0;
    for (size_t i = 0; i < p->plan->length; i++)
        caption = lern_max(caption, strlen(p->plan->steps[i].text));
    p->side = lern_max(lern_min(340 / lern_max(scene->width, scene->height), 28), 1);
    p->frame_width = lern_max(scene->width * p->side, (caption + 4) * CAPTION_LETTER) + MARGIN;
    p->frame_height = scene->height * p->side + CAPTION + MARGIN;
    p->across = lern_max(lern_min(SHEET_WIDTH / p->frame_width, frames), 1);
    const size_t width = MARGIN + p->across * p->frame_width;
    const size_t height = MARGIN + (frames + p->across - 1) / p->across * p->frame_height;
    lern_print(
        &p->region, &p->svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\" "
        "font-family=\"monospace\" font-size=\"11\" shape-rendering=\"crispEdges\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<defs>\n",
        width, height, width, height);
    for (uint32_t symbol = 0; symbol < scene->symbols.tuples.count; symbol++)
        define_symbol(p, symbol);
    lern_print(&p->region, &p->svg, "<g id=\"start\">");
    draw_cells(p, scene->start.items, NULL);
    lern_print(&p->region, &p->svg, "</g>\n</defs>\n");
}

static void draw(void *context)
{
    painter *p = context;
    const lern_scene *scene = p->scene;
    const size_t length = p->plan->length;
    const size_t frames =
        lern_min(length + 1, lern_max(lern_min(MOST_CELLS / scene->start.count, MOST_FRAMES), 2));
    uint32_t *picture = lern_region_copy(&p->region, scene->start.items, scene->start.count, sizeof *picture);
    lern_lexicon words = {0};
    lern_verdict verdict = {0};
    start_sheet(p, frames);
    draw_frame(p, picture, 0);
    for (size_t i = 0; i < length; i++) {
        const lern_form written =
            lern_steps_read(&p->region, &(lern_source){"plan", lern_text_of(p->plan->steps[i].text)}, &words);
        if (written.count != 1 ||
            !lern_scene_take_step(scene, &p->region, &words, written.parts, picture, &verdict))
            lern_region_fail(&p->region, LERN_INVALID, "the plan is not for this scene: %s", verdict.reason);
        if ((i + 1) * (frames - 1) >= p->drawn * length)
            draw_frame(p, picture, i + 1);
    }
    lern_print(&p->region, &p->svg, "</svg>\n");
}

lern_status lern_frames_draw(char **svg, const lern_problem *problem, const lern_plan *plan)
{
    *svg = NULL;
    if (problem->language != &lern_scene_language)
        return lern_fail(LERN_INVALID, "only a picture world can be drawn");
    painter p = {.scene = problem->model, .plan = plan};
    lern_status status = lern_region_run(&p.region, draw, &p);
    if (status == LERN_OK && !(*svg = lern_alloc(p.svg.count + 1, 1)))
        status = LERN_NO_MEMORY;
    if (status == LERN_OK)
        memcpy(*svg, p.svg.items, p.svg.count + 1);
    lern_region_free(&p.region);
    return status;
}

void lern_frames_free(char *svg)
{
    lern_free(svg);
}
