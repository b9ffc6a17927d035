/* Draws a track's header: its name, whether it is open, its pin, and the foot of a very deep track. */
#include <glib/gi18n-lib.h>

#include "timeline/draw/drawing.h"

enum
{
  MARGIN = 4,
  INDENT = 12,
  FULL_INDENTS = 5, /* deeper levels are indented less, so that their titles keep some room */
  SMALL_INDENT = 4,
  MOST_INDENTS = 14,
  LONGEST_TAG = 200,
};

static float
title_left (const SlSlot *slot)
{
  int32_t full = MIN (slot->level, FULL_INDENTS), small = MIN (slot->level, MOST_INDENTS) - full;

  return (float) (MARGIN + full * INDENT + small * SMALL_INDENT + SL_ICON_SIZE + 2);
}

static void
draw_foot (SlDrawing *drawing, const SlSlot *slot, float bottom)
{
  uint32_t n_more = sl_layout_entry (drawing->scene->layout, slot->entry)->n_display_rows - slot->n_display_rows;
  g_autofree char *more
      = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Show %u more row", "Show %u more rows", n_more), n_more);
  SlRect rect = { title_left (slot), bottom - SL_MORE_HEIGHT - 2, drawing->scene->header_width - title_left (slot),
                  SL_MORE_HEIGHT };

  sl_draw_text (drawing->list, rect, &(SlTextStyle){ SL_FONT_SMALL, SL_ALIGN_START, drawing->theme->accent },
                sl_text (n_more > 0 ? more : _ ("Show fewer rows")), SL_TEXT (""));
}

/* A pinned track has left its headings, and so names them, with what tells each from its namesakes. */
static SlText
tag_of (const SlLayout *layout, const SlSlot *slot, GString *tag)
{
  const SlEntry *entry = sl_layout_entry (layout, slot->entry);

  g_string_assign (tag, entry->tag);
  while (slot->parent == SL_NONE && entry->parent != SL_NONE && tag->len < LONGEST_TAG)
    {
      entry = sl_layout_entry (layout, entry->parent);
      g_string_append_printf (tag, "%s%s%s%s", tag->len > 0 ? " · " : "", entry->title, *entry->tag ? " " : "",
                              entry->tag);
    }
  return (SlText){ tag->str, tag->len };
}

static void
draw_title (SlDrawing *drawing, const SlSlot *slot, float top, gboolean has_pin)
{
  const SlScene *scene = drawing->scene;
  const SlEntry *entry = sl_layout_entry (scene->layout, slot->entry);
  gboolean is_heading = entry->type == SL_ENTRY_HEADING,
           two_lines = slot->height >= SL_LINE_HEIGHT + SL_DISPLAY_ROW_HEIGHT;
  float left = title_left (slot), right = scene->header_width - MARGIN;
  SlTextStyle style = { is_heading && slot->level == 0 ? SL_FONT_BOLD : SL_FONT_LABEL, .color = drawing->theme->text,
                        .keeps_end = TRUE };
  SlText tag = tag_of (scene->layout, slot, drawing->scratch[0]);

  if (two_lines)
    sl_draw_text (drawing->list, (SlRect){ left, top + SL_DISPLAY_ROW_HEIGHT, right - left, SL_DISPLAY_ROW_HEIGHT },
                  &(SlTextStyle){ SL_FONT_SMALL, .color = drawing->theme->faint_text }, tag, SL_TEXT (""));
  if (has_pin)
    right = scene->header_width - SL_PIN_WIDTH;
  else if (is_heading && !slot->collapsed)
    right = drawing->right;
  sl_draw_text (drawing->list, (SlRect){ left, top, right - left, SL_LINE_HEIGHT - 1 }, &style, sl_text (entry->title),
                two_lines ? SL_TEXT ("") : tag);
}

void
sl_drawing_header (SlDrawing *drawing, SlShelfType shelf, const SlSlot *slot)
{
  const SlScene *scene = drawing->scene;
  const SlEntry *entry = sl_layout_entry (scene->layout, slot->entry);
  float top = sl_scene_y (scene, shelf, slot->top), bottom = sl_scene_y (scene, shelf, slot->top + slot->height);
  float last_top
      = bottom - (float) MIN (slot->height, 2 * SL_DISPLAY_ROW_HEIGHT + 6 + (slot->deep ? SL_MORE_HEIGHT : 0));
  float title_top = CLAMP (scene->ports[shelf].top, top, last_top); /* it stays in view as the track scrolls away */
  float middle = title_top + (SL_LINE_HEIGHT - 1) / 2.0f;
  gboolean pinned = shelf == SL_SHELF_PINNED && slot->level == 0;
  gboolean has_pin = (pinned && !scene->is_still) || scene->hovered_entry == slot->entry;

  if (scene->current_entry == slot->entry)
    sl_draw_rect (drawing->list, (SlRect){ 0, top, 3, bottom - top - 1 }, drawing->theme->accent, 1);
  if (sl_entry_can_collapse (entry))
    sl_draw_icon (drawing->list, slot->collapsed ? SL_ICON_CLOSED : SL_ICON_OPEN,
                  title_left (slot) - 2 - SL_ICON_SIZE / 2.0f, middle, drawing->theme->faint_text);
  if (has_pin)
    sl_draw_icon (drawing->list, SL_ICON_PIN, scene->header_width - SL_PIN_WIDTH / 2.0f - 2, middle,
                  pinned ? drawing->theme->accent : drawing->theme->faint_text);
  draw_title (drawing, slot, title_top, has_pin);
  if (slot->deep && !scene->is_still)
    draw_foot (drawing, slot, bottom);
}
