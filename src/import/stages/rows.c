/* Hands each listed track's rows and counter values to the trace. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "import/stages/stages.h"

typedef struct
{
  SlSink *sink;
  SL_ARRAY (SlDraftRow *) drafts; /* of the trace's rows */
} Packing;

static SlKind
kind_on (SlTrackType type)
{
  return type == SL_TRACK_THREAD    ? SL_KIND_THREAD
         : type == SL_TRACK_SAMPLES ? SL_KIND_SAMPLE
         : type == SL_TRACK_TOTALS  ? SL_KIND_TOTAL
         : type == SL_TRACK_SLOT    ? SL_KIND_STEP
                                    : SL_KIND_ASYNC;
}

static uint32_t
final_thread (const SlSink *sink, uint32_t draft)
{
  uint32_t track = sl_final_track (sink, draft);

  return track != SL_NONE && sink->trace->tracks.items[track].type == SL_TRACK_THREAD ? track : SL_NONE;
}

static void
add_row (Packing *packing, uint32_t index, SlDraftRow *draft, uint64_t depth, SlKind kind)
{
  SlTrace *trace = packing->sink->trace;

  *sl_array_add (&trace->rows) = (SlRow){ .track = index, .depth = (uint32_t) depth, .kind = kind };
  *sl_array_add (&packing->drafts) = draft;
  trace->tracks.items[index].n_rows++;
}

static void
pack_row (uint64_t index, uint32_t worker, gpointer data)
{
  const Packing *packing = data;
  SlSink *sink = packing->sink;
  SlDraftRow *draft = packing->drafts.items[index];
  SlRow *row = &sink->trace->rows.items[index];

  if (sink->failed || !sl_stage_may_go_on (sink, index)
      || (draft->spans.len > SL_BLOCK_SPANS && !sl_sink_reserve (sink, draft->spans.len * SL_USUAL_SPAN_BYTES)))
    return;
  sl_draft_row_hand_over (draft, row);
  for (uint64_t i = 0; row->threads && i < row->n_spans; i++)
    row->threads[i] = final_thread (sink, row->threads[i]);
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
add_rows (Packing *packing, SlDraftTrack *draft)
{
  SlSink *sink = packing->sink;
  SlTrace *trace = sink->trace;
  SlTrack *track = &trace->tracks.items[draft->final_index];

  track->first_row = (uint32_t) trace->rows.len;
  for (uint64_t i = 0; i < draft->stacks.len && !sink->failed; i++)
    {
      SlStack *stack = &draft->stacks.items[i];
      for (uint64_t depth = 0; depth < stack->rows.len && sl_stage_may_go_on (sink, trace->rows.len); depth++)
        add_row (packing, draft->final_index, &stack->rows.items[depth], depth, kind_on (track->type));
    }
  if (draft->instants.spans.len > 0)
    add_row (packing, draft->final_index, &draft->instants, 0, SL_KIND_INSTANT);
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
  Packing packing = { sink };

  for (uint32_t i = 0; i < sink->tracks.len; i++)
    if (sink->tracks.items[i].final_index != SL_NONE)
      drafts[sink->tracks.items[i].final_index] = i;
  for (uint64_t i = 0; i < n_tracks && sl_stage_may_go_on (sink, i); i++)
    {
      add_rows (&packing, &sink->tracks.items[drafts[i]]);
      add_counter (sink, &sink->tracks.items[drafts[i]]);
    }
  if (sink->trace->rows.len > SL_MAX_ROWS)
    sl_sink_fail (sink,
                  g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more rows than the limit of %u"), SL_MAX_ROWS));
  sl_parallel_for (packing.drafts.len, pack_row, &packing);
  sl_array_clear (&packing.drafts);
  if (sink->failed)
    return;
  sl_trace_count_spans (sink->trace);
  for (SlTrack *track = sink->trace->tracks.items; track && track < sink->trace->tracks.items + n_tracks; track++)
    if (track->n_rows > 0)
      share_thread (track, &sink->trace->rows.items[track->first_row]);
}
