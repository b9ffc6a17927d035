/* The Summary pane: the pivot table, and beside it its keys, the coverage and the selected row's durations. */
#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/panes/histogram.h"
#include "app/panes/key-bar.h"
#include "app/panes/panes.h"
#include "app/panes/table-pane.h"
#include "app/widgets/kind-switch.h"
#include "model/format.h"
#include "query/aggregate/pivot.h"
#include "query/filter/filter.h"
#include "query/sql/equivalents.h"

#define OUTERMOST "depth=0"

#define SL_TYPE_SUMMARY_PANE (sl_summary_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlSummaryPane, sl_summary_pane, SL, SUMMARY_PANE, SlTablePane)

struct _SlSummaryPane
{
  SlTablePane parent_instance;
  GtkWidget *panel, *durations;
  SlKeyBar *key_bar;
  SlKindSwitch *kind_switch;
  GtkCheckButton *outermost, *flat;
  GtkLabel *coverage, *row_name;
  SlHistogram *histogram;

  SlPivot *pivot;     /* the last result */
  GPtrArray *toggles; /* the rows toggled since */
  char *row_filter;   /* of the row that the histogram is of */
};

G_DEFINE_FINAL_TYPE (SlSummaryPane, sl_summary_pane, SL_TYPE_TABLE_PANE)

static void
show_coverage (SlSummaryPane *self, const SlPivot *pivot)
{
  SlCoverage coverage = pivot->coverage;
  double share = coverage.length > 0 ? (double) coverage.covered / (double) coverage.length : 0;
  g_autofree char *percent = sl_format_percent (100 * share);
  g_autofree char *length = sl_format_time (pivot->scope->trace, coverage.length);
  g_autofree char *text = g_strdup_printf (_ ("Spans cover %s of %s"), percent, length);

  gtk_label_set_text (self->coverage, text);
  gtk_widget_set_visible (GTK_WIDGET (self->coverage), !pivot->scope->trace->profile.lacks_times);
}

static void
request_free (gpointer data)
{
  g_clear_pointer ((SlPivot **) data, sl_pivot_free);
  g_free (data);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  return sl_pivot_run (*(SlPivot **) data, job, error);
}

static const char *
explain_kinds (const SlSummary *summary)
{
  uint32_t n_kinds = 0;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    n_kinds += sl_summary_self_time (summary, kind) > 0;
  /* xgettext:no-c-format */
  return n_kinds > 1 ? _ ("Spans of different kinds cover the same time, so Self % is a share of the row’s own kind.")
                     : NULL;
}

static void
request_done (gpointer owner, gpointer data)
{
  SlSummaryPane *self = owner;
  SlPivot *pivot = *(SlPivot **) data;
  g_autoptr (SlTable) whole = sl_summary_table (pivot->whole);
  SlTableContent content = {
    .name = "summary",
    .table = whole,
    .branches = pivot->branches,
    .context = pivot->summaries,
    .order = "self_ns",
    .footer = pivot->kinds == 0 ? explain_kinds (pivot->whole) : NULL,
    .when_empty = _ ("No Spans"),
    .keep_place = self->pivot && self->pivot->top == pivot->top && self->pivot->kind == pivot->kind,
  };

  sl_pane_go_on (owner);
  sl_table_pane_show (owner, &content);
  show_coverage (self, pivot);
  sl_kind_switch_show (self->kind_switch, pivot->kinds, pivot->kind);
  g_ptr_array_set_size (self->toggles, 0);
  *(SlPivot **) data = self->pivot;
  self->pivot = pivot;
}

static void
sl_summary_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  SlSummaryPane *self = SL_SUMMARY_PANE (pane);
  const char *const *keys = (const char *const *) sl_document_get_view (document)->by;
  SlPivot *pivot
      = sl_pivot_new (sl_pane_next_scope (pane), keys, gtk_check_button_get_active (self->flat), self->pivot);

  pivot->kind = g_intern_string (sl_document_get_view (document)->kind);
  for (guint i = 0; i < self->toggles->len; i++)
    sl_pivot_toggle (pivot, self->toggles->pdata[i]);
  gtk_widget_set_visible (GTK_WIDGET (self->flat), keys[1] != NULL);
  sl_pane_start (pane, &work, g_memdup2 (&pivot, sizeof pivot));
}

static void
sl_summary_pane_toggled (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *summaries)
{
  g_ptr_array_add (SL_SUMMARY_PANE (pane)->toggles,
                   sl_summary_group_filter (summaries->pdata[row->branch], sl_table_source_row (row->table, row->row)));
  sl_pane_redo (SL_PANE (pane));
}

static void
show_row_name (SlSummaryPane *self, const SlTreeTableRow *row)
{
  g_autoptr (GString) name = g_string_new (NULL);

  /* The first column is the kind. */
  for (uint32_t i = sl_table_column (row->table, 1)->type == SL_COLUMN_KEY; i < sl_table_n_columns (row->table); i++)
    if (sl_table_column (row->table, i)->type == SL_COLUMN_KEY)
      sl_table_append_cell (row->table, row->row, i, 100, g_string_append (name, name->len ? " " : ""));

  g_autofree char *title = g_strdup_printf (_ ("Durations of %s"), name->str);
  gtk_label_set_text (self->row_name, title);
}

static void
sl_summary_pane_selected (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *summaries)
{
  SlSummaryPane *self = SL_SUMMARY_PANE (pane);
  g_autoptr (GArray) bins = row && !sl_table_trace (row->table)->profile.lacks_times
                                ? sl_summary_histogram (summaries->pdata[row->branch],
                                                        sl_table_source_row (row->table, row->row), SL_HISTOGRAM_BINS)
                                : NULL;

  gtk_widget_set_visible (self->durations, bins && bins->len > 0);
  if (!bins || bins->len == 0)
    return;
  show_row_name (self, row);
  g_free (self->row_filter);
  self->row_filter
      = sl_summary_group_filter (summaries->pdata[row->branch], sl_table_source_row (row->table, row->row));
  sl_histogram_show (self->histogram, sl_table_trace (row->table), bins);
}

static void
append_bound (GString *filter, const char *term, const SlTrace *trace, int64_t time)
{
  g_autofree char *text = sl_format_time_option (trace, time);

  g_string_append_printf (filter, " %s%s", term, text);
}

static void
on_picked (SlSummaryPane *self, gint64 shortest, gint64 longest)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (self));
  g_autoptr (GString) these = g_string_new (self->row_filter);

  if (shortest > 0)
    append_bound (these, "dur>=", sl_document_get_trace (document), shortest);
  if (longest < INT64_MAX)
    append_bound (these, "dur<=", sl_document_get_trace (document), longest);

  g_autofree char *filter = sl_filter_and (sl_document_get_view (document)->filter, these->str);
  sl_edit_filter (document, filter);
  sl_document_show_pane (document, "spans");
}

/* The check button stands for a term at the end of the filter, so that a saved view and a command have it too. */
static gboolean
ends_with_outermost (const char *filter)
{
  g_autofree char *rest = sl_filter_without (filter, OUTERMOST);

  return rest != NULL;
}

static void
on_view_changed (SlSummaryPane *self, SlDocument *document)
{
  gtk_check_button_set_active (self->outermost, ends_with_outermost (sl_document_get_view (document)->filter));
}

static void
on_outermost_toggled (SlSummaryPane *self)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (self));
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));
  gboolean wanted = gtk_check_button_get_active (self->outermost);

  if (wanted == ends_with_outermost (view->filter))
    return;

  g_autofree char *filter
      = wanted ? sl_filter_and (view->filter, OUTERMOST) : sl_filter_without (view->filter, OUTERMOST);
  sl_view_set (&view->filter, filter);
  sl_document_set_view (document, view);
}

static void
sl_summary_pane_attach (SlPane *pane, SlDocument *document)
{
  SlSummaryPane *self = SL_SUMMARY_PANE (pane);

  sl_key_bar_set_document (self->key_bar, document);
  sl_pane_follow (pane, "scope-changed");
  sl_pane_follow_comparison (pane);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  on_view_changed (self, document);
}

static void
sl_summary_pane_dispose (GObject *object)
{
  SlSummaryPane *self = SL_SUMMARY_PANE (object);

  sl_clear_later (&self->pivot, sl_pivot_free);
  g_clear_pointer (&self->toggles, g_ptr_array_unref);
  g_clear_pointer (&self->row_filter, g_free);
  G_OBJECT_CLASS (sl_summary_pane_parent_class)->dispose (object);
}

static char *
sl_summary_pane_to_sql (SlPane *pane, const SlView *view)
{
  const SlPivot *pivot = SL_SUMMARY_PANE (pane)->pivot;
  g_auto (GStrv) keys
      = sl_keys_in_full (sl_document_get_trace (sl_pane_get_document (pane)), (const char *const *) view->by, FALSE);

  return sl_sql_for_summary (view, (const char *const *) keys,
                             pivot && pivot->kinds ? sl_kind_name (sl_choose_kind (pivot->kinds, pivot->kind)) : NULL);
}

static void
sl_summary_pane_class_init (SlSummaryPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_summary_pane_dispose;
  SL_PANE_CLASS (klass)->attach = sl_summary_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_summary_pane_refresh;
  SL_PANE_CLASS (klass)->to_sql = sl_summary_pane_to_sql;
  SL_TABLE_PANE_CLASS (klass)->selected = sl_summary_pane_selected;
  SL_TABLE_PANE_CLASS (klass)->toggled = sl_summary_pane_toggled;

  g_type_ensure (SL_TYPE_KEY_BAR);
  g_type_ensure (SL_TYPE_HISTOGRAM);
  g_type_ensure (SL_TYPE_KIND_SWITCH);
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("summary-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, panel);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, durations);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, key_bar);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, kind_switch);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, outermost);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, flat);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, coverage);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, row_name);
  gtk_widget_class_bind_template_child (widget_class, SlSummaryPane, histogram);
  gtk_widget_class_bind_template_callback (widget_class, sl_pane_invalidate);
  gtk_widget_class_bind_template_callback (widget_class, on_outermost_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
}

static void
sl_summary_pane_init (SlSummaryPane *self)
{
  self->toggles = g_ptr_array_new_with_free_func (g_free);
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_table_pane_add_panel (SL_TABLE_PANE (self), self->panel);
}

GtkWidget *
sl_summary_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_SUMMARY_PANE, document);
}
