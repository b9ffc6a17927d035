/* The Compare pane: what changed since the baseline, in spans or in counters.
 *
 * The filter and the range apply to both runs. Selected tracks are those of one run, so they are not followed. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/panes/key-bar.h"
#include "app/panes/panes.h"
#include "app/panes/table-pane.h"
#include "model/format.h"
#include "query/aggregate/diff.h"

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
};

G_DEFINE_FINAL_TYPE (SlComparePane, sl_compare_pane, SL_TYPE_TABLE_PANE)

typedef struct
{
  SlTrace *baseline;
  SlScope *matches;
  SlView *view;
  Show show;
  SlDiffTotals totals;
  SlTable *table;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->table, sl_table_unref);
  sl_trace_unref (request->baseline);
  sl_scope_unref (request->matches);
  sl_view_free (request->view);
  g_free (request);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;
  const char *const *keys = (const char *const *) request->view->by;
  const char *status = shows[request->show].status;
  g_autoptr (SlScope) after = sl_scope_narrow (request->matches, request->view->range, NULL, 0);
  g_autoptr (SlScope) before = sl_scope_new_for_view (request->baseline, request->view, job, error);

  if (!before)
    return FALSE;

  g_autoptr (SlTable) table = request->show == SHOW_COUNTERS
                                  ? sl_counter_diff_table_new (before, after, job, error)
                                  : sl_diff_table_new (before, after, keys, &request->totals, job, error);
  if (table)
    request->table = status ? sl_table_where (table, "status", status) : sl_table_ref (table);
  return table != NULL;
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
    .table = request->table,
    .when_empty = _ (shows[request->show].when_empty),
    .advice = _ ("The filter and the selected range apply to both runs."),
  };

  gtk_widget_set_visible (self->totals, request->show != SHOW_COUNTERS);
  gtk_widget_set_sensitive (GTK_WIDGET (self->key_bar), request->show != SHOW_COUNTERS);
  show_totals (self, request->matches->trace, request->totals);
  sl_table_pane_show (owner, &content);
}

static void
show_baseline (SlComparePane *self, SlDocument *document)
{
  g_autofree char *title = sl_paths_title (sl_document_get_baseline_paths (document));
  g_autofree char *text = g_strdup_printf (_ ("Compared with %s"), title);

  gtk_label_set_text (self->baseline, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->baseline), text);
  gtk_widget_set_visible (GTK_WIDGET (self->buttons[SHOW_COUNTERS]),
                          sl_document_get_trace (document)->counters.len > 0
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
  request->baseline = sl_trace_ref (sl_document_get_baseline (document));
  request->matches = sl_scope_ref (sl_document_get_matches (document));
  request->view = sl_view_copy (sl_document_get_view (document));
  request->view->range = sl_excerpt_cut (request->matches->trace->excerpt, request->view->range);
  /* The view may have a newer filter than the matches have. */
  sl_view_set (&request->view->filter, request->matches->filter);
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

static void
sl_compare_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_key_bar_set_document (SL_COMPARE_PANE (pane)->key_bar, document);
  sl_pane_follow (pane, "scope-changed");
  sl_pane_follow (pane, "baseline-changed");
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

  SL_PANE_CLASS (klass)->attach = sl_compare_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_compare_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_compare_pane_add_options;

  g_type_ensure (SL_TYPE_KEY_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("compare-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, panel);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, totals);
  gtk_widget_class_bind_template_child (widget_class, SlComparePane, key_bar);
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
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_table_pane_add_panel (SL_TABLE_PANE (self), self->panel);
  for (Show show = 0; show < N_SHOWS; show++)
    {
      self->buttons[show] = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (shows[show].label), "hexpand", TRUE,
                                          "group", self->buttons[SHOW_ALL], "active", show == SHOW_ALL, NULL);
      g_signal_connect_swapped (self->buttons[show], "toggled", G_CALLBACK (sl_pane_invalidate), self);
      gtk_box_append (self->choices, GTK_WIDGET (self->buttons[show]));
    }
}

GtkWidget *
sl_compare_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_COMPARE_PANE, document);
}
