/* Runs the stages that turn a sink's events into a trace. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "import/stages/stages.h"

static void
cover_span (SlSink *sink, const SlPackedSpan *span)
{
  if (span->end < SL_MAX_TIME)
    sl_sink_cover (sink, span->start, span->end);
}

static void
cover_row (SlSink *sink, const SlDraftRow *row, gboolean in_order)
{
  if (in_order && row->spans.len > 0)
    {
      cover_span (sink, &row->spans.items[0]);
      cover_span (sink, &row->spans.items[row->spans.len - 1]);
      return;
    }
  for (uint64_t i = 0; i < row->spans.len; i++)
    cover_span (sink, &row->spans.items[i]);
}

/* Spans that went straight into rows were not looked at one by one. */
static void
cover_ended_spans (SlSink *sink)
{
  for (uint64_t i = 0; i < sink->tracks.len; i++)
    {
      const SlStack *stack = sink->tracks.items[i].stacks.items;
      if (!stack)
        continue;

      cover_row (sink, &sink->tracks.items[i].spans, FALSE);
      cover_row (sink, &stack->empties, FALSE);
      for (uint64_t depth = 0; depth < stack->rows.len; depth++)
        cover_row (sink, &stack->rows.items[depth], !stack->out_of_order);
    }
}

static void
refuse_eventless (SlSink *sink)
{
  const SlRepair *repairs = sink->file->repairs;

  if (sink->start <= sink->end)
    return;

  g_autofree char *kinds = sl_loaded_file_list_unsupported (sink->file);
  GError *error;
  if (repairs[SL_NOTE_TRUNCATED].count > 0)
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("it is cut short, with no events before the cut"));
  else if (sink->why_empty)
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, sink->why_empty);
  else if (repairs[SL_NOTE_UNSUPPORTED_EVENT].count > 0)
    error = g_error_new (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("all its events are of unsupported phases or kinds: %s"),
                         kinds);
  else if (repairs[SL_NOTE_BAD_EVENT].count > 0)
    error = g_error_new (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("it has no usable events (%s)"),
                         repairs[SL_NOTE_BAD_EVENT].cause);
  else if (sink->n_threads > 0)
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE,
                                 _ ("it has no events but metadata, which names processes and threads"));
  else
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("it has no events"));
  sl_sink_fail (sink, error);
}

static void
describe (SlSink *sink)
{
  static const SlScale time_scales[] = { { "ns", 1 }, { "µs", 1000 }, { "ms", 1000000 }, { "s", 1000000000 } };
  SlTrace *trace = sink->trace;

  /* The metric gives a profile without times its unit. */
  trace->unit = trace->profile.lacks_times ? "ns" : trace->unit;
  trace->duration = sink->end - sink->start;
  trace->origin = sink->start + (ABS (sink->start + sink->origin) < SL_MAX_TIME - trace->duration ? sink->origin : 0);
  trace->metadata = g_strconcat (sink->metadata->str, "}", NULL);
  if (trace->scales.len > 0)
    return;
  if (strcmp (trace->unit, "ns") == 0)
    for (size_t i = 0; i < G_N_ELEMENTS (time_scales); i++)
      *sl_array_add (&trace->scales) = time_scales[i];
  else
    *sl_array_add (&trace->scales) = (SlScale){ trace->unit, 1 };
}

static void
recognise_producer (SlSink *sink)
{
  SlTrace *trace = sink->trace;
  SlClues clues = { sink->format, "", sl_value_from_json (trace->metadata), trace->names.items, trace->names.len };
  g_autoptr (GPtrArray) thread_names = g_ptr_array_new ();

  for (uint64_t i = 0; i < sink->tracks.len; i++)
    {
      const SlTrack *track = &sink->tracks.items[i].info;

      clues.has_totals |= track->type == SL_TRACK_TOTALS;
      clues.program = track->type == SL_TRACK_PROCESS && !*clues.program ? track->name : clues.program;
      if (track->type == SL_TRACK_THREAD)
        g_ptr_array_add (thread_names, (gpointer) track->name);
    }
  g_ptr_array_add (thread_names, NULL);
  clues.thread_names = (const char *const *) thread_names->pdata;
  /* Several producers share the name "other", so a file that gives that may still be one of theirs. */
  const SlProducer *given = trace->producer;
  if (given == &sl_producer_other)
    trace->producer = NULL;
  for (const SlProducer *const *producer = sl_producers; !trace->producer; producer++)
    if ((!given || g_str_equal ((*producer)->name, given->name))
        && ((*producer)->wrote ? (*producer)->wrote (&clues) : g_str_equal ((*producer)->format, clues.format)))
      trace->producer = *producer;
}

typedef struct
{
  SlSink *sink;
  SlPairer *pairers;
} Nesting;

static void
nest_one (uint64_t task, uint32_t worker, gpointer data)
{
  const Nesting *nesting = data;
  SlPairer *pairer = &nesting->pairers[worker];

  pairer->trace = nesting->sink->trace;
  if (task == 0)
    {
      sl_stage_lanes (nesting->sink, pairer);
      return;
    }
  sl_stage_spans (nesting->sink, (uint32_t) task - 1, pairer);
}

static void
nest_all (SlSink *sink)
{
  g_autofree SlPairer *pairers = g_new0 (SlPairer, sl_parallel_workers ());

  g_clear_pointer (&sink->async_ids, sl_interner_free);
  sl_parallel_for (sink->tracks.len + 1, nest_one, &(Nesting){ sink, pairers });
  for (uint32_t worker = 0; worker < sl_parallel_workers (); worker++)
    sl_pairer_clear (&pairers[worker]);
}

static void
keep_args (SlSink *sink)
{
  SlInterner *args = sink->args;

  /* Lent sets and interned ones would share their ids. */
  g_assert (sink->trace->arg_sets.len == 1 || sl_interner_count (args) == 1);
  if (!sl_sink_reserve (sink, 2 * sizeof (char *) * sl_interner_count (args)))
    return;
  for (uint32_t id = 1; id < sl_interner_count (args); id++)
    *sl_array_add (&sink->trace->arg_sets) = sl_interner_get (args, id).bytes;
  g_ptr_array_add (sink->trace->arg_stores, sl_interner_free_to_store (g_steal_pointer (&sink->args)));
}

static void
place_repairs (SlSink *sink)
{
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    {
      SlNotePlace *place = &sink->file->repairs[code].first;
      if (sink->file->repairs[code].count == 0)
        continue;
      if (code == SL_NOTE_TRUNCATED)
        place->time = sink->end;
      if (place->time != SL_NO_TIME)
        place->time = CLAMP (place->time, sink->start, sink->end) - sink->start;
      place->track = sl_final_track (sink, place->track);
    }
}

SlLoadedFile *
sl_sink_finish (SlSink *sink, GError **error)
{
  static void (*const stages[]) (SlSink *) = {
    sl_sink_flush_ended,
    cover_ended_spans,
    sl_stage_sample_times,
    refuse_eventless,
    describe,
    recognise_producer,
    nest_all,
    keep_args,
    sl_stage_lane_tracks,
    sl_stage_join_points,
    sl_stage_seal,
    sl_stage_join_stacks,
    sl_stage_tree,
    sl_stage_rows,
    sl_stage_profile,
    sl_stage_edges,
    place_repairs,
  };

  sl_sink_check (sink);
  for (size_t i = 0; i < G_N_ELEMENTS (stages) && sl_sink_reserve (sink, 0); i++)
    stages[i](sink);
  if (!sink->failed)
    return g_steal_pointer (&sink->file);
  g_propagate_error (error, g_steal_pointer (&sink->error));
  return NULL;
}
