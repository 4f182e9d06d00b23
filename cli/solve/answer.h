/* The three things that `lern solve` can print. Each gives the exit status. */
#ifndef CLI_SOLVE_ANSWER_H
#define CLI_SOLVE_ANSWER_H

#include "base/arguments.h"

int print_plan(const arguments *given, const lern_plan *plan);
int print_verdict(const arguments *given, const lern_verdict *verdict);
int print_survey(const arguments *given, const lern_survey *survey);

void save_frames(const char *path, const lern_problem *problem, const lern_plan *plan);

#endif
