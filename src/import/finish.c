/* Runs the stages that turn a builder's events into a trace. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "import/stages.h"

typedef struct
{
  SlBuilder *builder;
  SlPairer *pairers;
  const uint32_t *frame_depths;
} Nesting;

static void
nest_one (uint64_t task, uint32_t worker, gpointer data)
{
  const Nesting *nesting = data;
  SlPairer *pairer = &nesting->pairers[worker];

  pairer->trace = nesting->builder->trace;
  if (task == 0)
    {
      sl_build_lanes (nesting->builder, pairer);
      return;
    }
  sl_build_thread (nesting->builder, (uint32_t) task - 1, pairer);
  sl_build_empties (nesting->builder, (uint32_t) task - 1);
  sl_build_samples (nesting->builder, (uint32_t) task - 1, nesting->frame_depths);
}

static void
nest_all (SlBuilder *builder)
{
  g_autofree uint32_t *frame_depths = sl_build_frame_depths (builder);
  g_autofree SlPairer *pairers = g_new0 (SlPairer, sl_parallel_workers ());
  Nesting nesting = { builder, pairers, frame_depths };

  sl_parallel_for (builder->threads.len + 1, nest_one, &nesting);
  for (uint32_t worker = 0; worker < sl_parallel_workers (); worker++)
    sl_pairer_clear (&pairers[worker]);
}

static void
keep_args (SlBuilder *builder)
{
  SlInterner *args = builder->args;

  if (!sl_builder_reserve (builder, 2 * sizeof (char *) * sl_interner_count (args)))
    return;
  for (uint32_t id = 1; id < sl_interner_count (args); id++)
    *sl_array_add (&builder->trace->arg_sets) = sl_interner_get (args, id).bytes;
  sl_trace_keep_sets (builder->trace, g_steal_pointer (&builder->args));
}

static void
describe (SlBuilder *builder)
{
  static const SlScale time_scales[] = { { "ns", 1 }, { "µs", 1000 }, { "ms", 1000000 }, { "s", 1000000000 } };
  SlTrace *trace = builder->trace;

  trace->origin = builder->start;
  trace->duration = builder->end - builder->start;
  trace->metadata = g_strconcat ("{", builder->metadata->str, "}", NULL);
  if (trace->scales.len > 0)
    return;
  if (strcmp (trace->unit, "ns") == 0)
    for (size_t i = 0; i < G_N_ELEMENTS (time_scales); i++)
      *sl_array_add (&trace->scales) = time_scales[i];
  else
    *sl_array_add (&trace->scales) = (SlScale){ trace->unit, 1 };
}

static void
place_repairs (SlBuilder *builder)
{
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    {
      SlNotePlace *place = &builder->part->repairs[code].first;
      if (builder->part->repairs[code].count == 0)
        continue;
      if (code == SL_NOTE_TRUNCATED)
        place->time = builder->end;
      if (place->time != SL_NO_TIME)
        place->time = CLAMP (place->time, builder->start, builder->end) - builder->start;
      if (place->thread != SL_NONE)
        place->thread = builder->threads.items[place->thread].final_index;
    }
}

static void
refuse_eventless (SlBuilder *builder)
{
  const SlRepair *repairs = builder->part->repairs;
  g_autofree char *phases = sl_loaded_file_list_unsupported (builder->part);
  GError *error;

  if (repairs[SL_NOTE_TRUNCATED].count > 0)
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("it is cut short, with no events before the cut"));
  else if (builder->why_empty)
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, builder->why_empty);
  else if (repairs[SL_NOTE_UNSUPPORTED_EVENT].count > 0)
    error = g_error_new (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("all its events are of unsupported phases: %s"), phases);
  else if (repairs[SL_NOTE_BAD_EVENT].count > 0)
    error = g_error_new (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("not a Chrome trace: it has no usable events (%s)"),
                         repairs[SL_NOTE_BAD_EVENT].cause);
  else if (builder->threads.len > 0)
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE,
                                 _ ("it has no events but metadata, which names processes and threads"));
  else
    error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("it has no events"));
  sl_builder_fail (builder, error);
}

SlLoadedFile *
sl_builder_finish (SlBuilder *builder, GError **error)
{
  static void (*const stages[]) (SlBuilder *)
      = { nest_all, describe, keep_args, sl_build_owners, sl_build_tracks, sl_build_flows, place_repairs };

  sl_build_sample_times (builder);
  if (builder->start > builder->end)
    refuse_eventless (builder);
  for (size_t i = 0; i < G_N_ELEMENTS (stages) && sl_builder_reserve (builder, 0); i++)
    stages[i](builder);
  if (!builder->failed)
    return g_steal_pointer (&builder->part);
  g_propagate_error (error, g_steal_pointer (&builder->error));
  return NULL;
}
