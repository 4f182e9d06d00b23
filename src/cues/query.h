/* Checks on what a caller asks, with or without distributed vectors. */
#ifndef LERN_CUES_QUERY_H
#define LERN_CUES_QUERY_H

#include "base/error.h"
#include "cues/combine.h"

lern_status lern_check_floor(double floor);

/* Replaces NULL with the defaults. */
lern_status lern_check_cue_options(const lern_cue_options **options);

static inline lern_combining lern_combining_of(const lern_cue_options *options)
{
    return (lern_combining){options->method, options->floor};
}

static inline lern_status lern_check_word(uint64_t word, size_t words)
{
    if (word >= words)
        return lern_fail(LERN_INVALID, "there is no word %llu among %zu, counting from 0",
                         (unsigned long long)word, words);
    return LERN_OK;
}

static inline uint32_t lern_cue_count(const lern_cue_query *query)
{
    return (uint32_t)(query->count + query->outside_count);
}

/* All but the contents of outside cues, which are checked as they are read. */
lern_status lern_check_cue_query(const lern_cue_query *query, const lern_cue_options *options, size_t words);

/* Gives `status`. If a query in a batch of several was at fault, its number is put before the message. */
lern_status lern_blame_query(lern_status status, size_t index, size_t count);

#endif
