#include "app/panes/details/text-window.h"

#include <glib/gi18n-lib.h>

#include "app/panes/pane.h"
#include "model/format.h"

enum
{
  MAX_SHOWN = 500000,   /* characters */
  MAX_PARAGRAPH = 2000, /* a text view lays out a whole paragraph at once, on the main thread */
};

#define SL_TYPE_TEXT_WINDOW (sl_text_window_get_type ())
G_DECLARE_FINAL_TYPE (SlTextWindow, sl_text_window, SL, TEXT_WINDOW, AdwWindow)

struct _SlTextWindow
{
  AdwWindow parent_instance;
  AdwWindowTitle *heading;
  GtkTextBuffer *buffer;
  char *text;
};

G_DEFINE_FINAL_TYPE (SlTextWindow, sl_text_window, ADW_TYPE_WINDOW)

static void
copy_all (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), SL_TEXT_WINDOW (widget)->text);
}

static void
fill_buffer (GtkTextBuffer *buffer, const char *text)
{
  g_autoptr (GString) shown = g_string_new (NULL);
  int in_paragraph = 0;

  for (int count = 0; *text && count < MAX_SHOWN; count++, text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      in_paragraph = character == '\n' ? 0 : (in_paragraph + 1) % MAX_PARAGRAPH;
      g_string_append_unichar (shown,
                               g_unichar_iscntrl (character) && !g_unichar_isspace (character) ? 0xFFFD : character);
      if (in_paragraph == 0 && character != '\n')
        g_string_append_c (shown, '\n');
    }
  if (*text)
    g_string_append_printf (shown, "…\n\n%s", _ ("The rest is left out here. Copy All copies it too."));

  GtkTextIter start;
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_insert_with_tags (buffer, &start, shown->str, (int) shown->len,
                                    gtk_text_buffer_create_tag (buffer, NULL, "insert-hyphens", FALSE, NULL), NULL);
}

static void
sl_text_window_finalize (GObject *object)
{
  g_free (SL_TEXT_WINDOW (object)->text);
  G_OBJECT_CLASS (sl_text_window_parent_class)->finalize (object);
}

static void
sl_text_window_class_init (SlTextWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_text_window_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("text-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlTextWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, SlTextWindow, buffer);
  gtk_widget_class_install_action (widget_class, "text.copy-all", NULL, copy_all);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
sl_text_window_init (SlTextWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sl_text_window_present (GtkWidget *parent, const char *title, const char *text)
{
  SlTextWindow *self
      = g_object_new (SL_TYPE_TEXT_WINDOW, "transient-for", gtk_widget_get_root (parent), "title", title, NULL);
  glong length = g_utf8_strlen (text, -1);
  g_autofree char *count = sl_format_count (length);
  g_autofree char *subtitle
      = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s character", "%s characters", length), count);

  self->text = g_strdup (text);
  adw_window_title_set_title (self->heading, title);
  adw_window_title_set_subtitle (self->heading, subtitle);
  fill_buffer (self->buffer, text);
  gtk_window_present (GTK_WINDOW (self));
}
