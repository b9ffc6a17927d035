#include "app/widgets/key-picker.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/rows.h"
#include "model/format.h"
#include "query/keys/key.h"

enum
{
  /* A trace can have thousands of keys. The search field reaches the rest. */
  MAX_ROWS = 60,
  MAX_TITLE_CHARS = 80,
};

struct _SlKeyPicker
{
  GtkPopover parent_instance;
  GtkEditable *search;
  GtkListBox *list;
  GtkLabel *hint;
  SlDocument *document;
  char *reset_label, *current;
};

G_DEFINE_FINAL_TYPE (SlKeyPicker, sl_key_picker, GTK_TYPE_POPOVER)

static guint picked_signal;

static GtkWidget *
new_label (const char *text, PangoEllipsizeMode ellipsize)
{
  g_autofree char *line = sl_format_line (sl_text (text), MAX_TITLE_CHARS);

  return g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "ellipsize", ellipsize, "max-width-chars", 28,
                       NULL);
}

static void
add_row (SlKeyPicker *self, const char *key, const char *title)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *name = new_label (title, PANGO_ELLIPSIZE_MIDDLE);
  GtkWidget *spelling = new_label (g_str_has_prefix (key, "arg.") ? _ ("argument") : key, PANGO_ELLIPSIZE_NONE);
  GtkWidget *tick = gtk_image_new_from_icon_name ("object-select-symbolic");
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_widget_set_hexpand (name, TRUE);
  gtk_widget_add_css_class (spelling, "dim-label");
  gtk_widget_add_css_class (spelling, "caption");
  gtk_widget_set_opacity (tick, g_str_equal (key, self->current ? self->current : ""));
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), spelling);
  gtk_box_append (GTK_BOX (box), tick);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  gtk_label_get_text (GTK_LABEL (name)), -1);
  g_object_set_data_full (G_OBJECT (row), "key", g_strdup (key), g_free);
  gtk_list_box_append (self->list, row);
}

static gboolean
contains (const char *text, const char *folded_word)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_word) != NULL;
}

/* Stops counting one past MAX_ROWS. */
static guint
add_matching_rows (SlKeyPicker *self, const char *const *keys, const char *word)
{
  guint n_matches = 0;

  for (; keys && *keys && n_matches <= MAX_ROWS; keys++)
    {
      g_autofree char *title = sl_key_title (*keys);

      if ((contains (*keys, word) || contains (title, word)) && ++n_matches <= MAX_ROWS)
        add_row (self, *keys, title);
    }
  return n_matches;
}

static void
fill (SlKeyPicker *self)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    return;

  const char *const *keys = sl_document_get_keys (self->document);
  g_autofree char *word = g_utf8_casefold (gtk_editable_get_text (self->search), -1);

  sl_list_box_clear (self->list);
  if (self->reset_label && *word == '\0')
    add_row (self, "", self->reset_label);

  guint n_matches = add_matching_rows (self, keys, word);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), n_matches == 0 || n_matches > MAX_ROWS);
  if (!keys)
    gtk_label_set_text (self->hint, _ ("Looking for keys…"));
  else
    gtk_label_set_text (self->hint, n_matches == 0 ? _ ("No such key") : _ ("Search to find more"));
}

static void
on_row_activated (SlKeyPicker *self, GtkListBoxRow *row)
{
  g_autofree char *key = g_strdup (g_object_get_data (G_OBJECT (row), "key"));

  gtk_popover_popdown (GTK_POPOVER (self));
  g_signal_emit (self, picked_signal, 0, key);
}

static void
pick_first (SlKeyPicker *self)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, 0);

  if (row)
    on_row_activated (self, row);
}

static void
on_show (SlKeyPicker *self)
{
  gtk_editable_set_text (self->search, "");
  fill (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
sl_key_picker_finalize (GObject *object)
{
  SlKeyPicker *self = SL_KEY_PICKER (object);

  g_object_unref (self->document);
  g_free (self->reset_label);
  g_free (self->current);
  G_OBJECT_CLASS (sl_key_picker_parent_class)->finalize (object);
}

static void
sl_key_picker_class_init (SlKeyPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_key_picker_finalize;
  picked_signal = g_signal_new ("picked", SL_TYPE_KEY_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/key-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, SlKeyPicker, search);
  gtk_widget_class_bind_template_child (widget_class, SlKeyPicker, list);
  gtk_widget_class_bind_template_child (widget_class, SlKeyPicker, hint);
  gtk_widget_class_bind_template_callback (widget_class, fill);
  gtk_widget_class_bind_template_callback (widget_class, pick_first);
  gtk_widget_class_bind_template_callback (widget_class, on_show);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
sl_key_picker_init (SlKeyPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
sl_key_picker_new (SlDocument *document, const char *reset_label)
{
  SlKeyPicker *self = g_object_new (SL_TYPE_KEY_PICKER, NULL);

  self->document = g_object_ref (document);
  self->reset_label = g_strdup (reset_label);
  g_signal_connect_object (document, "keys-changed", G_CALLBACK (fill), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

void
sl_key_picker_set_current (SlKeyPicker *self, const char *key)
{
  g_free (self->current);
  self->current = g_strdup (key);
}
