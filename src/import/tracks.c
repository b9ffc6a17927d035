/* Lists the trace's tracks in the order to show them, and seals their rows. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "import/stages.h"

typedef struct
{
  SlTrack track;
  SlKind kind;
  SlStack *stacks;
  uint64_t n_stacks;
  SlDraftRow *instants;
  uint32_t *index; /* to be told the track's, if not NULL */
} Draft;

typedef struct
{
  SlDraftRow *row;
  gboolean backwards;
} RowSource;

typedef struct
{
  SlBuilder *builder;
  SL_ARRAY (Draft) drafts;
  SL_ARRAY (RowSource) sources; /* one for each of the trace's rows */
} Assembly;

static void
add_draft (Assembly *assembly, Draft draft)
{
  if ((draft.n_stacks > 0 && draft.stacks[0].rows.len > 0) || (draft.instants && draft.instants->spans.len > 0))
    *sl_array_add (&assembly->drafts) = draft;
}

static void
collect_drafts (Assembly *assembly)
{
  SlBuilder *builder = assembly->builder;

  for (uint64_t i = 0; i < builder->processes.len; i++)
    {
      SlDraftProcess *process = &builder->processes.items[i];
      add_draft (assembly, (Draft){ { SL_TRACK_GLOBAL_INSTANTS, "Global events", process->final_index, SL_NONE },
                                    .instants = &process->global_instants });
      add_draft (assembly, (Draft){ { SL_TRACK_PROCESS_INSTANTS, "Process events", process->final_index, SL_NONE },
                                    .instants = &process->instants });
      add_draft (assembly, (Draft){ { SL_TRACK_TOTALS, "Totals", process->final_index, SL_NONE },
                                    SL_KIND_TOTAL,
                                    process->totals.items,
                                    process->totals.len });
    }
  for (uint64_t i = 0; i < builder->lanes.len; i++)
    {
      SlDraftLane *lane = &builder->lanes.items[i];
      SlTrack track = { SL_TRACK_ASYNC, sl_interner_get (builder->trace->texts, lane->name_text).bytes,
                        builder->processes.items[lane->process].final_index, SL_NONE };
      add_draft (assembly,
                 (Draft){ track, SL_KIND_ASYNC, lane->stacks.items, lane->stacks.len, &lane->instants, &lane->track });
    }
  for (uint64_t i = 0; i < builder->threads.len; i++)
    {
      SlDraftThread *thread = &builder->threads.items[i];
      SlTrack track = { SL_TRACK_THREAD, thread->info.name, thread->info.process, thread->final_index };
      add_draft (assembly,
                 (Draft){ track, SL_KIND_THREAD, thread->stacks.items, thread->stacks.len, &thread->instants });
      track.type = SL_TRACK_SAMPLES;
      add_draft (assembly, (Draft){ track, SL_KIND_SAMPLE, thread->sample_stacks.items, thread->sample_stacks.len });
    }
}

static gint
compare_drafts (gconstpointer a, gconstpointer b)
{
  const SlTrack *first = &((const Draft *) a)->track, *second = &((const Draft *) b)->track;

  if (first->process != second->process)
    return first->process < second->process ? -1 : 1;
  if (first->thread != second->thread && first->thread != SL_NONE && second->thread != SL_NONE)
    return first->thread < second->thread ? -1 : 1;
  return first->type != second->type ? (gint) first->type - (gint) second->type : strcmp (first->name, second->name);
}

static void
add_row (Assembly *assembly, RowSource source, uint64_t depth, SlKind kind)
{
  SlTrace *trace = assembly->builder->trace;

  *sl_array_add (&assembly->sources) = source;
  *sl_array_add (&trace->rows)
      = (SlRow){ .track = (uint32_t) trace->tracks.len, .depth = (uint32_t) depth, .kind = kind };
}

void
sl_build_check_depth (SlBuilder *builder, const SlStack *stack)
{
  if (stack->rows.len > SL_MAX_SPAN_DEPTH)
    sl_builder_fail (builder, g_error_new (SL_ERROR, SL_ERROR_LIMIT,
                                           _ ("its spans nest deeper than the limit of %d levels"), SL_MAX_SPAN_DEPTH));
}

static void
add_track (Assembly *assembly, Draft *draft)
{
  SlTrace *trace = assembly->builder->trace;

  draft->track.first_row = (uint32_t) trace->rows.len;
  for (uint64_t i = 0; i < draft->n_stacks && !assembly->builder->failed; i++)
    {
      SlStack *stack = &draft->stacks[i];
      sl_build_check_depth (assembly->builder, stack);
      for (uint64_t depth = 0; depth < stack->rows.len && sl_build_may_go_on (assembly->builder, trace->rows.len);
           depth++)
        add_row (assembly, (RowSource){ &stack->rows.items[depth], stack->backwards }, depth, draft->kind);
    }
  if (draft->instants && draft->instants->spans.len > 0)
    add_row (assembly, (RowSource){ draft->instants }, 0, SL_KIND_INSTANT);
  draft->track.n_rows = (uint32_t) trace->rows.len - draft->track.first_row;
  if (draft->index)
    *draft->index = (uint32_t) trace->tracks.len;
  *sl_array_add (&trace->tracks) = draft->track;
}

/* Those at one time keep the file's order. Gives TRUE if the row is left in reverse. */
static gboolean
order_instants (SlBuilder *builder, SlDraftRow *row)
{
  uint64_t n = row->spans.len, falls = 0, rises = 0;

  for (uint64_t i = 1; i < n; i++)
    {
      falls += row->spans.items[i].start < row->spans.items[i - 1].start;
      rises += row->spans.items[i].start > row->spans.items[i - 1].start;
    }
  if ((builder->backwards ? rises : falls) == 0)
    return builder->backwards;
  if (!sl_builder_reserve (builder, n * SL_BYTES_TO_NEST))
    return FALSE;

  g_autofree SlLoose *loose = sl_new (SlLoose, n);
  for (uint64_t i = 0; i < n; i++)
    loose[i] = (SlLoose){ row->spans.items[i], .thread = row->threads.len ? row->threads.items[i] : 0,
                          .rank = (uint32_t) (builder->backwards ? n - 1 - i : i) };
  sl_loose_sort (loose, n);
  for (uint64_t i = 0; i < n; i++)
    row->spans.items[i] = loose[i].span;
  for (uint64_t i = 0; i < row->threads.len; i++)
    row->threads.items[i] = loose[i].thread;
  return FALSE;
}

static void
seal_row (uint64_t index, uint32_t worker, gpointer data)
{
  const Assembly *assembly = data;
  SlBuilder *builder = assembly->builder;
  RowSource source = assembly->sources.items[index];
  SlRow *row = &builder->trace->rows.items[index];

  if (sl_job_cancelled (builder->job) && !sl_builder_reserve (builder, 0))
    return;
  if (row->kind == SL_KIND_INSTANT)
    source.backwards = order_instants (builder, source.row);
  for (uint64_t i = 0; i < source.row->threads.len; i++)
    source.row->threads.items[i] = builder->threads.items[source.row->threads.items[i]].final_index;
  sl_draft_row_seal (source.row, source.backwards, builder->start, row);
}

/* A track that one thread wrote needs no column of threads. */
static void
share_thread (SlTrack *track, SlRow *rows)
{
  if (!rows[0].threads)
    return;
  for (uint32_t r = 0; r < track->n_rows; r++)
    for (uint64_t i = 0; i < rows[r].n_spans; i++)
      if (rows[r].threads[i] != rows[0].threads[0])
        return;
  track->thread = rows[0].threads[0];
  for (uint32_t r = 0; r < track->n_rows; r++)
    g_clear_pointer (&rows[r].threads, g_free);
}

static void
measure_track (SlTrace *trace, SlTrack *track)
{
  SlRow *rows = &trace->rows.items[track->first_row];

  track->start = INT64_MAX;
  for (const SlRow *row = rows; row < rows + track->n_rows; row++)
    {
      track->start = MIN (track->start, row->spans[0].start);
      track->end = MAX (track->end, row->spans[row->n_spans - 1].end);
      track->n_spans += row->n_spans;
      trace->span_counts[row->kind] += row->n_spans;
    }
  share_thread (track, rows);
}

void
sl_build_tracks (SlBuilder *builder)
{
  Assembly assembly = { builder };
  SlTrace *trace = builder->trace;

  collect_drafts (&assembly);
  if (assembly.drafts.len > 0)
    qsort (assembly.drafts.items, assembly.drafts.len, sizeof (Draft), compare_drafts);
  for (uint64_t i = 0; i < assembly.drafts.len && sl_build_may_go_on (builder, i); i++)
    add_track (&assembly, &assembly.drafts.items[i]);
  if (trace->rows.len > SL_MAX_ROWS)
    sl_builder_fail (builder,
                     g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more rows than the limit of %u"), SL_MAX_ROWS));
  if (!builder->failed)
    sl_parallel_for (trace->rows.len, seal_row, &assembly);
  for (uint64_t i = 0; i < trace->tracks.len && !builder->failed; i++)
    measure_track (trace, &trace->tracks.items[i]);
  sl_array_clear (&assembly.drafts);
  sl_array_clear (&assembly.sources);
}
