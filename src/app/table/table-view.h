/* Shows a tree table of any length.
 *
 * GtkColumnView counts pixels in an int, which 90 million rows overflow, and keeps widgets for 200 rows, which take
 * far more than a frame to fill. So its model here has only the rows that fit, and the scrollbar chooses which. */
#pragma once

#include <gtk/gtk.h>

#include "query/table/tree-table.h"

#define SL_NO_ROW UINT64_MAX

#define SL_TYPE_TABLE_VIEW (sl_table_view_get_type ())
G_DECLARE_FINAL_TYPE (SlTableView, sl_table_view, SL, TABLE_VIEW, GtkWidget)

/* Signals. All but "sorted" are about the selected row.
 *   selected, activated
 *   toggled                               it should be expanded or collapsed
 *   menu (guint column, int x, int y)     `column` is SL_NONE where there is no row
 *   sorted (guint column)                 a heading was clicked */

/* `tree table` is borrowed until the next call. `columns` has the uint32_t index of each column to show. */
void sl_table_view_set_tree_table (SlTableView *self, const SlTreeTable *tree_table, const GArray *columns,
                                   SlSort sort);

uint64_t sl_table_view_get_selected (SlTableView *self);

/* Scrolls to the row. SL_NO_ROW selects none and scrolls to the top. */
void sl_table_view_select (SlTableView *self, uint64_t position);

/* Selects without scrolling. */
void sl_table_view_select_in_place (SlTableView *self, uint64_t position);
