/* What the three files of the table view share: its rows, its columns and its input. */
#pragma once

#include "app/table/table-cell.h"
#include "app/table/table-view.h"

struct _SlTableView
{
  GtkWidget parent_instance;
  GtkWidget *box;
  GtkColumnView *list;
  GtkScrolledWindow *scroller;
  GtkScrollbar *scrollbar;
  GtkAdjustment *scroll; /* in rows */
  GListStore *slots;     /* a blank object for each row that fits */
  GtkSingleSelection *selection;
  GPtrArray *items; /* the GtkListItem of each bound cell */

  const SlTreeTable *tree_table;
  char *headings; /* tells whether the next tree table can keep the columns */
  uint32_t first_column;
  uint64_t top, selected;
  gboolean updating; /* changes are ours, not the user's */
  guint fit_idle;
};

/* Shows the row that the item's slot now stands for. */
void sl_table_view_fill (SlTableView *self, GtkListItem *item);

void sl_table_view_update_columns (SlTableView *self, const GArray *columns, SlSort sort);
void sl_table_view_watch_headings (SlTableView *self);
SlCellRole sl_table_view_role (GtkListItem *item);

void sl_table_view_add_controllers (SlTableView *self);

/* The widget of the selected row, or NULL if it is out of sight. */
GtkWidget *sl_table_view_selected_widget (SlTableView *self);
