/* The timeline's actions, which its keys, clicks and menus share. */
#include <glib/gi18n-lib.h>

#include "app/timeline/timeline-private.h"
#include "app/widgets/note-dialog.h"
#include "app/widgets/track-dialog.h"
#include "timeline/layout/narrowing.h"

/* What an action is asked to act on. */
typedef struct
{
  SlTimeline *self;
  SlView *view;         /* a copy; if the action edits it, it becomes the document's */
  const SlEntry *entry; /* the current one; this and its slot are NULL unless it is on show */
  const SlSlot *slot;
  SlShelfType shelf;
} Target;

static gboolean
has_selection (const Target *target)
{
  SlRange range;

  return sl_timeline_get_selected_time (target->self, &range);
}

static gboolean
has_marks (const Target *target)
{
  return sl_document_get_marks (target->self->document)->len > 0;
}

static gboolean
is_later (const Target *target)
{
  return !target->self->is_earlier;
}

static gboolean
can_line_up (const Target *target)
{
  return target->self->partner && sl_document_get_selection (target->self->document) != SL_NO_SPAN;
}

static gboolean
is_shifted (const Target *target)
{
  return target->self->partner && target->self->partner_offset != 0;
}

static gboolean
has_hidden (const Target *target)
{
  return target->self->arrangement->n_hidden > 0;
}

static gboolean
has_track (const Target *target)
{
  return target->slot != NULL;
}

static gboolean
can_collapse (const Target *target)
{
  return target->slot && sl_entry_can_collapse (target->entry);
}

static gboolean
is_deep (const Target *target)
{
  return target->slot && target->slot->deep;
}

static gboolean
is_counter (const Target *target)
{
  return target->slot && target->entry->type == SL_ENTRY_COUNTER;
}

static gboolean
is_added (const Target *target)
{
  return target->slot && target->entry->coloring > 0 && target->entry->parent == SL_NONE;
}

/* NULL also while the layout is of an earlier view. */
static const SlAddedTrack *
get_added (const Target *target)
{
  const SlView *view = sl_document_get_view (target->self->document);

  return is_added (target) && sl_view_same_added_tracks (view, target->self->layout->view)
             ? view->added_tracks->pdata[target->entry->coloring - 1]
             : NULL;
}

static gboolean
is_of_query (const Target *target)
{
  return get_added (target) && get_added (target)->query;
}

static gboolean
has_spans (const Target *target)
{
  return target->slot && target->entry->n_sources > 0;
}

static void
zoom_to_selection (const Target *target)
{
  SlRange range;

  sl_timeline_get_selected_time (target->self, &range);
  sl_timeline_zoom_to (target->self, range);
}

/* Where a stray time lies far out, the first view comes first and the whole trace on a second call. */
static void
zoom_to_all (const Target *target)
{
  SlTimeline *self = target->self;
  int64_t duration = sl_timeline_duration (self);
  SlViewport first = sl_timeline_first_view (self, self->layout), now = sl_motion_get_goal (self->motion);

  sl_motion_fly (self->motion,
                 sl_viewport_equal (&now, &first) ? sl_viewport_of ((SlRange){ 0, duration }, duration) : first);
}

static void
zoom_back (const Target *target)
{
  if (!sl_motion_go_back (target->self->motion))
    gtk_widget_error_bell (GTK_WIDGET (target->self));
}

static void
clear_selection (const Target *target)
{
  SlTimeline *self = target->self;

  sl_document_select (self->document, SL_NO_SPAN);
  sl_document_clear_range (self->document);
  sl_timeline_set_current_entry (self, SL_NONE);
}

/* With nothing selected, it is of the moment under the pointer or in the middle. */
static GArray *
propose_mark (SlTimeline *self)
{
  return sl_document_propose_mark (self->document, self->has_pointer ? sl_scene_time (&self->scene, self->pointer_x)
                                                                     : sl_viewport_time (&self->scene.viewport, 0.5));
}

static void
toggle_mark (const Target *target)
{
  SlDocument *document = target->self->document;
  g_autoptr (GArray) one = propose_mark (target->self);

  if (sl_bookmarks_find (sl_document_get_marks (document), sl_bookmark_at (one, 0))
      < sl_document_get_marks (document)->len)
    sl_document_remove_mark (document, sl_bookmark_at (one, 0));
  else
    sl_document_put_mark (document, sl_bookmark_at (one, 0));
}

static void
edit_note (const Target *target)
{
  g_autoptr (GArray) one = propose_mark (target->self);

  sl_note_dialog_present (GTK_WIDGET (target->self), target->self->document, sl_bookmark_at (one, 0));
}

static void
line_up_here (const Target *target)
{
  sl_timeline_line_up_at_selection (target->self);
}

static void
line_up_starts (const Target *target)
{
  sl_timeline_line_up (target->self, 0);
}

static void
clear_marks (const Target *target)
{
  sl_document_set_marks (target->self->document, sl_bookmarks_copy (NULL));
  sl_document_toast (target->self->document, _ ("Removed the marks and their notes. Ctrl+Z brings them back."));
}

static void
show_mark (SlTimeline *self, const SlBookmark *mark)
{
  SlRange range = mark->range;

  sl_document_reveal_span (self->document, sl_span_address_find (&mark->span, self->layout->trace,
                                                                 sl_document_get_track_ids (self->document)));
  sl_timeline_zoom_to (self, range);
}

static void
go_to_next_mark (const Target *target)
{
  const GArray *marks = sl_document_get_marks (target->self->document);
  SlTimeline *self = target->self;
  guint n_marks = sl_bookmarks_count_current (marks);
  if (n_marks > 0)
    show_mark (self, sl_bookmark_at (marks, self->next_mark++ % n_marks));
}

/* The selected span's time, or else the time in view, on all tracks. */
static void
select_time (const Target *target)
{
  SlTimeline *self = target->self;
  SlRange range = sl_viewport_range (&self->scene.viewport);

  if (sl_document_get_selection (self->document) != SL_NO_SPAN)
    sl_timeline_get_selected_time (self, &range);
  sl_document_select_range (self->document, range, NULL);
}

/* The selected range, or else all of the track's time, on this track alone. */
static void
select_track (const Target *target)
{
  SlTimeline *self = target->self;
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  SlRange range;

  sl_timeline_collect_tracks (self, self->current_entry, tracks);
  sl_document_select_range (self->document,
                            sl_document_get_range (self->document, &range) ? range : target->entry->extent, tracks);
}

static void
toggle_collapsed (const Target *target)
{
  sl_view_collapse_entry (target->view, target->entry, !target->slot->collapsed);
}

static void
toggle_extended (const Target *target)
{
  sl_view_list_set (target->view->expanded, target->entry->id,
                    target->slot->n_display_rows < target->entry->n_display_rows);
}

static void
toggle_rate (const Target *target)
{
  sl_view_show_rate (target->view, target->entry, !target->slot->rate);
}

/* An added track lives among the pinned ones, so unpinning it removes it. */
static void
toggle_pinned (const Target *target)
{
  GPtrArray *added = target->view->added_tracks;

  if (!is_added (target))
    sl_view_list_set (target->view->pinned, target->entry->id,
                      target->shelf != SL_SHELF_PINNED || target->slot->level > 0);
  else if (sl_layout_views_agree (target->view, target->self->layout->view))
    g_ptr_array_remove_index (added, target->entry->coloring - 1);
}

static void
rename_track (const Target *target)
{
  if (get_added (target))
    sl_track_dialog_rename (GTK_WIDGET (target->self), target->self->document, target->entry->coloring - 1);
}

static void
show_query (const Target *target)
{
  if (is_of_query (target))
    gtk_widget_activate_action (GTK_WIDGET (target->self), "win.sql", "s", get_added (target)->query);
}

static void
hide (const Target *target)
{
  sl_view_list_set (target->view->hidden, target->entry->id, TRUE);
}

static void
hide_empty (const Target *target)
{
  SlViewport goal = sl_motion_get_goal (target->self->motion);
  uint32_t n_hidden = sl_view_hide_empty (target->view, target->self->layout, sl_viewport_range (&goal));
  g_autofree char *text = g_strdup_printf (ngettext ("Hid %u track", "Hid %u tracks", n_hidden), n_hidden);

  sl_document_toast (target->self->document, n_hidden > 0 ? text : _ ("Every track has something in view"));
}

static void
show_hidden (const Target *target)
{
  g_ptr_array_set_size (target->view->hidden, 0);
}

static void
move_by (const Target *target, int32_t direction)
{
  const SlShelf *shelf = &target->self->arrangement->shelves[target->shelf];
  uint32_t from = (uint32_t) (target->slot - shelf->slots.items);

  for (int64_t to = (int64_t) from + direction; to >= 0 && to < (int64_t) shelf->slots.len; to += direction)
    if (shelf->slots.items[to].parent == target->slot->parent)
      {
        sl_view_move_slot (target->view, target->self->layout->outline, shelf, from, (uint32_t) to);
        return;
      }
}

static void
move_up (const Target *target)
{
  move_by (target, -1);
}

static void
move_down (const Target *target)
{
  move_by (target, 1);
}

static void
collapse_all (const Target *target)
{
  sl_view_collapse_processes (target->view, target->self->layout->outline, TRUE);
}

static void
expand_all (const Target *target)
{
  sl_view_collapse_processes (target->view, target->self->layout->outline, FALSE);
}

typedef struct
{
  const char *name;
  void (*run) (const Target *target);
  gboolean (*applies) (const Target *target); /* NULL for always */
  gboolean edits_view;
} Action;

static const Action action_table[] = {
  { "timeline.zoom-to-selection", zoom_to_selection, has_selection },
  { "timeline.zoom-to-all", zoom_to_all },
  { "timeline.zoom-back", zoom_back },
  { "timeline.clear-selection", clear_selection },
  { "timeline.mark", toggle_mark, is_later },
  { "timeline.note", edit_note, is_later },
  { "timeline.line-up", line_up_here, can_line_up },
  { "timeline.line-up-starts", line_up_starts, is_shifted },
  { "timeline.next-mark", go_to_next_mark, has_marks },
  { "timeline.clear-marks", clear_marks, has_marks },
  { "timeline.select-time", select_time },
  { "timeline.select-track", select_track, has_spans },
  { "timeline.collapse", toggle_collapsed, can_collapse, TRUE },
  { "timeline.extend", toggle_extended, is_deep, TRUE },
  { "timeline.rate", toggle_rate, is_counter, TRUE },
  { "timeline.pin", toggle_pinned, has_track, TRUE },
  { "timeline.rename", rename_track, is_added },
  { "timeline.show-query", show_query, is_of_query },
  { "timeline.hide", hide, has_track, TRUE },
  { "timeline.hide-empty", hide_empty, NULL, TRUE },
  { "timeline.show-hidden", show_hidden, has_hidden, TRUE },
  { "timeline.move-up", move_up, has_track, TRUE },
  { "timeline.move-down", move_down, has_track, TRUE },
  { "timeline.collapse-all", collapse_all, NULL, TRUE },
  { "timeline.expand-all", expand_all, NULL, TRUE },
};

static Target
target_of (SlTimeline *self)
{
  Target target = { self };

  if (self->layout && self->current_entry != SL_NONE)
    target.slot = sl_arrangement_find (self->arrangement, self->current_entry, &target.shelf);
  if (target.slot)
    target.entry = sl_layout_entry (self->layout, self->current_entry);
  return target;
}

static void
on_activate (GtkWidget *widget, const char *name, GVariant *parameter)
{
  SlTimeline *self = SL_TIMELINE (widget);
  const Action *action = action_table;

  while (!g_str_equal (action->name, name))
    action++;

  g_autoptr (SlView) view = action->edits_view ? sl_view_copy (sl_document_get_view (self->document)) : NULL;
  Target target = target_of (self);
  target.view = view;
  action->run (&target);
  if (view)
    sl_document_set_view (self->document, view);
}

void
sl_timeline_update_actions (SlTimeline *self)
{
  Target target = target_of (self);

  for (const Action *action = action_table; action < action_table + G_N_ELEMENTS (action_table); action++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), action->name,
                                   self->layout && (!action->applies || action->applies (&target)));
}

gboolean
sl_timeline_can (SlTimeline *self, const char *name)
{
  Target target = target_of (self);

  for (const Action *action = action_table; action < action_table + G_N_ELEMENTS (action_table); action++)
    if (g_str_equal (action->name, name))
      return self->layout && (!action->applies || action->applies (&target));
  return self->layout != NULL;
}

static void
go_to_track (GtkWidget *widget, const char *name, GVariant *id)
{
  SlTimeline *self = SL_TIMELINE (widget);
  uint32_t entry = self->layout ? sl_outline_find (self->layout->outline, g_variant_get_string (id, NULL)) : SL_NONE;

  if (entry != SL_NONE)
    sl_timeline_reveal_entry (self, entry);
  sl_timeline_focus_tracks (self);
}

static void
go_to_mark (GtkWidget *widget, const char *name, GVariant *index)
{
  SlTimeline *self = SL_TIMELINE (widget);
  const GArray *marks = sl_document_get_marks (self->document);

  if (self->layout && g_variant_get_uint32 (index) < marks->len)
    show_mark (self, sl_bookmark_at (marks, g_variant_get_uint32 (index)));
}

void
sl_timeline_install_actions (GtkWidgetClass *widget_class)
{
  for (const Action *action = action_table; action < action_table + G_N_ELEMENTS (action_table); action++)
    gtk_widget_class_install_action (widget_class, action->name, NULL, on_activate);
  gtk_widget_class_install_action (widget_class, "timeline.go-to-track", "s", go_to_track);
  gtk_widget_class_install_action (widget_class, "timeline.go-to-mark", "u", go_to_mark);
}

void
sl_timeline_activate (SlTimeline *self, const char *action)
{
  g_autofree char *name = g_strconcat ("timeline.", action, NULL);

  gtk_widget_activate_action_variant (GTK_WIDGET (self), name, NULL);
}
