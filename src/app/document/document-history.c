/* Undoes and redoes changes of a document's view and marks. */
#include "app/document/document-private.h"

enum
{
  MOST_STEPS = 200,
  /* Typing a filter or dragging a range is one step, unless it rests for so long. */
  SAME_STEP_US = 1000000,
};

typedef struct
{
  SlView *view;
  GArray *marks;
  gboolean swaps_baseline; /* with the one that was dropped */
} Step;

static void
step_free (gpointer data)
{
  g_autofree Step *step = data;

  sl_view_free (step->view);
  g_array_unref (step->marks);
}

static void
push_current (SlDocument *self, GQueue *steps)
{
  Step step = { sl_view_copy (self->view), g_array_ref (self->marks) };

  g_queue_push_head (steps, g_memdup2 (&step, sizeof step));
  if (steps->length > MOST_STEPS)
    step_free (g_queue_pop_tail (steps));
}

static gpointer
copy_string (gconstpointer string, gpointer data)
{
  return g_strdup (string);
}

static SlChange
classify (const SlView *old, const SlView *new)
{
  g_autoptr (SlView) with_filter = sl_view_copy (old), with_range = sl_view_copy (old);

  sl_view_set (&with_filter->filter, new->filter);
  with_range->range = new->range;
  g_ptr_array_set_size (with_range->selected, 0);
  g_ptr_array_extend (with_range->selected, new->selected, copy_string, NULL);
  if (sl_view_equal (with_range, new))
    return sl_range_is_all (new->range) ? SL_CHANGE_OTHER : SL_CHANGE_RANGE;
  return (new->filter != NULL) && sl_view_equal (with_filter, new) ? SL_CHANGE_FILTER : SL_CHANGE_OTHER;
}

void
sl_history_record (SlDocument *self, const SlView *next)
{
  SlHistory *history = &self->history;
  SlChange change = next ? classify (self->view, next) : SL_CHANGE_OTHER;
  int64_t now = g_get_monotonic_time ();

  if (change == SL_CHANGE_OTHER || change != history->last_change || now - history->last_time > SAME_STEP_US)
    push_current (self, &history->done);
  g_queue_clear_full (&history->undone, step_free);
  history->last_change = change;
  history->last_time = now;
}

static void
carry_step (gpointer data, gpointer carry)
{
  Step *step = data;

  g_autoptr (GArray) marks = step->marks;

  step->marks = sl_bookmarks_shift (marks, ((const SlCarry *) carry)->shift, ((const SlCarry *) carry)->is_same_run);
  if (!sl_range_is_all (step->view->range))
    step->view->range = sl_carry_range (carry, step->view->range);
}

void
sl_history_carry (SlHistory *history, const SlCarry *carry)
{
  g_queue_foreach (&history->done, carry_step, (gpointer) carry);
  g_queue_foreach (&history->undone, carry_step, (gpointer) carry);
}

static void
stop_swapping (gpointer step, gpointer data)
{
  ((Step *) step)->swaps_baseline = FALSE;
}

void
sl_history_forget_baseline (SlHistory *history)
{
  g_queue_foreach (&history->done, stop_swapping, NULL);
  g_queue_foreach (&history->undone, stop_swapping, NULL);
  sl_clear_later (&history->dropped, sl_trace_unref);
  g_clear_pointer (&history->dropped_paths, g_strfreev);
}

void
sl_history_clear (SlHistory *history)
{
  sl_history_forget_baseline (history);
  g_queue_clear_full (&history->done, step_free);
  g_queue_clear_full (&history->undone, step_free);
}

static void
swap_baseline (SlDocument *self)
{
  SlHistory *history = &self->history;
  SlTrace *baseline = self->baseline;
  GStrv paths = self->baseline_paths;

  self->baseline = history->dropped;
  self->baseline_paths = history->dropped_paths;
  history->dropped = baseline;
  history->dropped_paths = paths;
  g_signal_emit_by_name (self, "baseline-changed");
}

/* After a rebuild the earlier run is nowhere else, so it is kept until another is compared. */
void
sl_document_stop_comparing (SlDocument *self)
{
  sl_history_forget_baseline (&self->history);
  sl_history_record (self, NULL);
  ((Step *) self->history.done.head->data)->swaps_baseline = TRUE;
  swap_baseline (self);
}

static void
travel (SlDocument *self, GQueue *to, GQueue *from)
{
  g_autofree Step *step = g_queue_pop_head (to);

  if (!step)
    return;
  push_current (self, from);
  ((Step *) from->head->data)->swaps_baseline = step->swaps_baseline;
  if (step->swaps_baseline)
    swap_baseline (self);
  self->history.last_change = SL_CHANGE_OTHER;
  g_array_unref (self->marks);
  self->marks = step->marks;
  sl_document_replace_view (self, step->view);
  g_signal_emit_by_name (self, "marks-changed");
}

void
sl_document_undo (SlDocument *self)
{
  travel (self, &self->history.done, &self->history.undone);
}

void
sl_document_redo (SlDocument *self)
{
  travel (self, &self->history.undone, &self->history.done);
}

gboolean
sl_document_can_undo (SlDocument *self)
{
  return self->history.done.length > 0;
}

gboolean
sl_document_can_redo (SlDocument *self)
{
  return self->history.undone.length > 0;
}

void
sl_document_forget_steps (SlDocument *self)
{
  sl_history_clear (&self->history);
  self->history.last_change = SL_CHANGE_OTHER;
}
