#include "app/widgets/menu.h"

#include <glib/gi18n-lib.h>

void
sl_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

GMenu *
sl_menu_append_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

void
sl_menu_append_for_value (GMenu *menu, const char *key, const char *value)
{
  gboolean fits = strlen (value) <= SL_MAX_IN_FILTER;
  GMenu *filters = sl_menu_append_section (menu);
  GMenu *keys = sl_menu_append_section (menu);

  if (fits)
    {
      sl_menu_append (filters, _ ("Show _Only These"), "win.show-only", g_variant_new ("(ss)", key, value));
      sl_menu_append (filters, _ ("_Hide These"), "win.hide", g_variant_new ("(ss)", key, value));
    }
  sl_menu_append (keys, _ ("_Group by This"), "win.group-by", g_variant_new_string (key));
  sl_menu_append (keys, _ ("_Label by This"), "win.label-by", g_variant_new_string (key));
  sl_menu_append (keys, _ ("_Summarise by This"), "win.summarise-by", g_variant_new_string (key));
  /* Every span has a name and a thread, so for those the track is of the one value. */
  if (g_str_has_prefix (key, "arg."))
    sl_menu_append (keys, _ ("Add as a _Track"), "win.add-track", g_variant_new_string (key));
  else if (fits)
    sl_menu_append (keys, _ ("Add as a _Track"), "pane.add-track", g_variant_new ("(ss)", key, value));
}

static gboolean
pop_up (gpointer popover)
{
  if (gtk_widget_get_root (popover))
    gtk_popover_popup (popover);
  return G_SOURCE_REMOVE;
}

/* GTK adds the separators at G_PRIORITY_HIGH_IDLE. A menu that is already open by then may keep its old height on X11,
 * which cuts off the last item. */
void
sl_menu_pop_up (GtkPopover *popover, GMenuModel *menu, GdkRectangle place)
{
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (popover), menu);
  gtk_popover_set_pointing_to (popover, &place);
  g_idle_add_full (G_PRIORITY_HIGH_IDLE + 1, pop_up, g_object_ref (popover), g_object_unref);
}
