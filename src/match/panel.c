#include "match/panel.h"

#include "match/abbreviation.h"
#include "match/tuning.h"
#include "match/whole_words.h"
#include "table/word_fit.h"

#include <string.h>

lern_status lern_panel_start(lern_panel *panel)
{
    const lern_coded_query *coded = panel->coded;
    const size_t fits = coded->words.count * panel->count;
    LERN_TRY(LERN_RESERVE(panel->space->fits, fits));
    panel->best = memset(panel->space->fits.items, 0, fits * sizeof *panel->best);
    lern_contents_prefetch(&panel->matcher->table->contents, panel->rows, panel->count, 0);
    for (const lern_coded_cue *cue = coded->cues.items; cue < coded->cues.items + coded->cues.count; cue++) {
        unsigned traits = 0;
        for (size_t i = 0; i < cue->letters.count; i++)
            traits |= cue->letters.items[i].traits;
        panel->is_unspaced[cue->place] = traits & LERN_UNSPACED;
    }
    return LERN_OK;
}

static lern_status read_column(lern_panel *self, size_t column)
{
    const lern_matcher *matcher = self->matcher;
    lern_folded *folded = &self->space->folded;
    folded->letters.count = 0;
    for (size_t i = 0; i < self->count; i++) {
        const lern_segment *segment =
            lern_contents_segment(&matcher->table->contents, (size_t)self->rows[i].row);
        const size_t start = folded->letters.count;
        LERN_TRY(lern_segment_cell(segment, (size_t)self->rows[i].row - segment->first_row, column,
                                   &self->cells[i]));
        self->cells[i] = lern_profile_clean(&matcher->profiles[column], self->cells[i]);
        LERN_TRY(lern_stored_status(segment,
                                    lern_fold(folded, lern_start_of(self->cells[i], LERN_ROW_CELL_BYTES))));
        self->texts[i].count = folded->letters.count - start;
    }
    for (size_t i = 0, start = 0; i < self->count; start += self->texts[i++].count)
        self->texts[i].items = folded->letters.items + start;
    return LERN_OK;
}

/* In a cell of one word, CO or CT is more likely a code. */
static void fit_abbreviations(const lern_panel *self, const lern_coded_cue *cue)
{
    for (size_t word = cue->first_word; cue->words > 1 && word < cue->first_word + cue->words; word++) {
        const lern_abbreviation *abbreviation = lern_abbreviation_of(self->coded->words.items[word].letters);
        double *best = self->best + word * self->count;
        for (size_t i = 0; abbreviation && i < self->count; i++)
            if (best[i] < 1 && lern_has_either_form(self->texts[i], abbreviation))
                best[i] = 1;
    }
}

static double worth_in(const lern_panel *self, const lern_coded_cue *cue, size_t column)
{
    const int own = self->matcher->pairings[cue->place].column;
    return own == (int)column || own == LERN_NO_COLUMN ? 1 : LERN_ELSEWHERE;
}

/* Alignment forgives slips, but costs the product of the two lengths. So where a word is unlikely to be, or
 * says little, it is only looked for whole. A script without spaces shows no whole words. */
static bool is_aligned(const lern_panel *self, const lern_coded_cue *cue, size_t column)
{
    return self->is_unspaced[cue->place] ||
           (worth_in(self, cue, column) == 1 && !self->matcher->rules[cue->place].is_skimmed);
}

/* Raises the best fits of the cues from `first` up to `end`. A word counts in full in its own column, and for
 * less in any other. */
static lern_status fit_cues(lern_panel *self, const lern_coded_cue *first, const lern_coded_cue *end,
                            size_t column, bool aligned)
{
    const lern_align_word *words = self->coded->words.items + first->first_word;
    const size_t word_count = end[-1].first_word + end[-1].words - first->first_word;
    const float *fits = NULL;
    LERN_TRY((aligned ? lern_fit_words : lern_fit_whole_words)(self->space, words, word_count, self->texts,
                                                               self->count, &fits));
    for (const lern_coded_cue *cue = first; cue < end; fits += cue++->words * self->count) {
        const double worth = worth_in(self, cue, column);
        double *best = self->best + cue->first_word * self->count;
        for (size_t at = 0; at < cue->words * self->count; at++)
            best[at] = worth * fits[at] > best[at] ? worth * fits[at] : best[at];
        if (worth == 1)
            fit_abbreviations(self, cue);
    }
    return LERN_OK;
}

/* Every cue is looked for whole, unless all are aligned. Neighbours that are aligned go together. */
static lern_status fit_column(lern_panel *self, size_t column)
{
    const lern_coded_cue *const cues = self->coded->cues.items, *const end = cues + self->coded->cues.count;
    bool all_aligned = true;
    for (const lern_coded_cue *first = cues; first < end;) {
        const lern_coded_cue *next = first;
        while (next < end && is_aligned(self, next, column))
            next++;
        if (next > first)
            LERN_TRY(fit_cues(self, first, next, column, true));
        all_aligned &= next == end;
        first = next + (next < end);
    }
    return all_aligned ? LERN_OK : fit_cues(self, cues, end, column, false);
}

lern_status lern_panel_read(lern_panel *panel, size_t column)
{
    LERN_TRY(read_column(panel, column));
    return fit_column(panel, column);
}
