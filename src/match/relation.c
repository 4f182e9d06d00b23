#include "match/relation.h"

#include "base/text.h"

#include <float.h>
#include <math.h>

static bool same_dates(lern_date a, lern_day_order a_order, lern_date b, lern_day_order b_order)
{
    if ((a.has_time && b.has_time) ||
        (a.has_century && b.has_century ? a.year != b.year : (a.year - b.year) % 100))
        return false;
    const bool swapped =
        (a.may_swap && a_order == LERN_MONTH_FIRST) != (b.may_swap && b_order == LERN_MONTH_FIRST);
    const bool unsure =
        (a.may_swap && a_order == LERN_EITHER_FIRST) || (b.may_swap && b_order == LERN_EITHER_FIRST);
    return ((unsure || !swapped) && a.day == b.day && a.month == b.month) ||
           ((unsure || swapped) && a.day == b.month && a.month == b.day);
}

lern_valued_cell lern_value_of(const lern_matcher *matcher, const lern_pairing *pairing, lern_text text)
{
    lern_valued_cell cell = {.text = text,
                             .profile = &matcher->query_profiles[pairing->query_column],
                             .row_profile = &matcher->profiles[pairing->column]};
    const bool dates = cell.profile->dates && cell.row_profile->dates;
    cell.is_date = dates && lern_read_date(cell.text, &cell.date);
    cell.is_number = !dates && cell.profile->numbers && cell.row_profile->numbers &&
                     lern_read_number(cell.text, &cell.number);
    cell.is_serial =
        cell.profile->serials && cell.row_profile->serials && lern_read_serial(cell.text, &cell.serial);
    return cell;
}

lern_relation lern_relate_value(const lern_valued_cell *cell, lern_text other, float *gap)
{
    lern_date date;
    lern_serial serial;
    double number = 0;
    const bool same =
        lern_text_equal(cell->text, other) ||
        (cell->is_serial && lern_read_serial(other, &serial) && lern_same_serials(cell->serial, serial));
    if (cell->is_number && lern_read_number(other, &number)) {
        if (same || fabs(number - cell->number) <= fabs(number) * 2 * DBL_EPSILON) {
            *gap = 0;
            return LERN_SAME;
        }
        /* A price of 0 is seldom a price. */
        if (number != 0 && cell->number != 0)
            *gap = (float)(fabs(number - cell->number) / (fabs(number) + fabs(cell->number)));
        return LERN_DIFFERENT;
    }
    if (!same && cell->is_date && lern_read_date(other, &date))
        return same_dates(cell->date, cell->profile->day_order, date, cell->row_profile->day_order)
                   ? LERN_SAME
                   : LERN_DIFFERENT;
    return same ? LERN_SAME : LERN_UNRELATED;
}

lern_relation lern_relate(const lern_matcher *matcher, const lern_pairing *pairing, lern_text query_cell,
                          lern_text cell)
{
    const lern_valued_cell query = lern_value_of(matcher, pairing, query_cell);
    float gap = 0;
    return lern_relate_value(&query, cell, &gap);
}
