/* Puts each thread's samples in order, says how long each lasts, and moves them into the trace. */
#include "base/sort.h"
#include "import/stages/stages.h"

enum
{
  MOST_GAPS_READ = 1001,
  ACTIVITY_STEPS = 500,
  LEAST_SAMPLES_PER_STEP = 8,
};

static gint
compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const int64_t *) a > *(const int64_t *) b) - (*(const int64_t *) a < *(const int64_t *) b);
}

static void
sort_by_time (SlSampleList *list)
{
  G_STATIC_ASSERT (offsetof (SlSample, time) == 0);
  for (uint64_t i = 1; i < list->samples.len; i++)
    if (list->samples.items[i].time < list->samples.items[i - 1].time)
      sl_sort_items (list->samples.items, list->samples.len, sizeof (SlSample), compare_times, NULL);
}

/* The median time between two samples. */
static int64_t
usual_interval (const SlSampleList *list)
{
  int64_t gaps[MOST_GAPS_READ];
  uint64_t n = 0;

  for (uint64_t i = 1; i < list->samples.len; i += list->samples.len / MOST_GAPS_READ + 1)
    gaps[n++] = list->samples.items[i].time - list->samples.items[i - 1].time;
  sl_sort_items (gaps, n, sizeof *gaps, compare_times, NULL);
  return n > 0 ? MAX (gaps[(n - 1) / 2], 1) : 1;
}

static void
end_samples (SlSink *sink, SlSampleList *list)
{
  int64_t usual = usual_interval (list);

  for (SlSample *first = list->samples.items, *sample = first; sample < first + list->samples.len; sample++)
    {
      const SlSample *next = sample + 1 < first + list->samples.len ? sample + 1 : NULL;
      int64_t length = sample->end > sample->time                        ? sample->end - sample->time
                       : sample->run == 0                                ? usual
                       : next && next->run == sample->run                ? next->time - sample->time
                       : sample > first && sample[-1].run == sample->run ? sample->time - sample[-1].time
                                                                         : 0;

      /* A sample that is alone in its run, after others, goes on until the next run. */
      if (sample->run > 0 && next && (length > next->time - sample->time || (length == 0 && sample > first)))
        length = next->time - sample->time;
      sample->end = sample->time + MIN (length, SL_MAX_TIME - 1 - MAX (sample->time, 0));
      sl_sink_cover (sink, sample->time, sample->end);
    }
}

/* The CPU time since the sample before where that is recorded, or else its length unless it is idle. */
static int64_t
busy_time (const SlTrace *trace, const SlSample *sample, uint32_t cpu)
{
  int64_t time;

  if (cpu != SL_NONE)
    return sl_sample_weight (&trace->profile, sample, cpu, &time) ? MAX (time, 0) : 0;
  return sample->stack == SL_NONE
                 || g_str_equal (
                     trace->names.items[sl_label_name (trace->profile.calls.items[sample->stack].label)].name, "(idle)")
             ? 0
             : sample->end - sample->time;
}

static uint32_t
find_cpu_metric (const SlProfile *profile)
{
  static const char *const names[] = { "cpu", "cpu-clock", "task-clock", NULL };

  for (uint32_t i = 0; i < profile->metrics.len; i++)
    if (g_strv_contains (names, profile->metrics.items[i].name) && g_str_equal (profile->metrics.items[i].unit, "ns"))
      return i;
  return SL_NONE;
}

/* A step starts with a sample, and is a whole number of them. */
static void
add_activity (SlSink *sink, uint32_t track)
{
  uint32_t counter = sl_sink_counter_track (sink, sink->tracks.items[track].info.thread, SL_TEXT ("Activity"),
                                            SL_TEXT (""), SL_TEXT (""));
  const SlSampleList *list = &sink->tracks.items[track].list;
  const SlSample *sample = list->samples.items, *end = sample + list->samples.len;
  uint32_t cpu = find_cpu_metric (&sink->trace->profile);
  int64_t step = MAX ((end[-1].end - sample->time) / ACTIVITY_STEPS,
                      MIN (usual_interval (list), SL_MAX_TIME / 16) * LEAST_SAMPLES_PER_STEP);

  sl_sink_set_text (sink, counter, SL_TRACK_UNIT, SL_TEXT ("percent"));
  while (sample < end)
    {
      int64_t from = sample->time, to = from, busy = 0;

      for (; sample < end && sample->time - from < step; sample++)
        {
          busy = sl_time_add (busy, busy_time (sink->trace, sample, cpu));
          to = MAX (to, sample->end);
        }
      sl_sink_counter (sink, counter, from,
                       (double) (int64_t) (MIN ((double) busy / (double) MAX (to - from, 1), 1) * 100 + 0.5));
      if (sample == end || sample->time - to > step / 2)
        sl_sink_counter (sink, counter, to, 0);
    }
}

/* A converted file has the spans too, for other viewers. */
static void
drop_spans (SlDraftTrack *track)
{
  sl_draft_row_clear (&track->spans);
  sl_draft_row_clear (&track->instants);
  sl_array_clear (&track->marks);
  sl_array_clear (&track->mark_cpu);
  sl_array_clear (&track->mark_points);
}

void
sl_stage_sample_times (SlSink *sink)
{
  for (uint32_t i = 0; i < sink->tracks.len && !sink->trace->profile.lacks_times; i++)
    if (sink->tracks.items[i].list.samples.len > 0
        && sl_sink_reserve (sink, sink->tracks.items[i].list.samples.len * sizeof (SlSample)))
      {
        sort_by_time (&sink->tracks.items[i].list);
        end_samples (sink, &sink->tracks.items[i].list);
        if (sink->draws_activity && !sink->trace->producer)
          add_activity (sink, i);
      }
  for (uint32_t i = 0; i < sink->tracks.len; i++)
    if (sink->tracks.items[i].list.samples.len > 0)
      drop_spans (&sink->tracks.items[i]);
  sl_pair_index_clear (&sink->call_index);
  sl_array_clear (&sink->indexed_calls);
}

static gint
compare_lists (gconstpointer a, gconstpointer b, gpointer data)
{
  return (gint) ((const SlSampleList *) a)->track - (gint) ((const SlSampleList *) b)->track;
}

void
sl_stage_profile (SlSink *sink)
{
  SlProfile *profile = &sink->trace->profile;

  for (uint64_t i = 0; i < sink->tracks.len; i++)
    {
      SlSampleList *list = &sink->tracks.items[i].list;

      if (list->samples.len == 0)
        continue;
      for (SlSample *sample = list->samples.items; sample < list->samples.items + list->samples.len; sample++)
        {
          sample->time -= sink->start;
          sample->end -= sink->start;
        }
      list->track = sink->tracks.items[i].final_index;
      *sl_array_add (&profile->lists) = *list;
      *list = (SlSampleList){ 0 };
    }
  if (profile->lists.len == 0)
    sl_profile_clear (profile);
  else
    sl_sort_items (profile->lists.items, profile->lists.len, sizeof (SlSampleList), compare_lists, NULL);
  profile->usual_metric = MIN (profile->usual_metric, (uint32_t) profile->metrics.len - 1);
}
