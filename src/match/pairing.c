/* Which of the queries' columns are compared with which of the table's. Names decide first. A trial on the
 * columns that are beyond doubt then settles those with no namesake, and those that look like ids. */
#include "base/text.h"
#include "match/sure_pairs.h"
#include "match/weights.h"

/* The share of sure partners that are equal in two columns, if those are to pair. */
#define LEAST_AGREEMENT 0.4

typedef struct pairer {
    lern_matcher *matcher;
    bool by_hand;
    LERN_ARRAY(lern_pairing) all; /* in use or in doubt */
    lern_sure_pairs sure;
} pairer;

static lern_status add(pairer *self, lern_pairing pairing)
{
    LERN_TRY(LERN_RESERVE(self->all, self->all.count + 1));
    self->all.items[self->all.count++] = pairing;
    return LERN_OK;
}

static bool is_paired(const pairer *self, int column)
{
    bool paired = false;
    for (size_t i = 0; i < self->all.count; i++)
        paired |= self->all.items[i].column == column;
    return paired;
}

static bool is_usable(const lern_matcher *matcher, size_t column)
{
    return lern_is_searched(&matcher->table->schema, column) && !matcher->profiles[column].counts_rows;
}

static lern_status check_pairing(const lern_matcher *matcher, const lern_pairing *pairing)
{
    const lern_table *table = matcher->table;
    if (pairing->column < (pairing->exact ? 0 : LERN_NO_COLUMN) ||
        pairing->column >= (int)table->schema.columns || pairing->query_column < 0 ||
        pairing->query_column >= (int)matcher->query_columns)
        return lern_fail(
            LERN_INVALID, "cannot pair column %d of the table's %u with column %d of the queries' %zu",
            pairing->column, table->schema.columns, pairing->query_column, matcher->query_columns);
    if (pairing->column >= 0 && !lern_is_searched(&table->schema, (size_t)pairing->column))
        return lern_fail(LERN_INVALID,
                         "column \"%.*s\" is the table's id or prior, which is never matched on",
                         LERN_QUOTE(lern_texts_at(&table->names, (size_t)pairing->column)));
    if (!(pairing->weight == 0 || (pairing->weight >= 1e-6 && pairing->weight <= 1e6)))
        return lern_fail(LERN_INVALID, "a weight must be from 0.000001 to 1000000, not %g", pairing->weight);
    return LERN_OK;
}

static lern_status take_given(pairer *self, const lern_match_options *options)
{
    size_t exact = 0;
    for (size_t i = 0; i < options->pairing_count; i++) {
        LERN_TRY(check_pairing(self->matcher, &options->pairings[i]));
        LERN_TRY(add(self, options->pairings[i]));
        exact += options->pairings[i].exact;
    }
    if (options->pairing_count > LERN_MOST_PAIRINGS || exact > LERN_MOST_EXACT)
        return lern_fail(LERN_TOO_LARGE, "at most %d columns can be matched on, and %d of them exactly",
                         LERN_MOST_PAIRINGS, LERN_MOST_EXACT);
    self->by_hand = exact < options->pairing_count;
    return LERN_OK;
}

/* "First Name" is the namesake of first_name. */
static lern_status find_namesake(pairer *self, lern_text name, int *column)
{
    const lern_texts *names = &self->matcher->table->names;
    *column = lern_names_search(names, name);
    for (size_t other = 0; *column < 0 && other < names->ends.count; other++) {
        bool alike = false;
        LERN_TRY(lern_fold_alike(&self->sure.folded, name, lern_texts_at(names, other), &alike));
        *column = alike ? (int)other : LERN_NO_COLUMN;
    }
    return LERN_OK;
}

static lern_status pair_by_name(pairer *self, int query_id_column)
{
    const lern_matcher *matcher = self->matcher;
    const size_t given = self->all.count;
    for (int query_column = 0; query_column < (int)matcher->query_columns; query_column++) {
        const lern_profile *profile = &matcher->query_profiles[query_column];
        bool wanted = query_column != query_id_column && !profile->counts_rows && profile->length > 0;
        for (size_t i = 0; i < given; i++)
            wanted &= self->all.items[i].query_column != query_column;
        int column = LERN_NO_COLUMN;
        if (wanted)
            LERN_TRY(find_namesake(
                self, lern_texts_at(lern_source_names(self->sure.queries), (size_t)query_column), &column));
        if (column >= 0 && matcher->profiles[column].length == 0)
            column = LERN_NO_COLUMN;
        if (wanted && (column < 0 || is_usable(matcher, (size_t)column)))
            LERN_TRY(add(self, (lern_pairing){.column = column, .query_column = query_column}));
    }
    return LERN_OK;
}

static bool looks_like_id(const pairer *self, const lern_pairing *pairing, bool surely)
{
    const lern_profile *query = &self->matcher->query_profiles[pairing->query_column];
    const lern_profile *own = pairing->column < 0 ? query : &self->matcher->profiles[pairing->column];
    return !self->by_hand && !pairing->exact &&
           (surely ? query->surely_ids || own->surely_ids : query->like_ids && own->like_ids);
}

static bool is_in_doubt(const pairer *self, const lern_pairing *pairing)
{
    return looks_like_id(self, pairing, false) || looks_like_id(self, pairing, true);
}

/* If there are too many, the least varied make way. */
static void enlist(lern_matcher *matcher, lern_pairing pairing)
{
    size_t weakest = 0;
    for (size_t i = 0; matcher->count == LERN_MOST_PAIRINGS && i < matcher->count; i++)
        if (matcher->pairings[weakest].exact ||
            lern_pairing_variety(matcher, &matcher->pairings[i]) <
                lern_pairing_variety(matcher, &matcher->pairings[weakest]))
            weakest = matcher->pairings[i].exact ? weakest : i;
    if (matcher->count < LERN_MOST_PAIRINGS)
        matcher->pairings[matcher->count++] = pairing;
    else if (lern_pairing_variety(matcher, &pairing) >
             lern_pairing_variety(matcher, &matcher->pairings[weakest]))
        matcher->pairings[weakest] = pairing;
}

/* A query's words are also looked for in the table's other columns, unless the caller chose the columns. */
static void put_in_use(pairer *self, bool with_doubts)
{
    lern_matcher *matcher = self->matcher;
    bool whole_row = !self->by_hand;
    matcher->count = 0;
    for (size_t i = 0; i < self->all.count; i++) {
        if (with_doubts || !is_in_doubt(self, &self->all.items[i]))
            enlist(matcher, self->all.items[i]);
        whole_row |= self->all.items[i].column == LERN_NO_COLUMN;
    }
    for (size_t column = 0, taken = 0; column < matcher->table->schema.columns; column++)
        taken += matcher->is_compared[column] = whole_row && is_usable(matcher, column) &&
                                                !matcher->profiles[column].surely_ids &&
                                                taken < LERN_MOST_PAIRINGS;
    for (size_t i = 0; i < matcher->count; i++)
        if (matcher->pairings[i].column >= 0)
            matcher->is_compared[matcher->pairings[i].column] = true;
    lern_weigh_first(matcher, self->by_hand);
}

static lern_status pair_by_contents(pairer *self, lern_pairing *pairing)
{
    double best = LEAST_AGREEMENT;
    for (lern_pairing other = {.query_column = pairing->query_column};
         other.column < (int)self->matcher->table->schema.columns; other.column++) {
        double share = 0;
        if (is_usable(self->matcher, (size_t)other.column) && !is_paired(self, other.column))
            LERN_TRY(lern_sure_pairs_agreement(&self->sure, &other, &share));
        if (share > best)
            best = share, pairing->column = other.column;
    }
    return LERN_OK;
}

/* With no sure partners to show, dates go with the table's only other dates, and so do telephone numbers. */
static void pair_by_kind(const pairer *self, lern_pairing *pairing)
{
    const lern_matcher *matcher = self->matcher;
    const lern_profile *query = &matcher->query_profiles[pairing->query_column];
    int found = LERN_NO_COLUMN, count = 0;
    for (int column = 0; column < (int)matcher->table->schema.columns; column++) {
        const lern_profile *own = &matcher->profiles[column];
        if (((query->dates && own->dates) || (query->serials && own->serials)) &&
            is_usable(matcher, (size_t)column) && !is_paired(self, column))
            found = column, count++;
    }
    pairing->column = count == 1 ? found : LERN_NO_COLUMN;
}

/* What looks like an id stays if partners share it. With no sure partners to show, only a plain one goes. */
static lern_status is_related(pairer *self, const lern_pairing *pairing, bool *related)
{
    double share = 0;
    if (pairing->column >= 0)
        LERN_TRY(lern_sure_pairs_agreement(&self->sure, pairing, &share));
    *related = share > 0.2 || (self->sure.count == 0 && !looks_like_id(self, pairing, true));
    return LERN_OK;
}

/* Numbers or dates that the table has no column for, and that its text never holds, would only lower every
 * score. */
static bool has_no_place(const pairer *self, const lern_pairing *pairing)
{
    const lern_matcher *matcher = self->matcher;
    bool lost = pairing->column == LERN_NO_COLUMN && self->sure.found_count > 0 &&
                lern_holds_values(&matcher->query_profiles[pairing->query_column]);
    for (size_t i = 0; lost && i < self->sure.found_count; i++)
        lost = self->sure.found_columns[i] != pairing->query_column;
    for (size_t column = 0; lost && column < matcher->table->schema.columns; column++)
        lost = !is_usable(matcher, column) || is_paired(self, (int)column) ||
               !lern_holds_values(&matcher->profiles[column]);
    return lost;
}

/* A list may hold just one of the queries' columns, which the others then drown. So each is tried alone. */
static lern_status pair_with_list(pairer *self, const lern_run *run)
{
    lern_matcher *matcher = self->matcher;
    lern_pairing best = {0};
    double most_equal = 0;
    for (size_t i = 0; i < lern_min(self->all.count, LERN_MOST_PAIRINGS); i++) {
        const lern_pairing alone = {.column = (int)lern_first_searched(&matcher->table->schema),
                                    .query_column = self->all.items[i].query_column};
        double share = 0;
        matcher->pairings[0] = alone, matcher->count = 1;
        lern_weigh_first(matcher, false);
        LERN_TRY(lern_sure_pairs_find(&self->sure, run));
        LERN_TRY(lern_sure_pairs_agreement(&self->sure, &alone, &share));
        if (share > LEAST_AGREEMENT && share * (double)self->sure.count > most_equal)
            most_equal = share * (double)self->sure.count, best = alone;
    }
    self->sure.count = 0;
    if (most_equal > 0)
        self->all.items[0] = best, self->all.count = 1;
    return LERN_OK;
}

static lern_status settle_doubts(pairer *self, const lern_run *run)
{
    bool doubts = false;
    for (size_t i = 0; i < self->all.count; i++)
        doubts |= self->all.items[i].column == LERN_NO_COLUMN || is_in_doubt(self, &self->all.items[i]);
    put_in_use(self, false);
    if (!doubts || self->all.count == 1)
        return LERN_OK;
    if (self->matcher->count)
        LERN_TRY(lern_sure_pairs_find(&self->sure, run));
    const lern_schema *schema = &self->matcher->table->schema;
    if (self->sure.count == 0 && lern_searched_columns(schema) == 1 &&
        !is_paired(self, (int)lern_first_searched(schema))) {
        LERN_TRY(pair_with_list(self, run));
        if (self->all.count == 1)
            return LERN_OK;
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->all.count; i++) {
        bool related = true;
        if (self->all.items[i].column == LERN_NO_COLUMN && self->sure.count == 0)
            pair_by_kind(self, &self->all.items[i]);
        else if (self->all.items[i].column == LERN_NO_COLUMN)
            LERN_TRY(pair_by_contents(self, &self->all.items[i]));
        if (is_in_doubt(self, &self->all.items[i]))
            LERN_TRY(is_related(self, &self->all.items[i], &related));
        if (related && !has_no_place(self, &self->all.items[i]))
            self->all.items[kept++] = self->all.items[i];
    }
    self->all.count = kept;
    return LERN_OK;
}

static lern_status pair(pairer *self, const lern_match_options *options, const lern_run *run)
{
    const lern_matcher *matcher = self->matcher;
    LERN_TRY(take_given(self, options));
    if (!self->by_hand) {
        LERN_TRY(pair_by_name(self, options->query_id_column));
        /* Two lists are compared whatever they are called, and even if they count up. */
        if (self->all.count == 0 && !matcher->within && matcher->query_columns == 1 &&
            options->query_id_column < 0 && matcher->query_profiles->length > 0 &&
            lern_searched_columns(&matcher->table->schema) == 1)
            LERN_TRY(add(self, (lern_pairing){0}));
        if (self->all.count == 1 && lern_searched_columns(&matcher->table->schema) == 1)
            self->all.items[0].column = (int)lern_first_searched(&matcher->table->schema);
        LERN_TRY(settle_doubts(self, run));
    }
    put_in_use(self, true);
    if (matcher->count == 0 && lern_source_count(self->sure.queries) > 0 && matcher->table->contents.rows > 0)
        return lern_fail(LERN_INVALID,
                         "no column is left to match on: each is blank, an id or a row counter");
    return LERN_OK;
}

lern_status lern_matcher_pair(lern_matcher *matcher, lern_row_source queries,
                              const lern_match_options *options, const lern_run *run)
{
    pairer self = {.matcher = matcher, .sure = {.matcher = matcher, .queries = queries}};
    const lern_status status = pair(&self, options, run);
    lern_free(self.all.items);
    lern_folded_free(&self.sure.folded);
    return status;
}
