/* The context menus of spans and of tracks. */
#include <glib/gi18n-lib.h>

#include "app/timeline/timeline-private.h"
#include "app/widgets/menu.h"
#include "app/widgets/sample-menu.h"
#include "model/format.h"
#include "model/full-names.h"

enum
{
  QUOTED_CHARS = 28,
};

/* An item that does not apply is left out. `key` and `target` may be NULL. */
static void
add_item (GMenu *section, const char *label, const char *action, const char *key, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
  if (key)
    g_menu_item_set_attribute (item, "accel", "s", key);
  g_menu_append_item (section, item);
}

/* `format` has a %s for the value. */
static void
add_value_item (GMenu *section, const char *format, const char *action, const char *key, const char *value)
{
  g_autoptr (GString) shown = g_string_new (NULL);

  if (strlen (value) > SL_MAX_IN_FILTER)
    return;
  sl_append_line (shown, sl_text (value), QUOTED_CHARS);
  g_string_replace (shown, "_", "__", 0);

  g_autofree char *label = g_strdup_printf (format, shown->str);
  add_item (section, label, action, NULL, g_variant_new ("(ss)", key, value));
}

static void
add_color_menu (GMenu *section, const char *label)
{
  g_autoptr (GMenu) hues = g_menu_new ();

  if (strlen (label) > SL_MAX_IN_FILTER || *label == '\0')
    return;
  for (SlHue hue = 0; hue < SL_N_HUES; hue++)
    add_item (hues, sl_hue_title (hue), "win.color", NULL, g_variant_new ("(ss)", label, sl_hue_name (hue)));
  g_menu_append_submenu (section, _ ("Colou_r"), G_MENU_MODEL (hues));
}

static void
add_span_items (SlTimeline *self, GMenu *menu)
{
  const SlTrace *trace = self->layout->trace;
  SlSpanRef ref = sl_layout_ref_at (self->layout, self->selected);
  const SlKeyValues *labels
      = self->layout->colorings[sl_layout_entry (self->layout, self->selected.entry)->coloring].labels;
  uint32_t label = labels ? sl_key_values_of (labels, ref) : 0;
  g_autoptr (GString) scratch = g_string_new (NULL);
  const char *key = label ? labels->key->text : sl_trace_has_asides (trace) ? "full_name" : "name";
  const char *value = label ? sl_key_values_text (labels, label).bytes
                            : sl_full_name (trace, sl_trace_name (trace, sl_trace_span (trace, ref)), scratch).bytes;
  GMenu *section = sl_menu_append_section (menu);

  add_item (section, _ ("_Zoom to Span"), "timeline.zoom-to-selection", "f", NULL);
  add_item (section, _ ("Select Its _Time"), "timeline.select-time", "r", NULL);
  add_item (section, _ ("_Mark"), "timeline.mark", "m", NULL);
  add_item (section, _ ("Add _Note…"), "timeline.note", "<Shift>m", NULL);
  add_item (section, _ ("_Line Up the Runs Here"), "timeline.line-up", NULL, NULL);
  if (trace->metric.name && sl_trace_row (trace, ref)->kind != SL_KIND_SAMPLE)
    add_item (section, _ ("Show Samples _Inside"), "win.show-samples", NULL, NULL);
  sl_menu_append_transforms (menu, trace, ref);
  section = sl_menu_append_section (menu);
  add_value_item (section, _ ("Show _Only “%s”"), "win.show-only", key, value);
  add_value_item (section, _ ("_Hide “%s”"), "win.hide", key, value);
  add_color_menu (section, value);
  section = sl_menu_append_section (menu);
  add_item (section, _ ("_Copy Label"), "win.copy-text", NULL, g_variant_new_string (value));
  if (!self->is_earlier)
    add_item (section, _ ("Copy Command That O_pens Here"), "win.copy-select-command", NULL, NULL);
}

static const char *
pin_label (const SlEntry *entry, const SlSlot *slot, SlShelfType shelf)
{
  if (entry->coloring > 0 && entry->parent == SL_NONE)
    return _ ("_Remove Track");
  return shelf == SL_SHELF_PINNED && slot->level == 0 ? _ ("Un_pin") : _ ("_Pin to Top");
}

static void
add_track_items (SlTimeline *self, GMenu *menu, const SlSlot *slot, SlShelfType shelf)
{
  const SlEntry *entry = sl_layout_entry (self->layout, slot->entry);
  GMenu *section = sl_menu_append_section (menu);

  add_item (section, slot->collapsed ? _ ("_Expand") : _ ("_Collapse"), "timeline.collapse", "space", NULL);
  add_item (section, slot->n_display_rows < entry->n_display_rows ? _ ("Show All Ro_ws") : _ ("Show Fewer Ro_ws"),
            "timeline.extend", "e", NULL);
  add_item (section, slot->rate ? _ ("Show _Value") : _ ("Show R_ate"), "timeline.rate", NULL, NULL);
  add_item (section, _ ("_Select Track"), "timeline.select-track", "t", NULL);
  add_item (section, _ ("Show _Query"), "timeline.show-query", NULL, NULL);
  add_item (section, _ ("Rena_me…"), "timeline.rename", NULL, NULL);
  section = sl_menu_append_section (menu);
  add_item (section, pin_label (entry, slot, shelf), "timeline.pin", "p", NULL);
  add_item (section, _ ("Move _Up"), "timeline.move-up", "<Alt>Up", NULL);
  add_item (section, _ ("Move _Down"), "timeline.move-down", "<Alt>Down", NULL);
  add_item (section, _ ("_Hide"), "timeline.hide", "h", NULL);
}

static void
add_general_items (GMenu *menu)
{
  GMenu *section = sl_menu_append_section (menu);

  add_item (section, _ ("_Zoom to Selection"), "timeline.zoom-to-selection", "f", NULL);
  add_item (section, _ ("Show Whole _Trace"), "timeline.zoom-to-all", "0", NULL);
  add_item (section, _ ("Show H_idden Tracks"), "timeline.show-hidden", NULL, NULL);
  add_item (section, _ ("Line Up the Runs at Their _Starts"), "timeline.line-up-starts", NULL, NULL);
  add_item (section, _ ("Add _Note…"), "timeline.note", "<Shift>m", NULL);
  add_item (section, _ ("Clear _Marks"), "timeline.clear-marks", NULL, NULL);
}

static GMenuModel *
make_menu (SlTimeline *self, gboolean for_span)
{
  GMenu *menu = g_menu_new ();
  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, self->current_entry, &shelf);

  if (for_span)
    add_span_items (self, menu);
  else if (slot)
    add_track_items (self, menu, slot, shelf);
  if (!for_span)
    add_general_items (menu);
  return G_MENU_MODEL (menu);
}

void
sl_timeline_show_menu (SlTimeline *self, gboolean for_span, double x, double y)
{
  g_autoptr (GMenuModel) menu = make_menu (self, for_span);
  double unit = sl_canvas_get_unit (self->canvas);

  sl_timeline_hide_hover (self);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->popover = gtk_popover_menu_new_from_model (NULL);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  g_signal_connect_object (self->popover, "closed", G_CALLBACK (gtk_widget_grab_focus), self->canvas,
                           G_CONNECT_SWAPPED);
  sl_menu_pop_up (GTK_POPOVER (self->popover), menu, (GdkRectangle){ (int) (x * unit), (int) (y * unit), 1, 1 });
}

GMenu *
sl_timeline_span_menu (SlTimeline *self)
{
  GMenu *menu = g_menu_new ();

  if (self->layout && self->selected.entry != SL_NONE)
    add_span_items (self, menu);
  return menu;
}
