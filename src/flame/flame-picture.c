#include "flame/flame-picture.h"

#include <math.h>

#include "flame/flame-colors.h"
#include "flame/flame-text.h"

enum
{
  MIN_BOX_WIDTH = 2,
  MIN_LABELLED_WIDTH = 22,
  TEXT_INSET = 4,
  LETTER_WIDTH = 7, /* on average */
  MAX_CHARS = 500,
};

/* How much of the backdrop shows in a frame that stands back. */
static const double CONTEXT_FADE = 0.5, UNMATCHED_FADE = 0.7;

static double
inner_width (const SlFlamePicture *picture)
{
  return MAX (picture->width - 2 * SL_FLAME_MARGIN, MIN_BOX_WIDTH);
}

double
sl_flame_picture_min_width (const SlFlamePicture *picture)
{
  return MIN_BOX_WIDTH / inner_width (picture);
}

SlRect
sl_flame_picture_rect (const SlFlamePicture *picture, const SlFlameFrame *frame)
{
  return (SlRect){ (float) (SL_FLAME_MARGIN + frame->x * inner_width (picture)),
                   (float) (picture->root_y + frame->level * SL_FLAME_ROW_HEIGHT),
                   (float) (frame->width * inner_width (picture)), SL_FLAME_ROW_HEIGHT - 1 };
}

int32_t
sl_flame_picture_level_at (const SlFlamePicture *picture, double y)
{
  return (int32_t) floor ((y - picture->root_y) / SL_FLAME_ROW_HEIGHT);
}

double
sl_flame_picture_share_at (const SlFlamePicture *picture, double x)
{
  return (x - SL_FLAME_MARGIN) / inner_width (picture);
}

GArray *
sl_flame_picture_boxes (const SlFlamePicture *picture, int32_t level)
{
  int64_t row = (int64_t) picture->graph->root_row + level;

  if (row < 0 || row >= (int64_t) picture->graph->rows.len)
    return g_array_new (FALSE, FALSE, sizeof (SlFlameBox));
  return sl_flame_boxes_new (picture->graph, (uint32_t) row, sl_flame_picture_min_width (picture));
}

static SlColor
fill_of (const SlFlamePicture *picture, const SlFlameFrame *frame)
{
  SlColor color = sl_flame_color (picture->graph, frame, picture->dark);

  if (frame->matches)
    return sl_flame_match_color (picture->dark);
  if (frame->n_merged > 0 && frame->leads_to_match)
    return sl_color_mix (sl_flame_match_color (picture->dark), picture->backdrop, CONTEXT_FADE);
  if (picture->graph->searched)
    return sl_color_mix (color, picture->backdrop, UNMATCHED_FADE);
  return frame->is_context ? sl_color_mix (color, picture->backdrop, CONTEXT_FADE) : color;
}

static void
draw_label (const SlFlamePicture *picture, const SlFlameFrame *frame, SlDrawList *list)
{
  const SlCallTree *tree = picture->graph->tree;
  SlRect rect = sl_flame_picture_rect (picture, frame);

  if (rect.width < MIN_LABELLED_WIDTH)
    return;

  g_autofree char *name = sl_flame_frame_name (tree, frame, MAX_CHARS);
  g_autofree char *figure
      = tree->base_total ? sl_flame_format_change (tree, frame) : sl_flame_format_weight (tree, frame->total);
  SlTextStyle style = { .font = picture->graph->focused && frame->level == 0 ? SL_FONT_BOLD : SL_FONT_LABEL,
                        .color = sl_palette_ink (picture->dark),
                        .has_figure = TRUE };
  rect.x += TEXT_INSET;
  rect.width -= TEXT_INSET + 2;
  sl_draw_text (list, rect, &style, sl_text (sl_flame_fit_name (name, rect.width / LETTER_WIDTH)), sl_text (figure));
}

static void
draw_level (const SlFlamePicture *picture, int32_t level, SlDrawList *list)
{
  g_autoptr (GArray) boxes = sl_flame_picture_boxes (picture, level);

  sl_draw_band (list, sl_flame_picture_rect (picture, &(SlFlameFrame){ .width = 1, .level = level }),
                picture->backdrop);
  for (uint32_t i = 0; i < boxes->len; i++)
    {
      const SlFlameFrame *frame = &g_array_index (boxes, SlFlameBox, i).frame;
      SlRect rect = sl_flame_picture_rect (picture, frame);
      sl_draw_box (list, (SlBox){ rect.x, rect.x + rect.width, fill_of (picture, frame), SL_BOX_SPAN });
    }
  for (uint32_t i = 0; i < boxes->len; i++)
    draw_label (picture, &g_array_index (boxes, SlFlameBox, i).frame, list);
}

void
sl_flame_picture_draw (const SlFlamePicture *picture, SlDrawList *list)
{
  int32_t last = sl_flame_picture_level_at (picture, picture->height);

  sl_draw_rect (list, (SlRect){ 0, 0, (float) picture->width, (float) picture->height }, picture->backdrop, 1);
  for (int32_t level = sl_flame_picture_level_at (picture, 0); level <= last; level++)
    draw_level (picture, level, list);
}
