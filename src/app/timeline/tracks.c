/* Keeps the timeline's layout and arrangement in step with the document, and the user's place through each change. */
#include <glib/gi18n-lib.h>

#include "app/timeline/timeline-private.h"
#include "app/widgets/rows.h"
#include "model/steps.h"

enum
{
  /* The first view of a partial trace is at most so many times what has been read, which would else be a sliver. */
  MAX_PARTIAL_VIEW = 10,
};

typedef struct
{
  SlView *view;
  SlScope *matches;
  SlLayout *previous, *result;
  SlTrace *model;
} Request;

/* The track at the top of the main shelf, and how far it has scrolled away. */
typedef struct
{
  uint32_t entry;
  int64_t offset;
} Anchor;

static Anchor
get_anchor (SlTimeline *self)
{
  int64_t scroll = self->scene.ports[SL_SHELF_MAIN].scroll;

  if (!self->arrangement || scroll == 0)
    return (Anchor){ SL_NONE };

  const SlShelf *shelf = &self->arrangement->shelves[SL_SHELF_MAIN];
  uint32_t slot = sl_shelf_slot_at (shelf, scroll);
  if (slot == shelf->slots.len)
    return (Anchor){ SL_NONE };
  return (Anchor){ shelf->slots.items[slot].entry, scroll - shelf->slots.items[slot].top };
}

static void
return_to_anchor (SlTimeline *self, Anchor anchor)
{
  SlShelfType shelf;
  const SlSlot *slot = anchor.entry == SL_NONE ? NULL : sl_arrangement_find (self->arrangement, anchor.entry, &shelf);

  if (slot && shelf == SL_SHELF_MAIN)
    self->scene.ports[shelf].scroll = slot->top + (anchor.offset < slot->height ? anchor.offset : 0);
}

static const char *
why_empty (SlTimeline *self)
{
  if (self->arrangement->shelves[SL_SHELF_MAIN].slots.len > 0)
    return "";
  if (*gtk_editable_get_text (self->search))
    return _ ("No track has that name");
  if (self->layout->outline->entries.len > 0 && self->arrangement->n_hidden > 0)
    return _ ("All tracks are hidden");
  if (self->layout->view->only_matches && self->layout->matches && sl_scope_count (self->layout->matches) == 0)
    return _ ("No span matches the filter");
  if (self->layout->trace->rows.len == 0 && !sl_range_is_all (self->layout->trace->excerpt.range))
    return _ ("No span is in the range that was loaded. “Load Less” in the main menu chooses another.");
  return self->layout->outline->entries.len > 0 ? "" : _ ("This trace has nothing to draw");
}

/* One button hides the empty tracks, or shows those that are hidden. */
static void
show_eye (SlTimeline *self)
{
  gboolean shows = self->arrangement->n_hidden > 0;
  const char *name = shows ? _ ("Show Hidden Tracks") : _ ("Hide Tracks With Nothing in View");

  if (g_strcmp0 (gtk_widget_get_tooltip_text (self->hidden_button), name) == 0)
    return;
  if (gtk_widget_is_focus (self->hidden_button))
    sl_timeline_focus_tracks (self);
  g_object_set (self->hidden_button, "icon-name", shows ? "view-reveal-symbolic" : "view-conceal-symbolic",
                "tooltip-text", name, "action-name", shows ? "timeline.show-hidden" : "timeline.hide-empty", NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->hidden_button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  sl_set_css_class (self->hidden_button, "accent", shows);
}

static void
arrange (SlTimeline *self, Anchor anchor)
{
  g_clear_pointer (&self->arranged_view, sl_view_free);
  g_clear_pointer (&self->arrangement, sl_arrangement_free);
  self->arranged_view = sl_view_copy (sl_document_get_view (self->document));
  self->scene.arrangement = self->arrangement
      = sl_arrangement_new (self->layout->outline, self->arranged_view, gtk_editable_get_text (self->search));
  return_to_anchor (self, anchor);
  sl_timeline_hide_hover (self);
  sl_timeline_fit_scene (self);
  gtk_label_set_text (GTK_LABEL (self->empty), why_empty (self));
  show_eye (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  sl_timeline_update_actions (self);
}

void
sl_timeline_rearrange (SlTimeline *self)
{
  arrange (self, get_anchor (self));
}

/* FALSE if there is no such entry. An empty id is the very top. */
static gboolean
go_to_wanted_top (SlTimeline *self)
{
  g_autofree char *id = g_steal_pointer (&self->wanted_top);
  Anchor anchor = { sl_outline_find (self->layout->outline, id), self->wanted_offset };

  self->scene.ports[SL_SHELF_MAIN].scroll = 0;
  return_to_anchor (self, anchor);
  sl_timeline_fit_scene (self);
  return anchor.entry != SL_NONE || *id == '\0';
}

char *
sl_timeline_get_top (SlTimeline *self, int64_t *offset)
{
  Anchor anchor = get_anchor (self);

  *offset = self->wanted_top ? self->wanted_offset : anchor.offset;
  if (!self->placed)
    return g_strdup (self->wanted_top);
  return g_strdup (anchor.entry == SL_NONE ? "" : sl_layout_entry (self->layout, anchor.entry)->id);
}

void
sl_timeline_set_top (SlTimeline *self, const char *id, int64_t offset)
{
  g_free (self->wanted_top);
  self->wanted_top = g_strdup (id);
  self->wanted_offset = offset;
  if (self->placed && id)
    go_to_wanted_top (self);
}

gboolean
sl_timeline_has_moved (SlTimeline *self)
{
  SlViewport goal = sl_motion_get_goal (self->motion),
             first = self->layout ? sl_timeline_first_view (self, self->layout) : goal;

  return !sl_viewport_equal (&goal, &first);
}

/* The busiest thread must have a few rows in sight. */
void
sl_timeline_place_first (SlTimeline *self)
{
  if (self->placed || !self->layout || self->scene.height == 0)
    return;

  self->placed = TRUE;
  if (self->wanted_top && go_to_wanted_top (self))
    return;

  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, self->layout->outline->busiest, &shelf);
  const SlPort *port = &self->scene.ports[SL_SHELF_MAIN];
  if (!slot || shelf != SL_SHELF_MAIN
      || slot->top + MIN (slot->height, 3 * SL_DISPLAY_ROW_HEIGHT) <= (int64_t) port->height)
    return;

  const SlSlot *parent = &self->arrangement->shelves[shelf].slots.items[slot->parent];

  /* A flame chart comes with the activity graph above it. */
  if (self->layout->trace->metric.name && slot - parent > 2 && slot[-1].level > slot->level)
    slot -= 2;
  sl_timeline_scroll_to (self, shelf, slot->top - parent->top < (int64_t) port->height / 2 ? parent->top : slot->top);
}

/* The entry of the new layout that is this one of the old, or else the nearest above it. */
static uint32_t
carry_over (const SlLayout *old, const SlLayout *new, uint32_t entry)
{
  uint32_t found = SL_NONE;

  for (; old && entry != SL_NONE && found == SL_NONE; entry = sl_layout_entry (old, entry)->parent)
    found = sl_outline_find (new->outline, sl_layout_entry (old, entry)->id);
  return found;
}

/* New groups would mostly be out of sight under a busiest thread that is low in the port, so it comes to the top. */
static Anchor
anchor_for_regrouping (SlTimeline *self)
{
  const SlPort *port = &self->scene.ports[SL_SHELF_MAIN];
  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, self->layout->outline->busiest, &shelf);

  if (!slot || shelf != SL_SHELF_MAIN)
    return get_anchor (self);

  double depth = (double) (slot->top - port->scroll) / port->height;
  return depth > 0.25 && (depth < 1 || port->scroll == 0) ? (Anchor){ slot->entry } : get_anchor (self);
}

SlViewport
sl_timeline_first_view (SlTimeline *self, const SlLayout *layout)
{
  int64_t duration = MAX (layout->trace->duration, self->scene.unread.to), edge = self->scene.unread.from;

  if (!sl_scene_is_partial (&self->scene))
    return sl_viewport_of (layout->zoom_index->first.range, duration);
  return sl_viewport_of (
      (SlRange){ 0, edge > 0 && edge < duration / MAX_PARTIAL_VIEW ? edge * MAX_PARTIAL_VIEW : duration }, duration);
}

static const char *
explain_distance (const SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->notes.len; i++)
    if (trace->notes.items[i].code == SL_NOTE_OTHER_CLOCK)
      return _ ("The samples are on another clock. The metric’s menu has Shift Samples.");
  return sl_trace_has_steps (trace) ? _ ("Traces of other runs lie outside. Press 0 to see them.")
                                    : _ ("A few events lie far from the rest. Press 0 to see the whole trace.");
}

void
sl_timeline_show_first_view (SlTimeline *self)
{
  SlRange first = self->layout->zoom_index->first.range;
  int64_t duration = self->layout->trace->duration;

  if (self->placed)
    sl_motion_fly (self->motion, sl_timeline_first_view (self, self->layout));
  else
    sl_motion_reset (self->motion, sl_timeline_first_view (self, self->layout));
  if (!sl_scene_is_partial (&self->scene) && sl_range_is_all (self->layout->trace->excerpt.range)
      && first.to - first.from < duration / 2)
    sl_document_toast (self->document, explain_distance (self->layout->trace));
}

/* A query's track grows a moment after it is added. */
static gboolean
gains_a_track (const SlLayout *old, const SlLayout *new)
{
  return new->view->added_tracks->len == old->view->added_tracks->len + 1
         || (old->trace->plain && old->trace->plain == new->trace->plain
             && old->trace->tracks.len < new->trace->tracks.len);
}

static void
scroll_to_newest_track (SlTimeline *self)
{
  const SlShelf *shelf = &self->arrangement->shelves[SL_SHELF_PINNED];

  for (uint64_t i = shelf->slots.len; i-- > 0;)
    if (sl_layout_entry (self->layout, shelf->slots.items[i].entry)->coloring == self->layout->view->added_tracks->len)
      sl_timeline_scroll_to (self, SL_SHELF_PINNED, shelf->slots.items[i].top);
}

/* Takes `new`. */
static void
show_layout (SlTimeline *self, SlLayout *new)
{
  SlLayout *old = self->layout;
  const char *group = new->view->group;
  gboolean regrouped = old && group && g_strcmp0 (old->view->group, group) != 0;
  Anchor anchor = regrouped ? anchor_for_regrouping (self) : get_anchor (self);
  gboolean has_new_track = old && gains_a_track (old, new);
  SlRange viewport;

  anchor.entry = carry_over (old, new, anchor.entry);
  self->current_entry = carry_over (old, new, self->current_entry);
  self->selected = (SlPlace){ carry_over (old, new, self->selected.entry) };
  self->drag.entry = self->drag.kind ? carry_over (old, new, self->drag.entry) : SL_NONE;
  self->scene.layout = self->layout = new;
  sl_free_later (old, (GDestroyNotify) sl_layout_unref);
  if (!sl_document_get_viewport (self->document, &viewport))
    sl_timeline_show_first_view (self);
  arrange (self, anchor);
  if (has_new_track)
    scroll_to_newest_track (self);
  sl_timeline_place_first (self);
  sl_timeline_update_selection (self);
  if (self->pending_reveal != SL_NO_SPAN)
    sl_timeline_reveal_span (self, self->pending_reveal);
  self->pending_reveal = SL_NO_SPAN;
}

static void
take_layout (gpointer owner, gpointer data)
{
  SlTimeline *self = owner;

  self->drag.kind = NULL;
  show_layout (self, g_steal_pointer (&((Request *) data)->result));
}

static void
note_asked (SlTimeline *self, const SlView *view, SlScope *matches)
{
  g_clear_pointer (&self->asked_view, sl_view_free);
  sl_clear_later (&self->asked_matches, sl_scope_unref);
  self->asked_view = sl_view_copy (view);
  self->asked_matches = sl_scope_ref (matches);
}

void
sl_timeline_adopt_layout (SlTimeline *self, const SlLayout *layout)
{
  sl_runner_cancel (self->runner);
  note_asked (self, layout->view, sl_document_get_matches (self->document));
  show_layout (self, sl_layout_ref (layout));
}

static gboolean
make_layout (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->result = sl_layout_new_like (request->model, request->view, request->matches, request->previous, job, error);
  return request->result != NULL;
}

static void
free_request (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->result, sl_layout_unref);
  g_clear_pointer (&request->previous, sl_layout_unref);
  sl_scope_unref (request->matches);
  sl_trace_unref (request->model);
  sl_view_free (request->view);
  g_free (request);
}

static void
ask_for_layout (SlTimeline *self, const SlView *view, SlScope *matches)
{
  static const SlWork work = { make_layout, take_layout, free_request };
  Request *request = g_new (Request, 1);

  *request
      = (Request){ sl_view_copy (view), sl_scope_ref (matches), self->layout ? sl_layout_ref (self->layout) : NULL };
  request->model = sl_trace_ref (sl_document_get_color_model (self->document));
  note_asked (self, view, matches);
  sl_runner_start (self->runner, &work, request);
}

void
sl_timeline_update_tracks (SlTimeline *self)
{
  const SlView *view = sl_document_get_view (self->document);
  SlScope *matches = sl_document_get_drawn_matches (self->document);

  if (matches != self->asked_matches || !sl_layout_views_agree (view, self->asked_view))
    ask_for_layout (self, view, matches);
  if (self->layout && !sl_view_same_arrangement (view, self->arranged_view))
    sl_timeline_rearrange (self);
}

GStrv
sl_timeline_list_tracks (SlTimeline *self)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  for (SlShelfType type = 0; self->arrangement && type < SL_N_SHELVES; type++)
    {
      const SlShelf *shelf = &self->arrangement->shelves[type];

      for (uint64_t i = 0; i < shelf->slots.len; i++)
        g_strv_builder_add (ids, sl_layout_entry (self->layout, shelf->slots.items[i].entry)->id);
    }
  return g_strv_builder_end (ids);
}
