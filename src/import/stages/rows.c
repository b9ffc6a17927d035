/* Hands each listed track's rows and counter values to the trace. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "import/stages/stages.h"

static SlKind
kind_on (SlTrackType type)
{
  return type == SL_TRACK_THREAD    ? SL_KIND_THREAD
         : type == SL_TRACK_SAMPLES ? SL_KIND_SAMPLE
         : type == SL_TRACK_TOTALS  ? SL_KIND_TOTAL
                                    : SL_KIND_ASYNC;
}

static uint32_t
final_thread (const SlSink *sink, uint32_t draft)
{
  uint32_t track = sl_final_track (sink, draft);

  return track != SL_NONE && sink->trace->tracks.items[track].type == SL_TRACK_THREAD ? track : SL_NONE;
}

static void
add_row (SlSink *sink, uint32_t index, SlDraftRow *draft, uint64_t depth, SlKind kind)
{
  SlTrack *track = &sink->trace->tracks.items[index];
  SlRow *row = sl_array_add (&sink->trace->rows);

  *row = (SlRow){ .track = index, .depth = (uint32_t) depth, .kind = kind };
  sl_draft_row_hand_over (draft, row);
  for (uint64_t i = 0; row->threads && i < row->n_spans; i++)
    row->threads[i] = final_thread (sink, row->threads[i]);
  track->start = track->n_rows++ == 0 ? sl_row_start (row, 0) : MIN (track->start, sl_row_start (row, 0));
  track->end = MAX (track->end, sl_row_end (row, row->n_spans - 1));
  track->n_spans += row->n_spans;
  sink->trace->span_counts[kind] += row->n_spans;
}

/* A track that one thread wrote needs no column of threads. */
static void
share_thread (SlTrack *track, SlRow *rows)
{
  for (uint32_t r = 0; r < track->n_rows; r++)
    for (uint64_t i = 0; i < rows[r].n_spans; i++)
      if (!rows[r].threads || rows[r].threads[i] != rows[0].threads[0])
        return;
  track->thread = rows[0].threads[0];
  for (uint32_t r = 0; r < track->n_rows; r++)
    g_clear_pointer (&rows[r].threads, sl_free);
}

static void
add_rows (SlSink *sink, SlDraftTrack *draft)
{
  SlTrace *trace = sink->trace;
  SlTrack *track = &trace->tracks.items[draft->final_index];

  track->first_row = (uint32_t) trace->rows.len;
  for (uint64_t i = 0; i < draft->stacks.len && !sink->failed; i++)
    {
      SlStack *stack = &draft->stacks.items[i];
      for (uint64_t depth = 0; depth < stack->rows.len && sl_stage_may_go_on (sink, trace->rows.len); depth++)
        add_row (sink, draft->final_index, &stack->rows.items[depth], depth, kind_on (track->type));
    }
  if (draft->instants.spans.len > 0)
    add_row (sink, draft->final_index, &draft->instants, 0, SL_KIND_INSTANT);
  if (track->n_rows > 0)
    share_thread (track, &trace->rows.items[track->first_row]);
}

static void
add_counter (SlSink *sink, SlDraftTrack *draft)
{
  uint64_t n = draft->readings.len;

  if (n == 0 || !sl_sink_reserve (sink, n * sizeof (SlReading)))
    return;

  SlCounter counter = { draft->final_index, n, sl_new (int64_t, n), sl_new (double, n) };
  for (uint64_t i = 0; i < n; i++)
    {
      counter.times[i] = draft->readings.items[i].time;
      counter.values[i] = draft->readings.items[i].value;
    }
  sl_array_clear (&draft->readings);
  sink->trace->tracks.items[counter.track].counter = (uint32_t) sink->trace->counters.len;
  *sl_array_add (&sink->trace->counters) = counter;
}

void
sl_stage_rows (SlSink *sink)
{
  uint64_t n_tracks = sink->trace->tracks.len;
  sl_autofree uint32_t *drafts = sl_new0 (uint32_t, n_tracks);

  for (uint32_t i = 0; i < sink->tracks.len; i++)
    if (sink->tracks.items[i].final_index != SL_NONE)
      drafts[sink->tracks.items[i].final_index] = i;
  for (uint64_t i = 0; i < n_tracks && sl_stage_may_go_on (sink, i); i++)
    {
      add_rows (sink, &sink->tracks.items[drafts[i]]);
      add_counter (sink, &sink->tracks.items[drafts[i]]);
    }
  if (sink->trace->rows.len > SL_MAX_ROWS)
    sl_sink_fail (sink,
                  g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more rows than the limit of %u"), SL_MAX_ROWS));
}
