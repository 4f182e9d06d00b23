/* The codes for named features and for scenes. */
#include "check.h"

#include "base/alloc.h"
#include "base/random.h"

#include <lern/features.h>
#include <lern/scenes.h>

#include <stdio.h>

enum {
    NAMES = 26,
    CATEGORIES = 30,
    MOST = 8
};

/* Letters in either case, some repeated. Gives them as a set. */
static uint32_t draw_names(lern_random *random, uint32_t letters, lern_text *names, size_t *count)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    uint32_t set = 0;
    *count = lern_random_below(random, MOST + 1);
    for (size_t i = 0; i < *count; i++) {
        const uint32_t letter = lern_random_below(random, letters);
        names[i] = (lern_text){alphabet + letter + (size_t)NAMES * lern_random_below(random, 2), 1};
        set |= 1U << letter;
    }
    return set;
}

static double plain_tversky(uint32_t category, uint32_t object, double a, double b)
{
    const double shared = __builtin_popcount(category & object);
    return shared == 0 ? 0
                       : shared / (shared + a * __builtin_popcount(category & ~object) +
                                   b * __builtin_popcount(object & ~category));
}

static void categories_are_ranked_by_tverskys_formula(void **state)
{
    (void)state;
    lern_random random = {1};
    lern_text names[CATEGORIES + 1][MOST];
    lern_category categories[CATEGORIES];
    uint32_t sets[CATEGORIES];
    for (size_t i = 0; i < CATEGORIES; i++) {
        categories[i].features = names[i];
        sets[i] = draw_names(&random, NAMES - 4, names[i], &categories[i].count);
    }
    lern_features *features = NULL;
    assert_ok(lern_features_learn(&features, categories, CATEGORIES));
    for (int trial = 0; trial < 1000; trial++) {
        size_t count = 0;
        const uint32_t object = draw_names(&random, NAMES, names[CATEGORIES], &count);
        /* With a of 0, or next to it, a category's size does not decide. */
        const double factors[][2] = {{1, 0}, {0.25, 2}, {0, 1}, {1e-17, 1}, {1000, 1000}};
        const lern_similarity weights = {LERN_MEASURE_TVERSKY, factors[trial % 5][0], factors[trial % 5][1]};
        lern_hit hits[CATEGORIES], few[CATEGORIES];
        const size_t k = lern_random_below(&random, 12);
        assert_ok(lern_features_rank(features, names[CATEGORIES], count, trial % 5 ? &weights : NULL,
                                     CATEGORIES, hits));
        assert_ok(lern_features_rank(features, names[CATEGORIES], count, &weights, k, few));
        assert_true(memcmp((void *)few, (void *)hits, k * sizeof *hits) == 0);
        size_t alike = 0;
        for (size_t i = 0; i < CATEGORIES; i++) {
            const double score = plain_tversky(sets[i], object, weights.a, weights.b);
            size_t rank = 0;
            for (size_t other = 0; other < CATEGORIES; other++) {
                const double rival = plain_tversky(sets[other], object, weights.a, weights.b);
                rank += rival > score || (rival == score && other < i);
            }
            alike += score > 0;
            assert_true(score == 0 || (hits[rank].row == (int64_t)i && hits[rank].score == score));
        }
        assert_true(alike == CATEGORIES || hits[alike].row == -1);
    }
    lern_features_free(features);
}

/* Category c has the features from c up. */
static void an_object_may_have_many_features(void **state)
{
    (void)state;
    enum {
        MANY = 200
    };
    char digits[MANY][4];
    lern_text names[MANY];
    lern_category categories[MANY];
    lern_hit hits[MANY];
    for (size_t i = 0; i < MANY; i++) {
        names[i] = (lern_text){digits[i], (size_t)snprintf(digits[i], sizeof digits[i], "%zu", i)};
        categories[i] = (lern_category){names + i, MANY - i};
    }
    lern_features *features = NULL;
    assert_ok(lern_features_learn(&features, categories, MANY));
    for (size_t count = 1; count < MANY; count++) {
        assert_ok(lern_features_rank(features, names, count, NULL, MANY, hits));
        for (size_t i = 0; i < count; i++)
            assert_true(hits[i].row == (int64_t)i &&
                        hits[i].score == (double)(count - i) / (double)(MANY - i));
        assert_int_equal(hits[count].row, -1);
    }
    lern_features_free(features);
}

static void names_are_encoded_and_decoded(void **state)
{
    (void)state;
    const lern_text apple[] = {lern_text_of(" Red"), lern_text_of("süß"), lern_text_of("RED ")};
    const lern_category categories[] = {{apple, 3}};
    lern_features *features = NULL;
    lern_hit hit;
    for (long successes = 0, left = -1; left < 0; successes++) {
        lern_features_free(features);
        lern_alloc_fail_after(successes);
        lern_status status = lern_features_learn(&features, categories, 1);
        if (status == LERN_OK)
            status = lern_features_rank(features, apple, 1, NULL, 1, &hit);
        left = lern_alloc_fail_after(-1);
        assert_int_equal(status, left < 0 ? LERN_NO_MEMORY : LERN_OK);
        assert_true(status != LERN_OK || hit.score == 0.5);
    }
    assert_int_equal(lern_features_units(features), 2);
    uint32_t positions[2];
    lern_text names[2];
    assert_ok(lern_features_encode(features, (lern_text[]){lern_text_of("SÜß"), lern_text_of("red")}, 2,
                                   positions));
    assert_memory_equal(positions, ((uint32_t[]){1, 0}), sizeof positions);
    assert_ok(lern_features_decode(features, (lern_pattern){positions, 2}, names));
    assert_int_equal(names[1].size, 3);
    assert_memory_equal(names[1].bytes, "Red", 3);
    assert_fails(lern_features_encode(features, (lern_text[]){lern_text_of("sour")}, 1, positions),
                 LERN_INVALID, "sour");
    assert_fails(lern_features_decode(features, (lern_pattern){(uint32_t[]){2}, 1}, names), LERN_INVALID,
                 "position 2");
    lern_features_free(features);
    assert_fails(lern_features_learn(&features, (lern_category[]){{(lern_text[]){{0}}, 1}}, 1), LERN_INVALID,
                 "category 0, a feature's name is blank");
}

static void every_object_has_its_own_position(void **state)
{
    (void)state;
    const lern_scene_code code = {.objects = 2, .kinds = 3, .columns = 5, .rows = 4};
    lern_scene_object objects[2];
    uint32_t positions[2];
    size_t count = 0;
    for (uint32_t position = 0; position < 120; position++) {
        assert_ok(lern_scene_decode(&code, (lern_pattern){&position, 1}, objects));
        assert_int_equal(objects[position < 60].kind, LERN_NO_OBJECT);
        assert_ok(lern_scene_encode(&code, objects, positions, &count));
        assert_true(count == 1 && positions[0] == position);
    }
    assert_memory_equal(&objects[1], (&(lern_scene_object){2, 4, 3}), sizeof *objects);
    objects[1].row = 4;
    assert_fails(lern_scene_encode(&code, objects, positions, &count), LERN_INVALID, "object 1 is kind 2");
    assert_fails(lern_scene_decode(&code, (lern_pattern){(uint32_t[]){120}, 1}, objects), LERN_INVALID,
                 "120");
    assert_fails(lern_scene_cells(&(lern_scene_code){2, SIZE_MAX, 2, 2}, &count), LERN_TOO_LARGE, "limits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(categories_are_ranked_by_tverskys_formula),
        cmocka_unit_test(an_object_may_have_many_features),
        cmocka_unit_test(names_are_encoded_and_decoded),
        cmocka_unit_test(every_object_has_its_own_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
