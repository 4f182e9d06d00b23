/* What each pairing weighs before any partners are known. */
#ifndef LERN_MATCH_WEIGHTS_H
#define LERN_MATCH_WEIGHTS_H

#include "match/matcher.h"

/* The entropy of its values, in [0, 1]. */
double lern_pairing_variety(const lern_matcher *matcher, const lern_pairing *pairing);

/* Starts the rules, and gives the pairings weights that add up to 1. `by_hand` says that the caller chose
 * them. */
void lern_weigh_first(lern_matcher *matcher, bool by_hand);

#endif
