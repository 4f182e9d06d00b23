/* Recalls the rules that apply from a Lernmatrix.
 *
 * The paper puts every ordered choice of m sub-vectors to the memory. A sum does not depend on order, so we
 * put the whole state once: the rules that apply are the columns in which all m are found. So that one
 * threshold serves rules of every size, some rows that are always selected make up each rule's shortfall. */
#include "solve/match.h"

#include "kernel/kernel.h"
#include "matrix/builder.h"

#include <string.h>

enum {
    TILE_COLUMNS = 1 << 15
};

typedef struct lern_rule_tile {
    lern_matrix matrix;
    uint32_t threshold;
} lern_rule_tile;

typedef struct tile_maker {
    const lern_ground_task *task;
    lern_rule_tile *tile;
    const lern_rule *rules;
    size_t columns;
    lern_matrix_builder builder;
    lern_matrix matrix;
} tile_maker;

static lern_key key_of_literal(uint32_t literal)
{
    return LERN_MAX_PLANES + 1 + (lern_key)literal;
}

static lern_key key_of_shortfall(unsigned bit)
{
    return 1 + (lern_key)bit;
}

static lern_status learn_column(tile_maker *maker, lern_list literals)
{
    for (uint32_t i = 0; i < literals.count; i++)
        LERN_TRY(lern_builder_set(&maker->builder, &(lern_key){key_of_literal(literals.items[i])}, 1, NULL));
    for (unsigned bit = 0; bit < LERN_MAX_PLANES; bit++)
        if ((maker->tile->threshold - literals.count) >> bit & 1)
            LERN_TRY(lern_builder_set(&maker->builder, &(lern_key){key_of_shortfall(bit)}, 1, NULL));
    return lern_builder_end_column(&maker->builder);
}

static lern_span keep_span(lern_region *region, lern_span span)
{
    char *aligned = LERN_TAKE(region, char, lern_max(span.size, LERN_SMALL_BYTES));
    return (lern_span){memcpy(aligned, span.bytes, span.size), span.size};
}

static void make_tile(void *context)
{
    tile_maker *maker = context;
    const lern_ground_task *task = maker->task;
    lern_rule_tile *tile = maker->tile;
    tile->threshold = 1;
    for (size_t column = 0; column < maker->columns; column++)
        tile->threshold =
            (uint32_t)lern_max(tile->threshold, lern_literals(task, maker->rules[column].condition).count);
    if (tile->threshold > LERN_MAX_RECOGNISED)
        lern_region_fail(task->region, LERN_TOO_LARGE, "a rule recognises more than %d things at once",
                         LERN_MAX_RECOGNISED);
    lern_status status = LERN_OK;
    for (size_t column = 0; column < maker->columns && status == LERN_OK; column++) {
        status = learn_column(maker, lern_literals(task, maker->rules[column].condition));
        lern_spend(task->region, 100);
    }
    if (status != LERN_OK || (status = lern_builder_finish(&maker->builder, &maker->matrix)) != LERN_OK)
        lern_region_stop(task->region, status);
    tile->matrix = maker->matrix;
    tile->matrix.directory = keep_span(task->region, maker->matrix.directory);
    tile->matrix.data = keep_span(task->region, maker->matrix.data);
}

void lern_rule_memory_learn(lern_rule_memory *memory, const lern_ground_task *task)
{
    lern_region *region = task->region;
    const size_t count = (task->rules.count + TILE_COLUMNS - 1) / TILE_COLUMNS;
    *memory = (lern_rule_memory){
        .task = task, .tiles = LERN_TAKE(region, lern_rule_tile, count), .tile_count = count};
    for (size_t i = 0; i < count; i++) {
        tile_maker maker = {.task = task,
                            .tile = &memory->tiles[i],
                            .rules = task->rules.items + i * TILE_COLUMNS,
                            .columns = lern_min(task->rules.count - i * TILE_COLUMNS, TILE_COLUMNS)};
        const lern_status status = lern_region_run(region, make_tile, &maker);
        lern_builder_free(&maker.builder);
        lern_free((void *)maker.matrix.directory.bytes);
        lern_free((void *)maker.matrix.data.bytes);
        if (status != LERN_OK)
            lern_region_stop(region, status);
    }
    for (size_t i = 0; i < task->conditions.items.count; i++)
        if (task->conditions.items.items[i] >= LERN_ABSENT)
            LERN_PUSH(region, memory->derived, task->conditions.items.items[i]);
    memory->derived.count = lern_sort_unique(memory->derived.items, memory->derived.count);
}

static void add_rows(const lern_rule_tile *tile, const lern_key *keys, size_t count, lern_sums *sums)
{
    lern_row rows[LERN_ADD_ROWS];
    (void)lern_matrix_select(&tile->matrix, keys, count, rows); /* only a file's can fail */
    for (size_t i = 0; i < count; i++)
        if (keys[i] < key_of_literal(0))
            rows[i].weight = 1U << (keys[i] - key_of_shortfall(0));
    lern_rows_sum(sums, rows, count, tile->matrix.columns);
    /* The ceiling has risen as if every row fell on one column, but no sum passes the threshold. */
    sums->ceiling = (uint32_t)lern_min(sums->ceiling, tile->threshold);
}

static void sum_tile(const lern_rule_tile *tile, lern_list cue, lern_sums *sums)
{
    lern_key keys[LERN_ADD_ROWS];
    lern_sums_clear(sums, tile->matrix.columns);
    for (unsigned bit = 0; bit < LERN_MAX_PLANES; bit++)
        keys[bit] = key_of_shortfall(bit);
    add_rows(tile, keys, lern_bit_length(tile->threshold), sums);
    for (size_t done = 0; done < cue.count; done += LERN_ADD_ROWS) {
        const size_t count = lern_min(cue.count - done, LERN_ADD_ROWS);
        for (size_t i = 0; i < count; i++)
            keys[i] = key_of_literal(cue.items[done + i]);
        add_rows(tile, keys, count, sums);
    }
}

void lern_recall_by_cue(const lern_rule_memory *memory, lern_recaller *recaller)
{
    lern_region *region = recaller->region;
    if (!recaller->sums) {
        recaller->sums = LERN_TAKE(region, lern_sums, 1);
        recaller->found =
            LERN_TAKE(region, lern_column_sum, lern_min(memory->task->rules.count, TILE_COLUMNS));
    }
    recaller->rules.count = 0;
    for (size_t i = 0; i < memory->tile_count; i++) {
        const lern_rule_tile *tile = &memory->tiles[i];
        sum_tile(tile, lern_list_from(&recaller->cue, 0), recaller->sums);
        const size_t found = lern_kernel_chosen()->collect(recaller->sums, tile->threshold, recaller->found,
                                                           tile->matrix.columns);
        for (size_t j = 0; j < found; j++)
            LERN_PUSH(region, recaller->rules, (uint32_t)(i * TILE_COLUMNS + recaller->found[j].column));
        lern_spend(region, 100 + 30 * recaller->cue.count);
    }
}

void lern_recall_by_state(const lern_rule_memory *memory, lern_recaller *recaller, const uint64_t *state)
{
    lern_numbers *cue = &recaller->cue;
    cue->count = 0;
    LERN_ROOM(recaller->region, *cue, memory->task->atoms.count + memory->derived.count);
    cue->count = lern_list_ones(state, memory->task->words, cue->items);
    for (size_t i = 0; i < memory->derived.count; i++)
        if (lern_literal_holds(memory->task, state, memory->derived.items[i]))
            cue->items[cue->count++] = memory->derived.items[i];
    lern_recall_by_cue(memory, recaller);
}
