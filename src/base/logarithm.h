/* A quick logarithm that gives the same bits on every machine, which the C library's does not promise. */
#ifndef LERN_BASE_LOGARITHM_H
#define LERN_BASE_LOGARITHM_H

#include <stdint.h>
#include <string.h>

/* Of a positive number, within 0.008. It never falls as the number rises. */
static inline double lern_rough_log2(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    const double fraction = (double)(int64_t)(bits & 0xFFFFFFFFFFFFFU) * 0x1p-52;
    return (int)(bits >> 52) - 1023 + fraction * (1.34375 - 0.34375 * fraction);
}

#endif
