#include "import/sink-samples.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "import/sink-private.h"

enum
{
  MOST_METRICS = 1024,
};

uint32_t
sl_sink_stack (SlSink *sink, uint32_t caller, SlLabel label)
{
  SlCalls *calls = &sink->trace->profile.calls;
  uint32_t depth = caller == SL_NONE ? 1 : calls->items[caller].depth + 1;

  if (depth > SL_MAX_SPAN_DEPTH && !sink->failed)
    sl_sink_fail (sink, g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("a stack is deeper than the limit of %d frames"),
                                     SL_MAX_SPAN_DEPTH));
  *sl_array_add (calls) = (SlCall){ label, caller, depth };
  return (uint32_t) calls->len - 1;
}

uint32_t
sl_sink_call (SlSink *sink, uint32_t caller, SlLabel label)
{
  uint32_t index = sl_pair_index_add (&sink->call_index, caller, label);

  if (index == sink->indexed_calls.len)
    *sl_array_add (&sink->indexed_calls) = sl_sink_stack (sink, caller, label);
  return sink->indexed_calls.items[index];
}

uint32_t
sl_sink_metric (SlSink *sink, SlText name, SlText unit)
{
  SlProfile *profile = &sink->trace->profile;
  const SlMetric metric = { sl_trace_keep (sink->trace, name), sl_trace_keep (sink->trace, unit) };
  uint32_t index = sl_profile_find_metric (profile, metric.name);

  if (index != SL_NONE)
    return index;
  if (profile->metrics.len < MOST_METRICS)
    *sl_array_add (&profile->metrics) = metric;
  else
    sl_sink_fail (sink,
                  g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more metrics than the limit of %d"), MOST_METRICS));
  return (uint32_t) profile->metrics.len - 1;
}

void
sl_sink_prefer_metric (SlSink *sink, uint32_t metric)
{
  sink->trace->profile.usual_metric = metric;
}

uint32_t
sl_sink_length_metric (SlSink *sink)
{
  uint32_t metric = sl_sink_metric (sink, SL_TEXT (SL_METRIC_TIME), SL_TEXT ("ns"));

  sink->trace->profile.metrics.items[metric].is_length = TRUE;
  return metric;
}

void
sl_sink_lack_times (SlSink *sink)
{
  sink->trace->profile.lacks_times = TRUE;
}

void
sl_sink_sample (SlSink *sink, SlNewSample sample)
{
  if (!sink->tracks.items[sample.thread].has_samples_track)
    {
      uint32_t track = sl_sink_samples_track (sink, sample.thread);

      sink->tracks.items[sample.thread].samples_track = track;
      sink->tracks.items[sample.thread].has_samples_track = TRUE;
      sl_sink_touch (sink, sample.thread);
    }
  sink->last_sampled = sink->tracks.items[sample.thread].samples_track;
  sl_sink_cover (sink, sample.time, sample.time);
  *sl_array_add (&sink->tracks.items[sink->last_sampled].list.samples)
      = (SlSample){ sample.time,
                    sample.time + CLAMP (sample.length, 0, SL_MAX_TIME - 1 - MAX (sample.time, 0)),
                    CLAMP (sample.count, 0, SL_MAX_TIME),
                    sample.stack,
                    sample.run,
                    (uint32_t) sink->trace->profile.weights.len };
}

void
sl_sink_weigh (SlSink *sink, uint32_t metric, int64_t weight)
{
  sl_array_last (&sink->tracks.items[sink->last_sampled].list.samples)->n_weights++;
  *sl_array_add (&sink->trace->profile.weights) = (SlSampleWeight){ CLAMP (weight, -SL_MAX_TIME, SL_MAX_TIME), metric };
}
