/* The Compare pane: the changes of the summary or of the counters since the baseline. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/document/view-edits.h"
#include "app/panes/key-bar.h"
#include "app/panes/panes.h"
#include "app/panes/run-pair.h"
#include "app/panes/table-pane.h"
#include "app/widgets/kind-switch.h"
#include "model/format.h"
#include "query/compare/diff.h"
#include "query/report/report.h"

typedef enum
{
  SHOW_ALL,
  SHOW_NEW,
  SHOW_GONE,
  SHOW_COUNTERS,
  N_SHOWS,
} Show;

static const struct
{
  const char *label, *status, *when_empty;
} shows[N_SHOWS] = {
  [SHOW_ALL] = { N_ ("All"), NULL, N_ ("No Spans in Either Run") },
  [SHOW_NEW] = { N_ ("New"), "new", N_ ("Nothing Is New") },
  [SHOW_GONE] = { N_ ("Gone"), "gone", N_ ("Nothing Is Gone") },
  [SHOW_COUNTERS] = { N_ ("Counters"), NULL, N_ ("No Counters in Either Run") },
};

#define SL_TYPE_COMPARE_PANE (sl_compare_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlComparePane, sl_compare_pane, SL, COMPARE_PANE, SlTablePane)

struct _SlComparePane
{
  SlTablePane parent_instance;
  GtkWidget *panel, *totals;
  SlKeyBar *key_bar;
  GtkBox *choices;
  GtkLabel *baseline, *before, *after, *change;
  GtkToggleButton *buttons[N_SHOWS];
  SlKindSwitch *kind_switch;
  GPtrArray *expanded; /* the paths of rows */
  gboolean was_toggled, is_updating;
};

G_DEFINE_FINAL_TYPE (SlComparePane, sl_compare_pane, SL_TYPE_TABLE_PANE)

typedef struct
{
  SlRunPair runs;
  Show show;
  SlDiffTotals totals;
  SlComparison comparison;
  uint32_t kinds;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  sl_comparison_clear (&request->comparison);
  sl_run_pair_clear (&request->runs);
  g_free (request);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;
  SlRunPair *runs = &request->runs;

  if (!sl_run_pair_find_scopes (runs, job, error))
    return FALSE;
  if (request->show == SHOW_COUNTERS)
    return (request->comparison.table = sl_counter_diff_table_new (runs->before, runs->after, job, error)) != NULL;
  request->kinds = sl_scope_kinds (runs->before) | sl_scope_kinds (runs->after);
  return sl_diff_comparison_init (&request->comparison, runs->before, runs->after, runs->view, runs->expanded,
                                  &request->totals, job, error);
}

static void
show_totals (SlComparePane *self, const SlTrace *trace, SlDiffTotals totals)
{
  double growth = sl_diff_growth (totals);
  g_autofree char *before = sl_format_time (trace, totals.before);
  g_autofree char *after = sl_format_time (trace, totals.after);
  g_autofree char *change = sl_format_change (trace, totals.after - totals.before);
  g_autofree char *percent = isfinite (growth) ? sl_format_percent (growth) : NULL;
  g_autofree char *both = percent ? g_strdup_printf ("%s  (%s%s)", change, growth > 0 ? "+" : "", percent) : NULL;

  gtk_label_set_text (self->before, before);
  gtk_label_set_text (self->after, after);
  gtk_label_set_text (self->change, both ? both : change);
}

static void
request_done (gpointer owner, gpointer data)
{
  SlComparePane *self = owner;
  const Request *request = data;
  SlTableContent content = {
    .name = "diff",
    .table = request->comparison.table,
    .branches = request->comparison.branches,
    .context = request->comparison.paths,
    .footer = request->comparison.branches ? sl_report_describe_changes (request->comparison.table) : NULL,
    .keep_place = self->was_toggled,
    .when_empty = _ (shows[request->show].when_empty),
    .advice = _ ("The filter and the selected range apply to both runs."),
  };

  gtk_widget_set_visible (self->totals, request->show != SHOW_COUNTERS);
  gtk_widget_set_sensitive (GTK_WIDGET (self->key_bar), request->show != SHOW_COUNTERS);
  self->was_toggled = FALSE;
  sl_kind_switch_show (self->kind_switch, request->kinds, request->runs.view->kind);
  show_totals (self,
               sl_trace_units (request->runs.matches->trace, sl_choose_kind (request->kinds, request->runs.view->kind)),
               request->totals);
  sl_table_pane_show (owner, &content);
}

static void
show_baseline (SlComparePane *self, SlDocument *document)
{
  g_autofree char *title = sl_document_describe_baseline (document);
  g_autofree char *text = g_strdup_printf (_ ("Compared with %s"), title);

  gtk_label_set_text (self->baseline, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->baseline), text);
  gtk_widget_set_visible (GTK_WIDGET (self->buttons[SHOW_COUNTERS]),
                          sl_trace_plain (sl_document_get_trace (document))->counters.len > 0
                              || sl_document_get_baseline (document)->counters.len > 0);
}

static void
sl_compare_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  SlComparePane *self = SL_COMPARE_PANE (pane);

  if (!sl_document_get_baseline (document))
    return;
  show_baseline (self, document);

  Request *request = g_new0 (Request, 1);
  request->runs = sl_run_pair_new (document, self->expanded);
  for (Show show = 0; show < N_SHOWS; show++)
    if (gtk_toggle_button_get_active (self->buttons[show]) && gtk_widget_get_visible (GTK_WIDGET (self->buttons[show])))
      request->show = show;
  sl_pane_start (pane, &work, request);
}

/* The old table would keep the old baseline in memory. */
static void
drop_table (SlTablePane *pane)
{
  g_autoptr (SlTable) empty = sl_table_new (NULL, &(SlColumn){ "name", NULL, SL_COLUMN_KEY }, 1);

  sl_table_pane_show (
      pane, &(SlTableContent){ .name = "diff", .table = empty, .when_empty = _ ("Comparing…"), .advice = "" });
}

/* New and Gone are the view's, so that the Report pane and the commands have them too. */
static void
on_choice (SlComparePane *self, GtkToggleButton *button)
{
  for (Show show = 0; show < N_SHOWS && !self->is_updating; show++)
    if (button == self->buttons[show] && gtk_toggle_button_get_active (button))
      sl_edit_status (sl_pane_get_document (SL_PANE (self)), shows[show].status);
  sl_pane_invalidate (SL_PANE (self));
}

static void
show_choice (SlComparePane *self)
{
  const char *status = sl_document_get_view (sl_pane_get_document (SL_PANE (self)))->status;

  if (!status && gtk_toggle_button_get_active (self->buttons[SHOW_COUNTERS]))
    return;
  self->is_updating = TRUE;
  for (Show show = 0; show < SHOW_COUNTERS; show++)
    if (g_strcmp0 (shows[show].status, status) == 0)
      gtk_toggle_button_set_active (self->buttons[show], TRUE);
  self->is_updating = FALSE;
}

static void
sl_compare_pane_toggled (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *paths)
{
  SlComparePane *self = SL_COMPARE_PANE (pane);
  g_autofree char *path = sl_comparison_row_path (paths, row);

  sl_view_list_set (self->expanded, path, !row->expanded);
  self->was_toggled = TRUE;
  sl_pane_redo (SL_PANE (pane));
}

static void
sl_compare_pane_finalize (GObject *object)
{
  g_ptr_array_unref (SL_COMPARE_PANE (object)->expanded);
  G_OBJECT_CLASS (sl_compare_pane_parent_class)->finalize (object);
}

static void
sl_compare_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_key_bar_set_document (SL_COMPARE_PANE (pane)->key_bar, document);
  sl_pane_follow (pane, "scope-changed");
  sl_pane_follow (pane, "baseline-changed");
  sl_pane_follow_comparison (pane);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (show_choice), pane, G_CONNECT_SWAPPED);
  show_choice (SL_COMPARE_PANE (pane));
  g_signal_connect_object (document, "baseline-changed", G_CALLBACK (drop_table), pane, G_CONNECT_SWAPPED);
}

static void
sl_compare_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  if (gtk_toggle_button_get_active (SL_COMPARE_PANE (pane)->buttons[SHOW_COUNTERS]))
    g_strv_builder_add (options, "--counters");
  SL_PANE_CLASS (sl_compare_pane_parent_class)->add_options (pane, options);
}

static void
sl_compare_pane_class_init (SlComparePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_compare_pane_finalize;
  SL_TABLE_PANE_CLASS (klass)->toggled = sl_compare_pane_toggled;
  SL_PANE_CLASS (klass)->attach = sl_compare_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_compare_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_compare_pane_add_options;

  g_type_ensure (SL_TYPE_KEY_BAR);
  g_type_ensure (SL_TYPE_KIND_SWITCH);
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("compare-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, panel);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, totals);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, key_bar);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, kind_switch);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, choices);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, baseline);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, before);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, after);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, change);
  gtk_widget_class_bind_template_callback (widget_class, sl_pane_invalidate);
}

static void
sl_compare_pane_init (SlComparePane *self)
{
  self->expanded = g_ptr_array_new_with_free_func (g_free);
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_table_pane_add_panel (SL_TABLE_PANE (self), self->panel);
  for (Show show = 0; show < N_SHOWS; show++)
    {
      self->buttons[show] = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (shows[show].label), "hexpand", TRUE,
                                          "group", self->buttons[SHOW_ALL], "active", show == SHOW_ALL, NULL);
      g_signal_connect_swapped (self->buttons[show], "toggled", G_CALLBACK (on_choice), self);
      gtk_box_append (self->choices, GTK_WIDGET (self->buttons[show]));
    }
}

GtkWidget *
sl_compare_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_COMPARE_PANE, document);
}
