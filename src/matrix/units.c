#include "matrix/units.h"

#include "base/alloc.h"
#include "base/error.h"
#include "kernel/sums.h"
#include "matrix/pattern.h"

#include <string.h>

lern_status lern_units_reserve(lern_units *units, size_t wanted)
{
    if (wanted <= units->capacity && units->positions)
        return LERN_OK;
    size_t capacity = units->capacity;
    LERN_TRY(lern_grow(&units->sums, &capacity, wanted, sizeof *units->sums));
    return lern_grow(&units->positions, &units->capacity, wanted, sizeof *units->positions);
}

void lern_units_free(lern_units *units)
{
    lern_free(units->positions);
    lern_free(units->sums);
}

lern_status lern_units_add(lern_units *units, const lern_units *more)
{
    LERN_TRY(lern_units_reserve(units, units->count + more->count));
    if (more->count > 0) {
        memcpy(units->positions + units->count, more->positions, more->count * sizeof *more->positions);
        memcpy(units->sums + units->count, more->sums, more->count * sizeof *more->sums);
    }
    units->count += more->count;
    return LERN_OK;
}

lern_status lern_units_set(lern_units *units, lern_pattern pattern)
{
    LERN_TRY(lern_units_reserve(units, pattern.count));
    memcpy(units->positions, pattern.positions, pattern.count * sizeof *units->positions);
    units->count = lern_positions_sort(units->positions, pattern.count, units->sums);
    return LERN_OK;
}

uint32_t lern_units_cutoff(const lern_units *units, size_t keep)
{
    uint32_t bits = 0, cutoff = 0;
    for (size_t i = 0; keep <= units->count && i < units->count; i++)
        bits |= units->sums[i];
    for (unsigned bit = lern_bit_length(bits); bit-- > 0;) {
        const uint32_t higher = cutoff | 1U << bit;
        uint32_t reached = 0;
        for (size_t i = 0; i < units->count; i++)
            reached += units->sums[i] >= higher;
        cutoff = reached >= keep ? higher : cutoff;
    }
    return cutoff;
}

void lern_units_cut(lern_units *units, uint32_t least)
{
    size_t kept = 0;
    for (size_t i = 0; i < units->count; i++) {
        const uint32_t sum = units->sums[i];
        units->positions[kept] = units->positions[i];
        units->sums[kept] = sum;
        kept += sum >= least;
    }
    units->count = kept;
}
