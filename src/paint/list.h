/* A draw list: what a picture of the timeline holds, before it is painted to pixels or to vectors.
 *
 * Lengths are in logical pixels. Items are painted in order. */
#pragma once

#include "paint/icons.h"
#include "paint/palette.h"

typedef struct
{
  float x, y, width, height;
} SlRect;

typedef enum
{
  SL_ITEM_CLIP, /* replaces the clip for the items that follow */
  SL_ITEM_RECT,
  SL_ITEM_BAND,  /* boxes side by side on a `backdrop` */
  SL_ITEM_CHART, /* columns one pixel wide: an area of `color` at `alpha` on a `backdrop`, under a line */
  SL_ITEM_TEXT,
  SL_ITEM_ICON,
  SL_ITEM_ARROW, /* from the rectangle's origin to its far corner; the size may be negative */
} SlItemType;

typedef enum
{
  SL_FONT_LABEL,
  SL_FONT_BOLD,
  SL_FONT_SMALL,
  SL_N_FONTS,
} SlFont;

typedef enum
{
  SL_ALIGN_START,
  SL_ALIGN_CENTER,
  SL_ALIGN_END,
} SlAlign;

typedef struct
{
  SlFont font;
  SlAlign align;
  SlColor color;
  gboolean boxed; /* on a patch of `backdrop` that just fits it */
  SlColor backdrop;
  gboolean keeps_end;  /* a strong part that does not fit loses its middle, and the faint part is left out */
  gboolean has_figure; /* as its faint part, which is left out of pixels unless it fits: half a figure would mislead */
} SlTextStyle;

typedef struct
{
  SlItemType type;
  SlRect rect;
  SlColor color, backdrop;
  float alpha;
  SlIcon icon;
  SlTextStyle text;
  uint32_t first, count; /* of the list's boxes, columns or bytes of text */
  uint32_t n_strong;     /* the bytes of text after these are fainter */
} SlItem;

/* How strong the fainter part of a text is. */
#define SL_FAINT_ALPHA 0.7

typedef enum
{
  SL_BOX_PLAIN,
  SL_BOX_SPAN,       /* set apart from its neighbours */
  SL_BOX_UNFINISHED, /* the same, and hatched */
} SlBoxStyle;

enum
{
  SL_BOX_STEPS = 6,
};

/* How much of the backdrop shows in the idle part of a box. */
#define SL_IDLE_FADE 0.68

typedef struct
{
  float left, right;
  SlColor color;
  SlBoxStyle style;
  uint32_t idle; /* the steps of its height that are pale, from the top */
} SlBox;

/* The line runs from `top` to `bottom`, measured down from the chart's top. A column with top > bottom is empty. */
typedef struct
{
  float top, bottom;
} SlChartColumn;

/* All zeroes is an empty list. */
typedef struct
{
  SL_ARRAY (SlItem) items;
  SL_ARRAY (SlBox) boxes;
  SL_ARRAY (SlChartColumn) columns;
  SL_ARRAY (char) text;
} SlDrawList;

void sl_draw_list_clear (SlDrawList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlDrawList, sl_draw_list_clear)

/* Moves the items from `first` on down. */
void sl_draw_list_move (SlDrawList *list, uint64_t first, float down);

void sl_draw_clip (SlDrawList *list, SlRect rect);
void sl_draw_rect (SlDrawList *list, SlRect rect, SlColor color, float alpha);
void sl_draw_outline (SlDrawList *list, SlRect rect, float thickness, SlColor color);
void sl_draw_icon (SlDrawList *list, SlIcon icon, float centre_x, float centre_y, SlColor color);
void sl_draw_arrow (SlDrawList *list, SlRect way, SlColor color);

/* Boxes go to the band that was added last. Later ones cover earlier ones. */
void sl_draw_band (SlDrawList *list, SlRect rect, SlColor backdrop);
void sl_draw_box (SlDrawList *list, SlBox box);

/* Gives the chart's columns, one for each pixel of its width, for the caller to fill before it adds anything else. */
SlChartColumn *sl_draw_chart (SlDrawList *list, SlRect rect, SlColor color, SlColor backdrop);

/* One line, centred in the height and cut to the width. Either text may be empty, huge, or hold control characters. */
void sl_draw_text (SlDrawList *list, SlRect rect, const SlTextStyle *style, SlText strong, SlText faint);
