#include "app/widgets/progress.h"

#include <glib/gi18n-lib.h>

enum
{
  POLL_MS = 150,
};

struct _SlProgress
{
  AdwBin parent_instance;
  GtkOverlay *overlay;
  GtkWidget *card;
  GtkLabel *label;
  GtkButton *button;
  GtkProgressBar *thin_bar, *card_bar, *other_bar;
  SlActivity *activity;
  guint poll;
};

enum
{
  PROP_CONTENT = 1,
};

G_DEFINE_FINAL_TYPE (SlProgress, sl_progress, ADW_TYPE_BIN)

static gboolean
poll_activity (gpointer data)
{
  SlProgress *self = data;
  const char *label = sl_activity_get_label (self->activity);
  double fraction = sl_activity_get_fraction (self->activity);
  GtkProgressBar *bar = label ? self->card_bar : self->other_bar ? self->other_bar : self->thin_bar;

  gtk_widget_set_visible (self->card, bar == self->card_bar);
  gtk_widget_set_visible (GTK_WIDGET (self->thin_bar), bar == self->thin_bar);
  if (label)
    gtk_label_set_text (self->label, label);
  gtk_button_set_label (self->button, sl_activity_can_stop (self->activity) ? _ ("_Stop") : _ ("_Cancel"));
  if (fraction < 0)
    gtk_progress_bar_pulse (bar);
  else
    gtk_progress_bar_set_fraction (bar, fraction);
  return G_SOURCE_CONTINUE;
}

/* Setting a fraction also stops a bar that pulses. */
static void
reset_bar (GtkProgressBar *bar)
{
  if (bar)
    gtk_progress_bar_set_fraction (bar, 0);
}

static void
on_activity_changed (SlProgress *self)
{
  if (!self->activity)
    return;
  if (!sl_activity_get_label (self->activity))
    gtk_widget_set_visible (self->card, FALSE);
  if (sl_activity_is_busy (self->activity))
    {
      if (self->poll == 0)
        self->poll = g_timeout_add (POLL_MS, poll_activity, self);
      return;
    }
  g_clear_handle_id (&self->poll, g_source_remove);
  gtk_widget_set_visible (GTK_WIDGET (self->thin_bar), FALSE);
  reset_bar (self->thin_bar);
  reset_bar (self->card_bar);
}

static void
sl_progress_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gtk_overlay_set_child (SL_PROGRESS (object)->overlay, g_value_get_object (value));
}

static void
sl_progress_dispose (GObject *object)
{
  SlProgress *self = SL_PROGRESS (object);

  g_clear_handle_id (&self->poll, g_source_remove);
  g_clear_object (&self->activity);
  G_OBJECT_CLASS (sl_progress_parent_class)->dispose (object);
}

static void
sl_progress_class_init (SlProgressClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sl_progress_set_property;
  object_class->dispose = sl_progress_dispose;
  g_object_class_install_property (object_class, PROP_CONTENT,
                                   g_param_spec_object ("content", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/progress.ui");
  gtk_widget_class_bind_template_child (widget_class, SlProgress, overlay);
  gtk_widget_class_bind_template_child (widget_class, SlProgress, card);
  gtk_widget_class_bind_template_child (widget_class, SlProgress, label);
  gtk_widget_class_bind_template_child (widget_class, SlProgress, button);
  gtk_widget_class_bind_template_child (widget_class, SlProgress, thin_bar);
  gtk_widget_class_bind_template_child (widget_class, SlProgress, card_bar);
}

static void
sl_progress_init (SlProgress *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sl_progress_follow (SlProgress *self, SlActivity *activity)
{
  self->activity = g_object_ref (activity);
  g_signal_connect_object (activity, "changed", G_CALLBACK (on_activity_changed), self, G_CONNECT_SWAPPED);
}

void
sl_progress_redirect (SlProgress *self, GtkProgressBar *bar)
{
  reset_bar (self->other_bar);
  self->other_bar = bar;
}
