/* The Report pane: a list of the producer's tables, and the chosen one. */
#include <glib/gi18n-lib.h>

#include "app/panes/panes.h"
#include "app/panes/table-pane.h"
#include "app/widgets/rows.h"
#include "model/format.h"
#include "query/report/report.h"

#define SL_TYPE_REPORT_PANE (sl_report_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlReportPane, sl_report_pane, SL, REPORT_PANE, SlTablePane)

struct _SlReportPane
{
  SlTablePane parent_instance;
  GtkListBox *list;
  GPtrArray *counts; /* the label in each row of the list */
  SlReport *report;
};

G_DEFINE_FINAL_TYPE (SlReportPane, sl_report_pane, SL_TYPE_TABLE_PANE)

static void
show_part (SlReportPane *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  if (!row || !self->report)
    return;

  const SlReportPart *part = &self->report->parts[gtk_list_box_row_get_index (row)];
  g_autofree char *footer = g_strjoin ("\n", part->description, self->report->hint, NULL);
  SlTableContent content = {
    .name = part->id,
    .table = part->table,
    .footer = footer,
    .when_empty = _ ("Nothing to Report"),
    .advice = self->report->hint ? self->report->hint
                                 : _ ("The trace, the filter and the range leave no spans for this table."),
  };
  sl_table_pane_show (SL_TABLE_PANE (self), &content);
}

static void
add_row (SlReportPane *self, const char *title)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *count = gtk_label_new (NULL);

  gtk_widget_set_css_classes (count, (const char *[]){ "dim-label", "numeric", "caption", NULL });
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0F, "hexpand", TRUE, NULL));
  gtk_box_append (GTK_BOX (box), count);
  gtk_list_box_append (self->list, box);
  g_ptr_array_add (self->counts, count);
}

/* The list of files or crates says little about a trace of one. */
static int
find_first_of_interest (const SlReport *report)
{
  for (uint32_t i = 0; i < report->n_parts; i++)
    if (sl_table_n_rows (report->parts[i].table) > 1)
      return (int) i;
  return 0;
}

static void
clear_list (SlReportPane *self)
{
  sl_list_box_clear (self->list);
  g_ptr_array_set_size (self->counts, 0);
}

static gboolean
have_same_tables (const SlReport *a, const SlReport *b)
{
  gboolean same = a->n_parts == b->n_parts;

  for (uint32_t i = 0; same && i < a->n_parts; i++)
    same = g_str_equal (a->parts[i].title, b->parts[i].title);
  return same;
}

static void
show_report (SlReportPane *self)
{
  for (uint32_t i = 0; i < self->report->n_parts; i++)
    {
      g_autofree char *count = sl_format_count ((int64_t) sl_table_n_rows (self->report->parts[i].table));

      if (i == self->counts->len)
        add_row (self, self->report->parts[i].title);
      gtk_label_set_text (self->counts->pdata[i], count);
    }
  if (gtk_list_box_get_selected_row (self->list))
    show_part (self);
  else
    gtk_list_box_select_row (self->list,
                             gtk_list_box_get_row_at_index (self->list, find_first_of_interest (self->report)));
}

typedef struct
{
  SlScope *scope;
  SlReport *report;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  sl_scope_unref (request->scope);
  g_clear_pointer (&request->report, sl_report_free);
  g_free (request);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->report = sl_report_new (request->scope, NULL, NULL, job, error);
  return request->report != NULL;
}

static void
request_done (gpointer owner, gpointer data)
{
  SlReportPane *self = owner;
  Request *request = data;
  SlReport *old = self->report;

  sl_pane_go_on (owner);
  self->report = NULL;
  if (old && !have_same_tables (old, request->report))
    clear_list (self);
  self->report = request->report;
  request->report = old;
  show_report (self);
}

static void
sl_report_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  Request *request = g_new0 (Request, 1);

  request->scope = sl_scope_ref (sl_pane_next_scope (pane));
  sl_pane_start (pane, &work, request);
}

static void
sl_report_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_pane_follow (pane, "scope-changed");
}

static void
sl_report_pane_dispose (GObject *object)
{
  SlReportPane *self = SL_REPORT_PANE (object);

  sl_clear_later (&self->report, sl_report_free);
  g_clear_pointer (&self->counts, g_ptr_array_unref);
  G_OBJECT_CLASS (sl_report_pane_parent_class)->dispose (object);
}

static void
sl_report_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  SlReportPane *self = SL_REPORT_PANE (pane);
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  if (row)
    g_strv_builder_add_many (options, "--table", self->report->parts[gtk_list_box_row_get_index (row)].id, NULL);
  SL_PANE_CLASS (sl_report_pane_parent_class)->add_options (pane, options);
}

static void
sl_report_pane_class_init (SlReportPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_report_pane_dispose;
  SL_PANE_CLASS (klass)->attach = sl_report_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_report_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_report_pane_add_options;
}

static void
sl_report_pane_init (SlReportPane *self)
{
  self->counts = g_ptr_array_new ();
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, "width-request", 190, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Tables"), -1);
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (show_part), self);
  sl_table_pane_add_panel (SL_TABLE_PANE (self), GTK_WIDGET (self->list));
}

GtkWidget *
sl_report_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_REPORT_PANE, document);
}
