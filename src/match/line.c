#include "match/line.h"

#include "match/mixture.h"
#include "match/tuning.h"

#include <math.h>

#define LOWEST_LINE 0.35
#define HIGHEST_LINE 0.95

typedef struct judged_leads {
    const lern_lead *leads;
    size_t count;
    bool within;
    lern_mixture mixture;
} judged_leads;

static double best_f1(const judged_leads *self)
{
    double accepted[LERN_SCORE_STEPS + 1] = {0}, right[LERN_SCORE_STEPS + 1] = {0}, partners = 0, best = 0;
    for (const lern_lead *lead = self->leads; lead < self->leads + self->count; lead++) {
        accepted[lern_score_step(lead->scores[0])]++;
        right[lern_score_step(lead->scores[0])] += lead->chance;
        partners += lead->chance;
    }
    for (size_t step = LERN_SCORE_STEPS; step > 0; step--) {
        if (accepted[step] > 0)
            best = fmax(best, 2 * right[step] / (accepted[step] + partners));
        accepted[step - 1] += accepted[step];
        right[step - 1] += right[step];
    }
    return best;
}

/* The curves know nothing of luck, nor of the rivals that a line within one table lets in. So it rises past
 * any steps whose candidates fall short of `least_chance` on the whole. */
static size_t rise_past_strangers(const judged_leads *self, size_t step, double least_chance)
{
    double shortfalls[LERN_SCORE_STEPS + 1] = {0}, shortfall = 0;
    for (const lern_lead *lead = self->leads; lead < self->leads + self->count; lead++)
        for (size_t rank = 0; rank < (self->within ? lead->count : 1); rank++) {
            const double chance =
                rank < lead->rival_rank
                    ? lern_mixture_chance(&self->mixture, lead->scores[rank], lead->lucks[rank])
                    : 0;
            shortfalls[lern_score_step(lead->scores[rank])] += least_chance - chance;
        }
    for (size_t next = step; next < lern_score_step(HIGHEST_LINE); next++) {
        shortfall += shortfalls[next];
        if (shortfall > 0)
            shortfall = 0, step = next + 1;
    }
    return step;
}

static double line_at(const judged_leads *self, double least_chance)
{
    size_t step = lern_score_step(LOWEST_LINE);
    while (step < lern_score_step(HIGHEST_LINE) &&
           lern_mixture_chance(&self->mixture, (double)step / LERN_SCORE_STEPS, 0) < least_chance)
        step++;
    step = rise_past_strangers(self, step, least_chance);
    /* A handful of queries shows little, and then the line stays near the middle. */
    const double queries = (double)self->count, doubt = 12, middle = 0.6 * LERN_SCORE_STEPS;
    return round((queries * (double)step + doubt * middle) / (queries + doubt)) / LERN_SCORE_STEPS;
}

lern_lines lern_draw_lines(lern_lead *leads, size_t count, double queries_per_row, bool within)
{
    const judged_leads self = {leads, count, within, lern_mixture_fit(leads, count)};
    /* Accepting a query raises F1 if its chance is over half of F1. With few partners that is a low bar, and
     * nobody wants partners that are mostly wrong. */
    const double least_chance = fmax(best_f1(&self) / 2, 0.4);
    const double free_rows = fmax(1 - self.mixture.share * queries_per_row, LERN_FEWEST_FREE);
    const double least_odds = least_chance / (1 - least_chance) * free_rows;
    return (lern_lines){line_at(&self, least_chance), line_at(&self, least_odds / (1 + least_odds))};
}
