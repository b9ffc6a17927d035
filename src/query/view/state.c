#include "query/view/state.h"

static void
describe_trace (SlState *state, const SlTrace *trace, const char *const *ids)
{
  state->origin = trace->origin;
  state->duration = trace->duration;
  sl_span_address_clear (&state->witness);
  state->witness = sl_span_address_new (trace, ids, sl_trace_witness (trace));
}

SlState *
sl_state_new (const SlTrace *trace, const SlView *view)
{
  SlState state = { .view = sl_view_copy (view), .marks = sl_bookmarks_copy (NULL) };
  g_auto (GStrv) ids = sl_track_ids_new (trace);

  describe_trace (&state, trace, (const char *const *) ids);
  return g_memdup2 (&state, sizeof state);
}

void
sl_state_free (SlState *state)
{
  if (!state)
    return;
  sl_view_free (state->view);
  g_free (state->table);
  g_free (state->top_track);
  sl_span_address_clear (&state->witness);
  sl_span_address_clear (&state->selection);
  g_array_unref (state->marks);
  g_free (state);
}

gboolean
sl_find_shift (int64_t origin, int64_t duration, const SlTrace *to, int64_t *shift)
{
  if (!__builtin_sub_overflow (origin, to->origin, shift) && *shift <= to->duration && *shift >= -duration)
    return TRUE;
  *shift = 0;
  return FALSE;
}

static SlRange
shift_range (SlRange range, int64_t shift)
{
  return sl_range_is_all (range) ? range
                                 : (SlRange){ sl_shift_time (range.from, shift), sl_shift_time (range.to, shift) };
}

static void
shift_state (SlState *state, int64_t shift, gboolean is_same_run)
{
  g_autoptr (GArray) marks = state->marks;

  state->marks = sl_bookmarks_shift (marks, shift, is_same_run);
  state->view->range = shift_range (state->view->range, shift);
  state->viewport = shift_range (state->viewport, shift);
  state->selection.start = sl_shift_time (state->selection.start, shift);
}

static void
clear_range (SlState *state)
{
  state->view->range = SL_ALL_TIME;
  g_ptr_array_set_size (state->view->selected, 0);
}

/* Many producers' clocks start at 0 in every run, so having time in common does not show that it is the same run. */
void
sl_state_fit (SlState *state, const SlTrace *trace)
{
  g_auto (GStrv) ids = sl_track_ids_new (trace);
  int64_t shift;
  gboolean is_same_run = sl_find_shift (state->origin, state->duration, trace, &shift);

  state->witness.start = sl_shift_time (state->witness.start, shift);
  is_same_run &= (shift == 0 && state->duration == trace->duration)
                 || sl_span_address_find (&state->witness, trace, (const char *const *) ids) != SL_NO_SPAN;
  if (!is_same_run)
    {
      clear_range (state);
      state->viewport = (SlRange){ 0 };
      sl_span_address_clear (&state->selection);
    }
  shift_state (state, shift, is_same_run);
  describe_trace (state, trace, (const char *const *) ids);
}

void
sl_state_cut (SlState *state, SlRange range)
{
  for (guint i = state->marks->len; i-- > 0;)
    {
      SlRange *own = &g_array_index (state->marks, SlBookmark, i).range;

      if (own->to < range.from || own->from > range.to || sl_bookmark_at (state->marks, i)->is_earlier)
        g_array_remove_index (state->marks, i);
      else
        *own = (SlRange){ MAX (own->from, range.from), MIN (own->to, range.to) };
    }
  clear_range (state);
  state->viewport.to = MIN (state->viewport.to, range.to);
  shift_state (state, -range.from, TRUE);
  state->viewport.from = MIN (state->viewport.from, state->viewport.to);
  state->origin = (int64_t) ((uint64_t) state->origin + (uint64_t) range.from);
  state->duration = range.to - range.from;
}
