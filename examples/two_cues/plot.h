/* The experiments as text and as a picture. One with no title ends them. */
#ifndef EXAMPLE_PLOT_H
#define EXAMPLE_PLOT_H

#include "simulate.h"

void print_outcomes(const experiment *what);
void plot_outcomes(const experiment *all, const char *path);

#endif
