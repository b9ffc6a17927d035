#include "app/panes/details/detail-row.h"

#include <glib/gi18n-lib.h>

#include "app/panes/details/text-window.h"
#include "app/widgets/menu.h"
#include "app/widgets/rows.h"
#include "model/format.h"

enum
{
  /* Characters of a value; a window shows the rest. Arguments have the widest column. */
  MAX_ARGUMENT = 160,
  MAX_OTHER = 64,
  MAX_TITLE = 18,
  MAX_INDENT = 4,
  INDENT = 12,
};

static void
create_menu (GtkMenuButton *button, gpointer data)
{
  const SlDetail *detail = data;

  if (gtk_menu_button_get_menu_model (button))
    return;

  g_autoptr (GMenu) menu = g_menu_new ();
  if (detail->key)
    sl_menu_append_for_value (menu, detail->key, detail->value);
  if (detail->at_least)
    sl_menu_append (sl_menu_append_section (menu), _ ("Show _Only This Long or Longer"), "details.narrow",
                    g_variant_new_string (detail->at_least));

  GMenu *last = sl_menu_append_section (menu);
  sl_menu_append (last, _ ("_Copy"), "win.copy-text", g_variant_new_string (detail->value));
  if (detail->location && !g_str_equal (detail->location, detail->value))
    sl_menu_append (last, _ ("Copy Source Lo_cation"), "win.copy-text", g_variant_new_string (detail->location));
  if (detail->location)
    sl_menu_append (last, _ ("O_pen Source File"), "details.open-source", g_variant_new_string (detail->location));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
name_control (GtkWidget *control, const char *name)
{
  gtk_widget_set_tooltip_text (control, name);
  gtk_widget_set_valign (control, GTK_ALIGN_START);
  gtk_accessible_update_property (GTK_ACCESSIBLE (control), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static GtkWidget *
menu_button_new (const SlDetail *detail)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "has-frame", FALSE, NULL);
  g_autofree char *name = g_strdup_printf (_ ("Menu for %s"), detail->title);

  name_control (button, name);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_menu, (gpointer) detail, NULL);
  return button;
}

static GtkWidget *
open_button_new (const char *location)
{
  GtkWidget *button = sl_icon_button_new ("document-edit-symbolic", _ ("Open Source File"));

  gtk_widget_set_valign (button, GTK_ALIGN_START);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", location);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "details.open-source");
  return button;
}

static void
show_whole_value (GtkWidget *button, const SlDetail *detail)
{
  sl_text_window_present (button, detail->title, detail->value);
}

static GtkWidget *
whole_button_new (const SlDetail *detail)
{
  GtkWidget *button = sl_icon_button_new ("view-fullscreen-symbolic", _ ("Show the Whole Value"));

  gtk_widget_set_valign (button, GTK_ALIGN_START);
  g_signal_connect (button, "clicked", G_CALLBACK (show_whole_value), (gpointer) detail);
  return button;
}

static GtkWidget *
label_new (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "yalign", 0.0F, NULL);

  gtk_widget_add_css_class (label, css_class);
  return label;
}

static int
indent_of (const SlDetail *detail)
{
  return (int) MIN (detail->depth, MAX_INDENT) * INDENT;
}

static GtkWidget *
title_new (const SlDetail *detail, GtkSizeGroup *titles)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *title = label_new (detail->title, "dim-label");
  int length = (int) g_utf8_strlen (detail->title, -1);

  /* A title that could shrink would do so in some rows only, and the values would not line up. */
  if (length > MAX_TITLE)
    g_object_set (title, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", MAX_TITLE, "max-width-chars", MAX_TITLE,
                  "tooltip-text", detail->title, NULL);
  gtk_widget_set_margin_start (title, indent_of (detail));
  gtk_box_append (GTK_BOX (box), title);
  gtk_size_group_add_widget (titles, box);
  return box;
}

/* An object or an array has no value beside it, so its title has the row. */
static GtkWidget *
wide_title_new (const SlDetail *detail)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *title = label_new (detail->title, "dim-label");

  g_object_set (title, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand", TRUE, "max-width-chars", 12, "margin-start",
                indent_of (detail), NULL);
  if (g_utf8_strlen (detail->title, -1) > MAX_TITLE)
    gtk_widget_set_tooltip_text (title, detail->title);
  gtk_box_append (GTK_BOX (box), title);
  return box;
}

static GtkWidget *
value_new (const SlDetail *detail, const char *shown)
{
  GtkWidget *value = label_new (shown, "numeric");

  /* Taking the focus would select all of it. The row's menu copies it from the keyboard. */
  g_object_set (value, "selectable", TRUE, "can-focus", FALSE, "hexpand", TRUE, "max-width-chars", 12, NULL);
  gtk_widget_set_focusable (value, FALSE);
  sl_label_wrap_as_is (GTK_LABEL (value));
  if (g_strcmp0 (detail->key, "name") == 0)
    gtk_widget_add_css_class (value, "heading");
  return value;
}

static void
on_secondary_click (GtkGesture *click, int n_presses, double x, double y, GtkMenuButton *button)
{
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_menu_button_popup (button);
}

static void
add_context_menu (GtkWidget *row, GtkWidget *menu_button)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (on_secondary_click), menu_button);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (click));
}

static size_t
usual_chars (const SlDetail *detail)
{
  return detail->key && g_str_has_prefix (detail->key, "arg.") ? MAX_ARGUMENT : MAX_OTHER;
}

gboolean
sl_detail_is_long (const SlDetail *detail)
{
  return detail->type == SL_DETAIL_VALUE && !detail->has_members
         && strnlen (detail->value, usual_chars (detail) + 1) > usual_chars (detail);
}

static GtkWidget *
value_row_new (const SlDetail *detail, GtkSizeGroup *titles, size_t spare_chars)
{

  g_autofree char *shown = sl_format_line (sl_text (detail->value), usual_chars (detail) + spare_chars);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *menu_button = menu_button_new (detail);

  gtk_widget_add_css_class (row, "detail");
  gtk_box_append (GTK_BOX (row), detail->has_members ? wide_title_new (detail) : title_new (detail, titles));
  if (!detail->has_members)
    gtk_box_append (GTK_BOX (row), value_new (detail, shown));
  if (!detail->has_members && !g_str_equal (shown, detail->value))
    gtk_box_append (GTK_BOX (row), whole_button_new (detail));
  if (detail->location)
    gtk_box_append (GTK_BOX (row), open_button_new (detail->location));
  gtk_box_append (GTK_BOX (row), menu_button);
  add_context_menu (row, menu_button);
  return row;
}

static GtkWidget *
place_new (const char *text)
{
  GtkWidget *place = label_new (text, "dim-label");

  gtk_widget_add_css_class (place, "caption");
  g_object_set (place, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 12, "margin-start", INDENT,
                "tooltip-text", text, NULL);
  return place;
}

static GtkWidget *
link_row_new (const SlDetail *detail)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", lines, "has-frame", FALSE, NULL);
  GtkWidget *label = label_new (detail->value, "accent");
  GtkWidget *figure = label_new (detail->title, "numeric");

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand", TRUE, "max-width-chars", 12, NULL);
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), figure);
  gtk_box_append (GTK_BOX (lines), box);
  if (detail->place)
    gtk_box_append (GTK_BOX (lines), place_new (detail->place));
  gtk_widget_add_css_class (button, "detail");
  name_control (button, detail->value);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "t", (guint64) detail->span);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "details.reveal");
  return button;
}

static GtkWidget *
note_new (const SlDetail *detail)
{
  GtkWidget *note = label_new (detail->title, "dim-label");

  g_object_set (note, "wrap", TRUE, "max-width-chars", 12, NULL);
  return note;
}

GtkWidget *
sl_detail_row_new (const SlDetail *detail, GtkSizeGroup *titles, size_t spare_chars)
{
  switch (detail->type)
    {
    case SL_DETAIL_HEADING:
      return label_new (detail->title, "section-title");
    case SL_DETAIL_VALUE:
      return value_row_new (detail, titles, spare_chars);
    case SL_DETAIL_LINK:
      return link_row_new (detail);
    case SL_DETAIL_NOTE:
    default:
      return note_new (detail);
    }
}
