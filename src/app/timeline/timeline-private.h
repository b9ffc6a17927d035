/* The timeline's state, and what its parts ask of each other. Until there is a layout, input is ignored. */
#pragma once

#include "app/document/document.h"
#include "app/timeline/motion.h"
#include "app/timeline/timeline.h"
#include "app/widgets/canvas.h"
#include "timeline/draw/scene.h"

enum
{
  SL_N_MOVING_KEYS = 9,
};

typedef struct SlDragKind SlDragKind;

/* Points are in the scene's pixels. */
typedef struct
{
  const SlDragKind *kind; /* NULL unless a button is down */
  gboolean moved;
  double x, y; /* where it began */
  double last_y;
  SlZone zone;
  SlShelfType shelf;
  uint32_t entry;
  int64_t time, y_on_shelf, scroll;
  SlViewport viewport;
  SlRange overview;
} SlDrag;

struct _SlTimeline
{
  GtkWidget parent_instance;

  SlCanvas *canvas;
  GtkWidget *corner, *scrollbar, *empty, *tip, *popover;
  GtkWidget *hidden_button;
  GtkEditable *search;
  GtkLabel *tip_title, *tip_detail, *tip_facts;
  GtkAdjustment *adjustment;

  SlDocument *document;
  SlRunner *runner;
  SlView *asked_view; /* this and the matches are what the newest layout was asked for */
  SlScope *asked_matches;
  SlLayout *layout;
  SlArrangement *arrangement;
  SlView *arranged_view;
  SlScene scene;
  SlMotion *motion;
  float wanted_header_width;
  gboolean placed; /* the first scroll position has been chosen */

  SlPlace selected;
  GArray *arrows;
  SlSpanRef pending_reveal; /* asked for while its layout was being made */
  uint32_t current_entry;
  uint32_t next_mark;

  char *wanted_top; /* the id of the entry to scroll to once there is a layout, or NULL */
  int64_t wanted_offset;

  SlTimeline *partner;    /* the other run's timeline, or NULL */
  int64_t partner_offset; /* what a time gains there */
  gboolean is_earlier;    /* it is that of the baseline, which has no overview and no marks */
  gboolean is_led;        /* the partner is moving it */
  SlRunner *aligner;

  gboolean has_pointer;
  double pointer_x, pointer_y;
  SlDrag drag;
  SlViewport pinch_start;
  uint32_t held_keys; /* a bit for each of the keys that zoom and pan */
  guint held_codes[SL_N_MOVING_KEYS];
};

/* With what is unread, and what the other run has beyond it. */
static inline int64_t
sl_timeline_duration (SlTimeline *self)
{
  int64_t own = MAX (sl_document_get_trace (self->document)->duration, self->scene.unread.to);

  return self->partner ? MAX (
             own, sl_shift_time (sl_document_get_trace (self->partner->document)->duration, -self->partner_offset))
                       : own;
}

/* timeline.c */
void sl_timeline_fit_scene (SlTimeline *self);
void sl_timeline_scroll_to (SlTimeline *self, SlShelfType shelf, int64_t y);

/* Scrolls as little as shows this stretch of a shelf, or its top if it does not fit. */
void sl_timeline_scroll_into_sight (SlTimeline *self, SlShelfType shelf, int64_t top, int64_t height);
void sl_timeline_set_current_entry (SlTimeline *self, uint32_t entry);

/* tracks.c: keeps the layout and the arrangement in step with the document. */
void sl_timeline_update_tracks (SlTimeline *self);
void sl_timeline_rearrange (SlTimeline *self);
void sl_timeline_place_first (SlTimeline *self);
void sl_timeline_show_first_view (SlTimeline *self);

/* What `layout`, which is of the scene's trace, shows until the user moves. */
SlViewport sl_timeline_first_view (SlTimeline *self, const SlLayout *layout);

/* Shows a layout of the document's new trace. A drag goes on. */
void sl_timeline_adopt_layout (SlTimeline *self, const SlLayout *layout);

/* replace.c */
void sl_timeline_replace_trace (SlTimeline *self, const SlReplacement *replacement);

/* selection.c */
void sl_timeline_update_selection (SlTimeline *self);
void sl_timeline_select (SlTimeline *self, SlPlace place);
void sl_timeline_reveal_span (SlTimeline *self, SlSpanRef ref);
void sl_timeline_reveal_track (SlTimeline *self, uint32_t track);
void sl_timeline_reveal_range (SlTimeline *self, int64_t from, int64_t to);

/* A range of no length comes to the middle, eight times closer. */
void sl_timeline_zoom_to (SlTimeline *self, SlRange range);

/* The selected span's times, or else the selected range. */
gboolean sl_timeline_get_selected_time (SlTimeline *self, SlRange *range);

/* Adds the trace's tracks that an entry shows to an array of uint32_t. */
void sl_timeline_collect_tracks (SlTimeline *self, uint32_t index, GArray *tracks);
void sl_timeline_step_selection (SlTimeline *self, SlStep step);
void sl_timeline_follow_flow (SlTimeline *self, gboolean forward);

/* Brings an entry into sight, whatever hides it. */
void sl_timeline_reveal_entry (SlTimeline *self, uint32_t entry);

/* partner.c */
void sl_timeline_lead_partner (SlTimeline *self);

/* The partner's time is then `offset` greater, and this timeline stays where it is. */
void sl_timeline_line_up (SlTimeline *self, int64_t offset);

/* At the span that is selected in the partner, or else at the counterpart of this one's. */
void sl_timeline_line_up_at_selection (SlTimeline *self);

/* tip.c */
void sl_timeline_update_hover (SlTimeline *self);
void sl_timeline_hide_hover (SlTimeline *self);
void sl_timeline_update_accessible (SlTimeline *self);

/* actions.c: the group "timeline". Actions on a track act on the current entry. */
void sl_timeline_install_actions (GtkWidgetClass *widget_class);
void sl_timeline_update_actions (SlTimeline *self);
void sl_timeline_activate (SlTimeline *self, const char *action);

/* menus.c */
void sl_timeline_show_menu (SlTimeline *self, gboolean for_span, double x, double y);

/* keys.c, pointer.c and drag.c */
void sl_timeline_add_keys (SlTimeline *self);
void sl_timeline_add_gestures (SlTimeline *self);
void sl_timeline_add_drags (SlTimeline *self);

/* Zooming holds still what is under the pointer, or else the selection if it is in view, or else the middle. */
void sl_timeline_aim_zoom (SlTimeline *self);
