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
    *sl_array_add (&sums->stacks) = (SlStackSum){ caller, frame, track };
  return stack;
}

/* A span that does not pass leaves its share to the nearest that does. */
static void
add_slice (SlStackSums *sums, const SlScope *scope, const SlSlice *slice, gboolean counts, SlJob *job)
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

      SlStackSum *own = &sums->stacks.items[open[visit.depth + 1]],
                 *above = caller == SL_NONE ? &(SlStackSum){ 0 } : &sums->stacks.items[caller];
      *(counts ? &own->count : &own->self) += counts && !walk.samples ? visit.first : visit.time;
      *(counts ? &above->count : &above->self) -= counts && !walk.samples ? 0 : visit.time;
    }
}

gboolean
sl_stack_sums_init (SlStackSums *sums, const SlScope *scope, SlJob *job, GError **error)
{
  g_autoptr (SlScope) counting = sl_scope_counting_samples (scope);

  *sums = (SlStackSums){ scope->trace, sl_scope_main_kind (scope) };

  g_autoptr (GArray) slices = sl_slices_new (scope, SL_KIND_BIT (sums->kind));
  for (guint i = 0; i < slices->len; i++)
    {
      add_slice (sums, scope, &g_array_index (slices, SlSlice, i), FALSE, job);
      add_slice (sums, counting, &g_array_index (slices, SlSlice, i), TRUE, job);
      if (!sl_job_reserve (job, sums->stacks.len * sizeof (SlStackSum), error))
        return FALSE;
    }
  return TRUE;
}

void
sl_stack_sums_clear (SlStackSums *sums)
{
  sl_array_clear (&sums->stacks);
  sl_array_clear (&sums->frames);
  sl_pair_index_clear (&sums->stack_index);
  sl_pair_index_clear (&sums->frame_index);
}

SlText
sl_stack_sums_place (const SlStackSums *sums, uint32_t frame, const char *part, GString *scratch)
{
  SlValue value;

  return sl_args_lookup (sums->trace, sums->frames.items[frame].args, (const char *const[]){ part, NULL }, &value)
             ? sl_value_text (&value, scratch)
             : SL_TEXT ("");
}
