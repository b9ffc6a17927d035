#include "app/widgets/rows.h"

#include "model/format.h"

enum
{
  MAX_CHARS = 500,
  WIDTH_CHARS = 44,
  TOOLTIP_CHARS = 80,
};

static GtkLabel *
append_label (GtkWidget *box, const char *text)
{
  g_autofree char *line = sl_format_line (sl_text (text), MAX_CHARS);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "max-width-chars", WIDTH_CHARS,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  gtk_box_append (GTK_BOX (box), label);
  return GTK_LABEL (label);
}

GtkWidget *
sl_row_new (const char *title, const char *subtitle, gboolean subtitle_is_path)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, "hexpand", TRUE,
                                   "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkLabel *first = append_label (texts, title);

  gtk_label_set_ellipsize (first, PANGO_ELLIPSIZE_MIDDLE);
  gtk_box_append (GTK_BOX (box), texts);
  gtk_widget_add_css_class (row, "text-row");
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, gtk_label_get_text (first), -1);
  if (!subtitle)
    return row;

  GtkLabel *second = append_label (texts, subtitle);
  gtk_label_set_ellipsize (second, subtitle_is_path ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_NONE);
  if (!subtitle_is_path)
    sl_label_wrap_as_is (second);
  gtk_widget_add_css_class (GTK_WIDGET (second), "subtitle");
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  gtk_label_get_text (second), -1);
  return row;
}

void
sl_row_add_suffix (GtkWidget *row, GtkWidget *suffix)
{
  gtk_widget_set_valign (suffix, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row))), suffix);
}

GtkWidget *
sl_icon_button_new (const char *icon, const char *label)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_tooltip_text (button, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return button;
}

void
sl_list_box_clear (GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0));)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

void
sl_close_popover_of (GtkWidget *widget)
{
  GtkWidget *popover = gtk_widget_get_ancestor (widget, GTK_TYPE_POPOVER);

  if (popover)
    gtk_popover_popdown (GTK_POPOVER (popover));
}

void
sl_set_css_class (GtkWidget *widget, const char *name, gboolean on)
{
  if (on)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

void
sl_label_wrap_as_is (GtkLabel *label)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "attributes", attributes, NULL);
}

GtkWidget *
sl_tooltip_label_new (const char *text, const char *css_class)
{
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "max-width-chars", TOOLTIP_CHARS, NULL);

  sl_label_wrap_as_is (GTK_LABEL (label));
  gtk_widget_add_css_class (label, css_class);
  return label;
}
