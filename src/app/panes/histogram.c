#include "app/panes/histogram.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"

enum
{
  MIN_BARS_HEIGHT = 32,
  MIN_BAR_HEIGHT = 2, /* so that a lone slow span shows beside a million quick ones */
  MAX_BAR_WIDTH = 40,
};

struct _SlHistogram
{
  GtkWidget parent_instance;
  GtkWidget *bars[SL_HISTOGRAM_BINS];
  double shares[SL_HISTOGRAM_BINS];
  char *tips[SL_HISTOGRAM_BINS];
  int n_bins;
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
  uint64_t most = 1;

  self->n_bins = (int) bins->len;
  for (int i = 0; i < self->n_bins; i++)
    most = MAX (most, bin[i].count);
  for (int i = 0; i < SL_HISTOGRAM_BINS; i++)
    {
      g_free (self->tips[i]);
      self->tips[i] = i < self->n_bins ? describe_bin (trace, &bin[i]) : NULL;
      self->shares[i] = i < self->n_bins ? (double) bin[i].count / (double) most : 0;
      gtk_widget_set_visible (self->bars[i], self->shares[i] > 0);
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
      GtkRequisition least;

      gtk_widget_get_preferred_size (self->bars[i], &least, NULL);
      gtk_widget_size_allocate (self->bars[i],
                                &(GtkAllocation){ left + (room - wide) / 2, height - axis - tall, wide, tall }, -1);
    }
}

static gboolean
sl_histogram_query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  SlHistogram *self = SL_HISTOGRAM (widget);
  int bin = x * self->n_bins / MAX (gtk_widget_get_width (widget), 1);

  if (bin < 0 || bin >= self->n_bins)
    return FALSE;
  gtk_tooltip_set_text (tooltip, self->tips[bin]);
  return TRUE;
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
  g_clear_pointer (&self->axis, gtk_widget_unparent);
  G_OBJECT_CLASS (sl_histogram_parent_class)->dispose (object);
}

static void
sl_histogram_class_init (SlHistogramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_histogram_dispose;
  widget_class->measure = sl_histogram_measure;
  widget_class->size_allocate = sl_histogram_size_allocate;
  widget_class->query_tooltip = sl_histogram_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "histogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sl_histogram_init (SlHistogram *self)
{
  for (int i = 0; i < SL_HISTOGRAM_BINS; i++)
    {
      self->bars[i] = g_object_new (GTK_TYPE_BOX, "css-name", "bar", "accessible-role", GTK_ACCESSIBLE_ROLE_NONE,
                                    "visible", FALSE, NULL);
      gtk_widget_set_parent (self->bars[i], GTK_WIDGET (self));
    }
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
