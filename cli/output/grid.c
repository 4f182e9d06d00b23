#include "output/grid.h"

#include "base/message.h"
#include "base/text.h"
#include "output/cells.h"
#include "output/output.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    PAGE_ROWS = 1000,
    GAP = 2,
    NARROWEST_CUT = 10 /* less says too little, so columns are left out instead */
};

typedef struct grid_column {
    bool is_number;
    size_t wanted; /* by its widest cell so far */
    size_t width;  /* as printed; 0 if left out */
} grid_column;

struct grid {
    text_list names, cells;
    buffer columns, scratch;
    size_t left_out;
};

grid *grid_new(void)
{
    return allocate(1, sizeof(grid));
}

void grid_free(grid *self)
{
    if (!self)
        return;
    text_list_free(&self->names);
    text_list_free(&self->cells);
    buffer_free(&self->columns);
    buffer_free(&self->scratch);
    free(self);
}

static grid_column *column_at(const grid *self, size_t index)
{
    return (grid_column *)self->columns.bytes + index;
}

static size_t width_of(lern_text text)
{
    size_t width = 0;
    text_fit(text, SIZE_MAX, &width);
    return width;
}

static void keep(grid *self, text_list *list, lern_text text)
{
    grid_column *column = column_at(self, list->count % (self->columns.size / sizeof *column));
    self->scratch.size = 0;
    add_visible(&self->scratch, text);
    text_list_add(list, buffer_text(&self->scratch));
    const size_t width = width_of(buffer_text(&self->scratch));
    if (width > column->wanted)
        column->wanted = width;
}

void grid_add_column(grid *self, lern_text name, bool is_number)
{
    buffer_add(&self->columns, &(grid_column){.is_number = is_number, .wanted = 1}, sizeof(grid_column));
    keep(self, &self->names, name);
}

void grid_add_cell(grid *self, lern_text text)
{
    keep(self, &self->cells, text);
    if (self->cells.count == PAGE_ROWS * self->names.count)
        grid_print(self);
}

/* SIZE_MAX if the output is not a terminal. */
static size_t terminal_width(void)
{
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0)
        return SIZE_MAX;
    return window.ws_col > 0 ? window.ws_col : 80;
}

/* With text cut to `cut` columns, and left out from column `end` on. */
static size_t planned_width(const grid *self, size_t index, size_t cut, size_t end)
{
    const grid_column *column = column_at(self, index);
    if (column->is_number)
        return column->wanted;
    if (index >= end)
        return 0;
    return column->wanted < cut ? column->wanted : cut;
}

static bool fits(const grid *self, size_t cut, size_t end, size_t room)
{
    size_t total = 0;
    for (size_t i = 0; i < self->names.count; i++) {
        const size_t width = planned_width(self, i, cut, end);
        total += width > 0 ? width + GAP : 0;
    }
    return total - GAP <= room;
}

/* Whether any width changed. */
static bool choose_widths(grid *self)
{
    const size_t room = terminal_width();
    size_t first_text = 0, end = self->names.count, cut = room;
    while (first_text < end && column_at(self, first_text)->is_number)
        first_text++;
    while (end > first_text + 1 && !fits(self, NARROWEST_CUT, end, room))
        end--;
    while (cut > NARROWEST_CUT && !fits(self, cut, end, room))
        cut--;
    bool changed = false;
    self->left_out = 0;
    for (size_t i = 0; i < self->names.count; i++) {
        const size_t width = planned_width(self, i, cut, end);
        changed |= width != column_at(self, i)->width;
        column_at(self, i)->width = width;
        self->left_out += width == 0;
    }
    return changed;
}

static void print_cell(lern_text text, const grid_column *column)
{
    size_t width = 0;
    lern_text shown = text_fit(text, column->width, &width);
    const bool is_cut = shown.size < text.size;
    if (is_cut)
        shown = text_fit(text, column->width - 1, &width);
    const size_t padding = column->width - width - is_cut;
    output_spaces(column->is_number ? padding : 0);
    buffer_add_text(&output, shown);
    buffer_add_string(&output, is_cut ? "\u2026" : "");
    output_spaces(column->is_number ? GAP : padding + GAP);
}

static void end_line(void)
{
    while (output.size > 0 && output.bytes[output.size - 1] == ' ')
        output.size--;
    output_end_line();
}

static void print_row(const grid *self, const text_list *cells, size_t first)
{
    for (size_t i = 0; i < self->names.count; i++)
        if (column_at(self, i)->width > 0)
            print_cell(text_list_at(cells, first + i), column_at(self, i));
    end_line();
}

void grid_print(grid *self)
{
    if (self->cells.count == 0)
        return;
    const size_t left_out_before = self->left_out;
    if (choose_widths(self))
        print_row(self, &self->names, 0);
    for (size_t first = 0; first < self->cells.count; first += self->names.count)
        print_row(self, &self->cells, first);
    text_list_clear(&self->cells);
    if (self->left_out > left_out_before) {
        output_flush();
        note("no room for %zu more column%s; --format csv shows all", self->left_out,
             self->left_out == 1 ? "" : "s");
    }
}

void grid_print_sideways(grid *self)
{
    grid_column names = {0};
    for (size_t i = 0; i < self->names.count; i++)
        if (width_of(text_list_at(&self->names, i)) > names.width)
            names.width = width_of(text_list_at(&self->names, i));
    for (size_t first = 0; first < self->cells.count; first += self->names.count)
        for (size_t i = 0; i < self->names.count; i++) {
            print_cell(text_list_at(&self->names, i), &names);
            buffer_add_text(&output, text_list_at(&self->cells, first + i));
            end_line();
        }
    text_list_clear(&self->cells);
}
