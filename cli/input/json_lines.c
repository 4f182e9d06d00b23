/* JSON lines: an object a line. The columns are all the keys, in order of first appearance. */
#include "input/formats.h"

#include "base/message.h"
#include "base/text.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct json_lines {
    json_t *columns;    /* each spelling of a key, to its column */
    text_list values;   /* of the latest object, in its own order */
    size_t *value_from; /* for each column, 1 + its index in `values`, or 0 */
} json_lines;

static json_t *parse_object(const lines *source, lern_text line)
{
    if (text_starts_with(line, "["))
        lines_fail(source, source->number, "found an array, not an object a line; jq -c '.[]' converts it");
    json_error_t error;
    json_t *object = json_loadb(line.bytes, line.size, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!object)
        lines_fail(source, source->number, "each line must be one JSON object: %s", error.text);
    return object;
}

/* The key's column, or the number of columns if it is new. */
static size_t find_column(reader *self, const char *key)
{
    json_lines *state = self->state;
    const json_t *known = json_object_get(state->columns, key);
    if (known)
        return (size_t)json_integer_value(known);
    size_t column = 0;
    while (column < self->names.count &&
           !text_same_name(text_list_at(&self->names, column), lern_text_of(key)))
        column++;
    if (json_object_set_new(state->columns, key, json_integer((json_int_t)column)) != 0)
        fail("out of memory");
    return column;
}

/* The parser drops a number's spelling, so this takes the shortest that keeps its value. */
static void add_real(text_list *values, double real)
{
    char digits[32];
    if (fabs(real) < 1e15 && real == trunc(real)) {
        (void)snprintf(digits, sizeof digits, "%.1f", real);
    } else {
        for (int precision = 15; precision <= 17; precision++) {
            (void)snprintf(digits, sizeof digits, "%.*g", precision, real);
            if (strtod(digits, NULL) == real)
                break;
        }
    }
    text_list_add(values, lern_text_of(digits));
}

static void add_value(text_list *values, const json_t *value)
{
    if (json_is_string(value) || json_is_null(value)) {
        text_list_add(values, (lern_text){json_string_value(value), json_string_length(value)});
    } else if (json_is_real(value)) {
        add_real(values, json_real_value(value));
    } else {
        char *spelt = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        if (!spelt)
            fail("out of memory");
        text_list_add(values, lern_text_of(spelt));
        free(spelt);
    }
}

static void gather_values(reader *self, json_t *object)
{
    json_lines *state = self->state;
    text_list_clear(&state->values);
    memset(state->value_from, 0, self->names.count * sizeof *state->value_from);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        const size_t column = find_column(self, key);
        if (column >= self->names.count)
            lines_fail(
                &self->source, self->source.number,
                "the key '%s' is new, but a pipe's first %d lines fix its columns; read it from a file", key,
                PIPE_SURVEY_LINES);
        if (state->value_from[column])
            lines_fail(&self->source, self->source.number, "the key '%s' appears twice, ignoring case", key);
        add_value(&state->values, json_object_iter_value(at));
        state->value_from[column] = state->values.count;
    }
}

static bool next_row(reader *self, row *out)
{
    const json_lines *state = self->state;
    lern_text line;
    do {
        if (!lines_next(&self->source, &line))
            return false;
    } while (text_is_blank(line));
    json_t *object = parse_object(&self->source, text_trim(line));
    gather_values(self, object);
    json_decref(object);
    lern_text *cells = (lern_text *)buffer_room(&self->cells, self->names.count * sizeof *cells);
    for (size_t i = 0; i < self->names.count; i++)
        cells[i] =
            state->value_from[i] ? text_list_at(&state->values, state->value_from[i] - 1) : (lern_text){0};
    *out = (row){.cells = cells, .count = self->names.count, .line = self->source.number};
    return true;
}

static void find_columns(reader *self)
{
    for (lern_text line; lines_survey(&self->source, &line);) {
        if (text_is_blank(line))
            continue;
        json_t *object = parse_object(&self->source, text_trim(line));
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
            if (find_column(self, json_object_iter_key(at)) == self->names.count)
                reader_add_column(self, lern_text_of(json_object_iter_key(at)));
        json_decref(object);
    }
    lines_rewind(&self->source, 1);
}

static void release(void *context)
{
    json_lines *state = context;
    json_decref(state->columns);
    text_list_free(&state->values);
    free(state->value_from);
    free(state);
}

void json_lines_start(reader *self)
{
    json_lines *state = allocate(1, sizeof *state);
    state->columns = json_object();
    self->state = state;
    self->next = next_row;
    self->release = release;
    find_columns(self);
    if (self->names.count == 0)
        fail("%s is empty: no line holds an object with a key", self->source.name);
    state->value_from = allocate(self->names.count, sizeof *state->value_from);
}
