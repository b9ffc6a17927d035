#include "query/scope/scope.h"

#include "query/filter/filter.h"
#include "query/filter/matches.h"
#include "query/view/addresses.h"

/* A place in the order of spans. */
typedef struct
{
  int64_t start;
  SlSpanRef ref;
} Position;

/* No time may count twice. */
static gboolean
counts (const SlScope *scope, SlTrackType type)
{
  if (type == SL_TRACK_SLOT)
    return scope->wanted_kinds >> SL_KIND_STEP & 1 || scope->trace->span_counts[SL_KIND_THREAD] == 0;
  return type != SL_TRACK_QUERY && (type != SL_TRACK_TOTALS || scope->wanted_kinds >> SL_KIND_TOTAL & 1);
}

static SlScope *
scope_new (const SlScope *model, SlRange range, const uint32_t *tracks, uint32_t n_tracks)
{
  const SlTrace *trace = model->trace;
  SlScope *scope = g_atomic_rc_box_new0 (SlScope);
  int64_t end = trace->duration;

  scope->trace = sl_trace_ref (trace);
  scope->filter = g_strdup (model->filter);
  scope->range.from = MAX (range.from, trace->excerpt.range.from);
  scope->matches = model->matches ? sl_span_bits_ref (model->matches) : NULL;
  scope->bits = model->matches ? model->matches->rows : NULL;
  scope->wanted_kinds = model->wanted_kinds;
  scope->track_is_in = sl_new0 (uint8_t, trace->tracks.len);
  for (uint64_t i = 0; i < (tracks ? n_tracks : trace->tracks.len); i++)
    {
      uint64_t track = tracks ? tracks[i] : i;
      scope->track_is_in[track] = counts (scope, trace->tracks.items[track].type);
      end = scope->track_is_in[track] ? MAX (end, trace->tracks.items[track].end) : end;
    }
  scope->range.to = MAX (MIN (MIN (range.to, trace->excerpt.range.to), end), scope->range.from);
  return scope;
}

/* Takes `matches`, and gives NULL if they are. */
static SlScope *
scope_of_matches (const SlAnswers *answers, const char *text, SlSpanBits *matches, SlRange range)
{
  g_autoptr (SlSpanBits) taken = matches;
  const SlScope model = { .trace = (SlTrace *) answers->trace,
                          .filter = (char *) text,
                          .matches = taken,
                          .wanted_kinds = answers->filter->wanted_kinds };

  return matches ? scope_new (&model, range, NULL, 0) : NULL;
}

static SlScope *
scope_filtered (const SlTrace *trace, const char *text, SlRange range, const SlGlimpser *glimpser, SlJob *job,
                GError **error)
{
  g_autoptr (SlFilter) filter = sl_filter_parse (text, NULL, error);

  if (!filter || sl_filter_is_empty (filter))
    return filter ? scope_new (&(SlScope){ (SlTrace *) trace }, range, NULL, 0) : NULL;

  g_autoptr (SlAnswers) answers = sl_answers_new (trace, g_steal_pointer (&filter), job, error);
  if (!answers)
    return NULL;
  if (glimpser)
    {
      g_autoptr (SlScope) glimpse
          = scope_of_matches (answers, text, sl_matches_glimpse (answers, glimpser->range, job, error), range);
      if (!glimpse)
        return NULL;
      glimpser->show (glimpse, glimpser->data);
    }
  return scope_of_matches (answers, text, sl_matches_find (answers, job, error), range);
}

SlScope *
sl_scope_new (const SlTrace *trace, const char *filter, SlJob *job, GError **error)
{
  return scope_filtered (trace, filter, SL_ALL_TIME, NULL, job, error);
}

SlScope *
sl_scope_new_with_glimpse (const SlTrace *trace, const char *filter, const SlGlimpser *glimpser, SlJob *job,
                           GError **error)
{
  return scope_filtered (trace, filter, SL_ALL_TIME, glimpser, job, error);
}

SlScope *
sl_scope_narrow_to_view (const SlScope *scope, const SlView *view)
{
  g_auto (GStrv) ids = view->selected->len > 0 ? sl_track_ids_new (scope->trace) : NULL;
  g_autoptr (GArray) tracks = ids ? sl_track_ids_find (scope->trace, (const char *const *) ids, view->selected) : NULL;

  return scope_new (scope, view->range, tracks ? &g_array_index (tracks, uint32_t, 0) : NULL, tracks ? tracks->len : 0);
}

SlScope *
sl_scope_new_for_view (const SlTrace *trace, const SlView *view, SlJob *job, GError **error)
{
  g_autoptr (SlScope) matches = sl_scope_new (trace, view->filter, job, error);

  return matches ? sl_scope_narrow_to_view (matches, view) : NULL;
}

SlScope *
sl_scope_narrow (const SlScope *scope, SlRange range, const uint32_t *tracks, uint32_t n_tracks)
{
  return scope_new (scope, range, tracks, n_tracks);
}

SlScope *
sl_scope_with_kinds (const SlScope *scope, uint32_t kinds)
{
  SlScope model = *scope;

  model.wanted_kinds |= kinds;
  for (uint32_t i = 0; i < scope->trace->tracks.len; i++)
    if (scope->filter
        || (counts (scope, scope->trace->tracks.items[i].type) && scope->trace->tracks.items[i].n_rows > 0
            && !sl_scope_has_track (scope, i)))
      return sl_scope_ref (scope);
  return scope_new (&model, scope->range, NULL, 0);
}

SlScope *
sl_scope_until (const SlScope *scope, int64_t time)
{
  SlScope *part = scope_new (scope, scope->range, NULL, 0);

  part->range.to = CLAMP (time, scope->range.from, scope->range.to);
  memcpy (part->track_is_in, scope->track_is_in, scope->trace->tracks.len);
  return part;
}

SlScope *
sl_scope_counting_samples (const SlScope *scope)
{
  SlScope *counting = sl_scope_until (scope, scope->range.to);

  counting->counts_samples = TRUE;
  return counting;
}

SlScope *
sl_scope_ref (const SlScope *scope)
{
  return g_atomic_rc_box_acquire ((SlScope *) scope);
}

static void
clear_scope (gpointer data)
{
  SlScope *scope = data;

  sl_trace_unref (scope->trace);
  sl_span_bits_unref (scope->matches);
  g_free (scope->filter);
  sl_free (scope->track_is_in);
}

void
sl_scope_unref (SlScope *scope)
{
  if (scope)
    g_atomic_rc_box_release_full (scope, clear_scope);
}

void
sl_scope_row_bounds (const SlScope *scope, uint32_t row, uint64_t *first, uint64_t *end)
{
  const SlRow *spans = &scope->trace->rows.items[row];

  *first = *end = 0;
  if (!sl_scope_has_track (scope, spans->track))
    return;
  *first = sl_row_first_reaching (spans, scope->range.from);
  *end = sl_row_count_started (spans, scope->range.to);
  /* At most one span touches each edge from outside. */
  if (*first < *end && !sl_range_holds (scope->range, sl_row_span (spans, *first)))
    ++*first;
  if (*first < *end && !sl_range_holds (scope->range, sl_row_span (spans, *end - 1)))
    --*end;
}

uint64_t
sl_scope_next_in_row (const SlScope *scope, uint32_t row, uint64_t index, uint64_t end)
{
  return scope->bits ? sl_bits_first (scope->bits[row], index, end) : MIN (index, end);
}

static uint64_t
count_between (const SlScope *scope, uint32_t row, uint64_t first, uint64_t end)
{
  return scope->bits ? sl_bits_count (scope->bits[row], first, end) : end - first;
}

uint64_t
sl_scope_count_row (const SlScope *scope, uint32_t row)
{
  uint64_t first, end;

  sl_scope_row_bounds (scope, row, &first, &end);
  return count_between (scope, row, first, end);
}

uint64_t
sl_scope_size (const SlScope *scope)
{
  uint64_t size = 0, first, end;

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      sl_scope_row_bounds (scope, row, &first, &end);
      size += end - first;
    }
  return size;
}

uint64_t
sl_scope_count (const SlScope *scope)
{
  uint64_t count = 0;

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    count += sl_scope_count_row (scope, row);
  return count;
}

gboolean
sl_scope_row_is_empty (const SlScope *scope, uint32_t row)
{
  uint64_t first, end;

  sl_scope_row_bounds (scope, row, &first, &end);
  return sl_scope_next_in_row (scope, row, first, end) == end;
}

gboolean
sl_scope_row_range (const SlScope *scope, uint32_t row, SlRange *range)
{
  const SlRow *spans = &scope->trace->rows.items[row];
  uint64_t first, end;

  sl_scope_row_bounds (scope, row, &first, &end);
  first = sl_scope_next_in_row (scope, row, first, end);
  if (first == end)
    return FALSE;

  uint64_t last = scope->bits ? sl_bits_last (scope->bits[row], first, end) : end - 1;
  range->from = MAX (sl_row_start (spans, first), scope->range.from);
  range->to = MIN (sl_row_end (spans, last), scope->range.to);
  return TRUE;
}

SlKind
sl_scope_main_kind (const SlScope *scope)
{
  return sl_choose_kind (sl_scope_kinds (scope) & ~(1U << SL_KIND_INSTANT), NULL);
}

uint32_t
sl_scope_kinds (const SlScope *scope)
{
  uint32_t kinds = 0;

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      uint32_t bit = 1U << scope->trace->rows.items[row].kind;
      kinds |= !(kinds & bit) && !sl_scope_row_is_empty (scope, row) ? bit : 0;
    }
  return kinds;
}

SlKind
sl_choose_kind (uint32_t kinds, const char *wanted)
{
  static const SlKind order[]
      = { SL_KIND_THREAD, SL_KIND_SAMPLE, SL_KIND_ASYNC, SL_KIND_STEP, SL_KIND_TOTAL, SL_KIND_INSTANT };

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (kinds >> kind & 1 && g_strcmp0 (wanted, sl_kind_name (kind)) == 0)
      return kind;
  for (size_t i = 0; i < G_N_ELEMENTS (order); i++)
    if (kinds >> order[i] & 1)
      return order[i];
  return SL_KIND_THREAD;
}

SlScope *
sl_scope_of_kind (const SlScope *scope, const char *wanted)
{
  const SlTrace *trace = scope->trace;
  SlKind kind = wanted ? sl_choose_kind (sl_scope_kinds (scope), wanted) : SL_KIND_INSTANT;

  if (kind == SL_KIND_INSTANT || kind == sl_scope_main_kind (scope))
    return sl_scope_ref (scope);

  SlScope *part = sl_scope_until (scope, scope->range.to);
  for (uint32_t i = 0; i < trace->tracks.len; i++)
    part->track_is_in[i]
        &= trace->tracks.items[i].n_rows > 0 && trace->rows.items[trace->tracks.items[i].first_row].kind == kind;
  return part;
}

static Position
position_of (const SlScope *scope, SlSpanRef ref)
{
  return (Position){ sl_trace_span (scope->trace, ref).start, ref };
}

static gboolean
is_before (Position a, Position b)
{
  return a.start < b.start || (a.start == b.start && a.ref < b.ref);
}

/* Splits the row's spans in the range at `position`: those from `*first` up to the result are before it. */
static uint64_t
split_row (const SlScope *scope, uint32_t row, Position position, uint64_t *first, uint64_t *end)
{
  sl_scope_row_bounds (scope, row, first, end);

  uint64_t low = *first, high = *end;
  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (is_before (position_of (scope, sl_span_ref (row, middle)), position))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static SlSpanRef
first_from (const SlScope *scope, Position position)
{
  Position best = { INT64_MAX, SL_NO_SPAN };

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      uint64_t first, end, split = split_row (scope, row, position, &first, &end);
      uint64_t index = sl_scope_next_in_row (scope, row, split, end);

      if (index < end && is_before (position_of (scope, sl_span_ref (row, index)), best))
        best = position_of (scope, sl_span_ref (row, index));
    }
  return best.ref;
}

SlSpanRef
sl_scope_first_from (const SlScope *scope, int64_t time)
{
  return first_from (scope, (Position){ time, 0 });
}

SlSpanRef
sl_scope_next (const SlScope *scope, SlSpanRef ref)
{
  if (ref == SL_NO_SPAN)
    return sl_scope_first_from (scope, INT64_MIN);
  return first_from (scope, (Position){ position_of (scope, ref).start, ref + 1 });
}

SlSpanRef
sl_scope_previous (const SlScope *scope, SlSpanRef ref)
{
  Position position = ref == SL_NO_SPAN ? (Position){ INT64_MAX, SL_NO_SPAN } : position_of (scope, ref);
  Position best = { INT64_MIN, SL_NO_SPAN };

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      uint64_t first, end, split = split_row (scope, row, position, &first, &end);
      uint64_t index = scope->bits ? sl_bits_last (scope->bits[row], first, split) : split - (split > first);

      if (index < split && is_before (best, position_of (scope, sl_span_ref (row, index))))
        best = position_of (scope, sl_span_ref (row, index));
    }
  return best.ref;
}

uint64_t
sl_scope_position (const SlScope *scope, SlSpanRef ref)
{
  uint64_t count = 0;

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      uint64_t first, end, split = split_row (scope, row, position_of (scope, ref), &first, &end);
      count += count_between (scope, row, first, split);
    }
  return count;
}

gboolean
sl_scope_is_everything (const SlScope *scope)
{
  const SlTrace *trace = sl_trace_plain (scope->trace);

  for (uint32_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].n_rows > 0 && trace->tracks.items[i].type != SL_TRACK_TOTALS
        && (trace->tracks.items[i].type != SL_TRACK_SLOT || counts (scope, SL_TRACK_SLOT))
        && !sl_scope_has_track (scope, i))
      return FALSE;
  return !scope->filter && scope->range.from <= 0 && scope->range.to >= trace->duration;
}
