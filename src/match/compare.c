#include "match/compare.h"

#include "base/logarithm.h"
#include "base/text.h"
#include "match/abbreviation.h"
#include "match/tuning.h"
#include "table/word_fit.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    GROUP = 32 /* rows compared together */
};

void lern_match_query_of(lern_match_query *query, const lern_matcher *matcher, const lern_text *cells)
{
    query->matcher = matcher;
    query->groups = NULL;
    query->own_row = -1;
    for (size_t i = 0; i < matcher->count; i++) {
        const int column = matcher->pairings[i].query_column;
        query->cells[i] = lern_profile_clean(&matcher->query_profiles[column], cells[column]);
    }
}

lern_status lern_match_query_at(lern_match_query *query, const lern_matcher *matcher, lern_source source,
                                size_t row)
{
    query->matcher = matcher;
    query->groups = NULL;
    query->own_row = source.rows ? -1 : (int64_t)row;
    for (size_t i = 0; i < matcher->count; i++) {
        const int column = matcher->pairings[i].query_column;
        LERN_TRY(lern_source_cell(source, row, (size_t)column, &query->cells[i]));
        query->cells[i] = lern_profile_clean(&matcher->query_profiles[column], query->cells[i]);
    }
    return LERN_OK;
}

/* At most `size` bytes, ending with a whole word if there is a space to end at. */
static lern_text start_of(lern_text text, size_t size)
{
    if (text.size <= size)
        return text;
    for (size_t end = size; end > size / 2; end--)
        if (text.bytes[end] == ' ')
            return (lern_text){text.bytes, end};
    while (size > 0 && (text.bytes[size] & 0xC0) == 0x80)
        size--;
    return (lern_text){text.bytes, size};
}

/* "Incorporated" says no more than "Inc", though it is longer. */
static void shorten_words(lern_coded_query *coded, const lern_coded_cue *cue)
{
    double *shares = coded->word_shares.items + cue->first_word, total = 0;
    bool shortened = false;
    for (size_t i = 0; i < cue->words; i++) {
        const lern_letters word = coded->words.items[cue->first_word + i].letters;
        const lern_abbreviation *abbreviation = cue->words > 1 ? lern_abbreviation_of(word) : NULL;
        if (abbreviation)
            shares[i] *= (double)strlen(abbreviation->brief) / (double)word.count, shortened = true;
        total += shares[i];
    }
    for (size_t i = 0; shortened && i < cue->words; i++)
        shares[i] /= total;
}

lern_status lern_match_code(lern_coded_query *coded, const lern_match_query *query)
{
    const lern_matcher *matcher = query->matcher;
    lern_cue cues[LERN_MOST_PAIRINGS];
    for (size_t i = 0; i < matcher->count; i++)
        cues[i] =
            (lern_cue){.text = start_of(query->cells[i], LERN_QUERY_CELL_BYTES),
                       .column = matcher->pairings[i].exact ? matcher->pairings[i].column : LERN_NO_COLUMN};
    LERN_TRY(lern_query_code(coded, matcher->table, &(lern_query){cues, matcher->count}));
    for (size_t i = 0; i < coded->cues.count; i++)
        shorten_words(coded, &coded->cues.items[i]);
    return LERN_OK;
}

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

/* A query's cell, with its value if both columns hold values of that kind. */
typedef struct valued {
    lern_text text;
    const lern_profile *profile, *row_profile;
    bool is_date, is_number, is_serial;
    lern_serial serial;
    lern_date date;
    double number;
} valued;

static valued value_of(const lern_matcher *matcher, const lern_pairing *pairing, lern_text text)
{
    valued cell = {.text = text,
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

static lern_relation relate(const valued *cell, lern_text other, float *gap)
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
    return same ? LERN_SAME : LERN_OTHER_TEXT;
}

/* Corrects a fit that was found from the spelling alone. */
static void compare_values(const valued *cell, lern_text other, lern_comparison *comparison)
{
    const lern_relation relation = relate(cell, other, &comparison->gap);
    comparison->fit =
        relation == LERN_SAME
            ? 1
            : comparison->fit * (float)(relation == LERN_DIFFERENT ? LERN_OTHER_VALUE : LERN_OTHER_BYTES);
}

lern_relation lern_relate(const lern_matcher *matcher, const lern_pairing *pairing, lern_text query_cell,
                          lern_text cell)
{
    const valued query = value_of(matcher, pairing, query_cell);
    float gap = 0;
    return relate(&query, cell, &gap);
}

/* A group of rows, and the best fit so far of each of the query's words in each. */
typedef struct group {
    lern_workspace *space;
    const lern_match_query *query;
    const lern_coded_query *coded;
    const lern_hit *rows;
    size_t count;
    double *best; /* [word * count + row] */
    lern_comparison *comparisons;
    lern_text cells[GROUP]; /* of one column */
    lern_letters texts[GROUP];
} group;

static lern_status read_column(group *self, size_t column)
{
    const lern_matcher *matcher = self->query->matcher;
    lern_folded *folded = &self->space->folded;
    folded->letters.count = 0;
    for (size_t i = 0; i < self->count; i++) {
        const lern_segment *segment =
            lern_contents_segment(&matcher->table->contents, (size_t)self->rows[i].row);
        const size_t start = folded->letters.count;
        LERN_TRY(lern_segment_cell(segment, (size_t)self->rows[i].row - segment->first_row, column,
                                   &self->cells[i]));
        self->cells[i] = lern_profile_clean(&matcher->profiles[column], self->cells[i]);
        LERN_TRY(
            lern_stored_status(segment, lern_fold(folded, start_of(self->cells[i], LERN_ROW_CELL_BYTES))));
        self->texts[i].count = folded->letters.count - start;
    }
    for (size_t i = 0, start = 0; i < self->count; start += self->texts[i++].count)
        self->texts[i].items = folded->letters.items + start;
    return LERN_OK;
}

/* In a cell of one word, CO or CT is more likely a code. */
static void fit_abbreviations(const group *self, const lern_coded_cue *cue)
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
static lern_status fit_column(group *self, size_t column)
{
    const lern_coded_query *coded = self->coded;
    const float *fits = NULL;
    LERN_TRY(
        lern_fit_words(self->space, coded->words.items, coded->words.count, self->texts, self->count, &fits));
    for (const lern_coded_cue *cue = coded->cues.items; cue < coded->cues.items + coded->cues.count; cue++) {
        const int own = self->query->matcher->pairings[cue->place].column;
        const double worth = own == (int)column || own == LERN_NO_COLUMN ? 1 : LERN_ELSEWHERE;
        for (size_t at = cue->first_word * self->count; at < (cue->first_word + cue->words) * self->count;
             at++)
            self->best[at] = worth * fits[at] > self->best[at] ? worth * fits[at] : self->best[at];
        if (worth == 1)
            fit_abbreviations(self, cue);
    }
    return LERN_OK;
}

/* Leaves in each fit the most that the words can earn, given the length and value of the row's own cell. */
static void compare_cells(const group *self, size_t pairing, size_t letters)
{
    const valued cell =
        value_of(self->query->matcher, &self->query->matcher->pairings[pairing], self->query->cells[pairing]);
    for (size_t i = 0; i < self->count; i++) {
        lern_comparison *comparison = &self->comparisons[i * self->query->matcher->count + pairing];
        comparison->blanks = (letters == 0) + (self->texts[i].count == 0);
        if (comparison->blanks)
            continue;
        const double slack = 4, longer = ((double)self->texts[i].count + slack) / ((double)letters + slack);
        comparison->fit = longer > 1 ? (float)(1 / (1 + LERN_LONGER_CELL * lern_rough_log2(longer))) : 1;
        compare_values(&cell, self->cells[i], comparison);
    }
}

static void add_up_words(const group *self, const lern_coded_cue *cue)
{
    const double *shares = self->coded->word_shares.items;
    for (size_t i = 0; i < self->count; i++) {
        lern_comparison *comparison = &self->comparisons[i * self->query->matcher->count + cue->place];
        if (comparison->fit == 1)
            continue;
        double covered = 0;
        for (size_t word = cue->first_word; word < cue->first_word + cue->words; word++)
            covered += shares[word] * self->best[word * self->count + i];
        comparison->fit *= (float)covered;
    }
}

static lern_status compare_group(group *self)
{
    const lern_matcher *matcher = self->query->matcher;
    const lern_coded_query *coded = self->coded;
    LERN_TRY(LERN_RESERVE(self->space->fits, coded->words.count * self->count));
    self->best = memset(self->space->fits.items, 0, coded->words.count * self->count * sizeof *self->best);
    lern_contents_prefetch(&matcher->table->contents, self->rows, self->count, 0);
    size_t letters[LERN_MOST_PAIRINGS] = {0};
    for (size_t i = 0; i < coded->cues.count; i++)
        letters[coded->cues.items[i].place] = coded->cues.items[i].letters.count;
    for (size_t i = 0; i < self->count; i++)
        for (size_t pairing = 0; pairing < matcher->count; pairing++)
            self->comparisons[i * matcher->count + pairing] = (lern_comparison){
                letters[pairing] ? (float)LERN_OTHER_BYTES : 0, -1, letters[pairing] ? 0 : 2};

    for (size_t column = 0; column < matcher->table->schema.columns; column++) {
        if (!matcher->is_compared[column])
            continue;
        LERN_TRY(read_column(self, column));
        LERN_TRY(fit_column(self, column));
        for (size_t pairing = 0; pairing < matcher->count; pairing++)
            if (matcher->pairings[pairing].column == (int)column)
                compare_cells(self, pairing, letters[pairing]);
    }
    for (size_t i = 0; i < coded->cues.count; i++)
        add_up_words(self, &coded->cues.items[i]);
    return LERN_OK;
}

lern_status lern_compare(lern_workspace *space, const lern_match_query *query, const lern_coded_query *coded,
                         const lern_hit *rows, size_t count, lern_comparison *comparisons)
{
    for (size_t done = 0; done < count; done += GROUP) {
        group some = {.space = space,
                      .query = query,
                      .coded = coded,
                      .rows = rows + done,
                      .count = lern_min(count - done, GROUP),
                      .comparisons = comparisons + done * query->matcher->count};
        LERN_TRY(compare_group(&some));
    }
    return LERN_OK;
}

double lern_match_score(const lern_matcher *matcher, const lern_comparison *comparisons)
{
    double total = 0, weights = 0;
    for (size_t i = 0; i < matcher->count; i++)
        if (comparisons[i].blanks < 2) {
            total += matcher->pairings[i].weight * lern_comparison_fit(&matcher->rules[i], comparisons[i]);
            weights += matcher->pairings[i].weight;
        }
    return weights > 0 ? total / weights : 0;
}
