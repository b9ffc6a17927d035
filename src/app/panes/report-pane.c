/* The Report pane: a list of the producer's tables, and the chosen one, or with a baseline its changes. */
#include <glib/gi18n-lib.h>

#include "app/panes/findings.h"
#include "app/panes/panes.h"
#include "app/panes/run-pair.h"
#include "app/panes/table-pane.h"
#include "app/widgets/rows.h"
#include "model/format.h"
#include "query/report/report.h"

typedef struct
{
  SlScope *scope;
  SlRunPair runs;
  SlReport *report, *before;
  char *wanted; /* the id of the part to show, or NULL for the first of interest */
  uint32_t part;
  gboolean own_headers;
  SlComparison comparison; /* that part's changes, or its tree */
} Request;

#define SL_TYPE_REPORT_PANE (sl_report_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlReportPane, sl_report_pane, SL, REPORT_PANE, SlTablePane)

struct _SlReportPane
{
  SlTablePane parent_instance;
  GtkListBox *list;
  GPtrArray *counts;   /* the label in each row of the list */
  Request *shown;      /* NULL until the first result */
  GPtrArray *expanded; /* the paths of rows */
  gboolean was_toggled;
  GtkWidget *findings;
  GtkCheckButton *own_headers;
  guint64 evidence; /* the row to select in the next table, from 1; or 0 */
};

G_DEFINE_FINAL_TYPE (SlReportPane, sl_report_pane, SL_TYPE_TABLE_PANE)

static uint32_t
chosen_part (SlReportPane *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  return row ? (uint32_t) gtk_list_box_row_get_index (row) : SL_NONE;
}

static void
show_changes (SlReportPane *self)
{
  const SlComparison *comparison = &self->shown->comparison;
  g_autofree char *baseline = sl_document_describe_baseline (sl_pane_get_document (SL_PANE (self)));
  g_autofree char *with = g_strdup_printf (_ ("Compared with %s"), baseline);
  g_autofree char *footer = g_strjoin (". ", with, sl_report_describe_changes (comparison->table), NULL);
  SlTableContent content = {
    .name = self->shown->report->parts[self->shown->part].id,
    .table = comparison->table,
    .branches = comparison->branches,
    .context = comparison->paths,
    .footer = footer,
    .when_empty = _ ("Nothing to Report"),
    .advice = self->shown->runs.view->status ? _ ("Only new or gone rows are listed. The Comparing menu has all.")
                                             : _ ("The filter and the selected range apply to both runs."),
    .keep_place = self->was_toggled,
  };

  self->was_toggled = FALSE;
  sl_table_pane_show (SL_TABLE_PANE (self), &content);
}

static void
show_table (SlReportPane *self, uint32_t index)
{
  const SlReport *report = self->shown->report;
  const SlReportPart *part = &report->parts[index];
  const SlComparison *tree = part->about->expand ? &self->shown->comparison : &(SlComparison){ NULL };
  g_autofree char *footer = g_strjoin ("\n", part->description, report->hint, NULL);
  SlTableContent content = {
    .name = part->id,
    .table = part->table,
    .branches = tree->branches,
    .context = tree->paths,
    .footer = footer,
    .when_empty = _ ("Nothing to Report"),
    .advice = report->hint ? report->hint : _ ("The trace, the filter and the range leave no spans for this table."),
    .keep_place = self->was_toggled,
    .page = g_str_equal (part->id, SL_FINDINGS) ? SL_FINDINGS : NULL,
    .chosen_row = self->evidence <= sl_table_n_rows (part->table) ? self->evidence : 0,
  };

  if (content.page)
    sl_findings_show (self->findings, report, part->table);
  self->was_toggled = FALSE;
  self->evidence = 0;
  sl_table_pane_show (SL_TABLE_PANE (self), &content);
}

static void
show_part (SlReportPane *self)
{
  uint32_t part = chosen_part (self);

  if (part == SL_NONE || !self->shown)
    return;

  const SlReportTable *about = self->shown->report->parts[part].about;
  sl_document_set_report_table (sl_pane_get_document (SL_PANE (self)), about->id);
  gtk_widget_set_visible (GTK_WIDGET (self->own_headers), about->has_headers);
  if (part != self->shown->part && (self->shown->before || about->expand))
    {
      g_ptr_array_set_size (self->expanded, 0);
      sl_pane_redo (SL_PANE (self));
    }
  else if (self->shown->before)
    show_changes (self);
  else
    show_table (self, part);
}

static void
show_evidence (GtkWidget *widget, const char *action, GVariant *place)
{
  SlReportPane *self = SL_REPORT_PANE (widget);
  const char *id;

  g_variant_get (place, "(&st)", &id, &self->evidence);

  GtkListBoxRow *row
      = gtk_list_box_get_row_at_index (self->list, (int) sl_report_choose_part (self->shown->report, id));
  gtk_list_box_select_row (self->list, row);
  gtk_widget_grab_focus (GTK_WIDGET (row));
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
  const SlReport *report = self->shown->report;

  for (uint32_t i = 0; i < report->n_parts; i++)
    {
      g_autofree char *count = sl_format_count ((int64_t) sl_table_n_rows (report->parts[i].table));

      if (i == self->counts->len)
        add_row (self, report->parts[i].title);
      gtk_label_set_text (self->counts->pdata[i], self->shown->before ? "" : count);
    }
  if (chosen_part (self) != SL_NONE)
    show_part (self);
  else
    gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, (int) self->shown->part));
}

static void
request_free (gpointer data)
{
  Request *request = data;

  sl_scope_unref (request->scope);
  g_free (request->wanted);
  sl_run_pair_clear (&request->runs);
  sl_report_unref (request->report);
  sl_report_unref (request->before);
  sl_comparison_clear (&request->comparison);
  g_free (request);
}

static gboolean
make_reports (Request *request, SlJob *job, GError **error)
{
  SlRunPair *runs = &request->runs;
  SlReportOptions options = { .own_headers = request->own_headers, .other = runs->matches->trace };

  if (runs->baseline
      && (!sl_run_pair_find_scopes (runs, job, error)
          || !(request->before = sl_report_new (runs->before, options, job, error))))
    return FALSE;
  options.other = runs->baseline;
  request->report = sl_report_new (runs->baseline ? runs->after : request->scope, options, job, error);
  return request->report != NULL;
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  if (!request->report && !make_reports (request, job, error))
    return FALSE;
  request->part = sl_report_choose_part (request->report, request->wanted);
  if (!request->before)
    sl_report_expand (&request->comparison, request->report, request->part, request->runs.expanded);
  return !request->before
         || sl_report_compare (&request->comparison, request->before, request->report, request->part,
                               request->runs.view, request->runs.expanded, job, error);
}

static void
request_done (gpointer owner, gpointer data)
{
  SlReportPane *self = owner;
  Request *request = data, *old = g_steal_pointer (&self->shown);

  sl_pane_go_on (owner);
  if (old && !have_same_tables (old->report, request->report))
    clear_list (self);
  self->shown = g_memdup2 (request, sizeof *request);
  *request = (Request){ NULL };
  sl_free_later (old, request_free);
  show_report (self);
}

static void
sl_report_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  SlReportPane *self = SL_REPORT_PANE (pane);
  const Request *shown = self->shown;
  Request *request = g_new0 (Request, 1);

  request->runs = sl_run_pair_new (document, self->expanded);
  request->scope = sl_scope_ref (request->runs.baseline ? sl_pane_whole_scope (pane) : sl_pane_next_scope (pane));
  request->wanted = g_strdup (sl_document_get_report_table (document));
  request->own_headers = gtk_check_button_get_active (self->own_headers);
  if (shown && shown->own_headers == request->own_headers && sl_run_pair_agree (&shown->runs, &request->runs)
      && (shown->before || shown->scope == request->scope))
    {
      request->report = sl_report_ref (shown->report);
      request->before = shown->before ? sl_report_ref (shown->before) : NULL;
    }
  sl_pane_start (pane, &work, request);
}

static void
sl_report_pane_toggled (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *paths)
{
  SlReportPane *self = SL_REPORT_PANE (pane);
  g_autofree char *path = sl_comparison_row_path (paths, row);

  sl_view_list_set (self->expanded, path, !row->expanded);
  self->was_toggled = TRUE;
  sl_pane_redo (SL_PANE (pane));
}

static void
sl_report_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_pane_follow (pane, "scope-changed");
  sl_pane_follow (pane, "baseline-changed");
  sl_pane_follow_comparison (pane);
}

static void
sl_report_pane_dispose (GObject *object)
{
  SlReportPane *self = SL_REPORT_PANE (object);

  sl_clear_later (&self->shown, request_free);
  g_clear_pointer (&self->counts, g_ptr_array_unref);
  g_clear_pointer (&self->expanded, g_ptr_array_unref);
  G_OBJECT_CLASS (sl_report_pane_parent_class)->dispose (object);
}

static void
sl_report_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  SlReportPane *self = SL_REPORT_PANE (pane);

  if (chosen_part (self) != SL_NONE)
    g_strv_builder_add_many (options, "--table", self->shown->report->parts[chosen_part (self)].id, NULL);
  if (gtk_check_button_get_active (self->own_headers))
    g_strv_builder_add (options, "--own-headers");
  SL_PANE_CLASS (sl_report_pane_parent_class)->add_options (pane, options);
}

static void
sl_report_pane_class_init (SlReportPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_report_pane_dispose;
  SL_TABLE_PANE_CLASS (klass)->toggled = sl_report_pane_toggled;
  SL_PANE_CLASS (klass)->attach = sl_report_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_report_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_report_pane_add_options;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "report.show-evidence", "(st)", show_evidence);
}

static void
sl_report_pane_init (SlReportPane *self)
{
  self->counts = g_ptr_array_new ();
  self->expanded = g_ptr_array_new_with_free_func (g_free);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, "width-request", 190, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Tables"), -1);
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (show_part), self);
  sl_table_pane_add_panel (SL_TABLE_PANE (self), GTK_WIDGET (self->list));

  self->findings = sl_findings_new ();
  self->own_headers = GTK_CHECK_BUTTON (gtk_check_button_new_with_label (_ ("Only my own headers")));
  g_signal_connect_swapped (self->own_headers, "toggled", G_CALLBACK (sl_pane_invalidate), self);
  sl_table_pane_add_page (SL_TABLE_PANE (self), SL_FINDINGS, self->findings);
  sl_table_pane_add_to_footer (SL_TABLE_PANE (self), GTK_WIDGET (self->own_headers));
}

GtkWidget *
sl_report_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_REPORT_PANE, document);
}
