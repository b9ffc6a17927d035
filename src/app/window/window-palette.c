/* What the command palette offers: the items of the window's menus, the other actions, views, notes and tracks. */
#include <glib/gi18n-lib.h>

#include "app/panes/pane.h"
#include "app/window/command-palette.h"
#include "app/window/views-popover.h"
#include "app/window/window-private.h"
#include "query/keys/key.h"
#include "query/view/view-file.h"

/* The actions that no menu button has. The application knows the keys of those that give none. */
static const struct
{
  const char *title, *action, *keys;
} others[] = {
  { N_ ("Open a Trace"), "win.open" },
  { N_ ("Open Folder…"), "win.open-folder" },
  { N_ ("Stop Loading"), "win.cancel-loading", "Escape" },
  { N_ ("Facts and Notes of the Load"), "win.show-facts" },
  { N_ ("Search"), "win.search" },
  { N_ ("Next Match"), "win.next-match" },
  { N_ ("Previous Match"), "win.previous-match" },
  { N_ ("Only Matches"), "win.only-matches" },
  { N_ ("Add Matches as a Track"), "win.add-filter-track('')" },
  { N_ ("Reset View"), "win.reset-view" },
  { N_ ("Import Views"), "win.import-view" },
  { N_ ("Zoom to the Selected Range"), "win.zoom-to-range" },
  { N_ ("Clear the Range"), "win.clear-range" },
  { N_ ("Hide or Show the Panes"), "win.toggle-pane", "q" },
  { N_ ("Copy the Command That Opens at This Span"), "win.copy-select-command" },
  { N_ ("Zoom to the Selection"), "timeline.zoom-to-selection", "f" },
  { N_ ("Clear the Selection"), "timeline.clear-selection", "Escape" },
  { N_ ("Mark the Selection"), "timeline.mark", "m" },
  { N_ ("Select Its Time as a Range"), "timeline.select-time", "r" },
  { N_ ("Narrow the Range to the Track"), "timeline.select-track", "t" },
  { N_ ("Line Up the Runs at the Selected Span"), "timeline.line-up" },
  { N_ ("Line Up the Runs at Their Starts"), "timeline.line-up-starts" },
  { N_ ("Collapse or Expand the Track"), "timeline.collapse", "space" },
  { N_ ("Show All or Fewer Rows"), "timeline.extend", "e" },
  { N_ ("Show the Counter’s Rate or Value"), "timeline.rate" },
  { N_ ("Pin or Unpin the Track"), "timeline.pin", "p" },
  { N_ ("Hide the Track"), "timeline.hide", "h" },
  { N_ ("Move the Track Up"), "timeline.move-up", "<Alt>Up" },
  { N_ ("Move the Track Down"), "timeline.move-down", "<Alt>Down" },
  { N_ ("Invert the Flamegraph"), "flame.toggle-inverted", "i" },
  { N_ ("Reset the Flamegraph’s Zoom"), "flame.reset", "0" },
  { N_ ("Show the Frame’s Callers and Callees"), "flame.focus", "c" },
  { N_ ("Show the Frame in the Timeline"), "flame.reveal", "t" },
  { N_ ("Highlight Frames"), "flame.search", "h" },
  { N_ ("Close the Window"), "window.close" },
  { N_ ("Quit"), "app.quit" },
};

static SlTimeline *
timeline_of (SlWindow *self)
{
  return self->workspace ? sl_workspace_get_timeline (self->workspace) : NULL;
}

/* The widget to activate an action on, or NULL if it does not apply now. */
static GtkWidget *
find_actor (SlWindow *self, const char *action)
{
  if (g_str_has_prefix (action, "timeline."))
    return self->workspace && sl_timeline_can (timeline_of (self), action) ? GTK_WIDGET (timeline_of (self)) : NULL;
  if (g_str_has_prefix (action, "flame."))
    return self->workspace ? sl_pane_area_find_actor (sl_workspace_get_panes (self->workspace), action) : NULL;
  if (g_str_has_prefix (action, "win.")
      && !g_action_group_get_action_enabled (G_ACTION_GROUP (self), action + strlen ("win.")))
    return NULL;
  return GTK_WIDGET (self);
}

static void
offer (SlWindow *self, SlCommandEntry entry)
{
  g_autoptr (GVariant) target = entry.target ? g_variant_ref_sink (entry.target) : NULL;
  g_autofree char *detailed = g_action_print_detailed_name (entry.action, target);
  g_auto (GStrv) keys
      = gtk_application_get_accels_for_action (gtk_window_get_application (GTK_WINDOW (self)), detailed);

  entry.keys = entry.keys ? entry.keys : keys[0];
  entry.widget = find_actor (self, entry.action);
  if (entry.widget && !g_str_equal (entry.action, "win.palette"))
    sl_command_palette_add (SL_COMMAND_PALETTE (self->palette), &entry);
}

static char *
read_label (GMenuModel *menu, int item)
{
  g_autofree char *label = NULL;
  char *plain = NULL;

  if (g_menu_model_get_item_attribute (menu, item, "label", "s", &label))
    pango_parse_markup (label, -1, '_', NULL, &plain, NULL, NULL);
  return plain;
}

/* Menus nest two or three deep. */
static void
offer_menu (SlWindow *self, GMenuModel *menu, const char *remark) /* NOLINT(misc-no-recursion) */
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      g_autoptr (GVariant) target = g_menu_model_get_item_attribute_value (menu, i, "target", NULL);
      g_autofree char *label = read_label (menu, i), *action = NULL, *keys = NULL;

      g_menu_model_get_item_attribute (menu, i, "accel", "s", &keys);
      if (section || submenu)
        offer_menu (self, section ? section : submenu, label ? label : remark);
      else if (label && g_menu_model_get_item_attribute (menu, i, "action", "s", &action))
        offer (self, (SlCommandEntry){ label, remark, keys, .action = action, .target = target });
    }
}

static void
offer_control (SlWindow *self, GtkWidget *widget)
{
  if (GTK_IS_MENU_BUTTON (widget) && gtk_menu_button_get_menu_model (GTK_MENU_BUTTON (widget)))
    {
      const char *label = gtk_menu_button_get_label (GTK_MENU_BUTTON (widget));
      g_autofree char *plain = NULL;

      if (label)
        pango_parse_markup (label, -1, '_', NULL, &plain, NULL, NULL);
      offer_menu (self, gtk_menu_button_get_menu_model (GTK_MENU_BUTTON (widget)), plain);
    }
  else if (GTK_IS_BUTTON (widget)
           && g_strcmp0 (gtk_actionable_get_action_name (GTK_ACTIONABLE (widget)), "win.pane") == 0)
    offer (self, (SlCommandEntry){ gtk_button_get_label (GTK_BUTTON (widget)), _ ("Pane"), .action = "win.pane",
                                   .target = gtk_actionable_get_action_target_value (GTK_ACTIONABLE (widget)) });
}

/* The menus inside panes are about one value. */
static void
offer_controls (SlWindow *self)
{
  g_autoptr (GPtrArray) widgets = g_ptr_array_new ();

  g_ptr_array_add (widgets, self);
  for (guint i = 0; i < widgets->len; i++)
    {
      offer_control (self, widgets->pdata[i]);
      for (GtkWidget *child = gtk_widget_get_first_child (widgets->pdata[i]); child;
           child = gtk_widget_get_next_sibling (child))
        if (gtk_widget_get_visible (child) && !SL_IS_PANE (child) && !GTK_IS_POPOVER (child))
          g_ptr_array_add (widgets, child);
    }
}

static void
offer_others (SlWindow *self)
{
  for (size_t i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autofree char *action = NULL;
      g_autoptr (GVariant) target = NULL;

      g_action_parse_detailed_name (others[i].action, &action, &target, NULL);
      offer (self, (SlCommandEntry){ _ (others[i].title), NULL, others[i].keys, .action = action, .target = target });
    }
}

static void
offer_views_and_notes (SlWindow *self)
{
  g_autoptr (GPtrArray) views = sl_views_list_for (self->document);
  const GArray *marks = sl_document_get_marks (self->document);

  for (guint i = 0; i < views->len; i++)
    {
      const SlViewEntry *entry = views->pdata[i];

      offer (self, (SlCommandEntry){ entry->path ? entry->name : _ (entry->view->name), _ ("View"),
                                     .action = "win.apply-view", .target = g_variant_new_string (entry->name) });
    }
  for (guint i = 0; i < sl_bookmarks_count_current (marks); i++)
    if (sl_bookmark_at (marks, i)->note)
      offer (self, (SlCommandEntry){ sl_bookmark_at (marks, i)->note, _ ("Note"), .action = "timeline.go-to-mark",
                                     .target = g_variant_new_uint32 (i) });
}

static void
offer_keys (SlWindow *self)
{
  static const char *const usual[] = { "name", "cat", "detail", "thread", "process", NULL };
  const char *const *keys = sl_document_get_keys (self->document);

  for (keys = keys ? keys : usual; *keys; keys++)
    {
      g_autofree char *title = sl_key_title (*keys);

      offer (self, (SlCommandEntry){ title, _ ("Group Tracks By"), .action = "win.group-by",
                                     .target = g_variant_new_string (*keys) });
      offer (self, (SlCommandEntry){ title, _ ("Label Spans By"), .action = "win.label-by",
                                     .target = g_variant_new_string (*keys) });
      offer (self, (SlCommandEntry){ title, _ ("Summarise By"), .action = "win.summarise-by",
                                     .target = g_variant_new_string (*keys) });
    }
}

static void
offer_tracks (SlWindow *self, const SlLayout *layout)
{
  for (uint32_t i = 0; i < layout->outline->entries.len; i++)
    {
      const SlEntry *entry = sl_layout_entry (layout, i),
                    *above = entry->parent == SL_NONE ? NULL : sl_layout_entry (layout, entry->parent);
      g_autofree char *title = g_strstrip (g_strjoin (" ", entry->title, entry->tag, NULL));
      g_autofree char *place = above ? g_strstrip (g_strjoin (" ", above->title, above->tag, NULL)) : NULL;
      g_autofree char *remark = place ? g_strdup_printf (_ ("Track in %s"), place) : g_strdup (_ ("Track"));

      sl_command_palette_add (SL_COMMAND_PALETTE (self->palette),
                              &(SlCommandEntry){ title, remark, NULL, GTK_WIDGET (timeline_of (self)),
                                                 "timeline.go-to-track", g_variant_new_string (entry->id) });
    }
}

void
sl_window_show_palette (SlWindow *self)
{
  if (!self->palette)
    {
      self->palette = g_object_new (SL_TYPE_COMMAND_PALETTE, NULL);
      gtk_widget_set_parent (self->palette, GTK_WIDGET (self->title));
    }
  if (gtk_widget_get_visible (self->palette))
    return;
  sl_command_palette_clear (SL_COMMAND_PALETTE (self->palette));
  offer_controls (self);
  offer_others (self);
  if (self->document)
    {
      g_autoptr (GMenu) of_span = sl_timeline_span_menu (timeline_of (self));

      offer_menu (self, G_MENU_MODEL (of_span), NULL);
      offer_views_and_notes (self);
      offer_keys (self);
    }
  if (self->document && sl_timeline_get_layout (timeline_of (self)))
    offer_tracks (self, sl_timeline_get_layout (timeline_of (self)));
  gtk_popover_popup (GTK_POPOVER (self->palette));
}
