#include "import/samples/sampling.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "import/samples/runs.h"

/* Ordinary profiles stay far below these. */
#define SPANS_PER_SAMPLE_OR_STACK 48.0
#define SPARE_SPANS 1e6

static const SlMetric COUNT = { SL_METRIC_SAMPLES, "samples" };

static const SlMetric *
choose_metric (const SlProfile *profile, const char *name)
{
  uint32_t index = sl_profile_find_metric (profile, name);

  return index == SL_NONE && g_strcmp0 (name, COUNT.name) == 0
             ? &COUNT
             : &profile->metrics.items[index == SL_NONE ? profile->usual_metric : index];
}

static char *
join_transforms (const GPtrArray *transforms)
{
  GString *text = transforms && transforms->len > 0 ? g_string_new (NULL) : NULL;

  for (guint i = 0; text && i < transforms->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) transforms->pdata[i]);
  return text ? g_string_free (text, FALSE) : NULL;
}

/* A trace with no events, whose only use is its unit. */
static SlTrace *
new_units (const char *unit)
{
  static const char *const of_time[] = { "ns", "µs", "ms", "s" }, *const of_bytes[] = { "bytes", "kB", "MB", "GB" },
                           *const prefixes[] = { "", "k ", "M ", "G " };
  SlTrace *units = sl_trace_new ();

  units->unit = sl_trace_keep (units, sl_text (unit));
  for (int64_t i = 0, factor = 1; i < (int64_t) G_N_ELEMENTS (prefixes); i++, factor *= 1000)
    {
      g_autofree char *name = g_strconcat (prefixes[i], unit, NULL);
      const char *shown = g_str_equal (unit, "ns") ? of_time[i] : g_str_equal (unit, "bytes") ? of_bytes[i] : name;

      *sl_array_add (&units->scales) = (SlScale){ sl_trace_keep (units, sl_text (shown)), factor };
    }
  return units;
}

static void
set_units (SlTrace *trace)
{
  trace->metric_units = new_units (trace->metric.unit);
  if (!trace->profile.lacks_times)
    return;
  trace->unit = trace->metric_units->unit;
  trace->duration = trace->scales.len = 0;
  for (uint64_t i = 0; i < trace->metric_units->scales.len; i++)
    *sl_array_add (&trace->scales) = trace->metric_units->scales.items[i];
}

typedef struct
{
  SlRunRules rules;
  SlRuns *runs; /* by list */
} Deriving;

static void
derive_list (uint64_t task, uint32_t worker, gpointer data)
{
  const Deriving *deriving = data;

  sl_find_runs (&deriving->rules, &deriving->rules.trace->profile.lists.items[task], &deriving->runs[task]);
}

static SlSpanRef
move_ref (const uint32_t *places, SlSpanRef ref)
{
  return sl_span_ref (places[sl_span_ref_row (ref)], sl_span_ref_index (ref));
}

/* The rows keep their order, and so the edges keep their indexes. */
static void
put_rows (SlTrace *trace, SlRuns *runs)
{
  sl_autofree uint32_t *places = sl_new0 (uint32_t, trace->rows.len + 1);
  SlRows rows = { 0 };

  for (uint32_t index = 0, list = 0; index < trace->tracks.len; index++)
    {
      SlTrack *track = &trace->tracks.items[index];
      uint32_t first = (uint32_t) rows.len;
      SlRuns *own
          = list < trace->profile.lists.len && trace->profile.lists.items[list].track == index ? &runs[list++] : NULL;

      for (uint64_t i = 0; own && i < own->rows.len; i++)
        *sl_array_add (&rows) = own->rows.items[i];
      for (uint32_t row = track->first_row; row < track->first_row + track->n_rows; row++)
        if (own)
          sl_row_clear (&trace->rows.items[row]);
        else
          {
            places[row] = (uint32_t) rows.len;
            *sl_array_add (&rows) = trace->rows.items[row];
          }
      track->first_row = first;
      track->n_rows = (uint32_t) rows.len - first;
      if (own)
        trace->sample_sums[index] = own->sums;
    }
  for (SlEdge *edge = trace->edges.items; edge && edge < trace->edges.items + trace->edges.len; edge++)
    {
      edge->from = move_ref (places, edge->from);
      edge->to = move_ref (places, edge->to);
    }
  sl_free (trace->rows.items);
  trace->rows.items = rows.items;
  trace->rows.len = rows.len;
  trace->rows.capacity = rows.capacity;
}

static double
allow_spans (const SlProfile *profile)
{
  double n_samples = 0;

  for (uint64_t i = 0; i < profile->lists.len; i++)
    n_samples += (double) profile->lists.items[i].samples.len;
  return (SPARE_SPANS + SPANS_PER_SAMPLE_OR_STACK * (n_samples + (double) profile->calls.len)) / MAX (n_samples, 1);
}

/* A sibling, or a shared file, comes with the notes of another sampling. */
static void
renew_notes (SlLoadedFile *file, const GPtrArray *transforms, const SlRuns *runs)
{
  SlTrace *trace = file->trace;
  uint64_t n_kept = 0;

  for (const SlNote *note = trace->notes.items; note && note < trace->notes.items + trace->notes.len; note++)
    if (note->code == SL_NOTE_REGROUPED || note->code == SL_NOTE_LACKS_METRIC
        || note->code == SL_NOTE_UNMATCHED_TRANSFORM)
      g_free (note->message);
    else
      trace->notes.items[n_kept++] = *note;
  trace->notes.len = n_kept;
  for (uint64_t i = 0; i < trace->profile.lists.len; i++)
    {
      const SlTrack *track = &trace->tracks.items[trace->profile.lists.items[i].track];

      if (runs[i].is_regrouped || !runs[i].has_metric)
        sl_repair_count (&file->repairs[runs[i].has_metric ? SL_NOTE_REGROUPED : SL_NOTE_LACKS_METRIC], track->file,
                         sl_trace_track (trace, track->thread)->name);
    }
  for (guint i = 0; transforms && i < transforms->len; i++)
    if (!sl_transform_matches (trace, transforms->pdata[i]))
      sl_repair_count (&file->repairs[SL_NOTE_UNMATCHED_TRANSFORM], SL_NONE, transforms->pdata[i]);
}

gboolean
sl_loaded_file_derive_samples (SlLoadedFile *file, SlSampling sampling, SlJob *job, GError **error)
{
  SlTrace *trace = file->trace;
  const SlProfile *profile = &trace->profile;
  GError *failure = NULL;

  if (profile->metrics.len == 0)
    return TRUE;

  const SlMetric *metric = choose_metric (profile, sampling.metric);
  g_auto (SlTransformed) stacks = sl_transform_stacks (trace, sampling.transforms);
  sl_autofree uint32_t *ranks = sl_rank_stacks (&stacks.calls);
  sl_autofree SlRuns *runs = sl_new0 (SlRuns, profile->lists.len);
  Deriving deriving
      = { { trace, &stacks, metric == &COUNT ? profile->usual_metric : (uint32_t) (metric - profile->metrics.items),
            metric == &COUNT, ranks, allow_spans (profile), job },
          runs };

  sl_parallel_for (profile->lists.len, derive_list, &deriving);
  trace->metric = *metric;
  trace->transforms = join_transforms (sampling.transforms);
  trace->sample_sums = sl_new0 (SlSampleSums, trace->tracks.len);
  set_units (trace);
  renew_notes (file, sampling.transforms, runs);
  put_rows (trace, runs);
  sl_trace_count_spans (trace);
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].n_rows > 0 && trace->tracks.items[i].type != SL_TRACK_TOTALS)
      trace->duration = MAX (trace->duration, trace->tracks.items[i].end);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    trace->duration = MAX (trace->duration, trace->counters.items[i].times[trace->counters.items[i].n_samples - 1]);
  for (uint64_t i = 0; i < profile->lists.len; i++)
    {
      sl_array_clear (&runs[i].rows);
      failure = failure ? failure : g_steal_pointer (&runs[i].error);
      g_clear_error (&runs[i].error);
    }
  if (!failure && trace->rows.len > SL_MAX_ROWS)
    failure = g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more rows than the limit of %u"), SL_MAX_ROWS);
  if (failure)
    g_propagate_error (error, failure);
  return !failure;
}

gboolean
sl_transforms_check (const GPtrArray *transforms, const SlTrace *trace, const SlTrace *other, GError **error)
{
  for (guint i = 0; i < transforms->len; i++)
    if (!sl_transform_matches (trace, transforms->pdata[i])
        && !(other && sl_transform_matches (other, transforms->pdata[i])))
      {
        g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                     _ ("%s: no sample has the function or the module that the transform “%s” names"),
                     trace->files.items[0].name, (const char *) transforms->pdata[i]);
        return FALSE;
      }
  return TRUE;
}

gboolean
sl_trace_is_sampled_by (const SlTrace *trace, SlSampling sampling)
{
  g_autofree char *transforms = join_transforms (sampling.transforms);

  return !trace->metric.name
         || (g_str_equal (choose_metric (&trace->profile, sampling.metric)->name, trace->metric.name)
             && g_strcmp0 (transforms, trace->transforms) == 0);
}

SlTrace *
sl_trace_resample (const SlTrace *trace, SlSampling sampling, SlJob *job, GError **error)
{
  if (sl_trace_is_sampled_by (trace, sampling))
    return sl_trace_ref (trace);

  g_autoptr (SlLoadedFile) sibling = sl_loaded_file_new ();
  sl_trace_unref (sibling->trace);
  sibling->trace = sl_trace_new_sibling (trace);
  if (!sl_loaded_file_derive_samples (sibling, sampling, job, error))
    return NULL;
  sl_loaded_file_write_notes (sibling);
  return sl_trace_ref (sibling->trace);
}

SlTrace *
sl_trace_by_metric (const SlTrace *trace, const char *metric, SlJob *job, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (trace->transforms ? trace->transforms : "", "\n", -1);
  g_autoptr (GPtrArray) transforms = g_ptr_array_new ();

  for (GStrv line = lines; *line && **line; line++)
    g_ptr_array_add (transforms, *line);
  return sl_trace_resample (trace, (SlSampling){ metric, transforms }, job, error);
}

/* Every profile has a count of samples, but in folded stacks it may stand for anything. */
SlSampling
sl_sampling_beside (SlSampling sampling, const char *other)
{
  if (!sampling.metric && g_strcmp0 (other, COUNT.name) != 0)
    sampling.metric = other;
  return sampling;
}
