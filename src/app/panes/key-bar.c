#include "app/panes/key-bar.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/key-picker.h"
#include "model/format.h"
#include "query/keys/key.h"

struct _SlKeyBar
{
  GtkBox parent_instance;
  SlDocument *document;
  GStrv keys;
  /* A button for each key so far. Spare ones are hidden, not destroyed: a key is removed from its own popover. */
  GPtrArray *buttons;
  GtkWidget *add_button;
};

G_DEFINE_FINAL_TYPE (SlKeyBar, sl_key_bar, GTK_TYPE_BOX)

/* An empty `picked` removes the key at `place`. A place past the last key adds one. */
static void
replace_key (SlKeyBar *self, guint place, const char *picked)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (self->document));
  g_autoptr (GPtrArray) keys = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i <= g_strv_length (self->keys); i++)
    {
      const char *key = i == place ? picked : self->keys[i];

      if (key && *key && !g_ptr_array_find_with_equal_func (keys, key, g_str_equal, NULL))
        g_ptr_array_add (keys, (gpointer) key);
    }
  sl_view_set_by (view, keys->len > 0 ? (const char *const *) keys->pdata : NULL);
  sl_document_set_view (self->document, view);
}

static void
on_picked (GtkWidget *picker, const char *key, SlKeyBar *self)
{
  guint place;

  if (!g_ptr_array_find (self->buttons, gtk_widget_get_ancestor (picker, GTK_TYPE_MENU_BUTTON), &place))
    place = g_strv_length (self->keys);
  replace_key (self, place, key);
}

static void
prepare_picker (GtkMenuButton *button, gpointer data)
{
  SlKeyBar *self = data;
  guint place;
  gboolean has_key = g_ptr_array_find (self->buttons, button, &place);

  if (!gtk_menu_button_get_popover (button))
    {
      GtkWidget *picker = sl_key_picker_new (self->document, has_key && place > 0 ? _ ("Remove This Key") : NULL);

      g_signal_connect_object (picker, "picked", G_CALLBACK (on_picked), self, 0);
      gtk_menu_button_set_popover (button, picker);
    }
  if (has_key)
    sl_key_picker_set_current (SL_KEY_PICKER (gtk_menu_button_get_popover (button)), self->keys[place]);
}

static void
add_key_button (SlKeyBar *self)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE, NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), prepare_picker, self, NULL);
  gtk_box_insert_child_after (GTK_BOX (self), button, gtk_widget_get_prev_sibling (self->add_button));
  g_ptr_array_add (self->buttons, button);
}

static void
show_key (GtkWidget *button, const char *key)
{
  g_autofree char *whole = sl_key_title (key);
  g_autofree char *title = sl_format_line (sl_text (whole), 80);
  g_autofree char *name = g_strdup_printf (_ ("Summarised by %s"), title);

  gtk_label_set_text (GTK_LABEL (gtk_menu_button_get_child (GTK_MENU_BUTTON (button))), title);
  gtk_widget_set_tooltip_text (button, name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
follow_view (SlKeyBar *self)
{
  GStrv keys = sl_document_get_view (self->document)->by;
  guint n_keys = g_strv_length (keys);

  if (self->keys && g_strv_equal ((const char *const *) keys, (const char *const *) self->keys))
    return;
  g_strfreev (self->keys);
  self->keys = g_strdupv (keys);
  while (self->buttons->len < n_keys)
    add_key_button (self);
  for (guint i = 0; i < self->buttons->len; i++)
    {
      gtk_widget_set_visible (self->buttons->pdata[i], i < n_keys);
      if (i < n_keys)
        show_key (self->buttons->pdata[i], keys[i]);
    }
  g_signal_emit_by_name (self, "changed");
}

void
sl_key_bar_set_document (SlKeyBar *self, SlDocument *document)
{
  self->document = g_object_ref (document);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (follow_view), self, G_CONNECT_SWAPPED);
  follow_view (self);
}

static void
sl_key_bar_finalize (GObject *object)
{
  SlKeyBar *self = SL_KEY_BAR (object);

  g_clear_object (&self->document);
  g_strfreev (self->keys);
  g_ptr_array_unref (self->buttons);
  G_OBJECT_CLASS (sl_key_bar_parent_class)->finalize (object);
}

static void
sl_key_bar_class_init (SlKeyBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_key_bar_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "keybar");
  g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_key_bar_init (SlKeyBar *self)
{
  GtkWidget *label = gtk_label_new (_ ("By"));

  self->buttons = g_ptr_array_new ();
  self->add_button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "list-add-symbolic", "has-frame", FALSE,
                                   "tooltip-text", _ ("Add a Key"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->add_button), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Add a Key"),
                                  -1);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->add_button), prepare_picker, self, NULL);
  gtk_widget_add_css_class (label, "dim-label");
  gtk_box_append (GTK_BOX (self), label);
  gtk_box_append (GTK_BOX (self), self->add_button);
}
