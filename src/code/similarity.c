#include "code/similarity.h"

#include "base/error.h"
#include "base/text.h"

#define LARGEST_WEIGHT 1000.0

static const struct {
    const char *name;
    lern_similarity similarity;
} named[] = {{"align", {LERN_MEASURE_ALIGN, 0, 0}},
             {"paper", {LERN_MEASURE_TVERSKY, 1, 0}},
             {"jaccard", {LERN_MEASURE_TVERSKY, 1, 1}},
             {"dice", {LERN_MEASURE_TVERSKY, 0.5, 0.5}}};

lern_status lern_similarity_check(const lern_similarity *similarity)
{
    if (similarity->measure == LERN_MEASURE_ALIGN)
        return LERN_OK;
    if (similarity->measure != LERN_MEASURE_TVERSKY)
        return lern_fail(LERN_INVALID, "there is no measure number %d", (int)similarity->measure);
    if (similarity->a >= 0 && similarity->a <= LARGEST_WEIGHT && similarity->b >= 0 &&
        similarity->b <= LARGEST_WEIGHT)
        return LERN_OK;
    return lern_fail(LERN_INVALID, "Tversky's a and b must be from 0 to %g, not %g and %g", LARGEST_WEIGHT,
                     similarity->a, similarity->b);
}

static bool parse_tversky(lern_similarity *similarity, const char *name)
{
    const char *colon = strchr(name, ':');
    const char *comma = colon ? strchr(colon, ',') : NULL;
    similarity->measure = LERN_MEASURE_TVERSKY;
    return comma && lern_same_name((lern_text){name, (size_t)(colon - name)}, lern_text_of("tversky")) &&
           lern_text_to_number(lern_text_trim((lern_text){colon + 1, (size_t)(comma - colon - 1)}),
                               &similarity->a) &&
           lern_text_to_number(lern_text_trim(lern_text_of(comma + 1)), &similarity->b);
}

lern_status lern_similarity_parse(lern_similarity *similarity, const char *name)
{
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (lern_same_name(lern_text_of(name), lern_text_of(named[i].name))) {
            *similarity = named[i].similarity;
            return LERN_OK;
        }
    if (name && parse_tversky(similarity, name))
        return lern_similarity_check(similarity);
    return lern_fail(
        LERN_INVALID,
        "there is no method \"%.*s\": choose align, paper, jaccard, dice or tversky:A,B (such as "
        "tversky:0.2,1)",
        LERN_QUOTE(lern_text_of(name)));
}
