/* The Details pane: the selected span, or else the selected range or the whole trace. */
#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/panes/details/detail-row.h"
#include "app/panes/details/source-location.h"
#include "app/panes/pane.h"
#include "app/panes/panes.h"
#include "query/filter/filter.h"

enum
{
  ROWS_AT_ONCE = 18, /* further rows are made as a column is scrolled */
  /* In pixels, roughly. */
  LINE_HEIGHT = 24,
  LETTER_WIDTH = 9,
  TITLE_WIDTH = 150,
};

typedef struct
{
  GtkScrolledWindow *scroller;
  GtkBox *box;
  GtkSizeGroup *titles;
  GPtrArray *lines; /* of SlDetail, which the pane's details own */
  guint n_shown;
  size_t spare_chars; /* for each long value */
} Column;

#define SL_TYPE_DETAILS_PANE (sl_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlDetailsPane, sl_details_pane, SL, DETAILS_PANE, SlPane)

struct _SlDetailsPane
{
  SlPane parent_instance;
  GtkGrid *grid;
  Column columns[SL_DETAILS_COLUMNS];
  SlDetails *details;
  SlTrace *trace; /* that the details are of */
  SlRunner *opener;
  guint fill_idle;
};

G_DEFINE_FINAL_TYPE (SlDetailsPane, sl_details_pane, SL_TYPE_PANE)

static void
column_extend (Column *column)
{
  guint end = MIN (column->n_shown + ROWS_AT_ONCE, column->lines->len);

  for (; column->n_shown < end; column->n_shown++)
    gtk_box_append (column->box,
                    sl_detail_row_new (column->lines->pdata[column->n_shown], column->titles, column->spare_chars));
}

/* Takes `lines`. */
static void
column_show (Column *column, GPtrArray *lines, gboolean keep_place)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (column->scroller);
  double place = keep_place ? gtk_adjustment_get_value (adjustment) : 0;
  guint n_wanted = MIN (keep_place ? column->n_shown : 0, lines->len);

  g_clear_pointer (&column->lines, g_ptr_array_unref);
  g_clear_object (&column->titles);
  column->titles = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  column->box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  column->lines = lines;
  column->n_shown = 0;
  gtk_widget_add_css_class (GTK_WIDGET (column->box), "details-column");
  do
    column_extend (column);
  while (column->n_shown < n_wanted);
  gtk_scrolled_window_set_child (column->scroller, GTK_WIDGET (column->box));
  gtk_adjustment_set_value (adjustment, place);
}

/* Long values share the height that a column's lines leave. */
static size_t
find_spare_chars (SlDetailsPane *self, const GPtrArray *lines)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self)) / (sl_pane_is_narrow (SL_PANE (self)) ? 1 : SL_DETAILS_COLUMNS);
  int64_t spare_lines = gtk_widget_get_height (GTK_WIDGET (self)) / LINE_HEIGHT - (int64_t) lines->len;
  int64_t n_long = 0;

  for (guint i = 0; i < lines->len && spare_lines > 0; i++)
    n_long += sl_detail_is_long (lines->pdata[i]);
  return n_long > 0 ? (size_t) (spare_lines * MAX (width - TITLE_WIDTH, 0) / LETTER_WIDTH / n_long) : 0;
}

/* In a narrow pane the first column has the lines of all three. */
static void
show_details (SlDetailsPane *self, const SlDetails *details, gboolean keep_place)
{
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self->grid));
  gboolean stacked = sl_pane_is_narrow (SL_PANE (self));
  GPtrArray *lines[SL_DETAILS_COLUMNS];

  /* Keep the keyboard in its column when the link that has the focus goes. */
  if (focused)
    gtk_widget_grab_focus (stacked ? GTK_WIDGET (self->columns[0].scroller) : focused);
  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    {
      lines[i] = g_ptr_array_new ();
      for (guint line = 0; line < details->columns[i]->len; line++)
        g_ptr_array_add (lines[stacked ? 0 : i], &g_array_index (details->columns[i], SlDetail, line));
    }
  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    {
      self->columns[i].spare_chars = find_spare_chars (self, lines[i]);
      column_show (&self->columns[i], lines[i], keep_place);
      gtk_widget_set_visible (GTK_WIDGET (self->columns[i].scroller), i == 0 || !stacked);
    }
}

static void
sl_details_pane_adapt (SlPane *pane)
{
  SlDetailsPane *self = SL_DETAILS_PANE (pane);

  if (self->details)
    show_details (self, self->details, FALSE);
}

static gboolean
column_wants_rows (const Column *column)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (column->scroller);
  double ahead = gtk_adjustment_get_value (adjustment) + 1.5 * gtk_adjustment_get_page_size (adjustment);

  return column->lines && column->n_shown < column->lines->len && ahead >= gtk_adjustment_get_upper (adjustment);
}

static gboolean
fill_columns (gpointer data)
{
  SlDetailsPane *self = data;

  self->fill_idle = 0;
  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    if (column_wants_rows (&self->columns[i]))
      column_extend (&self->columns[i]);
  return G_SOURCE_REMOVE;
}

/* Adjustments change during layout, when no widget may be added. */
static void
queue_fill (SlDetailsPane *self)
{
  if (self->details && !self->fill_idle)
    self->fill_idle = g_idle_add (fill_columns, self);
}

typedef struct
{
  SlScope *scope;
  SlSpanRef span;
  gboolean is_range;
  char *note;
  SlDetails *details;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  sl_scope_unref (request->scope);
  g_free (request->note);
  g_clear_pointer (&request->details, sl_details_free);
  g_free (request);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->details = sl_details_new ();
  if (request->span == SL_NO_SPAN)
    return sl_details_describe_scope (request->details, request->scope, request->is_range, job, error);
  sl_details_describe_span (request->details, request->scope->trace, request->span);
  if (request->note)
    sl_details_add (request->details->columns[0], SL_DETAIL_VALUE, _ ("Note"), g_steal_pointer (&request->note));
  return sl_details_add_function (request->details->columns[0], request->scope->trace, request->span, job, error)
         && sl_details_add_samples (request->details->columns[2], request->scope->trace, request->span, job, error);
}

static void
request_done (gpointer owner, gpointer data)
{
  SlDetailsPane *self = owner;
  Request *request = data;

  show_details (self, request->details, self->trace != request->scope->trace);
  sl_clear_later (&self->trace, sl_trace_unref);
  self->trace = sl_trace_ref (request->scope->trace);

  SlDetails *old = self->details;
  self->details = request->details;
  request->details = old;
}

static void
sl_details_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free };
  Request *request = g_new0 (Request, 1);
  SlRange range;

  request->scope = sl_scope_ref (sl_document_get_scope (document));
  request->span = sl_document_get_selection (document);
  request->is_range = sl_document_get_range (document, &range);
  if (request->span != SL_NO_SPAN && sl_document_get_marks (document)->len > 0)
    {
      g_autoptr (GArray) one = sl_document_propose_mark (document, 0);
      request->note = g_strdup (sl_bookmark_at (one, 0)->note);
    }
  sl_pane_start (pane, &work, request);
}

static void
on_scope_changed (SlPane *pane, SlDocument *document)
{
  if (sl_document_get_selection (document) == SL_NO_SPAN)
    sl_pane_invalidate (pane);
}

static void
sl_details_pane_attach (SlPane *pane, SlDocument *document)
{
  SL_DETAILS_PANE (pane)->opener = sl_document_new_runner (document, document);
  sl_pane_follow (pane, "trace-changed");
  sl_pane_follow (pane, "selection-changed");
  sl_pane_follow (pane, "marks-changed");
  g_signal_connect_object (document, "scope-changed", G_CALLBACK (on_scope_changed), pane, G_CONNECT_SWAPPED);
}

static void
reveal (GtkWidget *widget, const char *action, GVariant *span)
{
  sl_document_reveal_span_of (sl_pane_get_document (SL_PANE (widget)), SL_DETAILS_PANE (widget)->trace,
                              g_variant_get_uint64 (span));
}

static void
narrow (GtkWidget *widget, const char *action, GVariant *term)
{
  sl_edit_keep_matching (sl_pane_get_document (SL_PANE (widget)), g_variant_get_string (term, NULL));
}

static void
open_source (GtkWidget *widget, const char *action, GVariant *location)
{
  sl_location_open (SL_DETAILS_PANE (widget)->opener, sl_pane_get_document (SL_PANE (widget)),
                    g_variant_get_string (location, NULL));
}

static void
copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlDetailsPane *self = SL_DETAILS_PANE (widget);
  g_autofree char *text = self->details ? sl_details_to_text (self->details) : NULL;

  if (text && sl_document_may_export (sl_pane_get_document (SL_PANE (self)), self->trace))
    gtk_widget_activate_action (widget, "win.copy-text", "s", text);
}

static void
sl_details_pane_dispose (GObject *object)
{
  SlDetailsPane *self = SL_DETAILS_PANE (object);
  SlDetails *details = g_steal_pointer (&self->details);

  g_clear_handle_id (&self->fill_idle, g_source_remove);
  g_clear_pointer (&self->opener, sl_runner_free);
  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    {
      g_clear_object (&self->columns[i].titles);
      g_clear_pointer (&self->columns[i].lines, g_ptr_array_unref);
    }
  G_OBJECT_CLASS (sl_details_pane_parent_class)->dispose (object);
  /* The rows point into it. */
  g_clear_pointer (&details, sl_details_free);
  sl_clear_later (&self->trace, sl_trace_unref);
}

static void
sl_details_pane_class_init (SlDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_details_pane_dispose;
  SL_PANE_CLASS (klass)->attach = sl_details_pane_attach;
  SL_PANE_CLASS (klass)->adapt = sl_details_pane_adapt;
  SL_PANE_CLASS (klass)->refresh = sl_details_pane_refresh;
  gtk_widget_class_install_action (widget_class, "details.reveal", "t", reveal);
  gtk_widget_class_install_action (widget_class, "details.narrow", "s", narrow);
  gtk_widget_class_install_action (widget_class, "details.open-source", "s", open_source);
  gtk_widget_class_install_action (widget_class, "pane.copy", NULL, copy);
}

static void
sl_details_pane_init (SlDetailsPane *self)
{
  static const int tenths_of_width[SL_DETAILS_COLUMNS] = { 3, 4, 3 };

  self->grid = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, "row-homogeneous", TRUE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->grid));
  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    {
      GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (gtk_scrolled_window_new ());
      GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (scroller);

      if (i > 0)
        gtk_widget_add_css_class (GTK_WIDGET (scroller), "divided");
      g_signal_connect_object (adjustment, "changed", G_CALLBACK (queue_fill), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (queue_fill), self, G_CONNECT_SWAPPED);
      gtk_grid_attach_next_to (self->grid, GTK_WIDGET (scroller), NULL, GTK_POS_RIGHT, tenths_of_width[i], 1);
      self->columns[i].scroller = scroller;
    }
}

GtkWidget *
sl_details_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_DETAILS_PANE, document);
}
