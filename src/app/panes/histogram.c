#include "app/panes/histogram.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"

enum
{
  MIN_BARS_HEIGHT = 32,
  MIN_BAR_HEIGHT = 2, /* so that a lone slow span shows beside a million quick ones */
  MAX_BAR_WIDTH = 40,
  MOST_DOTS = 12,
  DOT_SIZE = 8,
};

struct _SlHistogram
{
  GtkWidget parent_instance;
  GtkWidget *bars[SL_HISTOGRAM_BINS];
  double shares[SL_HISTOGRAM_BINS];
  char *tips[SL_HISTOGRAM_BINS];
  SlBin bins[SL_HISTOGRAM_BINS];
  int n_bins;
  GtkWidget *dots[MOST_DOTS];
  GtkWidget *pick; /* behind the bins that are being dragged over */
  int first_picked, last_picked;
  GtkWidget *axis;
  GtkLabel *shortest, *only, *longest;
};

G_DEFINE_FINAL_TYPE (SlHistogram, sl_histogram, GTK_TYPE_WIDGET)

static void
show_time (GtkLabel *label, const SlTrace *trace, int64_t time)
{
  g_autofree char *text = sl_format_time (trace, time);

  gtk_label_set_text (label, text);
}

static char *
describe_bin (const SlTrace *trace, const SlBin *bin)
{
  g_autofree char *from = sl_format_time (trace, bin->from);
  g_autofree char *to = sl_format_time (trace, bin->to);
  g_autofree char *count = sl_format_count ((int64_t) bin->count);

  if (bin->from == bin->to)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s span of %s", "%s spans of %s", bin->count), count, from);
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s span from %s to %s", "%s spans from %s to %s", bin->count),
                          count, from, to);
}

void
sl_histogram_show (SlHistogram *self, const SlTrace *trace, const GArray *bins)
{
  const SlBin *bin = &g_array_index (bins, SlBin, 0);
  uint64_t most = 1, all = 0;

  self->n_bins = (int) bins->len;
  for (int i = 0; i < self->n_bins; i++)
    {
      self->bins[i] = bin[i];
      most = MAX (most, bin[i].count);
      all += bin[i].count;
    }
  for (uint64_t i = 0; i < MOST_DOTS; i++)
    gtk_widget_set_visible (self->dots[i], all <= MOST_DOTS && i < all);
  for (int i = 0; i < SL_HISTOGRAM_BINS; i++)
    {
      g_free (self->tips[i]);
      self->tips[i] = i < self->n_bins ? describe_bin (trace, &bin[i]) : NULL;
      self->shares[i] = i < self->n_bins ? (double) bin[i].count / (double) most : 0;
      gtk_widget_set_visible (self->bars[i], self->shares[i] > 0 && all > MOST_DOTS);
    }
  show_time (self->shortest, trace, bin[0].from);
  show_time (self->longest, trace, bin[self->n_bins - 1].to);

  /* With one duration there is no axis. */
  gboolean alike = bin[0].from == bin[self->n_bins - 1].to;
  gtk_label_set_text (self->only, alike ? self->tips[0] : "");
  gtk_widget_set_visible (GTK_WIDGET (self->shortest), !alike);
  gtk_widget_set_visible (GTK_WIDGET (self->longest), !alike);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
sl_histogram_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                      int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (SL_HISTOGRAM (widget)->axis, orientation, -1, minimum, NULL, NULL, NULL);
  *minimum += orientation == GTK_ORIENTATION_VERTICAL ? MIN_BARS_HEIGHT : 0;
  *natural = *minimum;
}

static void
place (GtkWidget *shape, GtkAllocation area)
{
  GtkRequisition least;

  gtk_widget_get_preferred_size (shape, &least, NULL);
  gtk_widget_size_allocate (shape, &area, -1);
}

/* Those of a bin are piled up, closer where they would not fit. */
static void
place_dots (SlHistogram *self, int width, int height)
{
  for (int i = 0, dot = 0; i < self->n_bins; i++)
    for (int level = 0, n = (int) MIN (self->bins[i].count, MOST_DOTS); level < n && dot < MOST_DOTS; level++)
      place (self->dots[dot++],
             (GtkAllocation){ CLAMP ((2 * i + 1) * width / (2 * self->n_bins) - DOT_SIZE / 2, 0, width - DOT_SIZE),
                              height - DOT_SIZE - 2 - level * MIN (DOT_SIZE + 1, (height - DOT_SIZE) / n), DOT_SIZE,
                              DOT_SIZE });
}

static void
sl_histogram_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlHistogram *self = SL_HISTOGRAM (widget);
  int axis;

  gtk_widget_measure (self->axis, GTK_ORIENTATION_VERTICAL, -1, &axis, NULL, NULL, NULL);
  gtk_widget_size_allocate (self->axis, &(GtkAllocation){ 0, height - axis, width, axis }, -1);
  for (int i = 0; i < self->n_bins; i++)
    {
      int left = i * width / self->n_bins;
      int room = (i + 1) * width / self->n_bins - left;
      int wide = CLAMP (room - 1, 1, MAX_BAR_WIDTH);
      int tall = MAX ((int) (self->shares[i] * (height - axis)), MIN_BAR_HEIGHT);
      place (self->bars[i], (GtkAllocation){ left + (room - wide) / 2, height - axis - tall, wide, tall });
    }
  place_dots (self, width, height - axis);
  if (self->n_bins > 0)
    place (self->pick,
           (GtkAllocation){ self->first_picked * width / self->n_bins, 0,
                            (self->last_picked + 1 - self->first_picked) * width / self->n_bins, height - axis });
}

static gboolean
sl_histogram_query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  SlHistogram *self = SL_HISTOGRAM (widget);
  int bin = x * self->n_bins / MAX (gtk_widget_get_width (widget), 1);

  if (bin < 0 || bin >= self->n_bins)
    return FALSE;
  g_autofree char *text = g_strjoin ("\n", self->tips[bin], _ ("Click or drag to list them"), NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static int
bin_at (SlHistogram *self, double x)
{
  int bin = (int) (x * self->n_bins / MAX (gtk_widget_get_width (GTK_WIDGET (self)), 1));

  return MAX (MIN (bin, self->n_bins - 1), 0);
}

static void
on_drag (SlHistogram *self, double across, double down, GtkGestureDrag *drag)
{
  double x, y;

  gtk_gesture_drag_get_start_point (drag, &x, &y);
  self->first_picked = bin_at (self, MIN (x, x + across));
  self->last_picked = bin_at (self, MAX (x, x + across));
  gtk_widget_set_visible (self->pick, TRUE);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
on_drag_end (SlHistogram *self, double across, double down, GtkGestureDrag *drag)
{
  uint64_t count = 0;

  on_drag (self, across, down, drag);
  gtk_widget_set_visible (self->pick, FALSE);
  for (int i = self->first_picked; i <= self->last_picked && i < self->n_bins; i++)
    count += self->bins[i].count;
  if (count > 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    g_signal_emit_by_name (
        self, "picked", (gint64) (self->first_picked > 0 ? self->bins[self->first_picked].from : 0),
        (gint64) (self->last_picked + 1 < self->n_bins ? self->bins[self->last_picked].to : INT64_MAX));
}

static GtkWidget *
add_shape (SlHistogram *self, const char *css_name)
{
  GtkWidget *shape = g_object_new (GTK_TYPE_BOX, "css-name", css_name, "accessible-role", GTK_ACCESSIBLE_ROLE_NONE,
                                   "visible", FALSE, NULL);

  gtk_widget_set_parent (shape, GTK_WIDGET (self));
  return shape;
}

static void
sl_histogram_dispose (GObject *object)
{
  SlHistogram *self = SL_HISTOGRAM (object);

  for (int i = 0; i < SL_HISTOGRAM_BINS; i++)
    {
      g_clear_pointer (&self->bars[i], gtk_widget_unparent);
      g_clear_pointer (&self->tips[i], g_free);
    }
  for (int i = 0; i < MOST_DOTS; i++)
    g_clear_pointer (&self->dots[i], gtk_widget_unparent);
  g_clear_pointer (&self->pick, gtk_widget_unparent);
  g_clear_pointer (&self->axis, gtk_widget_unparent);
  G_OBJECT_CLASS (sl_histogram_parent_class)->dispose (object);
}

static void
sl_histogram_class_init (SlHistogramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_histogram_dispose;
  g_signal_new ("picked", SL_TYPE_HISTOGRAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT64,
                G_TYPE_INT64);
  widget_class->measure = sl_histogram_measure;
  widget_class->size_allocate = sl_histogram_size_allocate;
  widget_class->query_tooltip = sl_histogram_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "histogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sl_histogram_init (SlHistogram *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  self->pick = add_shape (self, "pick");
  for (int i = 0; i < SL_HISTOGRAM_BINS; i++)
    self->bars[i] = add_shape (self, "bar");
  for (int i = 0; i < MOST_DOTS; i++)
    self->dots[i] = add_shape (self, "dot");
  self->shortest = GTK_LABEL (gtk_label_new (NULL));
  self->longest = GTK_LABEL (gtk_label_new (NULL));
  self->only = GTK_LABEL (gtk_label_new (NULL));
  self->axis = gtk_center_box_new ();
  gtk_center_box_set_center_widget (GTK_CENTER_BOX (self->axis), GTK_WIDGET (self->only));
  gtk_center_box_set_start_widget (GTK_CENTER_BOX (self->axis), GTK_WIDGET (self->shortest));
  gtk_center_box_set_end_widget (GTK_CENTER_BOX (self->axis), GTK_WIDGET (self->longest));
  gtk_widget_set_css_classes (self->axis, (const char *[]){ "axis", "caption", "dim-label", "numeric", NULL });
  gtk_widget_set_parent (self->axis, GTK_WIDGET (self));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
