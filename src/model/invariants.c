#include "model/invariants.h"

#include <math.h>

static gboolean
is_none_or (const SlTrace *trace, uint32_t track, SlTrackType type)
{
  return track == SL_NONE || (track < trace->tracks.len && trace->tracks.items[track].type == type);
}

static void
check_place_in_tree (const SlTrace *trace, uint32_t index)
{
  const SlTrack *track = &trace->tracks.items[index], *parent = sl_trace_track (trace, track->parent);

  g_assert (index < track->after && track->after <= trace->tracks.len);
  g_assert (track->parent == SL_NONE || (track->parent < index && track->after <= parent->after));
  g_assert (track->after == index + 1 || track[1].parent == index);
  g_assert (track->process == (track->type == SL_TRACK_PROCESS ? index : parent->process));
  g_assert (track->type != SL_TRACK_PROCESS || (track->parent == SL_NONE && track->n_rows == 0));
  g_assert (track->type == SL_TRACK_THREAD ? track->thread == index
                                           : is_none_or (trace, track->thread, SL_TRACK_THREAD));
}

static void
check_track (const SlTrace *trace, uint32_t index)
{
  const SlTrack *track = &trace->tracks.items[index];
  uint64_t n_spans = 0;

  g_assert (g_utf8_validate (track->name, -1, NULL) && g_utf8_validate (track->id, -1, NULL));
  g_assert (g_utf8_validate (track->labels, -1, NULL) && g_utf8_validate (track->unit, -1, NULL));
  g_assert (track->file < trace->files.len);
  g_assert (track->first_row == (index == 0 ? 0 : track[-1].first_row + track[-1].n_rows));
  g_assert (track->counter == SL_NONE || trace->counters.items[track->counter].track == index);
  for (uint32_t i = 0; i < track->n_rows; i++)
    {
      const SlRow *row = &trace->rows.items[track->first_row + i];

      g_assert (row->track == index && row->n_spans > 0);
      g_assert (row->depth == 0 || (i > 0 && row[-1].depth + 1 == row->depth && row[-1].kind == row->kind));
      g_assert (row->kind != SL_KIND_INSTANT || (i + 1 == track->n_rows && row->depth == 0));
      g_assert (track->start <= sl_row_start (row, 0) && sl_row_end (row, row->n_spans - 1) <= track->end);
      n_spans += row->n_spans;
    }
  g_assert (n_spans == track->n_spans);
}

static void
check_spans (const SlTrace *trace, uint32_t index)
{
  const SlRow *row = &trace->rows.items[index];

  for (uint64_t i = 0, parent = 0; i < row->n_spans; i++)
    {
      SlSpan span = sl_row_span (row, i);

      g_assert (0 <= span.start && span.start <= span.end
                && (span.end <= trace->duration || row->kind == SL_KIND_TOTAL));
      g_assert (row->kind != SL_KIND_INSTANT || span.start == span.end);
      g_assert (span.name < trace->names.len && span.args < trace->arg_sets.len);
      g_assert (is_none_or (trace, sl_trace_span_thread (trace, sl_span_ref (index, i)), SL_TRACK_THREAD));
      g_assert (i == 0 || sl_row_end (row, i - 1) <= span.start);
      if (row->depth == 0)
        continue;
      while (parent + 1 < row[-1].n_spans && sl_row_start (row - 1, parent + 1) <= span.start)
        parent++;
      g_assert (sl_row_start (row - 1, parent) <= span.start && span.end <= sl_row_end (row - 1, parent));
    }
}

static void
check_counter (const SlTrace *trace, const SlCounter *counter)
{
  g_assert (counter->n_samples > 0 && counter->times[counter->n_samples - 1] <= trace->duration);
  for (uint64_t i = 0; i < counter->n_samples; i++)
    g_assert (counter->times[i] >= (i > 0 ? counter->times[i - 1] : 0) && isfinite (counter->values[i]));
}

static void
check_edges (const SlTrace *trace, SlDirection direction)
{
  const SlEdges *edges = &trace->edges;
  SlSpanRef last = 0;

  for (uint64_t i = 0; i < edges->len; i++)
    {
      const SlEdge *edge = &edges->items[edges->by_end[direction][i]];
      SlSpanRef span = direction == SL_LEAVING ? edge->from : edge->to;

      g_assert (span >= last && edge->name < trace->names.len);
      g_assert (sl_span_ref_row (span) < trace->rows.len
                && sl_span_ref_index (span) < sl_trace_row (trace, span)->n_spans);
      last = span;
    }
}

void
sl_trace_assert_invariants (const SlTrace *trace)
{
  g_assert (trace->producer && trace->duration >= 0 && trace->files.len > 0 && trace->scales.len > 0);
  for (uint64_t i = 0; i < trace->names.len; i++)
    g_assert (g_utf8_validate (trace->names.items[i].name, -1, NULL)
              && g_utf8_validate (trace->names.items[i].cat, -1, NULL));
  for (uint32_t i = 0; i < trace->tracks.len; i++)
    {
      check_place_in_tree (trace, i);
      check_track (trace, i);
    }
  for (uint32_t i = 0; i < trace->rows.len; i++)
    check_spans (trace, i);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    check_counter (trace, &trace->counters.items[i]);
  for (uint64_t i = 0; i < trace->tallies.len; i++)
    g_assert (sl_trace_track (trace, trace->tallies.items[i].process)->type == SL_TRACK_PROCESS);
  check_edges (trace, SL_LEAVING);
  check_edges (trace, SL_ARRIVING);
}
