/* A pane that shows a table. It sorts it, has its menu, copies and exports it, and leads from a row to the timeline. */
#pragma once

#include "app/panes/pane.h"
#include "query/table/tree-table.h"

#define SL_TYPE_TABLE_PANE (sl_table_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (SlTablePane, sl_table_pane, SL, TABLE_PANE, SlPane)

struct _SlTablePaneClass
{
  SlPaneClass parent_class;

  /* Optional. `context` is that of the content on display. With no selection the row is the first, or else NULL. */
  void (*selected) (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *context);
  void (*toggled) (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *context);
};

/* The pane copies or references all of it. */
typedef struct
{
  const char *name;       /* for the exported file */
  const SlTable *table;   /* it is what is exported; without `branches` it is also what is shown */
  GArray *branches;       /* of SlBranch, or NULL */
  GPtrArray *context;     /* for the subclass, or NULL */
  const char *order;      /* the column that the table comes sorted by, or NULL */
  const char *footer;     /* or NULL */
  const char *when_empty; /* a heading */
  const char *advice;     /* NULL says to widen the filter and the range */
  gboolean keep_place;    /* only rows below the selected one have changed */
  const char *page;       /* a static name: that page shows the table, unless it is empty; or NULL */
  uint64_t chosen_row;    /* to select, counted from 1; or 0 */
} SlTableContent;

void sl_table_pane_show (SlTablePane *self, const SlTableContent *content);

/* For SlWork's `failed`: shows the error in place of the table. */
void sl_table_pane_failed (gpointer self, const GError *error);

/* Shows a message in place of the table. */
void sl_table_pane_say (SlTablePane *self, const char *icon, const char *title, const char *advice);

/* For a table that has nothing to do with the last: forgets the user's sort and columns, and invalidates the pane. */
void sl_table_pane_start_afresh (SlTablePane *self);

/* Another way to show a table, and a control beside the footer. */
void sl_table_pane_add_page (SlTablePane *self, const char *name, GtkWidget *page);
void sl_table_pane_add_to_footer (SlTablePane *self, GtkWidget *control);

/* Puts a panel of controls beside the table. */
void sl_table_pane_add_panel (SlTablePane *self, GtkWidget *panel);

/* The same for one whose width the user chooses. */
void sl_table_pane_add_wide_panel (SlTablePane *self, GtkWidget *panel);
void sl_table_pane_resize_panel (SlTablePane *self, int32_t width);
