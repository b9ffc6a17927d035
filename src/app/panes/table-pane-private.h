/* What a table pane shares with its menu and its actions. */
#pragma once

#include "app/panes/table-pane.h"
#include "app/table/table-view.h"

/* One result, as it is shown. */
typedef struct
{
  char *name, *footer, *when_empty, *advice;
  SlTable *table;
  GArray *branches;
  GPtrArray *context;
  SlSort order; /* of `branches` */
  SlSort sort;  /* of `tree table` */
  gboolean keep_place;
  const char *page;
  uint64_t chosen_row;
  double share; /* of the time that it is to be of in the end */
  SlTreeTable *tree_table;
} SlTableState;

typedef struct
{
  GtkBox *box, *foot;
  GtkStack *stack;
  GtkSpinner *spinner;
  GtkImage *empty_icon;
  GtkLabel *empty_title, *empty_advice, *footer;
  SlTableView *view;
  GtkPopover *menu;

  SlRunner *sorter, *copier, *opener;
  guint dimmer;          /* a timer, while it is mapped and work goes on */
  SlTableState *state;   /* NULL until the first result */
  gboolean is_held;      /* a result was left out because the menu was open */
  SlSort sort;           /* the user's choice */
  GHashTable *overrides; /* interned ids of the columns that the user has shown or hidden, to whether they show */
} SlTablePanePrivate;

SlTablePanePrivate *sl_table_pane_private (SlTablePane *self);

/* FALSE if no row is selected. */
gboolean sl_table_pane_get_row (SlTablePane *self, SlTreeTableRow *row);

void sl_table_pane_activate_row (SlTablePane *self);
void sl_table_pane_sort (SlTablePane *self, uint32_t column);
void sl_table_pane_update_view (SlTablePane *self);

gboolean sl_table_pane_shows_column (SlTablePane *self, uint32_t column);

/* The uint32_t indexes of the columns to show, in order. */
GArray *sl_table_pane_list_columns (SlTablePane *self);

void sl_table_pane_install_actions (GtkWidgetClass *widget_class);
void sl_table_pane_open_menu (SlTablePane *self, guint column, int x, int y);
void sl_table_pane_copy (GtkWidget *widget, const char *action, GVariant *parameter);
void sl_table_pane_export (GtkWidget *widget, const char *action, GVariant *parameter);
