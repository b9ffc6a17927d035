/* Everything that one picture of the timeline shows, where each part of it lies, and what is at a point of it.
 *
 *   corner  | overview
 *           | ruler
 *   headers | the pinned shelf's plot
 *   headers | the main shelf's plot       */
#pragma once

#include "paint/list.h"
#include "paint/theme.h"
#include "query/view/bookmarks.h"
#include "timeline/draw/viewport.h"
#include "timeline/layout/arrangement.h"
#include "timeline/layout/layout.h"

enum
{
  SL_OVERVIEW_HEIGHT = 36,
  SL_RULER_HEIGHT = 24,
  SL_HEADER_WIDTH = 208,
  SL_PLOT_INSET = 6, /* left of the first time and right of the last, so that markers there are whole */
  SL_PIN_WIDTH = 26,
};

/* The most of a window's height that pinned tracks take. */
#define SL_PINNED_SHARE 0.5

/* The part of the picture that shows a shelf. */
typedef struct
{
  float top, height;
  int64_t scroll;
} SlPort;

typedef struct
{
  SlPlace from, to;
  int64_t from_time, to_time;
} SlArrow;

/* It borrows all that it points to. What is not wanted stays 0, but for the three that say otherwise. */
typedef struct
{
  const SlLayout *layout;
  const SlArrangement *arrangement;
  const SlTheme *theme;
  SlViewport viewport;

  float width, height;
  float header_width, overview_height;
  float right_margin; /* under a scrollbar */
  SlPort ports[SL_N_SHELVES];

  SlSpanRef selection;  /* or SL_NO_SPAN */
  const GArray *arrows; /* of SlArrow */
  gboolean has_range;
  SlRange range;
  const GArray *range_tracks; /* ascending, or NULL for all */
  const GArray *marks;        /* of SlBookmark */
  SlRange revealed;           /* what a table or a note has led to, such as a gap */
  uint32_t hovered_entry;     /* whose header offers its pin, or SL_NONE */
  uint32_t current_entry;     /* that the keyboard acts on, or SL_NONE */
  SlRange unread;             /* from sl_unread_range() */
  const char *caption;        /* left of the ruler, or NULL */
  gboolean is_still;          /* nothing in it can be clicked */
} SlScene;

/* Adds the SlArrow of each flow of a span that is drawn at `place`, up to a limit. With none, or with SL_NO_SPAN, it
 * adds those of a build's critical path. */
void sl_find_arrows (GArray *arrows, const SlLayout *layout, SlSpanRef span, SlPlace place);

/* From the last start that has been read to where the whole trace probably ends. Empty for a whole trace. */
SlRange sl_unread_range (const SlTrace *trace);

static inline gboolean
sl_scene_is_partial (const SlScene *scene)
{
  return scene->unread.from < scene->unread.to;
}

/* Shares the height between the shelves, the pinned one taking at most `pinned_share`, and limits their scrolling. */
void sl_scene_fit_ports (SlScene *scene, double pinned_share);

static inline float
sl_scene_plot_left (const SlScene *scene)
{
  return scene->header_width + SL_PLOT_INSET;
}

static inline float
sl_scene_plot_width (const SlScene *scene)
{
  return MAX (scene->width - scene->right_margin - SL_PLOT_INSET - sl_scene_plot_left (scene), 1);
}

static inline float
sl_scene_tracks_top (const SlScene *scene)
{
  return scene->overview_height + SL_RULER_HEIGHT;
}

/* Times far out of sight are brought to within a plot's width of it. */
static inline float
sl_scene_x (const SlScene *scene, int64_t time)
{
  double share = sl_viewport_share (&scene->viewport, time);

  return (float) (sl_scene_plot_left (scene) + CLAMP (share, -1, 2) * sl_scene_plot_width (scene));
}

/* 0 at the plot's left edge and 1 at its right. */
double sl_scene_share (const SlScene *scene, double x);

/* Within the trace. */
int64_t sl_scene_time (const SlScene *scene, double x);

/* Slots far out of sight are brought nearer, so that a float can say where they are. */
float sl_scene_y (const SlScene *scene, SlShelfType shelf, int64_t y_on_shelf);

/* The overview shows the first view while the viewport is within that, and else the whole trace, with
 * what is unread. */
gboolean sl_scene_overview_is_whole (const SlScene *scene);
SlRange sl_scene_overview_range (const SlScene *scene);
float sl_scene_overview_x (const SlScene *scene, int64_t time);
int64_t sl_scene_overview_time (const SlScene *scene, double x);

/* A span's box, cut to a little beyond the plot. On a display row that is folded away, it is at its track's edge. */
SlRect sl_scene_box (const SlScene *scene, SlShelfType shelf, const SlSlot *slot, SlPlace place);

typedef enum
{
  SL_ZONE_NONE,
  SL_ZONE_OVERVIEW,
  SL_ZONE_RULER,
  SL_ZONE_DIVIDER, /* between the headers and the plot */
  SL_ZONE_HEADER,
  SL_ZONE_PIN,
  SL_ZONE_FOOT,
  SL_ZONE_PLOT,
} SlZone;

typedef struct
{
  SlZone zone;
  SlShelfType shelf;
  const SlSlot *slot; /* NULL where there is no track */
  SlPlace place;      /* of the span there, or within a few pixels */
} SlHit;

SlHit sl_scene_hit (const SlScene *scene, double x, double y);

/* The mark that is drawn at this place on the ruler, or NULL. */
const SlBookmark *sl_scene_mark_at (const SlScene *scene, const GArray *marks, double x);

/* Appends the whole picture. */
void sl_scene_draw (const SlScene *scene, SlDrawList *list);
