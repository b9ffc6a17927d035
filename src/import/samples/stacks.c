#include "import/samples/stacks.h"

#include "base/pair-index.h"
#include "model/args.h"
#include "model/full-names.h"

typedef struct
{
  const SlTrace *trace;
  SlTransform transform;
  uint8_t *is_subject; /* by name, or for a module by set of arguments */
  SlCalls calls;
  SlPairIndex index;
} Step;

static uint8_t *
find_subjects (const SlTrace *trace, SlTransform transform)
{
  gboolean is_module = transform.type == SL_TRANSFORM_MODULE;
  uint8_t *found = sl_new0 (uint8_t, is_module ? trace->arg_sets.len : trace->names.len);
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlText subject = sl_text (transform.subject);
  SlValue module;

  for (uint64_t i = 0; i < trace->profile.calls.len && is_module; i++)
    {
      uint32_t args = sl_label_args (trace->profile.calls.items[i].label);
      found[args] = sl_args_lookup (trace, args, (const char *const[]){ "module", NULL }, &module)
                    && sl_value_is (&module, subject);
    }
  for (uint64_t i = 0; i < trace->names.len && !is_module; i++)
    found[i] = subject.length == 0 || g_str_equal (trace->names.items[i].name, transform.subject)
               || sl_text_equal (sl_full_name (trace, &trace->names.items[i], scratch), subject);
  return found;
}

static gboolean
is_subject (const Step *step, SlLabel label)
{
  return step->is_subject[step->transform.type == SL_TRANSFORM_MODULE ? sl_label_args (label) : sl_label_name (label)];
}

static uint32_t
call (Step *step, uint32_t caller, SlLabel label)
{
  uint32_t stack = sl_pair_index_add (&step->index, caller, label),
           depth = caller == SL_NONE ? 1 : step->calls.items[caller].depth + 1;

  if (stack == step->calls.len)
    *sl_array_add (&step->calls) = (SlCall){ label, caller, depth };
  return stack;
}

/* What becomes of a frame, given what has become of its caller. */
static uint32_t
transform_call (Step *step, uint32_t caller, SlLabel label)
{
  gboolean is_it = is_subject (step, label);

  if (caller == SL_DROPPED)
    return caller;

  const SlCall *above = caller == SL_NONE ? NULL : &step->calls.items[caller];
  switch (step->transform.type)
    {
    case SL_TRANSFORM_FOCUS:
      return above || is_it ? call (step, caller, label) : SL_NONE;
    case SL_TRANSFORM_MERGE:
      return is_it ? caller : call (step, caller, label);
    case SL_TRANSFORM_MODULE:
      return is_it && above && is_subject (step, above->label) ? caller : call (step, caller, label);
    case SL_TRANSFORM_RECURSION:
      /* The innermost call has the line that was running. */
      return call (step,
                   is_it && above && sl_label_name (above->label) == sl_label_name (label) ? above->caller : caller,
                   label);
    default:
      return is_it ? SL_DROPPED : call (step, caller, label);
    }
}

static void
apply (SlTransformed *stacks, const SlTrace *trace, SlTransform transform)
{
  sl_autofree uint8_t *subjects = find_subjects (trace, transform);
  sl_autofree uint32_t *after = sl_new (uint32_t, stacks->calls.len);
  uint32_t *of_own = sl_new (uint32_t, trace->profile.calls.len);
  Step step = { trace, transform, subjects };
  gboolean is_focus = transform.type == SL_TRANSFORM_FOCUS;

  for (uint64_t i = 0; i < stacks->calls.len; i++)
    {
      const SlCall *before = &stacks->calls.items[i];
      after[i] = transform_call (&step, before->caller == SL_NONE ? SL_NONE : after[before->caller], before->label);
    }
  for (uint32_t i = 0; i < trace->profile.calls.len; i++)
    {
      uint32_t stack = sl_transformed_stack (stacks, i);
      of_own[i] = stack >= SL_DROPPED ? stack : after[stack];
      /* A merged function that has no caller keeps its own weight. */
      if (transform.type == SL_TRANSFORM_MERGE && stack < SL_DROPPED && after[stack] == SL_NONE)
        of_own[i] = call (&step, SL_NONE, stacks->calls.items[stack].label);
    }
  is_focus |= stacks->drops_empty;
  sl_pair_index_clear (&step.index);
  sl_transformed_clear (stacks);
  *stacks = (SlTransformed){ step.calls, of_own, is_focus };
}

SlTransformed
sl_transform_stacks (const SlTrace *trace, const GPtrArray *transforms)
{
  SlTransformed stacks = { trace->profile.calls };
  SlTransform transform;

  for (guint i = 0; transforms && i < transforms->len && trace->profile.calls.len > 0; i++)
    if (sl_transform_parse (transforms->pdata[i], &transform, NULL))
      apply (&stacks, trace, transform);
  return stacks;
}

gboolean
sl_transform_matches (const SlTrace *trace, const char *text)
{
  Step step = { trace };
  gboolean matches = FALSE;

  if (trace->profile.calls.len == 0 || !sl_transform_parse (text, &step.transform, NULL))
    return FALSE;
  step.is_subject = find_subjects (trace, step.transform);
  for (uint64_t i = 0; i < trace->profile.calls.len && !matches; i++)
    matches = is_subject (&step, trace->profile.calls.items[i].label);
  sl_free (step.is_subject);
  return matches;
}

void
sl_transformed_clear (SlTransformed *stacks)
{
  if (stacks->of_own)
    sl_array_clear (&stacks->calls);
  sl_free (stacks->of_own);
}

uint32_t *
sl_rank_stacks (const SlCalls *calls)
{
  uint32_t *ranks = sl_new (uint32_t, calls->len), next_root = 0;
  sl_autofree uint32_t *next = sl_new0 (uint32_t, calls->len); /* first the number of its callees, at any distance */

  for (uint64_t i = calls->len; i-- > 0;)
    if (calls->items[i].caller != SL_NONE)
      next[calls->items[i].caller] += next[i] + 1;
  for (uint64_t i = 0; i < calls->len; i++)
    {
      uint32_t *place = calls->items[i].caller == SL_NONE ? &next_root : &next[calls->items[i].caller];

      ranks[i] = *place;
      *place += next[i] + 1;
      next[i] = ranks[i] + 1;
    }
  return ranks;
}
