/* Keeps the user's place in the timeline when the document's trace is replaced. */
#include "app/timeline/timeline-private.h"

/* What the viewport holds on to. */
typedef enum
{
  HOLD_TIME,
  HOLD_WHOLE,
  HOLD_FIRST_VIEW,
  HOLD_END,
  HOLD_NOTHING, /* it is the first view of a partial trace, which gives way to the next */
} Hold;

static Hold
find_hold (SlTimeline *self, const SlCarry *carry)
{
  SlViewport goal = sl_motion_get_goal (self->motion);
  SlViewport first = sl_timeline_first_view (self, self->layout);
  SlRange shown = sl_viewport_range (&goal);

  if (sl_scene_is_partial (&self->scene) && sl_viewport_equal (&goal, &first))
    return HOLD_NOTHING;
  if (shown.from <= 0 && shown.to >= MAX (carry->from->duration, self->scene.unread.to))
    return HOLD_WHOLE;
  if (sl_scene_is_partial (&self->scene))
    return HOLD_TIME;
  if (sl_document_is_followed (self->document) && shown.to >= carry->from->duration)
    return HOLD_END;
  if (sl_viewport_equal (&goal, &first))
    return HOLD_FIRST_VIEW;
  return sl_carry_time (carry, shown.from) < carry->to->duration ? HOLD_TIME : HOLD_WHOLE;
}

static void
carry_viewport (SlTimeline *self, const SlReplacement *replacement, Hold hold)
{
  int64_t duration = sl_timeline_duration (self);

  sl_motion_carry (self->motion, replacement->carry->shift, duration);
  if (hold == HOLD_WHOLE)
    sl_motion_reset (self->motion, sl_viewport_of ((SlRange){ 0, duration }, duration));
  else if (hold == HOLD_FIRST_VIEW)
    sl_motion_reset (self->motion, sl_timeline_first_view (self, replacement->layout));
  else if (hold == HOLD_END)
    sl_motion_reset (self->motion,
                     sl_viewport_pan ((SlViewport){ duration, 0, self->scene.viewport.length }, 0, duration));
}

/* `scrolled` is how far new tracks and rows have pushed the main shelf. */
static void
carry_gestures (SlTimeline *self, const SlCarry *carry, int64_t scrolled)
{
  SlDrag *drag = &self->drag;
  int64_t duration = sl_timeline_duration (self);

  self->pinch_start = sl_viewport_carry (self->pinch_start, carry->shift, duration);
  drag->viewport = sl_viewport_carry (drag->viewport, carry->shift, duration);
  drag->time = MIN (sl_carry_time (carry, drag->time), duration);
  drag->overview = sl_scene_overview_range (&self->scene);
  if (drag->shelf == SL_SHELF_MAIN)
    {
      drag->scroll += scrolled;
      drag->y_on_shelf += scrolled;
    }
}

void
sl_timeline_replace_trace (SlTimeline *self, const SlReplacement *replacement)
{
  const SlCarry *carry = replacement->carry;
  gboolean had_tip = gtk_widget_get_visible (self->tip);
  int64_t scroll = self->scene.ports[SL_SHELF_MAIN].scroll;
  SlRange revealed = sl_carry_range (carry, self->scene.revealed);
  Hold hold = self->layout ? find_hold (self, carry) : HOLD_FIRST_VIEW;

  self->scene.unread = sl_unread_range (carry->to);
  self->pending_reveal = sl_carry_span (carry, self->pending_reveal);
  carry_viewport (self, replacement, hold);
  sl_timeline_adopt_layout (self, replacement->layout);
  if (hold == HOLD_NOTHING)
    sl_timeline_show_first_view (self);
  carry_gestures (self, carry, self->scene.ports[SL_SHELF_MAIN].scroll - scroll);
  self->scene.revealed = revealed;
  if (self->partner)
    sl_timeline_line_up (self, self->partner_offset);
  if (had_tip)
    sl_timeline_update_hover (self);
}
