#include "cues/query.h"

#include "base/text.h"

#include <float.h>

static const char *const method_names[] = {"scaled", "product", "tensor", "log", "sum"};

lern_status lern_cue_method_parse(lern_cue_method *method, const char *name)
{
    const lern_text text = lern_text_of(name);
    for (lern_cue_method each = LERN_CUES_SCALED; each <= LERN_CUES_SUM; each++)
        if (lern_same_name(text, lern_text_of(method_names[each]))) {
            *method = each;
            return LERN_OK;
        }
    return lern_fail(LERN_INVALID,
                     "a cue memory's method is scaled, product, tensor, log or sum, not \"%.*s\"",
                     LERN_QUOTE(text));
}

const char *lern_cue_method_name(lern_cue_method method)
{
    return (unsigned)method <= LERN_CUES_SUM ? method_names[method] : "unknown";
}

lern_status lern_check_floor(double floor)
{
    if (!(floor > 0 && floor < 1))
        return lern_fail(LERN_INVALID, "the floor must be above 0 and below 1, not %g", floor);
    return LERN_OK;
}

lern_status lern_check_cue_options(const lern_cue_options **options)
{
    static const lern_cue_options defaults = LERN_CUE_OPTIONS_INIT;
    const lern_cue_options *given = *options = *options ? *options : &defaults;
    LERN_TRY(lern_check_options_version(given->version));
    if ((unsigned)given->method > LERN_CUES_SUM)
        return lern_fail(LERN_INVALID, "there is no method %d", (int)given->method);
    if (given->k == 0)
        return lern_fail(LERN_INVALID, "k must be at least 1");
    LERN_TRY(lern_check_floor(given->floor));
    if (!(given->spread >= 0 && given->spread <= 1))
        return lern_fail(LERN_INVALID, "the spread must be from 0 to 1, not %g", given->spread);
    return LERN_OK;
}

lern_status lern_check_cue_query(const lern_cue_query *query, const lern_cue_options *options, size_t words)
{
    if (query->count > LERN_MAX_QUERY_CUES || query->outside_count > LERN_MAX_QUERY_CUES - query->count)
        return lern_fail(LERN_TOO_LARGE, "a query may have at most %d cues", LERN_MAX_QUERY_CUES);
    for (size_t i = 0; i < query->count; i++)
        LERN_TRY(lern_check_word(query->words[i], words));
    const lern_combining rule = lern_combining_of(options);
    if (rule.method == LERN_CUES_LOG &&
        lern_tally_merit(rule, lern_tally_start(rule), lern_cue_count(query)) < DBL_MIN)
        return lern_fail(LERN_INVALID, "a floor of %g is too low for %u cues", rule.floor,
                         lern_cue_count(query));
    return LERN_OK;
}

lern_status lern_blame_query(lern_status status, size_t index, size_t count)
{
    if (count > 1 && (status == LERN_INVALID || status == LERN_TOO_LARGE))
        return lern_fail(status, "query %zu: %s", index + 1, lern_error());
    return status;
}
