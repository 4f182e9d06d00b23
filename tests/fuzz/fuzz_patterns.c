/* A pattern memory's sections; then every rule in both directions, and every change. */
#include "stored.h"

enum {
    MOST_UNITS = 1 << 16, /* an empty memory may name many more, and is then only slow */
    MOST_BYTES = 8 << 20
};

static void use(lern_memory *memory)
{
    static const uint32_t positions[] = {0, 1, 3};
    const lern_patterns patterns = {positions, 1, NULL, 3};
    lern_memory_info info;
    went_well(lern_memory_describe(memory, &info));
    if (info.inputs > MOST_UNITS || info.outputs > MOST_UNITS)
        return;
    lern_memory_set_limit(memory, MOST_BYTES);
    lern_answers answers = {0};
    for (unsigned way = 0; way < 2 * (LERN_RULE_WINNERS + 1); way++) {
        const lern_memory_options options = {LERN_OPTIONS_VERSION, (lern_rule)(way / 2), .backward = way % 2,
                                             .cells = 4, .rounds = 3};
        went_well(lern_memory_recall(memory, lern_patterns_at(&patterns, 0), &options, &answers));
        for (size_t i = 0; answers.count > 0 && i < answers.starts[1]; i++)
            expect(answers.positions[i] < (way % 2 ? info.inputs : info.outputs), "an answer is no unit");
    }
    double share = 0;
    went_well(lern_memory_weights(memory, 0, 1, &answers));
    went_well(lern_memory_familiarity(memory, &patterns, NULL, &share));
    lern_answers_free(&answers);
    went_well(lern_memory_learn(memory, &patterns, NULL, &one_thread));
    lern_memory *again = NULL;
    if (went_well(lern_memory_open(&again, STORED)))
        went_well(lern_memory_merge(memory, again));
    lern_memory_free(again);
    check_saved(lern_memory_save(memory, SAVED, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lern_memory *memory = NULL;
    store_sections(LERN_KIND_PATTERNS, bytes, size);
    if (went_well(lern_memory_open(&memory, STORED)))
        use(memory);
    lern_memory_free(memory);
    return 0;
}
