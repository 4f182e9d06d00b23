/* Small random cue memories, each beside a dense matrix of the strengths that it should hold. */
#ifndef LERN_TESTS_CUE_MODEL_H
#define LERN_TESTS_CUE_MODEL_H

#include "base/random.h"
#include "check.h"

#include <lern/cues.h>

#include <math.h>
#include <stdio.h>

enum {
    MODEL_WORDS = 40,
    MODEL_LINKS = 700
};

#define assert_near(a, b, slack)                                                                             \
    do {                                                                                                     \
        if (!(fabs((double)(a) - (double)(b)) <= (slack)))                                                   \
            fail_msg("%s is %.12g, not %.12g", #a, (double)(a), (double)(b));                                \
    } while (0)

typedef struct cue_model {
    lern_link_options options;
    uint32_t words;
    size_t count;
    struct {
        uint32_t cue, target;
        double value;
    } links[MODEL_LINKS];
    double strength[MODEL_WORDS][MODEL_WORDS];
} cue_model;

static inline void add_numbered_link(lern_links *links, uint32_t cue, uint32_t target, double value)
{
    char names[2][16];
    (void)snprintf(names[0], sizeof names[0], "w%u", cue);
    (void)snprintf(names[1], sizeof names[1], "W%u ", target);
    assert_ok(lern_links_add(links, lern_text_of(names[0]), lern_text_of(names[1]), value));
}

/* Strengths are eighths, so that ties are common. Links repeat, and some are 0. */
static inline void model_draw(cue_model *model, uint64_t seed)
{
    lern_random random = {seed};
    *model = (cue_model){.options = {LERN_OPTIONS_VERSION, .counts = seed & 1, .both_ways = seed & 2},
                         .words = 1 + lern_random_below(&random, MODEL_WORDS),
                         .count = lern_random_below(&random, seed & 4 ? MODEL_LINKS : MODEL_WORDS)};
    double totals[MODEL_WORDS] = {0};
    for (size_t i = 0; i < model->count; i++) {
        const uint32_t cue = model->links[i].cue = lern_random_below(&random, model->words);
        const uint32_t target = model->links[i].target = lern_random_below(&random, model->words);
        const double value = model->links[i].value = lern_random_below(&random, 9) / 8.0;
        double *stored = &model->strength[cue][target];
        *stored = model->options.counts ? *stored + value : fmax(*stored, value);
        totals[cue] += value;
    }
    for (uint32_t a = 0; a < model->words && model->options.counts; a++)
        for (uint32_t b = 0; b < model->words && totals[a] > 0; b++) {
            /* GCC 12 drops a cast to float and back when it vectorises this loop. */
            const volatile float rounded = (float)(model->strength[a][b] / totals[a]);
            model->strength[a][b] = rounded;
        }
    for (uint32_t a = 0; a < model->words && model->options.both_ways; a++)
        for (uint32_t b = 0; b < model->words; b++)
            model->strength[a][b] = fmax(model->strength[a][b], model->strength[b][a]);
}

/* Those from `from` up to `to`. Links that start at the first name every word, in order. */
static inline lern_links *model_links(const cue_model *model, size_t from, size_t to)
{
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, &model->options));
    for (uint32_t word = 0; word < model->words && from == 0; word++)
        add_numbered_link(links, word, word, 0);
    for (size_t i = from; i < to; i++)
        add_numbered_link(links, model->links[i].cue, model->links[i].target, model->links[i].value);
    return links;
}

/* Frees the links. */
static inline lern_cues *learnt_from(lern_links *links)
{
    lern_cues *memory = NULL;
    assert_ok(lern_cues_learn(&memory, links, NULL));
    lern_links_free(links);
    return memory;
}

/* The words are C1, T1, T2, C2 and T3. */
static inline lern_cues *two_cue_memory(double strong, double weak)
{
    static const char *const pairs[][2] = {{"C1", "T1"}, {"C1", "T2"}, {"C2", "T2"}, {"C2", "T3"}};
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, NULL));
    for (size_t i = 0; i < 4; i++)
        assert_ok(lern_links_add(links, lern_text_of(pairs[i][0]), lern_text_of(pairs[i][1]),
                                 i == 0 || i == 3 ? strong : weak));
    return learnt_from(links);
}

enum {
    C1,
    T1,
    T2,
    C2,
    T3
};

#endif
