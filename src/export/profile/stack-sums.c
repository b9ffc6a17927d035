#include "export/profile/stack-sums.h"

#include "model/args.h"

static uint32_t
find_stack (SlStackSums *sums, uint32_t caller, uint32_t track, SlSpan span)
{
  span.args *= sums->kind == SL_KIND_SAMPLE;

  uint32_t frame = sl_pair_index_add (&sums->frame_index, span.name, span.args);
  uint32_t stack = sl_pair_index_add (&sums->stack_index, caller, (uint64_t) track << 32 | frame);
  if (frame == sums->frames.len)
    *sl_array_add (&sums->frames) = span;
  if (stack == sums->stacks.len)
    *sl_array_add (&sums->stacks) = (SlTrackStack){ caller, frame, track };
  while (sums->values.len < sums->stacks.len * sums->n_columns)
    *sl_array_add (&sums->values) = 0;
  return stack;
}

/* A span that does not pass leaves its share to the nearest that does. */
static void
add_slice (SlStackSums *sums, const SlScope *scope, const SlSlice *slice, uint32_t column, gboolean counts, SlJob *job)
{
  g_autofree uint32_t *open = g_new (uint32_t, slice->n_rows + 1);
  g_auto (SlWalk) walk;

  open[0] = SL_NONE;
  sl_walk_init (&walk, scope, slice, job);
  for (SlVisit visit; sl_walk_step (&walk, &visit);)
    {
      uint32_t caller = open[visit.depth + 1] = open[visit.depth];

      if (!visit.passes)
        continue;
      open[visit.depth + 1] = find_stack (sums, caller, scope->trace->rows.items[slice->top_row].track, visit.span);
      sl_stack_sums_get (sums, open[visit.depth + 1])[column] += counts && !walk.samples ? visit.first : visit.time;
      if (caller != SL_NONE && (!counts || walk.samples))
        sl_stack_sums_get (sums, caller)[column] -= visit.time;
    }
}

gboolean
sl_stack_sums_add (SlStackSums *sums, const SlScope *scope, uint32_t column, gboolean counts, SlJob *job,
                   GError **error)
{
  g_autoptr (SlScope) weighed = counts ? sl_scope_counting_samples (scope) : sl_scope_ref (scope);
  g_autoptr (GArray) slices = sl_slices_new (scope, SL_KIND_BIT (sums->kind));

  for (guint i = 0; i < slices->len; i++)
    {
      add_slice (sums, weighed, &g_array_index (slices, SlSlice, i), column, counts, job);
      if (!sl_job_reserve (job, sums->stacks.len * sizeof (SlTrackStack) + sums->values.len * sizeof (int64_t), error))
        return FALSE;
    }
  return TRUE;
}

void
sl_stack_sums_clear (SlStackSums *sums)
{
  sl_array_clear (&sums->stacks);
  sl_array_clear (&sums->values);
  sl_array_clear (&sums->frames);
  sl_pair_index_clear (&sums->stack_index);
  sl_pair_index_clear (&sums->frame_index);
}

uint32_t
sl_stack_sums_find (const SlStackSums *sums, const SlScope *scope, uint32_t track, int64_t time)
{
  const SlTrack *own = &sums->trace->tracks.items[track];
  uint32_t stack = SL_NONE;

  for (uint32_t row = own->first_row; row < own->first_row + own->n_rows; row++)
    {
      uint64_t started = sl_row_count_started (&sums->trace->rows.items[row], time);
      SlSpanRef ref = sl_span_ref (row, started - (started > 0));
      SlSpan span = sl_trace_span (sums->trace, ref);

      if (started == 0 || (span.end <= time && span.start < time))
        break;
      if (sl_scope_passes (scope, ref))
        stack = sl_pair_index_find (&sums->stack_index, stack,
                                    (uint64_t) track << 32
                                        | sl_pair_index_find (&sums->frame_index, span.name, span.args));
    }
  return stack;
}

SlText
sl_stack_sums_place (const SlStackSums *sums, uint32_t frame, const char *part, GString *scratch)
{
  SlValue value;

  return sl_args_lookup (sums->trace, sums->frames.items[frame].args, (const char *const[]){ part, NULL }, &value)
             ? sl_value_text (&value, scratch)
             : SL_TEXT ("");
}
