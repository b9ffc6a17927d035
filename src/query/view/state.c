#include "query/view/state.h"

SlState *
sl_state_new (const SlTrace *trace, const SlView *view)
{
  SlState state = { trace->origin, trace->duration, sl_view_copy (view), .marks = sl_bookmarks_copy (NULL) };

  return g_memdup2 (&state, sizeof state);
}

void
sl_state_free (SlState *state)
{
  if (!state)
    return;
  sl_view_free (state->view);
  g_free (state->top_track);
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
shift_state (SlState *state, int64_t shift)
{
  g_autoptr (GArray) marks = state->marks;

  state->marks = sl_bookmarks_shift (marks, shift);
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

/* Many producers' clocks start at 0 in every run, so only the same length shows that it is the same run. */
void
sl_state_fit (SlState *state, const SlTrace *trace)
{
  int64_t shift;

  if (!sl_find_shift (state->origin, state->duration, trace, &shift) || state->duration != trace->duration)
    {
      clear_range (state);
      state->viewport = (SlRange){ 0 };
    }
  shift_state (state, shift);
  state->origin = trace->origin;
  state->duration = trace->duration;
}

void
sl_state_cut (SlState *state, SlRange range)
{
  for (guint i = state->marks->len; i-- > 0;)
    {
      SlRange *own = &g_array_index (state->marks, SlBookmark, i).range;

      if (own->to < range.from || own->from > range.to)
        g_array_remove_index (state->marks, i);
      else
        own->to = MIN (own->to, range.to);
    }
  clear_range (state);
  state->viewport.to = MIN (state->viewport.to, range.to);
  shift_state (state, -range.from);
  state->viewport.from = MIN (state->viewport.from, state->viewport.to);
  state->origin = (int64_t) ((uint64_t) state->origin + (uint64_t) range.from);
  state->duration = range.to - range.from;
}
