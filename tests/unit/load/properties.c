/* What must hold for every well-nested trace, on seeded random ones, and for every real one on any number of threads.
 */
#include "base/parallel.h"
#include "describe.h"
#include "formats/chrome/reader.h"
#include "support.h"

enum
{
  SEEDS = 60
};

typedef struct
{
  uint32_t start, name;
  gboolean as_marks;
} Open;

static void
add_span (GPtrArray *events, Open open, uint32_t end, uint32_t track)
{
  const char *phases = track == 0 ? "be" : "BE";

  if (!open.as_marks && track != 0)
    g_ptr_array_add (events, g_strdup_printf ("{\"ph\":\"X\",\"name\":\"n%u\",\"tid\":%u,\"ts\":%u,\"dur\":%u}",
                                              open.name, track, open.start, end - open.start));
  else
    for (uint32_t i = 0; i < 2; i++)
      g_ptr_array_add (events, g_strdup_printf ("{\"ph\":\"%c\",\"name\":\"n%u\",\"tid\":%u,\"ts\":%u,\"id\":1}",
                                                phases[i], open.name, track, i ? end : open.start));
}

/* Track 0 is async, 1 has begins and ends, 2 complete events, and 3 both. No two timestamps are equal. */
static GPtrArray *
random_events (GRand *random, uint32_t steps)
{
  GPtrArray *events = g_ptr_array_new_with_free_func (g_free);
  uint32_t now = 0;

  for (uint32_t track = 0; track < 4; track++)
    {
      Open open[8];
      uint32_t depth = 0;
      for (uint32_t step = 0; step < steps || depth > 0; step++, now += (uint32_t) g_rand_int_range (random, 1, 9))
        if (depth == 0 || (step < steps && depth < G_N_ELEMENTS (open) && g_rand_boolean (random)))
          open[depth++] = (Open){ now, (uint32_t) g_rand_int_range (random, 0, 3),
                                  track == 1 || (track == 3 && g_rand_boolean (random)) };
        else
          add_span (events, open[--depth], now, track);
    }
  return events;
}

static GString *
join_events (const GPtrArray *events)
{
  GString *json = g_string_new (NULL);

  for (uint32_t i = 0; i < events->len; i++)
    g_string_append (g_string_append_c (json, i ? ',' : '['), g_ptr_array_index (events, i));
  return g_string_append_c (json, ']');
}

static char *
load_and_describe (const GString *json)
{
  g_autoptr (SlTrace) trace = load_text (json->str, json->len, NULL);

  g_assert_cmpuint (trace->notes.len, ==, 0);
  return describe_all (trace);
}

static void
test_order_and_indentation (void)
{
  for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GPtrArray) events = random_events (random, 2 + seed);
      g_autoptr (GString) plain = join_events (events);
      g_autofree char *wanted = load_and_describe (plain);

      for (uint32_t i = events->len; i > 1; i--)
        g_ptr_array_add (events,
                         g_ptr_array_steal_index (events, (uint32_t) g_rand_int_range (random, 0, (int32_t) i)));

      g_autoptr (GString) shuffled = join_events (events);
      g_string_replace (plain, ",", " ,\r\n\t", 0);
      g_string_replace (plain, ":", " : ", 0);

      g_autofree char *after_shuffle = load_and_describe (shuffled), *after_indent = load_and_describe (plain);
      g_assert_cmpstr (after_shuffle, ==, wanted);
      g_assert_cmpstr (after_indent, ==, wanted);
    }
}

static void
test_self_times_add_up (void)
{
  for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GPtrArray) events = random_events (random, 100);
      g_autoptr (GString) json = join_events (events);
      g_autoptr (SlTrace) trace = load_text (json->str, json->len, NULL);
      int64_t self = 0, outermost = 0;

      for (uint32_t r = 0; r < trace->rows.len; r++)
        for (uint64_t i = 0; i < trace->rows.items[r].n_spans; i++)
          {
            SlSpan span = sl_row_span (&trace->rows.items[r], i);
            g_assert_cmpint (sl_trace_self_time (trace, sl_span_ref (r, i)), >, 0);
            self += sl_trace_self_time (trace, sl_span_ref (r, i));
            outermost += trace->rows.items[r].depth == 0 ? span.end - span.start : 0;
          }
      g_assert_cmpint (self, ==, outermost);
    }
}

static GHashTable *
finished_spans (const SlTrace *trace)
{
  GHashTable *spans = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  sl_trace_assert_invariants (trace);
  for (uint32_t r = 0; r < trace->rows.len; r++)
    for (uint64_t i = 0; i < trace->rows.items[r].n_spans; i++)
      {
        SlSpan span = sl_row_span (&trace->rows.items[r], i);
        if (!span.unfinished)
          g_hash_table_add (spans, g_strdup_printf ("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                                    sl_trace_name (trace, span)->name, trace->origin + span.start,
                                                    span.end - span.start));
      }
  return spans;
}

static void
test_cut_anywhere (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) events = random_events (random, 14);
  g_autoptr (GString) json = g_string_append_c (g_string_prepend (join_events (events), "{\"traceEvents\":"), '}');
  g_autoptr (SlTrace) whole = load_text (json->str, json->len, NULL);
  g_autoptr (GHashTable) originals = finished_spans (whole);
  uint32_t kept_before = 0;

  for (size_t length = (size_t) (strchr (json->str, '}') - json->str) + 1; length < json->len; length++)
    {
      g_autoptr (SlTrace) cut = load_text (json->str, length, NULL);
      g_autoptr (GHashTable) kept = finished_spans (cut);
      g_autoptr (GList) spans = g_hash_table_get_keys (kept);

      g_assert_cmpint (cut->notes.items[0].code, ==, SL_NOTE_TRUNCATED);
      g_assert_cmpuint (g_hash_table_size (kept), >=, kept_before);
      kept_before = g_hash_table_size (kept);
      for (const GList *span = spans; span; span = span->next)
        g_assert_true (g_hash_table_contains (originals, span->data));
    }
  g_assert_cmpuint (kept_before, ==, g_hash_table_size (originals));
}

static void
test_threads_agree (void)
{
  static const char *const paths[] = { "traces/chromium.json.gz",
                                       "traces/miri-shaped.json",
                                       "traces/node.json.gz",
                                       "traces/cmake.json.gz",
                                       "traces/tracing-chrome-killed.json",
                                       "traces/rustc.mm_profdata",
                                       "traces/rustc-llvm.mm_profdata.gz",
                                       "traces/clang-build" };

  for (size_t i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      sl_parallel_set_workers (1);
      sl_json_set_chunk_bytes (0);
      g_autoptr (SlTrace) alone = sl_test_load (paths[i]);

      sl_parallel_set_workers (5);
      sl_json_set_chunk_bytes (3001);
      g_autoptr (SlTrace) together = sl_test_load (paths[i]);
      g_autofree char *wanted = describe_all (alone), *found = describe_all (together);
      g_assert_true (strcmp (found, wanted) == 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/properties/order-and-indentation", test_order_and_indentation);
  g_test_add_func ("/properties/self-times-add-up", test_self_times_add_up);
  g_test_add_func ("/properties/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/properties/threads-agree", test_threads_agree);
  return g_test_run ();
}
