/* A table's sections; then every kind of reading and change. */
#include "stored.h"

enum {
    K = 3,
    MOST_COLUMNS = 8,
    MOST_ROWS = 64
};

static void ask(const lern_table *table, lern_text text, int column)
{
    const lern_cue cues[] = {{text, column}, {lern_text_of("oslo"), LERN_NO_COLUMN}};
    const lern_query queries[] = {{cues, 1}, {cues, 2}};
    lern_recall_options options = {LERN_OPTIONS_VERSION, K, .run = one_thread};
    for (int measure = 0; measure < 2; measure++) {
        lern_hit hits[2 * K];
        double scores[2];
        if (went_well(lern_table_recall(table, queries, 2, &options, hits)) && hits[0].row >= 0) {
            expect(lern_table_row(table, (size_t)hits[0].row, NULL, NULL) != LERN_INVALID, "a hit is no row");
            went_well(lern_table_explain(table, &queries[1], (size_t)hits[0].row, &options, scores));
        }
        options.similarity = (lern_similarity){LERN_MEASURE_TVERSKY, 1, 1};
    }
}

static void find_duplicates(const lern_table *table)
{
    const lern_match_options options = {LERN_OPTIONS_VERSION, .query_id_column = LERN_NO_COLUMN,
                                        .run = one_thread};
    lern_matcher *matcher = NULL;
    lern_membership members[MOST_ROWS];
    if (went_well(lern_matcher_new(&matcher, table, NULL, &options)))
        went_well(lern_matcher_group(matcher, 0.5, &one_thread, members));
    lern_matcher_free(matcher);
}

static void append_a_row(lern_table *table, size_t columns)
{
    lern_text names[MOST_COLUMNS], cells[MOST_COLUMNS];
    for (size_t column = 0; column < columns; column++) {
        names[column] = lern_table_column_name(table, column);
        cells[column] = lern_text_of("77");
    }
    lern_rows *rows = NULL;
    if (went_well(lern_rows_new(&rows, names, columns)) && went_well(lern_rows_add(rows, cells)))
        went_well(lern_table_append(table, rows, &one_thread));
    lern_rows_free(rows);
}

static void use(lern_table *table)
{
    lern_table_info info;
    lern_table_describe(table, &info);
    ask(table, lern_text_of("recieve"), LERN_NO_COLUMN);
    ask(table, lern_text_of("jon smyth"), LERN_NO_COLUMN);
    if (info.columns > MOST_COLUMNS || info.rows > MOST_ROWS)
        return;
    lern_text cells[MOST_COLUMNS];
    if (went_well(lern_table_row(table, 0, cells, NULL)))
        ask(table, cells[info.columns - 1], (int)info.columns - 1);
    find_duplicates(table);
    append_a_row(table, info.columns);
    const lern_text id = lern_text_of("1");
    went_well(lern_table_forget(table, &id, 1, &one_thread));
    went_well(lern_table_merge(table, table, &one_thread));
    check_saved(lern_table_save(table, SAVED, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lern_table *table = NULL;
    store_sections(LERN_KIND_TABLE, bytes, size);
    if (went_well(lern_table_open(&table, STORED)))
        use(table);
    lern_table_free(table);
    return 0;
}
