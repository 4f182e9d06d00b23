/* The forecast, for a memory that exists. */
#ifndef LERN_MEMORY_SIZING_H
#define LERN_MEMORY_SIZING_H

#include <lern/sizing.h>

/* How many random patterns would be expected to set this share of the weights. */
uint64_t lern_design_patterns_at(const lern_design *design, double load);

#endif
