#include "match/panel.h"

#include "match/abbreviation.h"
#include "match/tuning.h"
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
    return lern_word_index_fill(&panel->words, coded, &panel->space->keys);
}

static lern_status read_column(lern_panel *self, size_t column)
{
    const lern_matcher *matcher = self->matcher;
    if (matcher->ready.cells) {
        for (size_t i = 0; i < self->count; i++) {
            const size_t at = (size_t)self->rows[i].row * matcher->table->schema.columns + column;
            self->cells[i] = matcher->ready.cells[at];
            self->texts[i] = matcher->ready.texts[at];
        }
        return LERN_OK;
    }
    lern_folded *folded = &self->space->folded;
    folded->letters.count = 0;
    for (size_t i = 0; i < self->count; i++)
        LERN_TRY(lern_cell_read(matcher->table, matcher->profiles, (size_t)self->rows[i].row, column, folded,
                                &self->cells[i], &self->texts[i]));
    lern_letters_place(self->texts, self->count, folded);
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

/* A word counts in full in its own column, and for less in any other. */
static float worth_in(const lern_panel *self, const lern_coded_cue *cue, size_t column)
{
    const int own = self->matcher->pairings[cue->place].column;
    return own == (int)column || own == LERN_NO_COLUMN ? 1 : (float)LERN_ELSEWHERE;
}

/* Alignment forgives any slips, but costs the product of the two lengths. So where a word is unlikely to be,
 * or says little, it is only looked for whole. A script without spaces shows no whole words. */
static bool is_aligned(const lern_panel *self, const lern_coded_cue *cue, size_t column)
{
    return self->is_unspaced[cue->place] ||
           (worth_in(self, cue, column) == 1 && !self->matcher->rules[cue->place].is_skimmed);
}

static lern_status align_cue(lern_panel *self, const lern_coded_cue *cue, double worth)
{
    const float *fits = NULL;
    LERN_TRY(lern_fit_words(self->space, self->coded->words.items + cue->first_word, cue->words, self->texts,
                            self->count, &fits));
    double *best = self->best + cue->first_word * self->count;
    for (size_t at = 0; at < cue->words * self->count; at++)
        best[at] = worth * fits[at] > best[at] ? worth * fits[at] : best[at];
    return LERN_OK;
}

/* An aligned cue's words are worth nothing here. */
static lern_status find_whole_words(lern_panel *self, size_t column)
{
    const lern_coded_query *coded = self->coded;
    LERN_TRY(LERN_RESERVE(self->space->word_fits, coded->words.count));
    float *worths = self->space->word_fits.items;
    bool wanted = false;
    for (const lern_coded_cue *cue = coded->cues.items; cue < coded->cues.items + coded->cues.count; cue++) {
        const float worth = is_aligned(self, cue, column) ? 0 : worth_in(self, cue, column);
        for (size_t word = 0; word < cue->words; word++)
            worths[cue->first_word + word] = worth;
        wanted |= worth > 0;
    }
    for (size_t i = 0; wanted && i < self->count; i++)
        lern_find_whole_words(&self->words, self->texts[i], worths, self->best + i, self->count);
    return LERN_OK;
}

lern_status lern_panel_read(lern_panel *panel, size_t column)
{
    const lern_coded_query *coded = panel->coded;
    LERN_TRY(read_column(panel, column));
    LERN_TRY(find_whole_words(panel, column));
    for (const lern_coded_cue *cue = coded->cues.items; cue < coded->cues.items + coded->cues.count; cue++) {
        if (is_aligned(panel, cue, column))
            LERN_TRY(align_cue(panel, cue, worth_in(panel, cue, column)));
        if (worth_in(panel, cue, column) == 1)
            fit_abbreviations(panel, cue);
    }
    return LERN_OK;
}
