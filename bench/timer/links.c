/* The cue memory, plain and on vectors. */
#include "timer.h"

#include <stdlib.h>
#include <string.h>

/* From the cues' text, through `vectors` unless that is NULL. */
static void recall(const lern_cues *memory, const lern_distributed *vectors, sheet given,
                   lern_cue_method method, lern_cue_hit *hits)
{
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    options.method = method;
    options.run = one_thread;
    uint32_t *words = zeroed(given.rows * given.columns, sizeof *words);
    lern_cue_query *queries = zeroed(given.rows, sizeof *queries);
    check(lern_cues_find(memory, given.cells, given.rows * given.columns, words));
    for (size_t row = 0; row < given.rows; row++)
        queries[row] = (lern_cue_query){words + row * given.columns, given.columns};
    check(vectors ? lern_distributed_recall(vectors, queries, given.rows, &options, hits)
                  : lern_cues_recall(memory, queries, given.rows, &options, hits));
    free(queries);
    free(words);
}

static void answer_and_free(lern_cue_hit *hits, size_t queries)
{
    for (size_t at = 0; at < queries * RESULTS; at++)
        if (hits[at].word >= 0)
            put_answer(at / RESULTS, hits[at].word);
    free(hits);
}

void time_learn_links(char **arguments)
{
    const sheet given = read_sheet(arguments[0]), queries = read_sheet(arguments[1]);
    double *strengths = zeroed(given.rows, sizeof *strengths);
    for (size_t row = 0; row < given.rows; row++)
        strengths[row] = strtod(given.cells[3 * row + 2].bytes, NULL);
    lern_cues *memory = NULL;
    while (next_lap()) {
        lern_cues_free(memory);
        start_clock();
        lern_links *links = NULL;
        check(lern_links_new(&links, NULL));
        for (size_t row = 0; row < given.rows; row++)
            check(lern_links_add(links, given.cells[3 * row], given.cells[3 * row + 1], strengths[row]));
        check(lern_cues_learn(&memory, links, &one_thread));
        lern_links_free(links);
        stop_clock();
    }
    lern_cue_hit *hits = zeroed(queries.rows * RESULTS, sizeof *hits);
    recall(memory, NULL, queries, LERN_CUES_SCALED, hits);
    answer_and_free(hits, queries.rows);
    lern_cues_free(memory);
    free(strengths);
}

static lern_distributed *distribute(const lern_cues *memory, array vectors)
{
    lern_vector_options options = LERN_VECTOR_OPTIONS_INIT;
    options.kind = LERN_VECTORS_GIVEN;
    options.given = vectors.items;
    options.given_rows = vectors.rows;
    options.dimensions = vectors.width;
    options.run = one_thread;
    lern_distributed *distributed = NULL;
    check(lern_distributed_learn(&distributed, memory, &options));
    return distributed;
}

void time_recall_links(char **arguments)
{
    const sheet queries = read_sheet(arguments[1]);
    lern_cue_method method = LERN_CUES_SCALED;
    check(lern_cue_method_parse(&method, arguments[2]));
    lern_cues *memory = NULL;
    check(lern_cues_open(&memory, arguments[0]));
    lern_distributed *vectors =
        strcmp(arguments[3], "-") == 0 ? NULL : distribute(memory, read_array(arguments[3]));
    lern_cue_hit *hits = zeroed(queries.rows * RESULTS, sizeof *hits);
    recall(memory, NULL, queries, method, hits); /* brings the file into memory, where the peers' links are */
    while (next_lap()) {
        start_clock();
        recall(memory, vectors, queries, method, hits);
        stop_clock();
    }
    answer_and_free(hits, queries.rows);
    lern_distributed_free(vectors);
    lern_cues_free(memory);
}
