/* The selected span: where it is, its flows, stepping from it, and bringing it into sight. */
#include "app/timeline/timeline-private.h"

enum
{

  LEAST_REVEALED_WIDTH = 12,
};

#define REVEALED_SHARE 0.3 /* of the plot, for a span that had to be zoomed to */

/* A span that is in several tracks stays selected in the one that the user is in. */
static SlPlace
locate (SlTimeline *self, SlSpanRef span)
{
  SlPlace place = self->selected;

  if (place.entry != SL_NONE)
    place = sl_layout_locate_in (self->layout, place.entry, span);
  return place.entry != SL_NONE ? place : sl_layout_locate (self->layout, span);
}

void
sl_timeline_update_selection (SlTimeline *self)
{
  SlSpanRef span = sl_document_get_selection (self->document);

  if (!self->layout)
    return;
  g_array_set_size (self->arrows, 0);
  self->scene.revealed = (SlRange){ 0 };
  self->selected = span == SL_NO_SPAN ? SL_NOWHERE : locate (self, span);
  sl_find_arrows (self->arrows, self->layout, span, self->selected);
  sl_timeline_set_current_entry (self, self->selected.entry != SL_NONE ? self->selected.entry : self->current_entry);
}

void
sl_timeline_select (SlTimeline *self, SlPlace place)
{
  SlSpanRef span = sl_layout_ref_at (self->layout, place);

  self->selected = place;
  if (span == sl_document_get_selection (self->document))
    sl_timeline_update_selection (self);
  else
    sl_document_select (self->document, span);
}

gboolean
sl_timeline_get_selected_time (SlTimeline *self, SlRange *range)
{
  SlSpanRef ref = sl_document_get_selection (self->document);

  if (ref == SL_NO_SPAN)
    return sl_document_get_range (self->document, range);

  SlSpan span = sl_trace_span (sl_document_get_trace (self->document), ref);
  *range = (SlRange){ span.start, span.end };
  return TRUE;
}

void
sl_timeline_collect_tracks (SlTimeline *self, uint32_t index, GArray *tracks)
{
  const SlEntry *entry = sl_layout_entry (self->layout, index);

  if (entry->n_sources > 0)
    g_array_append_vals (tracks, self->layout->outline->sources.items + entry->first_source, entry->n_sources);
}

static gboolean
is_on_show (SlTimeline *self, SlPlace place)
{
  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, place.entry, &shelf);

  return slot && place.display_row < slot->n_display_rows;
}

/* Undoes whatever keeps a place from being shown. */
static void
uncover (SlTimeline *self, SlPlace place)
{
  if (!is_on_show (self, place))
    gtk_editable_set_text (self->search, "");
  if (is_on_show (self, place))
    return;

  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (self->document));
  const SlEntry *own = sl_layout_entry (self->layout, place.entry);
  for (uint32_t entry = place.entry; entry != SL_NONE; entry = sl_layout_entry (self->layout, entry)->parent)
    {
      sl_view_list_set (view->hidden, sl_layout_entry (self->layout, entry)->id, FALSE);
      sl_view_collapse_entry (view, sl_layout_entry (self->layout, entry), FALSE);
    }
  if (place.display_row >= own->usual_depth)
    sl_view_list_set (view->expanded, own->id, TRUE);
  sl_document_set_view (self->document, view);
}

static void
scroll_to_place (SlTimeline *self, SlPlace place)
{
  SlShelfType shelf;

  uncover (self, place);

  const SlSlot *slot = sl_arrangement_find (self->arrangement, place.entry, &shelf);
  if (!slot)
    return;

  const SlPort *port = &self->scene.ports[shelf];
  int64_t height = (int64_t) port->height, top = slot->top + (int64_t) place.display_row * SL_DISPLAY_ROW_HEIGHT;
  int64_t context = MIN (2 * SL_DISPLAY_ROW_HEIGHT, height / 4);

  /* A step scrolls as little as it can. After a jump there is room for the span's parents and its children. */
  if (top < port->scroll - context || top > port->scroll + height)
    sl_timeline_scroll_to (self, shelf, MAX (slot->top - SL_LINE_HEIGHT, top - height / 2));
  else
    sl_timeline_scroll_into_sight (self, shelf, top - context, SL_LINE_HEIGHT + 2 * context);
}

void
sl_timeline_reveal_entry (SlTimeline *self, uint32_t entry)
{
  sl_timeline_set_current_entry (self, entry);
  scroll_to_place (self, (SlPlace){ entry });
}

/* Pans, unless enough of the span is in view. */
static void
pan_to (SlTimeline *self, SlSpan span)
{
  SlViewport viewport = sl_motion_get_goal (self->motion);
  double left = sl_viewport_share (&viewport, span.start), right = sl_viewport_share (&viewport, span.end);

  if ((left >= 0 && right <= 1) || MIN (right, 1) - MAX (left, 0) > 0.2)
    return;

  SlViewport at_start = { span.start, 0, viewport.length };
  sl_motion_fly (self->motion,
                 sl_viewport_pan (at_start, -MAX ((1 - (right - left)) / 2, 0.1), sl_timeline_duration (self)));
}

void
sl_timeline_reveal_span (SlTimeline *self, SlSpanRef ref)
{
  self->pending_reveal = !self->layout || sl_runner_is_busy (self->runner) ? ref : SL_NO_SPAN;
  if (!self->layout || ref == SL_NO_SPAN)
    return;

  SlSpan span = sl_trace_span (self->layout->trace, ref);
  SlRange range = { span.start, span.end };
  SlPlace place = locate (self, ref);
  double share = (double) (span.end - span.start) / sl_motion_get_goal (self->motion).length;
  int64_t duration = sl_timeline_duration (self);

  if (place.entry != SL_NONE)
    scroll_to_place (self, place);
  if (share > 1)
    sl_motion_fly (self->motion, sl_viewport_around (range, duration));
  else if (share > 0 && share * sl_scene_plot_width (&self->scene) < LEAST_REVEALED_WIDTH)
    sl_motion_fly (self->motion,
                   sl_viewport_zoom (sl_viewport_of (range, duration), 1 / REVEALED_SHARE, 0.5, duration));
  else
    pan_to (self, span);
}

/* The place of the first span on a track or under it. */
static SlPlace
locate_track (const SlLayout *layout, uint32_t index)
{
  const SlTrack *tracks = layout->trace->tracks.items;

  for (uint32_t i = index; i < tracks[index].after; i++)
    if (tracks[i].n_rows > 0)
      return sl_layout_locate (layout, sl_span_ref (tracks[i].first_row, 0));
  return SL_NOWHERE;
}

/* A track with nothing to draw has no place, so the nearest above it that has one stands in. */
void
sl_timeline_reveal_track (SlTimeline *self, uint32_t track)
{
  SlPlace place = SL_NOWHERE;

  for (; self->layout && track != SL_NONE && place.entry == SL_NONE;
       track = sl_trace_track (self->layout->trace, track)->parent)
    place = locate_track (self->layout, track);
  if (place.entry == SL_NONE)
    return;
  sl_timeline_set_current_entry (self, place.entry);
  scroll_to_place (self, place);
}

/* A range on some of the tracks, such as a gap, brings the first of them into sight. */
static void
scroll_to_selected_tracks (SlTimeline *self)
{
  const GArray *tracks = sl_document_get_tracks (self->document);

  if (!self->layout || !tracks || tracks->len == 0)
    return;

  const SlTrack *track = &self->layout->trace->tracks.items[g_array_index (tracks, uint32_t, 0)];
  SlPlace place = sl_layout_locate (self->layout, sl_span_ref (track->first_row, 0));
  if (place.entry != SL_NONE)
    scroll_to_place (self, place);
}

void
sl_timeline_zoom_to (SlTimeline *self, SlRange range)
{
  int64_t duration = sl_timeline_duration (self);
  SlViewport closer
      = { range.from, 0, MAX (sl_motion_get_goal (self->motion).length / 8, MIN (8, MAX ((double) duration, 1))) };

  if (range.from < range.to)
    sl_motion_fly (self->motion, sl_viewport_around (range, duration));
  else
    sl_motion_fly (self->motion, sl_viewport_pan (closer, -0.5, duration));
}

void
sl_timeline_reveal_range (SlTimeline *self, int64_t from, int64_t to)
{
  int64_t duration = sl_timeline_duration (self);
  SlRange range = { CLAMP (from, 0, duration), CLAMP (to, 0, duration) }, selected;

  scroll_to_selected_tracks (self);
  sl_timeline_zoom_to (self, range);
  sl_document_get_range (self->document, &selected);
  if (range.from != selected.from || range.to != selected.to)
    self->scene.revealed = range;
}

/* The longest span in view on the first display row of the current track, or else of the busiest, that has one. */
static SlPlace
first_choice (SlTimeline *self)
{
  uint32_t index = self->current_entry != SL_NONE ? self->current_entry : self->layout->outline->busiest;
  SlRange range = sl_viewport_range (&self->scene.viewport);

  for (index = index == SL_NONE ? 0 : index; index < self->layout->outline->entries.len; index++)
    for (SlPlace place = { index }; place.display_row < sl_layout_entry (self->layout, index)->n_display_rows;
         place.display_row++)
      {
        place.index = sl_display_row_best (sl_layout_display_row (self->layout, place),
                                           &self->layout->colorings[sl_layout_entry (self->layout, index)->coloring],
                                           range.from, range.to);
        if (place.index != SL_NO_INDEX)
          return place;
      }
  return SL_NOWHERE;
}

void
sl_timeline_step_selection (SlTimeline *self, SlStep step)
{
  SlPlace place
      = self->selected.entry == SL_NONE ? first_choice (self) : sl_layout_step (self->layout, self->selected, step);

  if (place.entry == SL_NONE)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  sl_timeline_select (self, place);
  scroll_to_place (self, place);
  pan_to (self, sl_display_row_span (sl_layout_display_row (self->layout, place), place.index));
}

void
sl_timeline_follow_flow (SlTimeline *self, gboolean forward)
{
  const SlTrace *trace = self->layout->trace;
  SlSpanRef span = sl_document_get_selection (self->document);
  SlDirection direction = forward ? SL_LEAVING : SL_ARRIVING;
  SlEdgeList list = sl_edges_at (&trace->edges, span, direction);

  for (uint64_t i = 0; i < list.n; i++)
    {
      SlSpanRef there = sl_edge_other_end (&trace->edges.items[list.indexes[i]], direction);
      if (there == span)
        continue;
      sl_document_select (self->document, there);
      if (self->selected.entry != SL_NONE)
        scroll_to_place (self, self->selected);
      pan_to (self, sl_trace_span (trace, there));
      return;
    }
  gtk_widget_error_bell (GTK_WIDGET (self));
}
