/* One cell of a table: its text, a bar behind it, and in the first column the arrow that expands the row. */
#pragma once

#include <gtk/gtk.h>

#include "query/table/tree-table.h"

#define SL_TYPE_TABLE_CELL (sl_table_cell_get_type ())
G_DECLARE_FINAL_TYPE (SlTableCell, sl_table_cell, SL, TABLE_CELL, GtkWidget)

typedef struct
{
  uint32_t column;
  gboolean has_bar;
  gboolean leads; /* it shows the row's place in the tree */
} SlCellRole;

GtkWidget *sl_table_cell_new (void);
void sl_table_cell_show (SlTableCell *self, const SlTreeTable *tree_table, uint64_t position, SlCellRole role);

/* `x` is in the cell's coordinates. */
gboolean sl_table_cell_arrow_is_at (SlTableCell *self, double x);

/* The height of every cell in the font of `widget`. */
int sl_table_cell_height (GtkWidget *widget);
