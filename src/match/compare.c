#include "match/compare.h"

#include "base/logarithm.h"
#include "match/panel.h"
#include "match/relation.h"
#include "match/siblings.h"
#include "match/tuning.h"

/* One of the query's cells beside the panel's rows. Its comparisons lie `stride` apart. */
typedef struct cell_view {
    const lern_panel *panel;
    const lern_match_query *query;
    const lern_coded_cue *cue;
    lern_comparison *comparisons;
    size_t stride;
    uint32_t *held; /* letters, of each row in its own column, or in the spare ones if it has none */
} cell_view;

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static uint8_t in_quarters(double bits)
{
    return (uint8_t)lesser(4 * bits, UINT8_MAX);
}

static double length_ratio(size_t longer, size_t shorter)
{
    const double slack = 4;
    return ((double)longer + slack) / ((double)shorter + slack);
}

/* What divides a fit that leaves some of a longer cell unexplained. */
static double length_cost(double ratio)
{
    return 1 + LERN_LONGER_CELL * lern_rough_log2(ratio);
}

/* Leaves in each fit the most that the words can earn, given the length and value of the row's own cell. */
static void compare_values(const cell_view *view)
{
    const lern_panel *panel = view->panel;
    const size_t pairing = view->cue->place;
    const lern_valued_cell cell =
        lern_value_of(panel->matcher, &panel->matcher->pairings[pairing], view->query->cells[pairing]);
    for (size_t i = 0; i < panel->count; i++) {
        lern_comparison *comparison = &view->comparisons[i * view->stride];
        view->held[i] = (uint32_t)panel->texts[i].count;
        comparison->blanks = panel->texts[i].count == 0;
        if (comparison->blanks)
            continue;
        const lern_relation relation = lern_relate_value(&cell, panel->cells[i], &comparison->gap);
        comparison->differs = relation == LERN_DIFFERENT;
        comparison->fit =
            relation == LERN_SAME ? 1 : (float)(comparison->differs ? LERN_OTHER_VALUE : LERN_OTHER_BYTES);
        if (relation != LERN_SAME && panel->texts[i].count > view->cue->letters.count)
            comparison->fit /=
                (float)length_cost(length_ratio(panel->texts[i].count, view->cue->letters.count));
        /* The query may spell the value in a way that the table never does. */
        if (relation == LERN_SAME && view->query->word_counts)
            comparison->surprise = in_quarters(lern_cell_bits(view->query->word_counts, panel->texts[i]));
    }
}

/* Two tables may each add their own letters to a maker's code, so between them only digits tell. */
static void find_siblings(const cell_view *view)
{
    const lern_panel *panel = view->panel;
    const bool within = panel->matcher->within;
    const lern_align_word *words = panel->coded->words.items + view->cue->first_word;
    const double *best = panel->best + view->cue->first_word * panel->count;
    for (size_t word = 0; word < view->cue->words; word++, best += panel->count) {
        const lern_code_search search = {words[word].letters, words, view->cue->words, !within};
        for (size_t i = 0, count = lern_has_digit(search.code) ? panel->count : 0; i < count; i++) {
            lern_comparison *comparison = &view->comparisons[i * view->stride];
            if (comparison->fit == 1 || comparison->has_sibling || best[i] >= LERN_FOUND_CODE ||
                !lern_has_sibling(&search, panel->texts[i]))
                continue;
            comparison->has_sibling = true;
            comparison->fit *= (float)(within ? LERN_SIBLING_WITHIN : LERN_SIBLING);
        }
    }
}

/* The panel has just read the pairing's own column. */
static void compare_own_cells(const cell_view *view)
{
    compare_values(view);
    if (view->cue->words > 1 && !view->panel->matcher->rules[view->cue->place].is_skimmed)
        find_siblings(view);
}

static void add_up_surprise(const cell_view *view)
{
    const lern_panel *panel = view->panel;
    const lern_word_counts *word_counts = view->query->word_counts;
    double sums[LERN_PANEL_ROWS] = {0};
    for (size_t word = view->cue->first_word; word < view->cue->first_word + view->cue->words; word++) {
        const lern_letters letters = panel->coded->words.items[word].letters;
        const double bits = lern_word_bits(word_counts, letters);
        const double leniency = lern_is_rare(word_counts, bits) ? LERN_RARE_WORD_LENIENCY : 1;
        for (size_t i = 0; i < panel->count; i++)
            sums[i] += bits * lesser(leniency * panel->best[word * panel->count + i], 1);
    }
    const double most = lern_cell_bits(word_counts, view->cue->letters);
    for (size_t i = 0; i < panel->count; i++) {
        lern_comparison *comparison = &view->comparisons[i * view->stride];
        /* Within a table, near twins are expected to share all but their codes. */
        if (comparison->fit < 1 && !(comparison->has_sibling && panel->matcher->within))
            comparison->surprise =
                in_quarters(lesser(sums[i], most) * (comparison->differs ? LERN_OTHER_VALUE_SURPRISE : 1));
    }
}

static size_t letters_asked(const cell_view *view)
{
    const lern_matcher *matcher = view->panel->matcher;
    const int column = matcher->pairings[view->cue->place].column;
    const lern_coded_query *coded = view->panel->coded;
    size_t letters = 0;
    for (const lern_coded_cue *cue = coded->cues.items; cue < coded->cues.items + coded->cues.count; cue++)
        if (matcher->rules[cue->place].is_wordy && matcher->pairings[cue->place].column == column)
            letters += cue->letters.count;
    return letters;
}

/* Where the table has "Hobbit" for the queries' "The Hobbit, or There and Back Again", what counts is how
 * much of the row is found, as it would with the tables the other way round. */
static void excuse_short_rows(const cell_view *view, double *covered)
{
    const size_t asked = letters_asked(view);
    for (size_t i = 0; i < view->panel->count; i++) {
        if (view->held[i] == 0 || view->held[i] >= asked)
            continue;
        const double ratio = length_ratio(asked, view->held[i]);
        const double of_row = LERN_SHORTER_ROW * lesser(covered[i] * ratio, 1) / length_cost(ratio);
        covered[i] = of_row > covered[i] ? of_row : covered[i];
    }
}

static void add_up_words(const cell_view *view)
{
    const lern_panel *panel = view->panel;
    double covered[LERN_PANEL_ROWS] = {0};
    for (size_t word = view->cue->first_word; word < view->cue->first_word + view->cue->words; word++)
        for (size_t i = 0; i < panel->count; i++)
            covered[i] += panel->coded->word_shares.items[word] * panel->best[word * panel->count + i];
    if (panel->matcher->rules[view->cue->place].is_wordy)
        excuse_short_rows(view, covered);
    for (size_t i = 0; i < panel->count; i++)
        if (view->comparisons[i * view->stride].fit < 1)
            view->comparisons[i * view->stride].fit *= (float)covered[i];
}

/* Until it has been read, a row's cell is as blank as the query's. */
static void start_comparisons(const lern_panel *panel, lern_comparison *comparisons)
{
    const size_t pairings = panel->matcher->count;
    for (size_t i = 0; i < panel->count * pairings; i++)
        comparisons[i] = (lern_comparison){.gap = -1, .blanks = 2};
    for (size_t cue = 0; cue < panel->coded->cues.count; cue++)
        for (size_t i = 0; i < panel->count; i++)
            comparisons[i * pairings + panel->coded->cues.items[cue].place] =
                (lern_comparison){.fit = (float)LERN_OTHER_BYTES, .gap = -1};
}

static void count_blanks(const lern_panel *panel, lern_comparison *comparisons)
{
    for (size_t i = 0; i < panel->count; i++)
        comparisons[i * panel->matcher->count].blanks = 1 + (panel->texts[i].count == 0);
}

/* The panel has just read it. If no pairing has it, its letters are added to `spare`. */
static void compare_column(const lern_panel *panel, const cell_view *views, size_t pairings, size_t column,
                           uint32_t *spare)
{
    bool is_spare = true;
    for (size_t i = 0; i < pairings; i++) {
        if (panel->matcher->pairings[i].column != (int)column)
            continue;
        is_spare = false;
        if (views[i].cue)
            compare_own_cells(&views[i]);
        else
            count_blanks(panel, views[i].comparisons);
    }
    for (size_t i = 0; is_spare && i < panel->count; i++)
        spare[i] += (uint32_t)panel->texts[i].count;
}

static lern_status compare_panel(lern_panel *panel, const lern_match_query *query,
                                 lern_comparison *comparisons)
{
    const lern_matcher *matcher = panel->matcher;
    const size_t pairings = matcher->count;
    cell_view views[LERN_MOST_PAIRINGS];
    uint32_t own[LERN_MOST_PAIRINGS][LERN_PANEL_ROWS], spare[LERN_PANEL_ROWS] = {0};
    for (size_t i = 0; i < pairings; i++)
        views[i] = (cell_view){panel,           query,    NULL,
                               comparisons + i, pairings, matcher->pairings[i].column < 0 ? spare : own[i]};
    for (size_t i = 0; i < panel->coded->cues.count; i++)
        views[panel->coded->cues.items[i].place].cue = &panel->coded->cues.items[i];
    LERN_TRY(lern_panel_start(panel));
    start_comparisons(panel, comparisons);

    for (size_t column = 0; column < matcher->table->schema.columns; column++) {
        if (!matcher->is_compared[column])
            continue;
        LERN_TRY(lern_panel_read(panel, column));
        compare_column(panel, views, pairings, column, spare);
    }
    for (size_t i = 0; i < pairings; i++) {
        if (views[i].cue && query->word_counts && !matcher->rules[i].is_skimmed)
            add_up_surprise(&views[i]);
        if (views[i].cue)
            add_up_words(&views[i]);
    }
    return LERN_OK;
}

lern_status lern_compare(lern_workspace *space, const lern_match_query *query, const lern_coded_query *coded,
                         const lern_hit *rows, size_t count, lern_comparison *comparisons)
{
    for (size_t done = 0; done < count; done += LERN_PANEL_ROWS) {
        lern_panel panel = {.space = space,
                            .matcher = query->matcher,
                            .coded = coded,
                            .rows = rows + done,
                            .count = lern_min(count - done, LERN_PANEL_ROWS)};
        LERN_TRY(compare_panel(&panel, query, comparisons + done * query->matcher->count));
    }
    return LERN_OK;
}

double lern_match_score(const lern_matcher *matcher, const lern_comparison *comparisons)
{
    double total = 0, weights = 0, left = 1;
    for (size_t i = 0; i < matcher->count; i++)
        if (comparisons[i].blanks < 2) {
            total += matcher->pairings[i].weight * lern_comparison_fit(&matcher->rules[i], comparisons[i]);
            weights += matcher->pairings[i].weight;
            left *= 1 - comparisons[i].differs * matcher->rules[i].veto;
        }
    return weights > 0 ? left * total / weights : 0;
}
