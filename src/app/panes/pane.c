#include "app/panes/pane.h"

#include "model/format.h"
#include "query/filter/filter.h"

enum
{
  NARROW_WIDTH = 900,
  PART_GROWTH = 8,
};

typedef struct
{
  SlDocument *document;
  SlRunner *runner;
  SlView *compared_as; /* the view when it last compared in another way, if the pane follows that */
  gboolean stale;
  SlScope *whole, *part; /* the document's scope, and what of it was last given out */
  uint64_t n_parts;      /* of that size in the whole */
  double share;          /* of the whole, in the last result */
  uint64_t next_n_parts; /* for the refresh that is due, or 0 to start with a small part */
  guint idle, adapt_idle;
} SlPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SlPane, sl_pane, ADW_TYPE_BIN)

static gboolean
refresh_now (gpointer data)
{
  SlPane *self = data;
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  priv->idle = 0;
  priv->stale = FALSE;
  SL_PANE_GET_CLASS (self)->refresh (self, priv->document);
  return G_SOURCE_REMOVE;
}

/* One change often comes as several signals, so the refresh waits for the main loop. */
static void
queue_refresh (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  if (priv->stale && !priv->idle && gtk_widget_get_mapped (GTK_WIDGET (self)))
    priv->idle = g_idle_add_full (G_PRIORITY_HIGH_IDLE, refresh_now, self, NULL);
}

void
sl_pane_invalidate (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  if (!priv->runner)
    return;
  sl_runner_cancel (priv->runner);
  priv->next_n_parts = 0;
  priv->stale = TRUE;
  queue_refresh (self);
}

void
sl_pane_redo (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);
  uint64_t n_parts = priv->stale ? priv->next_n_parts : priv->n_parts;

  sl_pane_invalidate (self);
  priv->next_n_parts = n_parts;
}

void
sl_pane_follow (SlPane *self, const char *signal)
{
  g_signal_connect_object (sl_pane_get_document (self), signal, G_CALLBACK (sl_pane_invalidate), self,
                           G_CONNECT_SWAPPED);
}

static void
check_comparison (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  if (!priv->document || sl_view_same_comparison (priv->compared_as, sl_document_get_view (priv->document)))
    return;
  sl_view_free (priv->compared_as);
  priv->compared_as = sl_view_copy (sl_document_get_view (priv->document));
  sl_pane_redo (self);
}

void
sl_pane_follow_comparison (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  priv->compared_as = sl_view_copy (sl_document_get_view (priv->document));
  g_signal_connect_object (priv->document, "view-changed", G_CALLBACK (check_comparison), self, G_CONNECT_SWAPPED);
}

void
sl_pane_start (SlPane *self, const SlWork *work, gpointer data)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  sl_runner_start (priv->runner, work, data);
}

static uint64_t
count_first_parts (const SlScope *scope)
{
  uint64_t n_parts = 1,
           size = sl_trace_n_spans (scope->trace) / PART_GROWTH < sl_quick_spans () ? 0 : sl_scope_size (scope);

  while (size / (n_parts * PART_GROWTH) >= sl_quick_spans ())
    n_parts *= PART_GROWTH;
  return n_parts;
}

SlScope *
sl_pane_next_scope (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);
  SlScope *whole = sl_document_get_scope (priv->document);

  if (whole == priv->whole && priv->next_n_parts == priv->n_parts)
    return priv->part;
  priv->n_parts = whole == priv->whole && priv->next_n_parts > 0 ? priv->next_n_parts : count_first_parts (whole);
  sl_clear_later (&priv->whole, sl_scope_unref);
  sl_clear_later (&priv->part, sl_scope_unref);
  priv->whole = sl_scope_ref (whole);
  priv->part = priv->n_parts > 1 ? sl_scope_until (
                   whole, whole->range.from + (whole->range.to - whole->range.from) / (int64_t) priv->n_parts)
                                 : sl_scope_ref (whole);
  return priv->part;
}

SlScope *
sl_pane_whole_scope (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  sl_clear_later (&priv->whole, sl_scope_unref);
  priv->n_parts = 1;
  return sl_document_get_scope (priv->document);
}

double
sl_pane_get_share (SlPane *self)
{
  const SlPanePrivate *priv = sl_pane_get_instance_private (self);

  return priv->share;
}

void
sl_pane_go_on (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  priv->share = 1 / (double) MAX (priv->n_parts, 1);
  if (priv->n_parts <= 1)
    return;
  sl_pane_invalidate (self);
  priv->next_n_parts = priv->n_parts / PART_GROWTH;
}

gboolean
sl_pane_is_starting_over (SlPane *self)
{
  const SlPanePrivate *priv = sl_pane_get_instance_private (self);

  return priv->runner && sl_runner_is_busy (priv->runner) && (priv->next_n_parts == 0 || priv->share == 1);
}

gboolean
sl_pane_is_stale (SlPane *self)
{
  const SlPanePrivate *priv = sl_pane_get_instance_private (self);

  return priv->stale;
}

SlDocument *
sl_pane_get_document (SlPane *self)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  return priv->document;
}

char *
sl_pane_to_sql (SlPane *self)
{
  const SlPaneClass *klass = SL_PANE_GET_CLASS (self);

  return klass->to_sql ? klass->to_sql (self, sl_document_get_view (sl_pane_get_document (self))) : NULL;
}

gboolean
sl_pane_has_sql (SlPane *self)
{
  g_autofree char *sql = sl_pane_to_sql (self);

  return sql != NULL;
}

static void
add_track (GtkWidget *widget, const char *action, GVariant *pair)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (widget));
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));
  const char *key;
  const char *value;

  g_variant_get (pair, "(&s&s)", &key, &value);

  g_autofree char *filter = sl_filter_term (key, sl_text (value));
  g_autofree char *title = sl_format_line (sl_text (*value ? value : filter), 80);
  sl_view_add_track (view, title, filter, NULL, NULL);
  sl_document_set_view (document, view);
}

gboolean
sl_pane_is_narrow (SlPane *self)
{
  return gtk_widget_has_css_class (GTK_WIDGET (self), "narrow");
}

static gboolean
adapt_now (gpointer data)
{
  SlPane *self = data;
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  priv->adapt_idle = 0;
  if (gtk_widget_get_width (data) < NARROW_WIDTH)
    gtk_widget_add_css_class (data, "narrow");
  else
    gtk_widget_remove_css_class (data, "narrow");
  if (SL_PANE_GET_CLASS (self)->adapt)
    SL_PANE_GET_CLASS (self)->adapt (self);
  return G_SOURCE_REMOVE;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  GtkWidget *child = adw_bin_get_child (ADW_BIN (widget));

  return child ? gtk_widget_get_request_mode (child) : GTK_SIZE_REQUEST_CONSTANT_SIZE;
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural, int *minimum_baseline,
         int *natural_baseline)
{
  gtk_widget_measure (adw_bin_get_child (ADW_BIN (widget)), orientation, for_size, minimum, natural, minimum_baseline,
                      natural_baseline);
}

/* A bin's own layout does not tell of a new width. No widget may change during layout, so adapting waits. */
static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (SL_PANE (widget));

  gtk_widget_allocate (adw_bin_get_child (ADW_BIN (widget)), width, height, baseline, NULL);
  if ((width < NARROW_WIDTH) != sl_pane_is_narrow (SL_PANE (widget)) && !priv->adapt_idle)
    priv->adapt_idle = g_idle_add_full (G_PRIORITY_HIGH_IDLE, adapt_now, widget, NULL);
}

static void
sl_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sl_pane_parent_class)->map (widget);
  queue_refresh (SL_PANE (widget));
}

static void
sl_pane_unmap (GtkWidget *widget)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (SL_PANE (widget));

  GTK_WIDGET_CLASS (sl_pane_parent_class)->unmap (widget);
  g_clear_handle_id (&priv->idle, g_source_remove);
  if (priv->runner && sl_runner_is_busy (priv->runner))
    sl_pane_redo (SL_PANE (widget));
}

static void
sl_pane_dispose (GObject *object)
{
  SlPanePrivate *priv = sl_pane_get_instance_private (SL_PANE (object));

  g_clear_handle_id (&priv->idle, g_source_remove);
  g_clear_handle_id (&priv->adapt_idle, g_source_remove);
  g_clear_pointer (&priv->runner, sl_runner_free);
  G_OBJECT_CLASS (sl_pane_parent_class)->dispose (object);
  sl_clear_later (&priv->whole, sl_scope_unref);
  sl_clear_later (&priv->part, sl_scope_unref);
  g_clear_pointer (&priv->compared_as, sl_view_free);
  g_clear_object (&priv->document);
}

static void
sl_pane_class_init (SlPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_pane_dispose;
  GTK_WIDGET_CLASS (klass)->map = sl_pane_map;
  GTK_WIDGET_CLASS (klass)->unmap = sl_pane_unmap;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "pane.add-track", "(ss)", add_track);
}

static void
sl_pane_init (SlPane *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self), gtk_custom_layout_new (get_request_mode, measure, allocate));
  gtk_widget_add_css_class (GTK_WIDGET (self), "lower-pane");
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
}

GtkWidget *
sl_pane_new (GType type, SlDocument *document)
{
  SlPane *self = g_object_new (type, NULL);
  SlPanePrivate *priv = sl_pane_get_instance_private (self);

  priv->document = g_object_ref (document);
  priv->runner = sl_document_new_runner (document, self);
  priv->stale = TRUE;
  priv->share = 1;
  SL_PANE_GET_CLASS (self)->attach (self, document);
  return GTK_WIDGET (self);
}
