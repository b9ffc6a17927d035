/* `during`, by its index and by searching, against a look at every span. */
#include "query/keys/key-values.h"
#include "support.h"

/* Spans named a and b on two threads and on lanes, in two processes. Many share a start, cross or have no length. */
static SlTrace *
crowded_trace (uint32_t seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) json = g_string_new ("[");

  for (int32_t i = 0; i < 600; i++)
    {
      int32_t start = g_rand_int_range (random, 0, 500), end = start + g_rand_int_range (random, 0, i % 9 ? 6 : 60);
      g_autofree char *rest
          = g_strdup_printf ("'name':'%s','pid':%d,'tid':%d,'id':%d,'args':{'detail':'%.0d'}}", i % 3 ? "a" : "b",
                             i % 2, g_rand_int_range (random, 0, 2), i, i % 5 ? i : 0);

      if (g_rand_boolean (random))
        g_string_append_printf (json, "{'ph':'X','ts':%d,'dur':%d,%s,", start, end - start, rest);
      else
        g_string_append_printf (json, "{'ph':'b','ts':%d,%s,{'ph':'e','ts':%d,%s,", start, rest, end, rest);
    }
  return sl_test_trace (json->str);
}

static SlSpanRef
find_plainly (const SlTrace *trace, SlSpanRef ref)
{
  int64_t time = sl_trace_span (trace, ref).start;
  SlSpanRef best = SL_NO_SPAN;
  SlSpan inner = { -1 };

  for (uint32_t r = 0; r < trace->rows.len; r++)
    for (SlSpanRef other = sl_span_ref (r, 0); sl_span_ref_index (other) < trace->rows.items[r].n_spans; other++)
      {
        const SlTrack *track = &trace->tracks.items[trace->rows.items[r].track];
        SlSpan span = sl_trace_span (trace, other);
        gboolean is_near = trace->rows.items[r].track == sl_trace_row (trace, ref)->track
                           || (track->type == SL_TRACK_LANE && track->process == sl_span_process (trace, ref));

        if (is_near && other != ref && *sl_trace_name (trace, span)->name == 'a' && span.start <= time
            && time < span.end && (span.start > inner.start || (span.start == inner.start && span.end <= inner.end)))
          {
            best = other;
            inner = span;
          }
      }
  return best;
}

static void
test_against_plain (void)
{
  g_autoptr (GString) scratch = g_string_new (NULL), other_scratch = g_string_new (NULL);
  uint64_t n_hosted = 0;

  for (uint32_t seed = 0; seed < 5; seed++)
    {
      g_autoptr (SlTrace) trace = crowded_trace (seed);
      g_autoptr (SlKeyValues) values = sl_key_values_new (trace, "during.a", NULL, NULL);

      for (uint32_t r = 0; r < trace->rows.len; r++)
        for (SlSpanRef ref = sl_span_ref (r, 0); sl_span_ref_index (ref) < trace->rows.items[r].n_spans; ref++)
          {
            SlSpanRef host = find_plainly (trace, ref);
            SlText expected = host == SL_NO_SPAN ? SL_TEXT ("") : sl_key_subject (trace, host, other_scratch);

            g_assert_true (sl_text_equal (sl_key_values_text (values, sl_key_values_of (values, ref)), expected));
            g_assert_true (sl_text_equal (sl_key_text (values->key, trace, ref, scratch), expected));
            n_hosted += expected.length > 0;
          }
    }
  g_assert_cmpuint (n_hosted, >, 1000);
}

static void
test_spelling (void)
{
  g_auto (GStrv) keys = sl_key_split ("during.\"a b\", during.V8.GC,during.\"V8.GC\"", NULL);

  g_assert_cmpstrv (keys, ((const char *[]){ "during.\"a b\"", "during.\"V8.GC\"", NULL }));
  g_assert_null (sl_key_parse ("during.", NULL));
  g_assert_null (sl_key_parse ("during", NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/during/against-plain", test_against_plain);
  g_test_add_func ("/during/spelling", test_spelling);
  return g_test_run ();
}
