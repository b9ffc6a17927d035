/* Leaves out of a loaded trace whatever is not in an excerpt. A span is kept only if its parent is, so each row can be
 * trimmed by itself. */
#include "base/parallel.h"
#include "import/less/fate.h"
#include "import/nest/stack.h"

typedef struct
{
  SlTrace *trace;
  SlJob *job;
  uint32_t stand_ins[SL_N_REASONS]; /* names */
  SlRow *rows;                      /* for each of the trace's; some have no spans */
  _Atomic uint64_t n_left_out[SL_N_REASONS];
} Trimming;

/* Neighbours with one parent and one fate. */
typedef struct
{
  SlFate fate;
  uint64_t parent, first;
  int64_t length;
} Run;

static SlFate
fate_of (const SlTrace *trace, const SlRow *row, SlSpan span)
{
  SlFate fate = sl_fate_of (&trace->excerpt, trace->origin, span.start, span.end);

  /* A stand-in has the length of what it stands for, not its weight. */
  return row->kind == SL_KIND_TOTAL || (row->kind == SL_KIND_SAMPLE && trace->metric.name && !trace->metric.is_length)
                 || (row->kind == SL_KIND_INSTANT && fate >= SL_FATE_SHORT)
             ? SL_FATE_KEPT
             : fate;
}

static void
add_span (SlDraftRow *kept, const SlRow *row, uint64_t index, SlSpan span, int64_t cpu)
{
  sl_draft_row_add (kept, sl_span_pack (span), cpu);
  if (sl_row_has_threads (row))
    sl_draft_row_set_thread (kept, sl_row_thread (row, index));
  if (kept->spans.len < SL_BLOCK_SPANS || row->cpu || row->threads)
    return;
  kept->packed = kept->packed ? kept->packed : g_new0 (SlBlocks, 1);
  sl_blocks_append (kept->packed, kept->spans.items, SL_BLOCK_SPANS);
  kept->spans.len = 0;
}

static void
end_run (const Trimming *trimming, const SlRow *row, Run run, SlDraftRow *kept)
{
  if (run.fate == SL_FATE_KEPT || !sl_fate_needs_stand_in (run.fate, row->depth, run.length)
      || (row->depth > 0 && fate_of (trimming->trace, row - 1, sl_row_span (row - 1, run.parent)) != SL_FATE_KEPT))
    return;

  int64_t start = sl_row_start (row, run.first);
  add_span (kept, row, run.first, (SlSpan){ start, start + run.length, trimming->stand_ins[sl_fate_reason (run.fate)] },
            -1);
}

static void
trim_row (uint64_t index, uint32_t worker, gpointer data)
{
  Trimming *trimming = data;
  const SlRow *row = &trimming->trace->rows.items[index];
  uint64_t parent = 0, n_left_out[SL_N_REASONS] = { 0 };
  SlDraftRow kept = { 0 };
  Run run = { 0 };

  for (uint64_t i = 0; i < row->n_spans && (i % SL_BLOCK_SPANS != 0 || !sl_job_cancelled (trimming->job)); i++)
    {
      SlSpan span = sl_row_span (row, i);
      SlFate fate = fate_of (trimming->trace, row, span);

      while (row->depth > 0 && parent + 1 < row[-1].n_spans && sl_row_start (row - 1, parent + 1) <= span.start)
        parent++;
      if (fate != run.fate || parent != run.parent)
        {
          end_run (trimming, row, run, &kept);
          run = (Run){ fate, parent, i };
        }
      run.first = run.length > 0 ? run.first : i;
      run.length += span.end - span.start;
      if (fate == SL_FATE_KEPT)
        add_span (&kept, row, i, span, sl_row_cpu (row, i));
      else
        n_left_out[sl_fate_reason (fate)]
            += span.name != trimming->stand_ins[SL_OUTSIDE] && span.name != trimming->stand_ins[SL_SHORT];
    }
  end_run (trimming, row, run, &kept);
  trimming->rows[index] = (SlRow){ .track = row->track, .depth = row->depth, .kind = row->kind };
  sl_draft_row_hand_over (&kept, &trimming->rows[index]);
  for (SlReason reason = 0; reason < SL_N_REASONS; reason++)
    trimming->n_left_out[reason] += n_left_out[reason];
}

/* `places` has the new index of each row. Of the spans that start together, the last are the ones that are kept. */
static SlSpanRef
find_again (const Trimming *trimming, const uint32_t *places, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trimming->trace, ref);
  SlSpan span = sl_trace_span (trimming->trace, ref);

  if (fate_of (trimming->trace, row, span) != SL_FATE_KEPT)
    return SL_NO_SPAN;

  uint64_t n_from_here = sl_row_count_started (row, span.start) - sl_span_ref_index (ref);
  return sl_span_ref (places[sl_span_ref_row (ref)],
                      sl_row_count_started (&trimming->rows[sl_span_ref_row (ref)], span.start) - n_from_here);
}

static SlEdges
trim_edges (const Trimming *trimming)
{
  const SlTrace *trace = trimming->trace;
  sl_autofree uint32_t *places = sl_new (uint32_t, trace->rows.len);
  SlEdges kept = { 0 };

  for (uint32_t row = 0, n = 0; row < trace->rows.len; row++)
    {
      places[row] = n;
      n += trimming->rows[row].n_spans > 0;
    }
  for (uint64_t i = 0; i < trace->edges.len; i++)
    {
      SlEdge edge = trace->edges.items[i];

      edge.from = find_again (trimming, places, edge.from);
      edge.to = find_again (trimming, places, edge.to);
      if (edge.from != SL_NO_SPAN && edge.to != SL_NO_SPAN)
        *sl_array_add (&kept) = edge;
    }
  return kept;
}

static void
replace_rows (const Trimming *trimming)
{
  SlTrace *trace = trimming->trace;
  uint32_t n = 0;

  for (SlTrack *track = trace->tracks.items; track && track < trace->tracks.items + trace->tracks.len; track++)
    {
      uint32_t first = track->first_row, end = first + track->n_rows;

      track->first_row = n;
      for (uint32_t row = first; row < end; row++)
        {
          sl_row_clear (&trace->rows.items[row]);
          if (trimming->rows[row].n_spans > 0)
            trace->rows.items[n++] = trimming->rows[row];
          else
            sl_row_clear (&trimming->rows[row]);
        }
      track->n_rows = n - track->first_row;
    }
  trace->rows.len = n;
  sl_trace_count_spans (trace);
}

static uint32_t
find_or_add_name (SlTrace *trace, SlText name)
{
  uint32_t text = sl_interner_add (trace->texts, name), index = 0;

  while (index < trace->names.len
         && (trace->names.items[index].name_text != text || trace->names.items[index].cat_text != 0))
    index++;
  if (index == trace->names.len)
    *sl_array_add (&trace->names) = (SlName){ sl_interner_get (trace->texts, text).bytes, "", text, 0 };
  return index;
}

gboolean
sl_loaded_file_trim (SlLoadedFile *file, SlExcerpt excerpt, SlJob *job, GError **error)
{
  SlTrace *trace = file->trace;

  if (!sl_job_reserve (job, sl_trace_n_spans (trace) * SL_USUAL_SPAN_BYTES + trace->edges.len * sizeof (SlEdge), error))
    return FALSE;

  sl_autofree SlRow *rows = sl_new (SlRow, trace->rows.len);
  Trimming trimming = { trace, job, .rows = rows };
  for (SlReason reason = 0; reason < SL_N_REASONS; reason++)
    trimming.stand_ins[reason] = find_or_add_name (trace, sl_stand_in_name (reason));
  trace->excerpt = excerpt;
  sl_parallel_for (trace->rows.len, trim_row, &trimming);
  for (SlReason reason = 0; reason < SL_N_REASONS; reason++)
    sl_count_left_out (file, reason, trimming.n_left_out[reason]);

  SlEdges edges = trim_edges (&trimming);
  sl_edges_clear (&trace->edges);
  trace->edges = edges;
  replace_rows (&trimming);
  return sl_job_check (job, error) && sl_edges_index (&trace->edges, job, error);
}
