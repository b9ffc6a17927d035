#include "base/protobuf/pprof.h"

#include "base/json/number.h"
#include "base/protobuf/writer.h"
#include "export/profile/profile.h"
#include "export/profile/stack-sums.h"
#include "import/samples/sampling.h"
#include "model/args.h"

enum
{
  BATCH_BYTES = 64 << 10,
};

typedef struct
{
  SlStackSums sums;
  SlInterner *strings;
  SlPairIndex mappings, functions;
  SlProtoWriter out;
  GString *scratch;
  GConverter *gzip;
  SlOutput *output;
} Writer;

static uint32_t
string_id (Writer *writer, SlText text)
{
  return sl_interner_add (writer->strings, text);
}

/* A message whose fields from 1 on have these numbers. Those that are 0 are left out. */
static void
add_numbers (Writer *writer, uint32_t field, const uint64_t *numbers, uint32_t n)
{
  uint64_t start = sl_proto_open (&writer->out, field);

  for (uint32_t i = 0; i < n; i++)
    if (numbers[i] != 0)
      sl_proto_add_varint (&writer->out, i + 1, numbers[i]);
  sl_proto_close (&writer->out, start);
}

static void
add_type (Writer *writer, const char *name, const char *unit)
{
  uint64_t ids[] = { string_id (writer, sl_text (name)), 0 };

  unit = g_str_equal (unit, "ns") ? "nanoseconds" : g_str_equal (unit, "samples") ? "count" : unit;
  ids[1] = string_id (writer, sl_text (unit));
  add_numbers (writer, SL_PPROF_SAMPLE_TYPE, ids, G_N_ELEMENTS (ids));
}

static void
add_frame (Writer *writer, uint32_t frame)
{
  const SlStackSums *sums = &writer->sums;
  uint32_t name = string_id (writer, sl_text (sl_trace_name (sums->trace, sums->frames.items[frame])->name));
  uint32_t module = string_id (writer, sl_stack_sums_place (sums, frame, "module", writer->scratch));
  uint32_t file = string_id (writer, sl_stack_sums_place (sums, frame, "file", writer->scratch));
  uint32_t n_mappings = writer->mappings.count, n_functions = writer->functions.count;
  uint32_t mapping = sl_pair_index_add (&writer->mappings, module, 0) + 1,
           function = sl_pair_index_add (&writer->functions, name, file) + 1;
  int64_t line = 0;

  sl_decimal_parse (sl_stack_sums_place (sums, frame, "line", writer->scratch), 0, &line);
  if (mapping > n_mappings)
    add_numbers (
        writer, SL_PPROF_MAPPING,
        (uint64_t[]){ mapping, [SL_PPROF_MAPPING_FILE - 1] = module, [SL_PPROF_MAPPING_HAS_FUNCTIONS - 1] = TRUE },
        SL_PPROF_MAPPING_HAS_FUNCTIONS);
  if (function > n_functions)
    add_numbers (writer, SL_PPROF_FUNCTION, (uint64_t[]){ function, name, 0, file }, SL_PPROF_FUNCTION_FILE);

  uint64_t start = sl_proto_open (&writer->out, SL_PPROF_LOCATION);
  sl_proto_add_varint (&writer->out, SL_PPROF_ID, frame + 1);
  sl_proto_add_varint (&writer->out, SL_PPROF_LOCATION_MAPPING, mapping);
  add_numbers (writer, SL_PPROF_LOCATION_LINE, (uint64_t[]){ function, (uint64_t) line }, SL_PPROF_LINE_NUMBER);
  sl_proto_close (&writer->out, start);
}

static void
add_label (Writer *writer, SlText key, SlText text, int64_t number)
{
  uint64_t label[] = { string_id (writer, key), 0, (uint64_t) number };

  label[1] = string_id (writer, text);
  add_numbers (writer, SL_PPROF_SAMPLE_LABEL, label, G_N_ELEMENTS (label));
}

/* The arguments of the innermost frame that are not its place. */
static void
add_own_labels (Writer *writer, uint32_t args)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlArgsIter iter;
  SlValue key, value;

  for (sl_args_iter_init (&iter, writer->sums.trace, args); sl_args_iter_next (&iter, &key, &value);)
    {
      int64_t number = 0;
      gboolean is_number = value.type == SL_VALUE_NUMBER && sl_decimal_parse (value.raw, 0, &number);

      if (!sl_value_is (&key, SL_TEXT ("module")) && !sl_value_is (&key, SL_TEXT ("file"))
          && !sl_value_is (&key, SL_TEXT ("line")))
        add_label (writer, sl_value_text (&key, scratch),
                   is_number ? SL_TEXT ("") : sl_value_text (&value, writer->scratch), number);
    }
}

/* "0" is the id of a thread or a process that the file did not have. */
static void
add_thread_labels (Writer *writer, const SlTrackStack *stack)
{
  const SlTrace *trace = writer->sums.trace;
  const SlTrack *track = &trace->tracks.items[stack->track], *thread = sl_trace_track (trace, track->thread);
  const char *const labels[][2] = { { "thread", thread->named ? thread->name
                                                : *thread->id ? ""
                                                              : track->name },
                                    { "pid", sl_trace_track (trace, track->process)->id },
                                    { "tid", thread->id } };

  for (size_t i = 0; i < G_N_ELEMENTS (labels); i++)
    if (*labels[i][1] && !g_str_equal (labels[i][1], "0")
        && sl_stack_sums_place (&writer->sums, stack->frame, labels[i][0], writer->scratch).length == 0)
      add_label (writer, sl_text (labels[i][0]), sl_text (labels[i][1]), 0);
}

static void
add_sample (Writer *writer, uint32_t index)
{
  const SlStackSums *sums = &writer->sums;
  const SlTrackStack *stacks = sums->stacks.items;
  const int64_t *values = sl_stack_sums_get (sums, index);
  gboolean weighs = FALSE;

  for (uint32_t column = 0; column < sums->n_columns; column++)
    weighs |= values[column] != 0;
  if (!weighs)
    return;

  uint64_t start = sl_proto_open (&writer->out, SL_PPROF_SAMPLE);
  for (uint32_t stack = index; stack != SL_NONE; stack = stacks[stack].caller)
    sl_proto_add_varint (&writer->out, SL_PPROF_SAMPLE_LOCATION, stacks[stack].frame + 1);
  for (uint32_t column = 0; column < sums->n_columns; column++)
    sl_proto_add_varint (&writer->out, SL_PPROF_SAMPLE_VALUE, (uint64_t) values[column]);
  add_own_labels (writer, sums->frames.items[stacks[index].frame].args);
  add_thread_labels (writer, &stacks[index]);
  sl_proto_close (&writer->out, start);
}

static void
flush (Writer *writer, gboolean is_end)
{
  GConverterResult result = G_CONVERTER_CONVERTED;
  char packed[BATCH_BYTES / 2];

  if (!is_end && writer->out.len < BATCH_BYTES)
    return;
  for (gsize done = 0; result == G_CONVERTER_CONVERTED && (is_end || done < writer->out.len);)
    {
      gsize n_read = 0, n_written = 0;

      result
          = g_converter_convert (writer->gzip, writer->out.items + done, writer->out.len - done, packed, sizeof packed,
                                 is_end ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS, &n_read, &n_written, NULL);
      sl_output_write (writer->output, packed, n_written);
      done += n_read;
    }
  writer->out.len = 0;
}

static void
write_all (Writer *writer, SlJob *job)
{
  const SlStackSums *sums = &writer->sums;

  for (uint32_t i = 0; i < sums->stacks.len && !sl_job_cancelled (job) && !sl_output_failed (writer->output);
       i++, flush (writer, FALSE))
    add_sample (writer, i);
  for (uint32_t i = 0; i < sums->frames.len; i++, flush (writer, FALSE))
    add_frame (writer, i);
  for (uint32_t i = 0; i < sl_interner_count (writer->strings); i++, flush (writer, FALSE))
    sl_proto_add_bytes (&writer->out, SL_PPROF_STRING, sl_interner_get (writer->strings, i));
  flush (writer, TRUE);
}

/* The same filter, range and tracks by another metric. */
static SlScope *
weigh_by (const SlScope *scope, const char *metric, SlJob *job, GError **error)
{
  if (g_str_equal (metric, scope->trace->metric.name))
    return sl_scope_ref (scope);

  const SlProfile *profile = &scope->trace->profile;
  g_autoptr (SlTrace) sibling = sl_trace_by_metric (scope->trace, metric, job, error);
  g_autoptr (SlScope) matches = sibling ? sl_scope_new (sibling, scope->filter, job, error) : NULL;
  g_autofree uint32_t *tracks = g_new (uint32_t, profile->lists.len);
  uint32_t n_tracks = 0;

  for (uint64_t i = 0; i < profile->lists.len; i++)
    if (sl_scope_has_track (scope, profile->lists.items[i].track))
      tracks[n_tracks++] = profile->lists.items[i].track;
  return matches ? sl_scope_narrow (matches, profile->lacks_times ? SL_ALL_TIME : scope->range, tracks, n_tracks)
                 : NULL;
}

/* The count comes first, unless it is one of the metrics. */
static gboolean
sum_metrics (Writer *writer, const SlScope *scope, SlJob *job, GError **error)
{
  const SlTrace *trace = scope->trace;
  const SlProfile *profile = &trace->profile;
  const SlMetric time = { SL_METRIC_TIME, trace->unit }, count = { SL_METRIC_SAMPLES, "samples" };
  gboolean is_sampled = writer->sums.kind == SL_KIND_SAMPLE && trace->metric.name;
  uint32_t first = !is_sampled || sl_profile_find_metric (profile, SL_METRIC_SAMPLES) == SL_NONE;

  writer->sums.n_columns = first + (is_sampled ? (uint32_t) profile->metrics.len : 1);
  for (uint32_t column = 0; column < writer->sums.n_columns; column++)
    {
      const SlMetric *metric = column < first ? &count : is_sampled ? &profile->metrics.items[column - first] : &time;
      /* Without times, the chosen metric has no spans for the samples that weigh nothing by it. */
      gboolean is_other = is_sampled && (column >= first || profile->lacks_times);
      g_autoptr (SlScope) weighed = is_other ? weigh_by (scope, metric->name, job, error) : sl_scope_ref (scope);

      add_type (writer, metric->name, metric->unit);
      if (!weighed || !sl_stack_sums_add (&writer->sums, weighed, column, column < first, job, error))
        return FALSE;
    }
  sl_proto_add_varint (&writer->out, SL_PPROF_DEFAULT_TYPE,
                       string_id (writer, sl_text (is_sampled ? trace->metric.name : time.name)));
  return TRUE;
}

gboolean
sl_pprof_write (const SlScope *scope, const char *kind, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (SlInterner) strings = sl_interner_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (SlScope) of_kind = sl_scope_of_kind (scope, kind);
  Writer writer = { { scope->trace, sl_scope_main_kind (of_kind) },
                    strings,
                    .scratch = scratch,
                    .gzip = G_CONVERTER (gzip),
                    .output = output };
  gboolean is_summed = sum_metrics (&writer, scope, job, error);

  if (is_summed)
    write_all (&writer, job);
  sl_stack_sums_clear (&writer.sums);
  sl_pair_index_clear (&writer.mappings);
  sl_pair_index_clear (&writer.functions);
  sl_array_clear (&writer.out);
  return is_summed && sl_job_check (job, error);
}
