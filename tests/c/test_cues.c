/* Recall from a cue memory, against the formulas applied to a dense matrix. */
#include "cue_model.h"

#include "cues/memory.h"

enum {
    MOST_CUES = 7
};

typedef struct trial {
    cue_model model;
    lern_cue_options options;
    lern_cue_query query;
    uint32_t words[MOST_CUES], listed[MODEL_WORDS];
    float dense[MODEL_WORDS], sparse[MODEL_WORDS];
    lern_outside_cue outside[2];

    double gave[MODEL_WORDS][MOST_CUES], scores[MODEL_WORDS];
    bool is_hit[MODEL_WORDS];
} trial;

static void draw_query(trial *self, lern_random *random)
{
    const uint32_t words = self->model.words;
    self->options = (lern_cue_options)LERN_CUE_OPTIONS_INIT;
    self->options.method = (lern_cue_method)lern_random_below(random, 5);
    self->options.k = 1 + lern_random_below(random, MODEL_WORDS);
    self->options.spread = lern_random_below(random, 4) ? 0 : 0.5;
    self->options.floor = lern_random_below(random, 2) ? 0.25 : self->options.floor;
    self->options.keep_cues = lern_random_below(random, 2);
    for (size_t i = 0; i < MOST_CUES; i++)
        self->words[i] = lern_random_below(random, words);
    for (size_t i = 0; i < words; i++) {
        self->dense[i] = (float)lern_random_below(random, 5) / 4;
        self->sparse[i] = (float)lern_random_below(random, 5) / 4;
        self->listed[i] = lern_random_below(random, words);
    }
    self->outside[0] = (lern_outside_cue){self->dense, NULL, words};
    self->outside[1] = (lern_outside_cue){self->sparse, self->listed, words / 2};
    self->query = (lern_cue_query){self->words, lern_random_below(random, MOST_CUES - 1), self->outside,
                                   lern_random_below(random, 4) ? 0 : 1 + lern_random_below(random, 2)};
}

static double given_by(const trial *self, size_t cue, uint32_t target, bool *direct)
{
    double strength = 0;
    *direct = true;
    if (cue == self->query.count)
        return self->dense[target];
    if (cue > self->query.count) {
        for (size_t i = 0; i < self->outside[1].count; i++)
            strength = self->listed[i] == target ? fmax(strength, self->sparse[i]) : strength;
        return strength;
    }
    const double *row = self->model.strength[self->words[cue]];
    if (row[target] > 0 || target == self->words[cue])
        return row[target];
    for (uint32_t middle = 0; middle < self->model.words; middle++)
        strength += row[middle] * self->model.strength[middle][target];
    *direct = false;
    return self->options.spread * fmin(strength, 1);
}

static void work_out(trial *self, uint32_t target)
{
    const size_t cues = self->query.count + self->query.outside_count;
    const double n = (double)cues, floor = self->options.floor;
    double scaled = 0, product = cues > 0, logs = 0, sum = 0;
    bool left_out = false;
    for (size_t cue = 0; cue < self->query.count; cue++)
        left_out |= self->words[cue] == target && !self->options.keep_cues;
    for (size_t cue = 0; cue < cues; cue++) {
        bool direct = false;
        self->gave[target][cue] = given_by(self, cue, target, &direct);
        const double s = left_out ? 0 : self->gave[target][cue];
        scaled += (s > 0 && direct ? (n - 1) / n : 0) + s / n;
        product *= s;
        logs += log(floor + (1 - floor) * s);
        sum += s;
    }
    const lern_cue_method method = self->options.method;
    self->scores[target] = (double[]){scaled, product, product, logs, sum}[method];
    self->is_hit[target] = (method == LERN_CUES_PRODUCT || method == LERN_CUES_TENSOR ? product : sum) > 0;
}

static void check_hits(const trial *self, const lern_cue_hit *hits)
{
    bool listed[MODEL_WORDS] = {0};
    size_t count = 0;
    for (; count < self->options.k && hits[count].word >= 0; count++) {
        const lern_cue_hit hit = hits[count];
        assert_true(self->is_hit[hit.word] && !listed[hit.word]);
        assert_near(hit.score, self->scores[hit.word], 1e-12);
        listed[hit.word] = true;
        /* A logarithm can round two different merits to one score. */
        if (count > 0 && hit.score == hits[count - 1].score && self->options.method != LERN_CUES_LOG)
            assert_true(hit.word > hits[count - 1].word);
        assert_true(count == 0 || hit.score <= hits[count - 1].score);
    }
    for (uint32_t word = 0; word < self->model.words; word++)
        if (self->is_hit[word] && !listed[word])
            assert_true(count == self->options.k && self->scores[word] <= hits[count - 1].score + 1e-12);
    for (; count < self->options.k; count++)
        assert_true(hits[count].word == -1 && hits[count].score == 0);
}

static void check_query(trial *self, const lern_cues *memory)
{
    const size_t cues = self->query.count + self->query.outside_count;
    lern_cue_hit hits[MODEL_WORDS];
    double gave[MODEL_WORDS * MOST_CUES], blend[MODEL_WORDS], overlap = -1, products = 0;
    for (uint32_t word = 0; word < self->model.words; word++)
        work_out(self, word);
    assert_ok(lern_cues_recall(memory, &self->query, 1, &self->options, hits));
    check_hits(self, hits);

    assert_ok(lern_cues_explain(memory, &self->query, &self->options, hits, self->options.k, gave));
    for (size_t i = 0; i < self->options.k; i++)
        for (size_t cue = 0; cue < cues; cue++)
            assert_near(gave[i * cues + cue], hits[i].word < 0 ? 0 : self->gave[hits[i].word][cue], 1e-12);

    assert_ok(lern_cues_blend(memory, &self->query, &self->options, blend, self->model.words));
    for (uint32_t word = 0; word < self->model.words; word++)
        assert_near(blend[word], self->scores[word], 1e-12);

    assert_ok(lern_cues_overlap(memory, &self->query, &self->options, &overlap));
    self->options.method = LERN_CUES_PRODUCT;
    for (uint32_t word = 0; word < self->model.words; word++) {
        work_out(self, word);
        products += self->scores[word];
    }
    assert_near(overlap, products, 1e-12);
    assert_int_equal(overlap == 0, products == 0);
}

static void recall_follows_the_formulas(void **state)
{
    (void)state;
    static trial self;
    for (uint64_t seed = 0; seed < 120; seed++) {
        lern_random random = {~seed};
        model_draw(&self.model, seed);
        lern_cues *memory = learnt_from(model_links(&self.model, 0, self.model.count));
        for (int round = 0; round < 40; round++) {
            draw_query(&self, &random);
            check_query(&self, memory);
            /* Every query then finds the marks about to run out. */
            lern_cue_scratch *scratch = lern_cues_borrow(memory);
            if (seed % 3 == 0 && scratch->marks.end < UINT32_MAX - 500)
                scratch->marks.end = UINT32_MAX - lern_random_below(&random, 500);
            lern_cues_give_back(memory, scratch);
        }
        lern_cues_free(memory);
    }
}

static void box_one_gives_a_hundredth_of_t2(void **state)
{
    (void)state;
    lern_cues *memory = two_cue_memory(0.9, 0.1);
    const lern_cue_query query = {.words = (uint32_t[]){C1, C2}, .count = 2};
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    lern_cue_hit hits[10];
    for (options.method = LERN_CUES_SCALED; options.method <= LERN_CUES_SUM; options.method++) {
        assert_ok(lern_cues_recall(memory, &query, 1, &options, hits));
        assert_int_equal(hits[0].word, options.method == LERN_CUES_SUM ? T1 : T2);
        if (options.method == LERN_CUES_TENSOR)
            assert_true(hits[0].score == (double)0.1F * 0.1F && hits[1].word == -1);
    }
    lern_cues_free(memory);
}

static void batches_threads_and_k_change_nothing(void **state)
{
    (void)state;
    enum {
        WORDS = 500,
        QUERIES = 700,
        MANY = 200
    };
    static uint32_t words[QUERIES + 2];
    static lern_cue_query queries[QUERIES];
    static lern_cue_hit together[QUERIES * 10], alone[MANY];
    lern_random random = {1};
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, NULL));
    for (uint32_t i = 0; i < WORDS * 200; i++)
        add_numbered_link(links, i % WORDS, lern_random_below(&random, WORDS),
                          lern_random_below(&random, 9) / 8.0);
    lern_cues *memory = learnt_from(links);
    for (size_t i = 0; i < QUERIES + 2; i++)
        words[i] = lern_random_below(&random, WORDS);
    for (size_t i = 0; i < QUERIES; i++)
        queries[i] = (lern_cue_query){.words = &words[i], .count = 3};
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    options.run.threads = 3;
    assert_ok(lern_cues_recall(memory, queries, QUERIES, &options, together));
    options.k = MANY;
    for (size_t i = 0; i < QUERIES; i++) {
        assert_ok(lern_cues_recall(memory, &queries[i], 1, &options, alone));
        assert_memory_equal(alone, &together[i * 10], 10 * sizeof *alone);
    }
    words[402] = WORDS;
    assert_fails(lern_cues_recall(memory, queries, QUERIES, NULL, together), LERN_INVALID,
                 "query 401: there is no word 500");
    lern_cues_free(memory);
}

static void bad_links_are_refused_whole(void **state)
{
    (void)state;
    static const char long_word[LERN_MAX_WORD_BYTES + 1] = {'x'};
    const lern_text a = lern_text_of("a"), b = lern_text_of("b");
    lern_links *links = NULL;
    assert_fails(lern_links_new(&links, &(lern_link_options){0}), LERN_INVALID, "INIT");
    assert_ok(lern_links_new(&links, NULL));
    assert_fails(lern_links_add(links, a, b, -0.5), LERN_INVALID, "-0.5 is negative");
    assert_fails(lern_links_add(links, a, b, NAN), LERN_INVALID, "not a number");
    assert_fails(lern_links_add(links, a, b, 1.0000001), LERN_INVALID, "1.0000001 is above 1");
    assert_fails(lern_links_add(links, a, lern_text_of(" "), 1), LERN_INVALID, "target is blank");
    assert_fails(lern_links_add(links, lern_text_of("\xff"), b, 1), LERN_INVALID, "cue is not UTF-8");
    assert_fails(lern_links_add(links, a, (lern_text){long_word, sizeof long_word}, 1), LERN_TOO_LARGE,
                 "1024");
    lern_cues *memory = learnt_from(links);
    lern_cues_info info;
    uint32_t word = 0;
    lern_cues_describe(memory, &info);
    assert_int_equal(info.words + info.links, 0);
    assert_fails(lern_cues_require(memory, &a, 1, &word), LERN_INVALID, "\"a\" is not a known cue");
    lern_cues_free(memory);
}

static void bad_queries_are_refused(void **state)
{
    (void)state;
    static const uint32_t words[LERN_MAX_QUERY_CUES + 1];
    lern_cues *memory = two_cue_memory(0.9, 0.1);
    lern_cue_options options = LERN_CUE_OPTIONS_INIT;
    lern_cue_hit hits[10];
    lern_outside_cue outside = {(float[]){0.5F, NAN}, NULL, 2};
    lern_cue_query query = {words, 1, &outside, 1};
    assert_fails(lern_cues_recall(memory, &query, 1, NULL, hits), LERN_INVALID, "2 strengths for 5 words");
    outside.targets = (uint32_t[]){T1, T2};
    assert_fails(lern_cues_recall(memory, &query, 1, NULL, hits), LERN_INVALID, "strength nan");
    outside.targets = (uint32_t[]){5, T2};
    assert_fails(lern_cues_recall(memory, &query, 1, NULL, hits), LERN_INVALID, "no word 5");
    query.count = LERN_MAX_QUERY_CUES;
    assert_fails(lern_cues_recall(memory, &query, 1, NULL, hits), LERN_TOO_LARGE, "at most 64");
    query.outside_count = 0;
    options.method = LERN_CUES_LOG;
    assert_ok(lern_cues_recall(memory, &query, 1, &options, hits));
    options.floor = 1e-9;
    assert_fails(lern_cues_recall(memory, &query, 1, &options, hits), LERN_INVALID, "too low for 64 cues");
    options.spread = 2;
    assert_fails(lern_cues_recall(memory, &query, 1, &options, hits), LERN_INVALID, "spread");
    options.floor = 0;
    assert_fails(lern_cues_recall(memory, &query, 1, &options, hits), LERN_INVALID, "floor");
    assert_fails(lern_cues_blend(memory, &query, NULL, (double[4]){0}, 4), LERN_INVALID, "5 words, not 4");
    assert_fails(lern_cue_method_parse(&options.method, "magic"), LERN_INVALID, "magic");
    lern_cues_free(memory);
}

static void names_ignore_case_and_near_ones_are_offered(void **state)
{
    (void)state;
    const lern_text names[] = {lern_text_of(" CRE\u0300ME"), lern_text_of("cotage"), lern_text_of("Cottage")};
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, NULL));
    assert_ok(lern_links_add(links, lern_text_of("crème "), lern_text_of("cotages"), 1));
    assert_ok(lern_links_add(links, lern_text_of("cottage"), names[0], 1));
    lern_cues *memory = learnt_from(links);
    uint32_t words[3];
    lern_text name = {0};
    assert_ok(lern_cues_find(memory, names, 3, words));
    assert_memory_equal(words, ((uint32_t[]){0, LERN_NO_WORD, 2}), sizeof words);
    assert_ok(lern_cues_name(memory, 0, &name));
    assert_int_equal(name.size, strlen("crème"));
    assert_memory_equal(name.bytes, "crème", name.size);
    assert_fails(lern_cues_name(memory, 3, &name), LERN_INVALID, "no word 3");
    assert_fails(lern_cues_require(memory, names, 3, words), LERN_INVALID,
                 "\"cotage\" is not a known cue; nearest: \"cottage\"");
    lern_cues_free(memory);
}

/* Names without capitals take a shorter way, which must see one in any place, and only from A to Z. */
static void a_capital_anywhere_makes_no_other_word(void **state)
{
    (void)state;
    static const char small[] = "az@[`{zaazazazazzazaazazazazazazazzazaza";
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, NULL));
    for (size_t size = 1; size < sizeof small; size++)
        assert_ok(lern_links_add(links, (lern_text){small, size}, (lern_text){small, 1}, 1));
    lern_cues *memory = learnt_from(links);
    for (size_t size = 1; size < sizeof small; size++)
        for (size_t at = 0; at < size; at++) {
            char name[sizeof small];
            uint32_t word = 0;
            memcpy(name, small, sizeof small);
            name[at] ^= 'a' - 'A';
            assert_ok(lern_cues_find(memory, &(lern_text){name, size}, 1, &word));
            assert_int_equal(word, small[at] == 'a' || small[at] == 'z' ? size - 1 : LERN_NO_WORD);
        }
    lern_cues_free(memory);
}

/* The small iota and omega here have no upper case until they are decomposed. */
static void names_ignore_their_normal_form(void **state)
{
    (void)state;
    const lern_text names[] = {lern_text_of("\u03B9\u0308\u0301"), lern_text_of("\u03AA\u0301"),
                               lern_text_of("\u03C9\u0342"), lern_text_of("\u03A9\u0342")};
    lern_links *links = NULL;
    assert_ok(lern_links_new(&links, NULL));
    assert_ok(lern_links_add(links, lern_text_of("\u0390"), lern_text_of("\u1FF6"), 1));
    lern_cues *memory = learnt_from(links);
    uint32_t words[4];
    assert_ok(lern_cues_find(memory, names, 4, words));
    assert_memory_equal(words, ((uint32_t[]){0, 0, 1, 1}), sizeof words);
    lern_cues_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recall_follows_the_formulas),
        cmocka_unit_test(box_one_gives_a_hundredth_of_t2),
        cmocka_unit_test(batches_threads_and_k_change_nothing),
        cmocka_unit_test(bad_links_are_refused_whole),
        cmocka_unit_test(bad_queries_are_refused),
        cmocka_unit_test(names_ignore_case_and_near_ones_are_offered),
        cmocka_unit_test(a_capital_anywhere_makes_no_other_word),
        cmocka_unit_test(names_ignore_their_normal_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
