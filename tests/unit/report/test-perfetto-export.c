#include <inttypes.h>

#include "base/protobuf/perfetto-fields.h"
#include "base/protobuf/writer.h"
#include "export/perfetto/perfetto.h"
#include "import/load.h"
#include "model/args.h"
#include "query/aggregate/span-table.h"
#include "round-trip.h"

static GBytes *
write_bytes (const SlScope *scope)
{
  GString *bytes = g_string_new (NULL);
  SlOutput *output = sl_output_to_string (bytes);

  g_assert_true (sl_perfetto_write (scope, output, NULL, NULL));
  g_assert_true (sl_output_commit (output, NULL));
  sl_output_free (output);
  return g_string_free_to_bytes (bytes);
}

static SlTrace *
convert (const SlTrace *trace, const char *filter, SlRange range)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) scope = sl_test_scope (trace, filter, range);
  g_autoptr (GBytes) bytes = write_bytes (scope);
  SlTrace *converted = sl_load_bytes (bytes, "converted.pftrace", NULL, &error);

  g_assert_no_error (error);
  return converted;
}

/* Numbers and characters may be spelled another way, such as 1.5 for 1.50. */
static void
append_args (GString *out, const SlTrace *trace, uint32_t args)
{
  g_autoptr (GString) json = g_string_new (NULL);

  sl_args_append_json (trace, args, json);
  for (char *at = json->str; *at;)
    if (g_ascii_isdigit (*at))
      g_string_append_printf (out, "%.17g", g_ascii_strtod (at, &at));
    else if (g_str_has_prefix (at, "\\u00"))
      {
        g_string_append_unichar (out, MAX (g_ascii_xdigit_value (at[4]) * 16 + g_ascii_xdigit_value (at[5]), 1));
        at += strlen ("\\u0000");
      }
    else
      g_string_append_c (out, *at++);
}

static void
append_span (GString *out, const SlTrace *trace, SlSpanRef ref, int64_t origin)
{
  g_autoptr (GString) path = g_string_new (NULL);
  SlSpan span = sl_trace_span (trace, ref);

  sl_trace_track_path (trace, sl_trace_row (trace, ref)->track, path);
  g_string_append_printf (out, "%s: %s (%s) from %" PRId64 " to %" PRId64, path->str, sl_trace_name (trace, span)->name,
                          sl_trace_name (trace, span)->cat, origin + span.start, origin + span.end);
}

static void
append_row (GString *out, const SlTrace *trace, uint32_t index, int64_t origin)
{
  const SlRow *row = &trace->rows.items[index];
  SlKind kind = row->kind == SL_KIND_SAMPLE || row->kind == SL_KIND_TOTAL ? SL_KIND_ASYNC : row->kind;

  for (uint64_t i = 0; i < row->n_spans; i++)
    {
      SlSpan span = sl_row_span (row, i);

      append_span (out, trace, sl_span_ref (index, i), origin);
      g_string_append_printf (out, " %s depth %u self %" PRId64 " cpu %" PRId64 " %s ", sl_kind_name (kind), row->depth,
                              sl_trace_self_time (trace, sl_span_ref (index, i)), sl_row_cpu (row, i),
                              span.unfinished && span.end == trace->duration ? "unfinished" : "");
      append_args (out, trace, span.args);
      g_string_append_c (out, '\n');
    }
}

/* Without its name, which gains the id and the series. */
static void
append_counter (GString *out, const SlTrace *trace, const SlCounter *counter, int64_t origin)
{
  const SlTrack *track = &trace->tracks.items[counter->track];

  g_string_append_printf (out, "counter of %s in %s:", sl_trace_track (trace, track->parent)->name, track->unit);
  for (uint64_t i = 0; i < counter->n_samples; i++)
    g_string_append_printf (out, " %a at %" PRId64, counter->values[i], origin + counter->times[i]);
  g_string_append_c (out, '\n');
}

static void
append_flow (GString *out, const SlTrace *trace, const SlEdge *edge, int64_t origin)
{
  if (sl_trace_span (trace, edge->to).end < sl_trace_span (trace, edge->from).start)
    return;
  append_span (g_string_append (out, "flow from "), trace, edge->from, origin);
  append_span (g_string_append (out, " to "), trace, edge->to, origin);
  g_string_append_c (out, '\n');
}

/* All that the format keeps. */
static char *
describe (const SlTrace *trace)
{
  GString *out = g_string_new (NULL);
  int64_t origin = MAX (trace->origin, 0);

  for (uint32_t i = 0; i < trace->rows.len; i++)
    append_row (out, trace, i, origin);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    append_counter (out, trace, &trace->counters.items[i], origin);
  for (uint64_t i = 0; i < trace->edges.len; i++)
    append_flow (out, trace, &trace->edges.items[i], origin);
  for (uint32_t i = 0, n_listed = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].n_rows > 0)
      g_string_append_printf (out, "track %u: %s\n", n_listed++, trace->tracks.items[i].name);
  return g_string_free (out, FALSE);
}

static void
assert_round_trip (const SlTrace *trace)
{
  g_autoptr (SlTrace) converted = convert (trace, NULL, SL_ALL_TIME);

  sl_test_assert_same_lines (describe (trace), describe (converted));
  for (uint64_t i = 0; i < converted->notes.len; i++)
    if (converted->notes.items[i].code != SL_NOTE_UNFINISHED && converted->notes.items[i].code != SL_NOTE_OVERLAP)
      g_assert_cmpstr (converted->notes.items[i].message, ==, NULL);
}

static void
assert_spans (const SlTrace *trace, const char *columns, const char *expected)
{
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);
  g_autoptr (SlTable) spans = sl_span_table_new (scope, NULL, NULL);

  assert_rows (spans, columns, expected);
}

static void
test_wire_format (void)
{
  static const char expected[] = "\x08\x96\x01"
                                 "\xE2\x03\x0D\x12\x02hi\x19\0\0\0\0\0\0\xF8\x3F"
                                 "\x20\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"
                                 "\x0A\x80\x01\x12\x7E";
  g_autofree char *filling = g_strnfill (126, 'x');
  SlProtoWriter out = { 0 };

  sl_proto_add_varint (&out, 1, 150);

  uint64_t start = sl_proto_open (&out, 60);
  sl_proto_add_bytes (&out, 2, SL_TEXT ("hi"));
  sl_proto_add_double (&out, 3, 1.5);
  sl_proto_close (&out, start);
  sl_proto_add_varint (&out, 4, (uint64_t) -1);
  start = sl_proto_open (&out, 1);
  sl_proto_add_bytes (&out, 2, sl_text (filling));
  sl_proto_close (&out, start);
  g_assert_cmpmem (out.items, out.len - 126, expected, sizeof expected - 1);
  g_assert_cmpmem (out.items + out.len - 126, 126, filling, 126);
  sl_array_clear (&out);
}

static void
test_ids_and_a_negative_origin (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'a','pid':'gpu','tid':0,'ts':-4,'dur':1},"
                                             "{'ph':'X','name':'b','pid':1,'tid':7,'ts':-3,'dur':1},"
                                             "{'ph':'X','name':'c','pid':8,'tid':7,'ts':-2,'dur':1},"
                                             "{'ph':'X','name':'d','pid':8,'tid':4294967303,'ts':5,'dur':1}]");
  g_autoptr (SlTrace) converted = convert (trace, NULL, SL_ALL_TIME);

  g_assert_cmpint (converted->origin, ==, 0);
  assert_spans (converted, "name pid tid process thread start_ns",
                "a|3|4|Process gpu|Thread 0|0\nb|1|7|Process 1|Thread 7|1000\nc|8|7|Process 8|Thread 7|2000\n"
                "d|8|2|Process 8|Thread 4294967303|9000\n");
}

static void
test_arguments (void)
{
  g_autoptr (GString) args = g_string_new ("{\"\":\"\",\"n\":[-9223372036854775808,18446744073709551615,"
                                           "18446744073709551616,1e999,-2.5],\"é\\n\":[null,true,false,{},[]],\"d\":");
  g_autoptr (GString) got = g_string_new (NULL);

  for (int i = 0; i < 100; i++)
    g_string_append (args, "[\"again\",{\"k\":");
  g_string_append_c (args, '0');
  for (int i = 0; i < 100; i++)
    g_string_append (args, "}]");
  g_string_append_c (args, '}');

  g_autofree char *json = g_strdup_printf ("[{'ph':'X','name':'a','ts':0,'dur':1,'args':%s}]", args->str);
  g_autoptr (SlTrace) trace = sl_test_trace (json);
  g_autoptr (SlTrace) converted = convert (trace, NULL, SL_ALL_TIME);
  sl_args_append_json (converted, sl_trace_span (converted, sl_span_ref (0, 0)).args, got);
  g_assert_cmpstr (got->str, ==, args->str);
}

static void
test_counter_names (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'C','name':'heap','ts':1,'args':{'value':-1}},"
                                             "{'ph':'C','name':'pool','id':'7','ts':1,'args':{'free':1e300}}]");
  g_autoptr (SlTrace) converted = convert (trace, NULL, SL_ALL_TIME);

  assert_round_trip (trace);
  g_assert_cmpstr (converted->tracks.items[converted->counters.items[0].track].name, ==, "heap");
  g_assert_cmpstr (converted->tracks.items[converted->counters.items[1].track].name, ==, "pool 7 free");
}

/* Arrows between spans that start together, nest or cross, in either direction. */
static void
test_random_flows (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int round = 0; round < 300; round++)
    {
      g_autoptr (GString) json = g_string_new ("[");

      for (int i = 0; i < 6; i++)
        g_string_append_printf (json, "{'ph':'X','name':'%d','tid':%d,'ts':%d,'dur':%d},", i,
                                g_rand_int_range (random, 1, 3), g_rand_int_range (random, 0, 3) * 20,
                                g_rand_int_range (random, 0, 3) * 20 + 10);
      for (int i = 0; i < 12; i++)
        g_string_append_printf (json, "{'ph':'%c','name':'f','id':%d,'bp':'e','tid':%d,'ts':%d},", "sf"[i % 2], i / 2,
                                g_rand_int_range (random, 1, 3), g_rand_int_range (random, 0, 4) * 20 + 1 + i % 2);

      g_autoptr (SlTrace) trace = sl_test_trace (json->str);
      g_test_message ("%s", json->str);
      assert_round_trip (trace);
    }
}

static void
append_noise (GString *out, GRand *random, uint32_t length)
{
  for (uint32_t i = 0; i < length; i++)
    g_string_append_c (out, (char) g_rand_int_range (random, 'a', 'z'));
}

/* One thread's names overflow the tables between begins and ends that have CPU times, and one name fits no batch. */
static void
test_large_trace (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  g_autoptr (GString) json = g_string_new ("[{'ph':'X','name':'all','ts':0,'dur':9000,'tdur':8000},");
  g_autofree char *filling = g_strnfill (9000, 'x');
  uint64_t n_plain = 0;
  SlProtoField packet;

  for (int i = 0; i < 2000; i++)
    {
      g_string_append_printf (json, "{'ph':'X','ts':%d,'dur':2,'tdur':1,'args':{'k':'v%d'},'name':'%s", 4 * i, i % 7,
                              filling);
      append_noise (json, random, i == 1000 ? 1000000 : 8);
      g_string_append (json, "'},");
    }

  g_autoptr (SlTrace) trace = sl_test_trace (json->str);
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);
  g_autoptr (GBytes) bytes = write_bytes (scope);
  SlProtoReader reader = sl_proto_reader ((SlText){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) });
  while (sl_proto_next (&reader, &packet))
    if (sl_proto_get (packet.bytes, SL_PF_PACKET_ZLIB).number != 0)
      g_assert_cmpuint (packet.bytes.length, <, 512000);
    else
      n_plain += packet.bytes.length > 1000000;
  g_assert_cmpuint (n_plain, ==, 1);
  g_assert_cmpuint (g_bytes_get_size (bytes), <, 2000000);
  assert_round_trip (trace);
}

static void
test_filter_and_range (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'keep','ts':0,'dur':30,'tdur':20},"
                                             "{'ph':'X','name':'drop','ts':11,'dur':10},"
                                             "{'ph':'X','name':'keep','ts':12,'dur':2.001,'tdur':1.5},"
                                             "{'ph':'X','name':'drop','tid':5,'ts':11,'dur':10},"
                                             "{'ph':'s','name':'f','id':1,'ts':13},"
                                             "{'ph':'f','name':'f','id':1,'ts':20,'bp':'e'},"
                                             "{'ph':'C','name':'c','ts':1,'args':{'v':0.1}},"
                                             "{'ph':'C','name':'c','ts':15,'args':{'v':3}},"
                                             "{'ph':'C','name':'c','ts':29,'args':{'v':7}}]");
  g_autoptr (SlTrace) converted = convert (trace, "name=keep", (SlRange){ 10000, 25000 });
  const SlCounter *counter = &converted->counters.items[0];

  assert_spans (converted, "depth start_ns duration_ns cpu_ns", "0|0|15000|null\n1|2000|2001|1500\n");
  g_assert_cmpint (converted->origin, ==, 10000);
  g_assert_cmpuint (sl_trace_count_tracks (converted, SL_TRACK_THREAD), ==, 1);
  g_assert_cmpmem (counter->times, counter->n_samples * 8, ((int64_t[]){ 0, 5000 }), 16);
  g_assert_cmpmem (counter->values, counter->n_samples * 8, ((double[]){ 0.1, 3 }), 16);
  g_assert_cmpuint (converted->edges.len + converted->notes.len, ==, 0);
}

static void
test_unfinished_span_keeps_its_length (void)
{
  g_autoptr (SlTrace) trace
      = sl_test_trace ("[{'ph':'B','name':'open','ts':0},{'ph':'X','name':'last','ts':1,'dur':9}]");
  g_autoptr (SlTrace) converted = convert (trace, "name=open", (SlRange){ 0, 7000 });

  assert_spans (converted, "name start_ns duration_ns unfinished", "open|0|7000|1\nEnd of trace|7000|0|0\n");
}

int
main (int argc, char **argv)
{
  static const SlRoundTrips suite = { "perfetto", sl_perfetto_write, assert_round_trip };

  g_test_init (&argc, &argv, NULL);
  sl_test_add_round_trips (&suite);
  g_test_add_func ("/perfetto/wire-format", test_wire_format);
  g_test_add_func ("/perfetto/ids-and-a-negative-origin", test_ids_and_a_negative_origin);
  g_test_add_func ("/perfetto/arguments", test_arguments);
  g_test_add_func ("/perfetto/counter-names", test_counter_names);
  g_test_add_func ("/perfetto/random-flows", test_random_flows);
  g_test_add_func ("/perfetto/large-trace", test_large_trace);
  g_test_add_func ("/perfetto/filter-and-range", test_filter_and_range);
  g_test_add_func ("/perfetto/unfinished-span-keeps-its-length", test_unfinished_span_keeps_its_length);
  return g_test_run ();
}
