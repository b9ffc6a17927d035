#include "paint/list.h"

#include <math.h>

#include "model/format.h"

#define CHART_ALPHA 0.35f
#define MAX_KEPT_CHARS 1024u /* of a text whose end is to be shown */

void
sl_draw_list_clear (SlDrawList *list)
{
  sl_array_clear (&list->items);
  sl_array_clear (&list->boxes);
  sl_array_clear (&list->columns);
  sl_array_clear (&list->text);
}

static SlItem *
add_item (SlDrawList *list, SlItemType type, SlRect rect, SlColor color)
{
  SlItem *item = sl_array_add (&list->items);

  *item = (SlItem){ .type = type, .rect = rect, .color = color, .alpha = 1 };
  return item;
}

void
sl_draw_list_move (SlDrawList *list, uint64_t first, float down)
{
  for (; first < list->items.len; first++)
    list->items.items[first].rect.y += down;
}

void
sl_draw_clip (SlDrawList *list, SlRect rect)
{
  add_item (list, SL_ITEM_CLIP, rect, 0);
}

void
sl_draw_rect (SlDrawList *list, SlRect rect, SlColor color, float alpha)
{
  if (rect.width > 0 && rect.height > 0)
    add_item (list, SL_ITEM_RECT, rect, color)->alpha = alpha;
}

void
sl_draw_outline (SlDrawList *list, SlRect rect, float thickness, SlColor color)
{
  sl_draw_rect (list, (SlRect){ rect.x, rect.y, rect.width, thickness }, color, 1);
  sl_draw_rect (list, (SlRect){ rect.x, rect.y + rect.height - thickness, rect.width, thickness }, color, 1);
  sl_draw_rect (list, (SlRect){ rect.x, rect.y, thickness, rect.height }, color, 1);
  sl_draw_rect (list, (SlRect){ rect.x + rect.width - thickness, rect.y, thickness, rect.height }, color, 1);
}

void
sl_draw_icon (SlDrawList *list, SlIcon icon, float centre_x, float centre_y, SlColor color)
{
  SlRect rect = { centre_x - SL_ICON_SIZE / 2.0f, centre_y - SL_ICON_SIZE / 2.0f, SL_ICON_SIZE, SL_ICON_SIZE };

  add_item (list, SL_ITEM_ICON, rect, color)->icon = icon;
}

void
sl_draw_arrow (SlDrawList *list, SlRect way, SlColor color)
{
  add_item (list, SL_ITEM_ARROW, way, color);
}

void
sl_draw_band (SlDrawList *list, SlRect rect, SlColor backdrop)
{
  SlItem *item = add_item (list, SL_ITEM_BAND, rect, 0);

  item->backdrop = backdrop;
  item->first = (uint32_t) list->boxes.len;
}

void
sl_draw_box (SlDrawList *list, SlBox box)
{
  *sl_array_add (&list->boxes) = box;
  sl_array_last (&list->items)->count++;
}

SlChartColumn *
sl_draw_chart (SlDrawList *list, SlRect rect, SlColor color, SlColor backdrop)
{
  SlItem *item = add_item (list, SL_ITEM_CHART, rect, color);

  item->backdrop = backdrop;
  item->alpha = CHART_ALPHA;
  item->first = (uint32_t) list->columns.len;
  item->count = (uint32_t) ceilf (rect.width);
  list->columns.len += item->count;
  sl_array_reserve (&list->columns, list->columns.len);
  return list->columns.items + item->first;
}

/* Appends at most `room` characters as they are safe to show, and gives the room that is left. */
static uint32_t
append_text (SlDrawList *list, SlText text, uint32_t room)
{
  sl_array_reserve (&list->text, list->text.len + 4 * MIN (text.length, (size_t) room) + 1);
  for (const char *at = text.bytes; at < text.bytes + text.length && room > 0; at = g_utf8_next_char (at), room--)
    if (*at >= ' ' && *at < 0x7f)
      list->text.items[list->text.len++] = *at;
    else
      list->text.len
          += g_unichar_to_utf8 (sl_shown_character (g_utf8_get_char (at)), list->text.items + list->text.len);
  return room;
}

void
sl_draw_text (SlDrawList *list, SlRect rect, const SlTextStyle *style, SlText strong, SlText faint)
{
  if (rect.width < 1 || strong.length + faint.length == 0)
    return;

  SlItem *item = add_item (list, SL_ITEM_TEXT, rect, style->color);
  uint32_t room = (uint32_t) (rect.width / 3) + 2; /* no letter is narrower */

  if (style->keeps_end)
    room = MAX (room, MAX_KEPT_CHARS);
  item->text = *style;
  item->first = (uint32_t) list->text.len;
  room = append_text (list, strong, room);
  item->n_strong = (uint32_t) list->text.len - item->first;
  if (strong.length > 0 && faint.length > 0)
    room = append_text (list, SL_TEXT ("  "), room);
  append_text (list, faint, room);
  item->count = (uint32_t) list->text.len - item->first;
}
