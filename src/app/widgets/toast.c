#include "app/widgets/toast.h"

#include "model/format.h"

enum
{
  MAX_CHARS = 400,
  LEAST_SECONDS = 3,
  CHARS_PER_SECOND = 20,
};

struct _SlToast
{
  AdwBin parent_instance;
  GtkRevealer *revealer;
  GtkLabel *label;
  GtkEventControllerMotion *motion;

  guint timer;
};

G_DEFINE_FINAL_TYPE (SlToast, sl_toast, ADW_TYPE_BIN)

/* A message stays while the pointer is on it. */
static gboolean
on_time_up (gpointer data)
{
  SlToast *self = data;

  if (gtk_event_controller_motion_contains_pointer (self->motion))
    return G_SOURCE_CONTINUE;
  self->timer = 0;
  sl_toast_dismiss (self);
  return G_SOURCE_REMOVE;
}

void
sl_toast_show (SlToast *self, const char *text)
{
  g_autofree char *line = sl_format_line (sl_text (text), MAX_CHARS);
  uint32_t seconds = LEAST_SECONDS + (uint32_t) g_utf8_strlen (line, -1) / CHARS_PER_SECOND;

  gtk_label_set_text (self->label, line);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  gtk_revealer_set_reveal_child (self->revealer, TRUE);
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add (seconds * 1000, on_time_up, self);
}

/* A revealer that has faded keeps its size, and would take the clicks of what is under it. */
static void
hide_if_faded (SlToast *self)
{
  if (!gtk_revealer_get_reveal_child (self->revealer) && !gtk_revealer_get_child_revealed (self->revealer))
    gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

gboolean
sl_toast_dismiss (SlToast *self)
{
  gboolean was_showing = gtk_revealer_get_reveal_child (self->revealer);

  g_clear_handle_id (&self->timer, g_source_remove);
  gtk_revealer_set_reveal_child (self->revealer, FALSE);
  hide_if_faded (self);
  return was_showing;
}

static void
sl_toast_dispose (GObject *object)
{
  g_clear_handle_id (&SL_TOAST (object)->timer, g_source_remove);
  G_OBJECT_CLASS (sl_toast_parent_class)->dispose (object);
}

static void
sl_toast_class_init (SlToastClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_toast_dispose;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/toast.ui");
  gtk_widget_class_bind_template_child (widget_class, SlToast, revealer);
  gtk_widget_class_bind_template_child (widget_class, SlToast, label);
  gtk_widget_class_bind_template_child (widget_class, SlToast, motion);
  gtk_widget_class_bind_template_callback (widget_class, hide_if_faded);
  gtk_widget_class_bind_template_callback (widget_class, sl_toast_dismiss);
}

static void
sl_toast_init (SlToast *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sl_toast_attach (SlToast *self, GtkWindow *window)
{
  g_object_set_data (G_OBJECT (window), "sl-toast", self);
}

SlToast *
sl_toast_of (GtkWindow *window)
{
  return g_object_get_data (G_OBJECT (window), "sl-toast");
}
