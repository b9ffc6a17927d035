#include "import/samples/move.h"

#include "import/loaded-file.h"

static uint32_t
move_metric (SlMetric metric, SlTrace *whole)
{
  SlProfile *profile = &whole->profile;
  uint32_t index = sl_profile_find_metric (profile, metric.name);
  const SlMetric *known = index == SL_NONE ? NULL : &profile->metrics.items[index];
  g_autofree char *name = known && (!g_str_equal (known->unit, metric.unit) || known->is_length != metric.is_length)
                              ? g_strdup_printf ("%s (%s)", metric.name, metric.unit)
                              : g_strdup (metric.name);

  if (sl_profile_find_metric (profile, name) == SL_NONE)
    /* NOLINTNEXTLINE(clang-analyzer-core.*): adding makes room */
    *sl_array_add (&profile->metrics) = (SlMetric){ sl_trace_keep (whole, sl_text (name)),
                                                    sl_trace_keep (whole, sl_text (metric.unit)), metric.is_length };
  return sl_profile_find_metric (profile, name);
}

void
sl_profile_move (SlProfile *profile, SlProfileMove move, SlTrace *whole)
{
  SlProfile *into = &whole->profile;
  uint32_t first_call = (uint32_t) into->calls.len, first_weight = (uint32_t) into->weights.len;
  g_autofree uint32_t *metrics = g_new (uint32_t, profile->metrics.len);

  if (profile->metrics.len == 0)
    return;
  for (uint64_t i = 0; i < profile->metrics.len; i++)
    metrics[i] = move_metric (profile->metrics.items[i], whole);
  into->usual_metric = into->lists.len == 0 ? metrics[profile->usual_metric] : into->usual_metric;
  into->lacks_times = profile->lacks_times;
  for (uint64_t i = 0; i < profile->weights.len; i++)
    *sl_array_add (&into->weights)
        = (SlSampleWeight){ profile->weights.items[i].value, metrics[profile->weights.items[i].metric] };
  for (uint64_t i = 0; i < profile->calls.len; i++)
    {
      SlCall call = profile->calls.items[i];
      uint32_t args = sl_label_args (call.label);

      *sl_array_add (&into->calls)
          = (SlCall){ sl_label (move.names[sl_label_name (call.label)], args ? args + move.args : 0),
                      call.caller == SL_NONE ? SL_NONE : call.caller + first_call, call.depth };
    }
  for (SlSampleList *list = profile->lists.items; list < profile->lists.items + profile->lists.len; list++)
    {
      for (SlSample *sample = list->samples.items; sample < list->samples.items + list->samples.len; sample++)
        {
          sample->time += move.time;
          sample->end += move.time;
          sample->stack += sample->stack == SL_NONE ? 0 : first_call;
          sample->first_weight += first_weight;
        }
      list->track += move.track;
      *sl_array_add (&into->lists) = *list;
    }
  profile->lists.len = 0;
  sl_profile_clear (profile);
}
