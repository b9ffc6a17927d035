/* The member "spanlane_samples": the profile that the spans of kind `sample` come from, with all its metrics. */
#include "base/pair-index.h"
#include "export/chrome/writer.h"
#include "model/args.h"

gboolean
sl_chrome_keeps_profile (const SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;
  const SlScope *scope = writer->scope;
  gboolean has_all_time = scope->range.from <= 0 && scope->range.to >= trace->duration;

  for (uint64_t i = 0; i < trace->profile.lists.len; i++)
    if (!sl_scope_has_track (scope, trace->profile.lists.items[i].track))
      return FALSE;
  return trace->metric.name && !scope->filter && (writer->state || !trace->transforms)
         && (!trace->metric.is_length || (has_all_time && sl_excerpt_is_whole (trace->excerpt)));
}

/* Each is [name, unit, whether it is a sample's length]. */
static void
write_metrics (const SlTrace *trace, GString *out)
{
  sl_json_add_string (out, "metric", trace->metric.name);
  sl_json_open (out, "metrics", '[');
  for (uint64_t i = 0; i < trace->profile.metrics.len; i++)
    {
      sl_json_open (out, NULL, '[');
      sl_json_add_string (out, NULL, trace->profile.metrics.items[i].name);
      sl_json_add_string (out, NULL, trace->profile.metrics.items[i].unit);
      sl_json_add_boolean (out, NULL, trace->profile.metrics.items[i].is_length);
      sl_json_close (out, ']');
    }
  sl_json_close (out, ']');
}

/* A frame is [name, category, place, arguments]. A stack is two numbers: its caller plus one, and its frame. */
static void
write_stacks (const SlTrace *trace, GString *out)
{
  g_auto (SlPairIndex) frames = { 0 };

  sl_json_open (out, "frames", '[');
  for (uint64_t i = 0; i < trace->profile.calls.len; i++)
    {
      SlLabel label = trace->profile.calls.items[i].label;
      const SlName *name = &trace->names.items[sl_label_name (label)];

      if (sl_pair_index_find (&frames, 0, label) != SL_NO_INDEX)
        continue;
      sl_pair_index_add (&frames, 0, label);
      sl_json_open (out, NULL, '[');
      sl_json_add_string (out, NULL, name->name);
      sl_json_add_string (out, NULL, name->cat);
      sl_json_add_text (out, NULL, sl_interner_get (trace->texts, name->place_text));
      sl_args_append_json (trace, sl_label_args (label), out);
      sl_json_close (out, ']');
    }
  sl_json_close (out, ']');
  sl_json_open (out, "stacks", '[');
  for (uint64_t i = 0; i < trace->profile.calls.len; i++)
    {
      sl_json_add_unsigned (out, NULL, (uint32_t) (trace->profile.calls.items[i].caller + 1));
      sl_json_add_unsigned (out, NULL, sl_pair_index_find (&frames, 0, trace->profile.calls.items[i].label));
    }
  sl_json_close (out, ']');
}

/* [track, time, length, stack plus one, count, run], and then a metric and a weight in turns. */
static void
write_sample (const SlChromeWriter *writer, uint32_t track, const SlSample *sample)
{
  SlRange range = writer->scope->range;
  const int64_t fields[] = { writer->track_numbers[track],
                             sample->time - range.from,
                             MIN (sample->end, range.to) - sample->time,
                             (uint32_t) (sample->stack + 1),
                             sample->count,
                             sample->run };

  if (sample->time < range.from || (sample->time >= range.to && range.to < writer->trace->duration))
    return;
  sl_json_open (writer->text, NULL, '[');
  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    sl_json_add_integer (writer->text, NULL, fields[i]);
  for (uint32_t i = sample->first_weight; i < sample->first_weight + sample->n_weights; i++)
    {
      sl_json_add_unsigned (writer->text, NULL, writer->trace->profile.weights.items[i].metric);
      sl_json_add_integer (writer->text, NULL, writer->trace->profile.weights.items[i].value);
    }
  sl_json_close (writer->text, ']');
}

void
sl_chrome_write_profile (SlChromeWriter *writer)
{
  const SlProfile *profile = &writer->trace->profile;

  sl_json_open (writer->text, "spanlane_samples", '{');
  sl_json_add_boolean (writer->text, "times", !profile->lacks_times);
  write_metrics (writer->trace, writer->text);
  write_stacks (writer->trace, writer->text);
  sl_json_open (writer->text, "samples", '[');
  for (const SlSampleList *list = profile->lists.items; list < profile->lists.items + profile->lists.len; list++)
    for (uint64_t i = 0; i < list->samples.len; i++)
      write_sample (writer, list->track, &list->samples.items[i]);
  sl_json_close (writer->text, ']');
  sl_json_close (writer->text, '}');
  sl_json_new_line (writer->text);
}
