#include "simulate.h"

#include "example.h"

#include <math.h>

static lern_cues *learn(const design *wanted)
{
    lern_links *links = NULL;
    check(lern_links_new(&links, NULL));
    for (int cue = 0; cue < MOST_CUES; cue++)
        for (int target = 0; target < MOST_TARGETS; target++) {
            const char from[] = {'C', (char)('1' + cue)}, to[] = {'T', (char)('1' + target)};
            const double strength = wanted->strengths[cue][target];
            if (strength > 0)
                check(lern_links_add(links, (lern_text){from, 2}, (lern_text){to, 2}, strength));
        }
    lern_cues *memory = NULL;
    check(lern_cues_learn(&memory, links, NULL));
    lern_links_free(links);
    return memory;
}

static uint32_t word_for(const lern_cues *memory, char letter, int number)
{
    const char name[] = {letter, (char)('0' + number)};
    uint32_t word = 0;
    check(lern_cues_require(memory, &(lern_text){name, 2}, 1, &word));
    return word;
}

static void recall(const lern_cues *names, const lern_distributed *memory, const char *cues,
                   lern_cue_method method, lern_cue_hit *hits)
{
    uint32_t words[MOST_CUES];
    const lern_cue_query query = {.words = words, .count = strlen(cues)};
    for (size_t i = 0; i < query.count; i++)
        words[i] = word_for(names, 'C', cues[i] - '0');
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    options.method = method;
    options.k = MOST_TARGETS;
    check(lern_distributed_recall(memory, &query, 1, &options, hits));
}

void print_intersection(const design *links)
{
    lern_vector_options vectors = LERN_VECTOR_OPTIONS_INIT;
    vectors.kind = LERN_VECTORS_ORTHONORMAL;
    lern_cues *source = learn(links);
    lern_distributed *memory = NULL;
    check(lern_distributed_learn(&memory, source, &vectors));
    lern_cue_hit hits[MOST_TARGETS];
    recall(source, memory, "12", LERN_CUES_TENSOR, hits);
    for (int target = 1; target <= 3; target++)
        for (size_t i = 0; i < MOST_TARGETS; i++)
            if (hits[i].word == word_for(source, 'T', target))
                printf("%s%.6f T%d", target > 1 ? " + " : "", round(hits[i].score * 1e6) / 1e6 + 0.0, target);
    lern_distributed_free(memory);
    lern_cues_free(source);
}

void simulate(const experiment *what, unsigned trials)
{
    lern_cues *source = learn(what->links);
    lern_vector_options vectors = LERN_VECTOR_OPTIONS_INIT;
    vectors.centre = what->centre;
    for (vectors.seed = 0; vectors.seed < trials; vectors.seed++) {
        lern_distributed *memory = NULL;
        check(lern_distributed_learn(&memory, source, &vectors));
        for (outcome *each = what->outcomes; each->cues; each++) {
            lern_cue_hit hits[MOST_TARGETS];
            recall(source, memory, each->cues, what->method, hits);
            if (hits[0].word == word_for(source, 'T', each->target))
                each->ours += 100.0 / trials;
        }
        lern_distributed_free(memory);
    }
    lern_cues_free(source);
}
