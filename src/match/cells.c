#include "match/cells.h"

#include "match/query.h"
#include "match/tuning.h"

lern_status lern_cell_read(const lern_table *table, const lern_profile *profiles, size_t row, size_t column,
                           lern_folded *folded, lern_text *cell, lern_letters *text)
{
    const lern_segment *segment = lern_contents_segment(&table->contents, row);
    const size_t start = folded->letters.count;
    LERN_TRY(lern_segment_cell(segment, row - segment->first_row, column, cell));
    *cell = lern_profile_clean(&profiles[column], *cell);
    LERN_TRY(lern_stored_status(segment, lern_fold(folded, lern_start_of(*cell, LERN_ROW_CELL_BYTES))));
    text->count = folded->letters.count - start;
    return LERN_OK;
}

void lern_letters_place(lern_letters *texts, size_t count, const lern_folded *folded)
{
    for (size_t i = 0, start = 0; i < count; start += texts[i++].count)
        texts[i].items = folded->letters.items + start;
}

lern_status lern_ready_cells_fill(lern_ready_cells *ready, const lern_table *table,
                                  const lern_profile *profiles, size_t queries)
{
    const size_t rows = table->contents.rows, columns = table->schema.columns, count = rows * columns;
    if (count > LERN_MOST_READY_CELLS || rows > queries * LERN_FEWEST_CANDIDATES / 2)
        return LERN_OK;
    ready->cells = lern_alloc(count, sizeof *ready->cells);
    ready->texts = lern_alloc(count, sizeof *ready->texts);
    if (!ready->cells || !ready->texts)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        LERN_TRY(lern_cell_read(table, profiles, i / columns, i % columns, &ready->folded, &ready->cells[i],
                                &ready->texts[i]));
    lern_letters_place(ready->texts, count, &ready->folded);
    return LERN_OK;
}

void lern_ready_cells_free(lern_ready_cells *ready)
{
    lern_free(ready->cells);
    lern_free(ready->texts);
    lern_folded_free(&ready->folded);
}
