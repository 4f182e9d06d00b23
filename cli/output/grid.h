/* Rows aligned for reading, and cut to the terminal's width. They are laid out a page at a time. */
#ifndef CLI_GRID_H
#define CLI_GRID_H

#include "base/buffer.h"

typedef struct grid grid;

grid *grid_new(void);
void grid_free(grid *self);

/* Numbers go to the right, and are never cut or left out. */
void grid_add_column(grid *self, lern_text name, bool is_number);

/* Cells come in reading order. A full page is printed. */
void grid_add_cell(grid *self, lern_text text);

/* Prints the rows that wait. */
void grid_print(grid *self);

/* Prints them with a line for each cell, after its column's name. */
void grid_print_sideways(grid *self);

#endif
