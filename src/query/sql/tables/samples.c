/* The tables of samples and of their weights. They are as recorded, whatever the transforms. */
#include <glib/gi18n-lib.h>

#include "query/sql/tables/tables.h"

typedef enum
{
  ID,
  TS,
  DUR,
  TRACK,
  THREAD,
  STACK,
  COUNT,
  WEIGHT,
  METRIC,
  UNIT,
  VALUE,
} Field;

static uint64_t
count_list (const SlTrace *trace, uint32_t list)
{
  return trace->profile.lists.items[list].samples.len;
}

static const SlSample *
sample_at (const SlTrace *trace, SlSpanRef item)
{
  return &trace->profile.lists.items[sl_span_ref_row (item)].samples.items[sl_span_ref_index (item)];
}

static int64_t
time_of (const SlTrace *trace, SlSpanRef item)
{
  return sample_at (trace, item)->time;
}

static uint64_t
count_all (const SlTrace *trace)
{
  uint64_t n = 0;

  for (uint32_t i = 0; i < trace->profile.lists.len; i++)
    n += count_list (trace, i);
  return n;
}

/* For each call, whether a span that passes has its frame or that of a caller. */
static uint8_t *
find_passing_calls (const SlScope *scope, const SlTrace *trace)
{
  const SlCalls *calls = &trace->profile.calls;
  g_autoptr (SlInterner) labels = sl_interner_new ();
  uint8_t *passes = sl_new0 (uint8_t, calls->len + 1);

  for (uint32_t index = 0; index < trace->rows.len; index++)
    {
      const SlRow *row = &trace->rows.items[index];

      for (uint64_t i = 0; (i = sl_scope_next_in_row (scope, index, i, row->n_spans)) < row->n_spans; i++)
        {
          SlLabel label = sl_label (sl_row_span (row, i).name, sl_row_span (row, i).args);

          sl_interner_add (labels, (SlText){ (const char *) &label, sizeof label });
        }
    }
  for (uint64_t i = 0; i < calls->len; i++)
    passes[i] = (calls->items[i].caller != SL_NONE && passes[calls->items[i].caller])
                || sl_interner_find (labels, (SlText){ (const char *) &calls->items[i].label, sizeof (SlLabel) },
                                     &(uint32_t){ 0 });
  return passes;
}

/* Whether a span that passes is open on a track of samples, which has one stack. */
static gboolean
is_in_a_match (const SlScope *scope, const SlTrack *track, int64_t time)
{
  SlSpanRef ref = track->n_rows > 0 ? sl_trace_enclosing (scope->trace, track->first_row, time) : SL_NO_SPAN;

  for (; ref != SL_NO_SPAN; ref = sl_trace_parent (scope->trace, ref))
    {
      SlSpan span = sl_trace_span (scope->trace, ref);

      if (sl_scope_matches (scope, ref) && (time < span.end || span.start == span.end))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_match (const SlScope *scope, const SlTrack *track)
{
  for (uint32_t row = track->first_row; row < track->first_row + track->n_rows; row++)
    if (!sl_scope_row_is_empty (scope, row))
      return TRUE;
  return FALSE;
}

/* A sample passes a filter if one of its frames does. Without times, `passing_calls` tells. */
static void
add_passing (SlDatabase *database, uint32_t index, const uint8_t *passing_calls, SlSqlRows *rows)
{
  const SlScope *scope = database->scope;
  const SlSampleList *list = &database->trace->profile.lists.items[index];
  const SlTrack *track = &database->trace->tracks.items[list->track];
  gboolean reaches_end = scope->range.to >= database->trace->duration;

  if (!sl_scope_has_track (scope, list->track) || (scope->filter && !has_match (scope, track)))
    return;
  for (uint64_t i = 0; i < list->samples.len && !sl_job_cancelled (database->job); i++)
    {
      const SlSample *sample = &list->samples.items[i];

      if (passing_calls ? sample->stack != SL_NONE && passing_calls[sample->stack]
                        : sample->time >= scope->range.from && (sample->time < scope->range.to || reaches_end)
                              && (!scope->filter || is_in_a_match (scope, track, sample->time)))
        sl_sql_rows_add (rows, sl_time_order_id (database->samples, sl_span_ref (index, i)));
    }
}

static gboolean
open_samples (SlDatabase *database, SlSqlRows *rows)
{
  static const SlRunReader runs = { count_list, time_of };
  const SlTrace *trace = database->trace;

  if (!database->samples)
    database->samples
        = sl_time_order_new (trace, (uint32_t) trace->profile.lists.len, &runs, database->job, &database->failure);
  if (!database->samples || !sl_sql_rows_narrow (database, rows))
    return FALSE;

  sl_autofree uint8_t *passing_calls
      = trace->profile.lacks_times && database->scope->filter ? find_passing_calls (database->scope, trace) : NULL;
  for (uint32_t i = 0; i < trace->profile.lists.len; i++)
    add_passing (database, i, passing_calls, rows);
  return sl_job_check (database->job, &database->failure);
}

static SlSqlValue
read_weight (const SlTrace *trace, const SlSample *sample, uint32_t metric)
{
  int64_t weight;

  if (!sl_sample_weight (&trace->profile, sample, metric == SL_NONE ? trace->profile.usual_metric : metric, &weight))
    return SL_SQL_NULL;
  return SL_SQL_INTEGER (metric == SL_NONE ? sample->count : weight);
}

static SlSqlValue
read_sample (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlTrace *trace = database->trace;
  SlSpanRef item = sl_time_order_item (database->samples, row);
  const SlSample *sample = sample_at (trace, item);
  uint32_t track = trace->profile.lists.items[sl_span_ref_row (item)].track;

  switch (field)
    {
    case ID:
      return SL_SQL_INTEGER (row);
    case TS:
      return sl_sql_moment (trace, sample->time);
    case DUR:
      return sl_sql_length (trace, sample->end - sample->time);
    case TRACK:
      return SL_SQL_INTEGER (track);
    case THREAD:
      return sl_sql_index (trace->tracks.items[track].thread);
    case STACK:
      return sl_sql_index (sample->stack);
    case COUNT:
      return SL_SQL_INTEGER (sample->count);
    default:
      return read_weight (trace, sample, sl_profile_find_metric (&trace->profile, trace->metric.name));
    }
}

const SlSqlTable sl_sql_sample = {
  "sample",
  N_ ("Stack samples, as they were recorded"),
  (const SlSqlColumn[]){
      { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW },
      { "ts", SL_SQL_INT, TS, SL_SQL_ASCENDS },
      { "dur", SL_SQL_INT, DUR },
      { "track_id", SL_SQL_INT, TRACK },
      { "utid", SL_SQL_INT, THREAD },
      { "callsite_id", SL_SQL_INT, STACK, SL_SQL_IS_RARE, N_ ("The id of its stack") },
      { "count", SL_SQL_INT, COUNT, 0, N_ ("How many samples it stands for") },
      { "weight", SL_SQL_INT, WEIGHT, 0, N_ ("In the chosen metric") },
      { NULL },
  },
  count_all,
  open_samples,
  read_sample,
};

/* It has a row for each sample and metric, less those metrics that the sample is not of. */
static uint64_t
count_weights (const SlTrace *trace)
{
  return count_all (trace) * trace->profile.metrics.len;
}

static SlSqlValue
read_metric (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlProfile *profile = &database->trace->profile;
  uint32_t id = row / (uint32_t) profile->metrics.len, metric = row % (uint32_t) profile->metrics.len;

  return field == ID       ? SL_SQL_INTEGER (id)
         : field == METRIC ? sl_sql_name (profile->metrics.items[metric].name)
         : field == UNIT
             ? sl_sql_name (profile->metrics.items[metric].unit)
             : read_weight (database->trace, sample_at (database->trace, sl_time_order_item (database->samples, id)),
                            metric);
}

static gboolean
open_weights (SlDatabase *database, SlSqlRows *rows)
{
  SlSqlRows samples = { (uint32_t) count_all (database->trace) };
  gboolean is_open = open_samples (database, &samples) && sl_sql_rows_narrow (database, rows);

  for (uint32_t row = 0; is_open && row < rows->n; row++)
    if (sl_sql_rows_have (&samples, (uint32_t) read_metric (database, row, ID).integer)
        && read_metric (database, row, VALUE).type != SQLITE_NULL)
      sl_sql_rows_add (rows, row);
  sl_free (samples.bits);
  return is_open;
}

const SlSqlTable sl_sql_sample_weight = {
  "sample_weight",
  N_ ("A sample’s weight in each metric"),
  (const SlSqlColumn[]){
      { "sample_id", SL_SQL_INT, ID, SL_SQL_ASCENDS | SL_SQL_IS_RARE },
      { "metric", SL_SQL_STRING, METRIC },
      { "unit", SL_SQL_STRING, UNIT },
      { "value", SL_SQL_INT, VALUE },
      { NULL },
  },
  count_weights,
  open_weights,
  read_metric,
};
