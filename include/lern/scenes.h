/* Scenes as sparse patterns (Wichert, section 2.3). Each object has a sub-vector, with a cell for every kind
 * of thing in every place: position `((object * kinds + kind) * rows + row) * columns + column`. */
#ifndef LERN_SCENES_H
#define LERN_SCENES_H

#include <lern/patterns.h>

typedef struct lern_scene_code {
    size_t objects, kinds, columns, rows;
} lern_scene_code;

#define LERN_NO_OBJECT UINT32_MAX /* as a kind: the object is absent, or hidden */

typedef struct lern_scene_object {
    uint32_t kind, column, row; /* each from 0 */
} lern_scene_object;

/* The cells in a sub-vector. A scene's vector is `objects` times as long. */
LERN_API lern_status lern_scene_cells(const lern_scene_code *code, size_t *cells);

/* Reads `code->objects` objects. Fills `positions` with one for each that is present, and gives their number.
 */
LERN_API lern_status lern_scene_encode(const lern_scene_code *code, const lern_scene_object *objects,
                                       uint32_t *positions, size_t *count);

/* Fills `code->objects` objects. One with no position is absent; one with several takes the last. */
LERN_API lern_status lern_scene_decode(const lern_scene_code *code, lern_pattern pattern,
                                       lern_scene_object *objects);

#endif
