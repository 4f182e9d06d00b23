/* A cue memory's sections; then every method, and a change. */
#include "stored.h"

enum {
    K = 3,
    CUES = 3
};

static void ask(const lern_cues *memory, const lern_cue_query *query, const lern_cue_options *options)
{
    lern_cue_hit hits[K];
    double strengths[K * CUES], overlap = 0;
    lern_text name = {0};
    went_well(lern_cues_overlap(memory, query, options, &overlap));
    if (!went_well(lern_cues_recall(memory, query, 1, options, hits)))
        return;
    went_well(lern_cues_explain(memory, query, options, hits, K, strengths));
    if (hits[0].word >= 0)
        expect(lern_cues_name(memory, (uint32_t)hits[0].word, &name) != LERN_INVALID, "a hit is no word");
}

static void use(lern_cues *memory)
{
    static const uint32_t words[CUES] = {0, 2, 4};
    for (unsigned way = 0; way < 2 * (LERN_CUES_SUM + 1); way++) {
        const lern_cue_options options = {
            LERN_OPTIONS_VERSION, K, (lern_cue_method)(way / 2), LERN_DEFAULT_FLOOR, way % 2 * 0.5,
            .run = one_thread};
        ask(memory, &(lern_cue_query){words, 1 + way % CUES}, &options);
    }
    const lern_text names[] = {lern_text_of("swiss"), lern_text_of("cotage")};
    uint32_t found[2];
    went_well(lern_cues_require(memory, names, 2, found));
    went_well(lern_cues_merge(memory, memory, &one_thread));
    check_saved(lern_cues_save(memory, SAVED, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lern_cues *memory = NULL;
    store_sections(LERN_KIND_CUES, bytes, size);
    if (went_well(lern_cues_open(&memory, STORED)))
        use(memory);
    lern_cues_free(memory);
    return 0;
}
