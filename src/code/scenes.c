#include <lern/scenes.h>

#include "base/error.h"
#include "matrix/pattern.h"

lern_status lern_scene_cells(const lern_scene_code *code, size_t *cells)
{
    const double units =
        (double)code->objects * (double)code->kinds * (double)code->columns * (double)code->rows;
    if (units == 0)
        return lern_fail(LERN_INVALID, "a scene's objects, kinds, columns and rows must each be at least 1");
    if (units > LERN_MAX_UNITS || code->objects > LERN_MAX_ONES)
        return lern_fail(LERN_TOO_LARGE, "%zu objects in %.0f units are past the limits of %u and %u",
                         code->objects, units, LERN_MAX_ONES, LERN_MAX_UNITS);
    *cells = code->kinds * code->columns * code->rows;
    return LERN_OK;
}

lern_status lern_scene_encode(const lern_scene_code *code, const lern_scene_object *objects,
                              uint32_t *positions, size_t *count)
{
    size_t cells = 0;
    *count = 0;
    LERN_TRY(lern_scene_cells(code, &cells));
    for (size_t i = 0; i < code->objects; i++) {
        const lern_scene_object object = objects[i];
        if (object.kind == LERN_NO_OBJECT)
            continue;
        if (object.kind >= code->kinds || object.column >= code->columns || object.row >= code->rows)
            return lern_fail(
                LERN_INVALID,
                "object %zu is kind %u at column %u, row %u, but there are %zu kinds, %zu columns and "
                "%zu rows, counted from 0",
                i, object.kind, object.column, object.row, code->kinds, code->columns, code->rows);
        positions[(*count)++] =
            (uint32_t)(i * cells + (object.kind * code->rows + object.row) * code->columns + object.column);
    }
    return LERN_OK;
}

lern_status lern_scene_decode(const lern_scene_code *code, lern_pattern pattern, lern_scene_object *objects)
{
    size_t cells = 0;
    LERN_TRY(lern_scene_cells(code, &cells));
    const lern_patterns only = lern_patterns_of(pattern);
    LERN_TRY(lern_patterns_check(&only, code->objects * cells, "pattern"));
    for (size_t i = 0; i < code->objects; i++)
        objects[i] = (lern_scene_object){.kind = LERN_NO_OBJECT};
    for (size_t i = 0; i < pattern.count; i++) {
        const size_t cell = pattern.positions[i] % cells;
        objects[pattern.positions[i] / cells] = (lern_scene_object){
            (uint32_t)(cell / code->columns / code->rows), (uint32_t)(cell % code->columns),
            (uint32_t)(cell / code->columns % code->rows)};
    }
    return LERN_OK;
}
