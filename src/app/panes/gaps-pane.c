/* The Gaps pane: each gap, or their totals by one of the groupings in the list beside them. */
#include <glib/gi18n-lib.h>

#include "app/panes/panes.h"
#include "app/panes/table-pane.h"
#include "model/format.h"
#include "query/aggregate/gap-groups.h"
#include "query/aggregate/key-list.h"
#include "query/keys/key.h"
#include "query/sql/equivalents.h"

#define SL_TYPE_GAPS_PANE (sl_gaps_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlGapsPane, sl_gaps_pane, SL, GAPS_PANE, SlTablePane)

struct _SlGapsPane
{
  SlTablePane parent_instance;
  GtkListBox *list; /* a row's name is its grouping, as `gaps --group` takes it, or empty */
};

G_DEFINE_FINAL_TYPE (SlGapsPane, sl_gaps_pane, SL_TYPE_TABLE_PANE)

typedef struct
{
  SlScope *scope;
  GStrv parts; /* NULL for each gap */
  SlTable *table;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  sl_scope_unref (request->scope);
  g_strfreev (request->parts);
  g_clear_pointer (&request->table, sl_table_unref);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->table = request->parts ? sl_gap_groups_new (request->scope, (const char *const *) request->parts, job, error)
                                  : sl_gap_table_new (request->scope, job, error);
  return request->table != NULL;
}

static void
request_done (gpointer owner, gpointer data)
{
  const Request *request = data;
  g_autofree char *count = sl_format_count ((int64_t) sl_table_n_rows (request->table));
  g_autofree char *footer
      = g_strdup_printf (request->parts ? _ ("%s in all. Double-click a group to zoom to its longest gap.")
                                        : _ ("%s in all. Double-click a gap to zoom to it."),
                         count);
  SlTableContent content = {
    .name = "gaps",
    .table = request->table,
    .order = request->parts ? "total_ns" : "duration_ns",
    .footer = footer,
    .when_empty = _ ("No Gaps"),
    .advice = _ ("In this range, no thread has time between two spans that pass the filter."),
  };

  sl_pane_go_on (owner);
  sl_table_pane_show (owner, &content);
}

static const char *
get_grouping (SlPane *pane)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (SL_GAPS_PANE (pane)->list);

  return row && gtk_list_box_row_get_index (row) > 0 ? gtk_widget_get_name (GTK_WIDGET (row)) : NULL;
}

static void
sl_gaps_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  Request request = { sl_scope_ref (sl_pane_next_scope (pane)),
                      get_grouping (pane) ? sl_gap_groups_split (get_grouping (pane), NULL) : NULL };

  sl_pane_start (pane, &work, g_memdup2 (&request, sizeof request));
}

/* Unless it is there already. */
static void
offer (SlGapsPane *self, const char *grouping, const char *title)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)); i++)
    if (g_str_equal (gtk_widget_get_name (GTK_WIDGET (row)), grouping))
      return;

  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", 1, NULL);
  gtk_list_box_append (self->list, g_object_new (GTK_TYPE_LIST_BOX_ROW, "name", grouping, "child", label, NULL));
}

static void
offer_lanes (SlGapsPane *self)
{
  g_auto (GStrv) keys = sl_key_list_during (sl_document_get_trace (sl_pane_get_document (SL_PANE (self))));

  for (GStrv key = keys; *key; key++)
    {
      g_autofree char *title = sl_key_title (*key);

      offer (self, *key, title);
    }
}

static void
sl_gaps_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_pane_follow (pane, "scope-changed");
  g_signal_connect_object (document, "trace-changed", G_CALLBACK (offer_lanes), pane, G_CONNECT_SWAPPED);
  offer_lanes (SL_GAPS_PANE (pane));
}

static void
sl_gaps_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  if (get_grouping (pane))
    g_strv_builder_add_many (options, "--group", get_grouping (pane), NULL);
  SL_PANE_CLASS (sl_gaps_pane_parent_class)->add_options (pane, options);
}

static char *
sl_gaps_pane_to_sql (SlPane *pane, const SlView *view)
{
  g_auto (GStrv) parts = get_grouping (pane) ? sl_gap_groups_split (get_grouping (pane), NULL) : NULL;

  return sl_sql_for_gaps (view, (const char *const *) parts);
}

static void
sl_gaps_pane_class_init (SlGapsPaneClass *klass)
{
  SL_PANE_CLASS (klass)->attach = sl_gaps_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_gaps_pane_refresh;
  SL_PANE_CLASS (klass)->to_sql = sl_gaps_pane_to_sql;
  SL_PANE_CLASS (klass)->add_options = sl_gaps_pane_add_options;
}

static void
sl_gaps_pane_init (SlGapsPane *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, "width-request", 190, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Grouping"), -1);
  offer (self, "", _ ("Each Gap"));
  offer (self, "before", _ ("By the Span Before"));
  offer (self, "after", _ ("By the Span After"));
  offer (self, "before,after", _ ("By Both Spans"));
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (sl_pane_invalidate), self);
  sl_table_pane_add_panel (SL_TABLE_PANE (self), GTK_WIDGET (self->list));
}

GtkWidget *
sl_gaps_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_GAPS_PANE, document);
}
