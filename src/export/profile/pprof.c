#include "base/protobuf/pprof.h"

#include "base/json/number.h"
#include "base/protobuf/writer.h"
#include "export/profile/profile.h"
#include "export/profile/stack-sums.h"

typedef struct
{
  SlStackSums sums;
  SlInterner *strings;
  SlPairIndex mappings, functions;
  SlProtoWriter out;
  GString *scratch;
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
add_sample (Writer *writer, uint32_t index, gboolean with_count)
{
  const SlStackSum *stacks = writer->sums.stacks.items;
  uint64_t start = sl_proto_open (&writer->out, SL_PPROF_SAMPLE),
           label[] = { string_id (writer, SL_TEXT ("thread")), 0 };

  for (uint32_t stack = index; stack != SL_NONE; stack = stacks[stack].caller)
    sl_proto_add_varint (&writer->out, SL_PPROF_SAMPLE_LOCATION, stacks[stack].frame + 1);
  if (with_count)
    sl_proto_add_varint (&writer->out, SL_PPROF_SAMPLE_VALUE, (uint64_t) stacks[index].count);
  sl_proto_add_varint (&writer->out, SL_PPROF_SAMPLE_VALUE, (uint64_t) stacks[index].self);
  label[1] = string_id (writer, sl_text (writer->sums.trace->tracks.items[stacks[index].track].name));
  add_numbers (writer, SL_PPROF_SAMPLE_LABEL, label, G_N_ELEMENTS (label));
  sl_proto_close (&writer->out, start);
}

static void
flush (Writer *writer, SlOutput *output)
{
  if (writer->out.len > 0)
    sl_output_write (output, writer->out.items, writer->out.len);
  writer->out.len = 0;
}

static void
write_all (Writer *writer, SlOutput *output, SlJob *job)
{
  const SlStackSums *sums = &writer->sums;
  const char *metric
      = sums->kind == SL_KIND_SAMPLE && sums->trace->metric.name ? sums->trace->metric.name : SL_METRIC_TIME;
  const char *unit = sl_trace_units (sums->trace, sums->kind)->unit;
  gboolean with_count = !g_str_equal (metric, SL_METRIC_SAMPLES);

  if (with_count)
    add_type (writer, SL_METRIC_SAMPLES, "count");
  add_type (writer, metric, g_str_equal (unit, "ns") ? "nanoseconds" : with_count ? unit : "count");
  for (uint32_t i = 0; i < sums->stacks.len && !sl_job_cancelled (job) && !sl_output_failed (output);
       i++, flush (writer, output))
    if (sums->stacks.items[i].self != 0 || sums->stacks.items[i].count != 0)
      add_sample (writer, i, with_count);
  for (uint32_t i = 0; i < sums->frames.len; i++, flush (writer, output))
    add_frame (writer, i);
  for (uint32_t i = 0; i < sl_interner_count (writer->strings); i++, flush (writer, output))
    sl_proto_add_bytes (&writer->out, SL_PPROF_STRING, sl_interner_get (writer->strings, i));
}

gboolean
sl_pprof_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (SlInterner) strings = sl_interner_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);
  Writer writer = { .strings = strings, .scratch = scratch };
  gboolean is_summed = sl_stack_sums_init (&writer.sums, scope, job, error);

  if (is_summed)
    write_all (&writer, output, job);
  sl_stack_sums_clear (&writer.sums);
  sl_pair_index_clear (&writer.mappings);
  sl_pair_index_clear (&writer.functions);
  sl_array_clear (&writer.out);
  return is_summed && sl_job_check (job, error);
}
