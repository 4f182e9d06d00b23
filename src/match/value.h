/* Numbers, dates and marks for "no value", read from cells as people write them. */
#ifndef LERN_MATCH_VALUE_H
#define LERN_MATCH_VALUE_H

#include <lern/base.h>

/* Accepts a sign, a currency or percent sign at either end, and either 1,299.50 or 1.299,50. A lone comma
 * before three digits groups thousands, and a lone point is a decimal point. */
bool lern_read_number(lern_text text, double *number);

typedef struct lern_date {
    int year, month, day;
    bool has_century, has_time;
    bool may_swap; /* the day and month were both digits, and the year came last */
} lern_date;

/* Accepts 2021-03-05, 20210305, 5/3/21, 5.3.2021, 5 March 2021, Mar 5th, 2021 and the like. Where it could
 * be either, the day is taken to come first. */
bool lern_read_date(lern_text text, lern_date *date);

enum {
    LERN_SURE_MARKERS = 8, /* the first ones, which are never real values */
    LERN_MARKERS = 18
};

/* Which of the marks such as N/A and null this is, or -1. */
int lern_read_marker(lern_text text);

#endif
