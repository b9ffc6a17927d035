/* The sink as a format uses it: its tree of tracks, tracks that join others, and edges. */
#include "base/error.h"
#include "describe.h"
#include "import/sink-bulk.h"
#include "import/sink-private.h"

#define NO_ID SL_TEXT ("")

static SlLabel
named (SlSink *sink, const char *name)
{
  return sl_label (sl_sink_name (sink, sl_text (name), SL_TEXT ("")), 0);
}

/* Times are in microseconds. */
static void
add_span (SlSink *sink, uint32_t track, const char *name, int64_t start, int64_t end)
{
  sl_sink_span (sink, track, start * 1000, end * 1000, named (sink, name), SL_NO_TIME);
}

static uint32_t
add_filled (SlSink *sink, uint32_t parent, const char *name, int64_t start)
{
  uint32_t track = sl_sink_add_track (sink, parent, SL_TRACK_OWN, sl_text (name), NO_ID);

  add_span (sink, track, "s", start, start + 1);
  return track;
}

static SlTrace *
finish (SlSink *sink)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlLoadedFile) file = sl_sink_finish (sink, &error);

  g_assert_no_error (error);
  *sl_array_add (&file->trace->files) = (SlFile){ "test", file->trace->producer };
  sl_loaded_file_write_notes (file);
  sl_trace_assert_invariants (file->trace);
  return sl_trace_ref (file->trace);
}

static void
assert_paths (const SlTrace *trace, const char *expected)
{
  g_autoptr (GString) all = g_string_new (NULL), path = g_string_new (NULL);

  for (uint32_t i = 0; i < trace->tracks.len; i++)
    {
      sl_trace_track_path (trace, i, path);
      g_string_append_printf (all, "%s%s", i > 0 ? ", " : "", path->str);
    }
  g_assert_cmpstr (all->str, ==, expected);
}

static void
test_tree (void)
{
  g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);
  uint32_t thread = sl_sink_thread (sink, SL_TEXT ("1"), SL_TEXT ("2")),
           process = sl_sink_process (sink, SL_TEXT ("1"));
  uint32_t heading = sl_sink_track (sink, SL_NONE, SL_TRACK_OWN, SL_TEXT ("net"), NO_ID);

  sl_sink_counter (sink, sl_sink_counter_track (sink, process, SL_TEXT ("heap"), NO_ID, NO_ID), 0, 1);
  sl_sink_track (sink, heading, SL_TRACK_OWN, SL_TEXT ("empty"), NO_ID);
  add_filled (sink, heading, "socket 10", 0);
  add_filled (sink, heading, "socket 9", 0);
  add_filled (sink, thread, "jobs", 0);

  g_autoptr (SlTrace) trace = finish (sink);
  assert_paths (trace, "net, net > socket 9, net > socket 10, Process 1, Process 1 > Thread 2, Process 1 > Thread 2 > "
                       "jobs, Process 1 > heap");
  g_assert_cmpuint (trace->tracks.items[1].process, ==, SL_NONE);
  g_assert_cmpuint (trace->tracks.items[5].thread, ==, 4);
  g_assert_cmpuint (trace->span_counts[SL_KIND_ASYNC], ==, 3);
}

static void
test_unnamed_tracks (void)
{
  g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);

  for (int i = 0; i < 2; i++)
    add_filled (sink, sl_sink_add_track (sink, SL_NONE, SL_TRACK_OWN, SL_TEXT (""), NO_ID), "a", 0);

  g_autoptr (SlTrace) trace = finish (sink);
  assert_paths (trace, "Unnamed track 1, Unnamed track 1 > a, Unnamed track 2, Unnamed track 2 > a");
}

static void
test_orders (void)
{
  static const char *const expected[] = {
    [SL_ORDER_BY_TYPE] = "c, a, b",
    [SL_ORDER_BY_RANK] = "c, a, b",
    [SL_ORDER_BY_NAME] = "a, b, c",
    [SL_ORDER_BY_START] = "b, c, a",
  };

  for (SlChildOrder order = 0; order < G_N_ELEMENTS (expected); order++)
    {
      g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);

      sl_sink_order_children (sink, SL_NONE, order);
      add_filled (sink, SL_NONE, "b", 1);
      sl_sink_set_rank (sink, add_filled (sink, SL_NONE, "c", 2), -1);
      add_filled (sink, SL_NONE, "a", 3);

      g_autoptr (SlTrace) trace = finish (sink);
      assert_paths (trace, expected[order]);
    }
}

static void
test_too_deep (void)
{
  g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);
  g_autoptr (GError) error = NULL;

  for (uint32_t level = 0, track = SL_NONE; level <= SL_MAX_TRACK_DEPTH; level++)
    track = add_filled (sink, track, "t", 0);
  g_assert_null (sl_sink_finish (sink, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
}

/* Had they been one track from the start, `b` would be inside `a`. */
static void
test_join (void)
{
  g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);
  uint32_t first = sl_sink_add_track (sink, SL_NONE, SL_TRACK_OWN, NO_ID, NO_ID);
  uint32_t second = sl_sink_add_track (sink, SL_NONE, SL_TRACK_OWN, NO_ID, NO_ID);
  uint32_t owner = sl_sink_track (sink, SL_NONE, SL_TRACK_OWN, SL_TEXT ("t"), NO_ID);

  add_span (sink, first, "a", 0, 10);
  add_span (sink, first, "in-a", 1, 2);
  add_span (sink, second, "b", 3, 5);
  add_span (sink, second, "c", 11, 14);
  add_span (sink, second, "in-c", 12, 13);
  sl_sink_instant (sink, first, 9000, named (sink, "late"), SL_NONE);
  sl_sink_instant (sink, second, 4000, named (sink, "early"), SL_NONE);
  sl_sink_join (sink, first, owner);
  sl_sink_join (sink, second, owner);

  g_autoptr (SlTrace) trace = finish (sink);
  g_autofree char *rows = describe_rows (trace);
  g_assert_cmpstr (rows, ==, "t 0: a 0-10 c 11-14\nt 1: in-a 1-2 in-c 12-13\nt 0: b 3-5\nt 0: early @4 late @9");
  assert_paths (trace, "t");
}

/* `point` has its time in microseconds. */
static void
add_point (SlSink *sink, const char *id, SlFlowPoint point)
{
  point.time = point.span_time = point.time * 1000;
  point.id = sl_sink_flow_id (sink, (SlScopedId){ { 0 }, sl_text (id) });
  sl_sink_flow (sink, point);
}

static void
test_edges_in_any_row (void)
{
  const int64_t n = 3000;
  g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);
  uint32_t deep = sl_sink_thread (sink, SL_TEXT ("1"), SL_TEXT ("1")),
           wide = sl_sink_thread (sink, SL_TEXT ("1"), SL_TEXT ("2"));

  sl_sink_add_rules (sink, SL_RULE_EXACT);
  for (int64_t i = 0; i < n; i++)
    {
      add_span (sink, deep, "deep", i, 2 * n - i);
      add_span (sink, wide, "crossing", i, n + i);
    }
  add_point (sink, "f", (SlFlowPoint){ n - 1, .track = deep, .binding = SL_BIND_OWN, .leaves = TRUE });
  add_point (sink, "f", (SlFlowPoint){ n, .track = wide, .binding = SL_BIND_ENCLOSING, .arrives = TRUE });
  add_point (sink, "g", (SlFlowPoint){ n - 2, .track = deep, .binding = SL_BIND_ENCLOSING, .leaves = TRUE });
  add_point (sink, "g", (SlFlowPoint){ n - 1, .track = wide, .binding = SL_BIND_NEXT, .arrives = TRUE });

  g_autoptr (SlTrace) trace = finish (sink);
  SlSpanRef last = sl_span_ref ((uint32_t) (2 * n - 1), 0);
  SlEdgeList arriving = sl_edges_at (&trace->edges, last, SL_ARRIVING);
  g_assert_cmpuint (arriving.n, ==, 2);
  g_assert_cmpuint (sl_edges_at (&trace->edges, last, SL_LEAVING).n, ==, 0);
  for (uint32_t i = 0; i < 2; i++)
    {
      SlSpanRef source = sl_span_ref ((uint32_t) n - 1 - i, 0);
      SlEdgeList leaving = sl_edges_at (&trace->edges, source, SL_LEAVING);

      g_assert_cmpuint (trace->edges.items[arriving.indexes[i]].from, ==, source);
      g_assert_true (leaving.n == 1 && leaving.indexes[0] == arriving.indexes[i]);
    }
}

static SlSpanRef
bind_plainly (const SlTrace *trace, int64_t time, SlFlowBinding binding)
{
  SlSpanRef best = SL_NO_SPAN;

  for (uint32_t row = 0; row < trace->tracks.items[0].n_rows; row++)
    {
      uint64_t next = sl_row_count_started (&trace->rows.items[row], time - 1);
      SlSpanRef ref = binding == SL_BIND_ENCLOSING
                          ? (trace->rows.items[row].depth == 0 ? sl_trace_enclosing (trace, row, time) : SL_NO_SPAN)
                      : next < trace->rows.items[row].n_spans ? sl_span_ref (row, next)
                                                              : SL_NO_SPAN;
      int64_t later
          = MAX (ref, best) == SL_NO_SPAN ? 0 : sl_trace_span (trace, ref).start - sl_trace_span (trace, best).start;

      if (best == SL_NO_SPAN || (binding == SL_BIND_ENCLOSING ? later > 0 : later < 0))
        best = ref;
    }
  return best;
}

/* Each flow goes from a random time among random spans to one instant, on another track. */
static void
test_binding_is_that_of_a_plain_search (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (uint32_t round = 0; round < 400; round++)
    {
      g_autoptr (SlSink) sink = sl_sink_new ("test", NULL);
      uint32_t track = add_filled (sink, SL_NONE, "a", 0), target = add_filled (sink, SL_NONE, "b", 50);
      SlFlowBinding binding = round % 2 ? SL_BIND_NEXT : SL_BIND_ENCLOSING;
      uint64_t n_bound = 0;

      for (int64_t i = 0, start; i < 12 && (start = g_rand_int_range (random, 0, 20)) >= 0; i++)
        add_span (sink, track, "s", start, start + g_rand_int_range (random, 0, 8));
      for (int64_t time = 0; time < 26; time++)
        {
          add_point (sink, (char[]){ (char) ('a' + time), '\0' },
                     (SlFlowPoint){ time, .track = track, .binding = binding, .leaves = TRUE });
          add_point (sink, (char[]){ (char) ('a' + time), '\0' },
                     (SlFlowPoint){ 50, .track = target, .arrives = TRUE });
        }

      g_autoptr (SlTrace) trace = finish (sink);
      for (int64_t time = 0; time < 26; time++)
        n_bound += bind_plainly (trace, time * 1000, binding) != SL_NO_SPAN;
      g_assert_cmpuint (trace->edges.len, ==, n_bound);
      for (const SlEdge *edge = trace->edges.items; edge < trace->edges.items + n_bound; edge++)
        g_assert_cmpuint (edge->from, ==, bind_plainly (trace, edge->from_time, binding));
    }
}

typedef struct
{
  SlJob *job;
  double fractions[3];
  uint32_t n_batches;
} Watch;

static void
look_up_nothing (uint32_t slot, const uint64_t *tokens, uint64_t n, gpointer data)
{
}

static gboolean
keep_tokens (uint32_t slot, SlLabel *labels, gpointer data)
{
  Watch *watch = data;

  watch->fractions[watch->n_batches++] = sl_job_fraction (watch->job);
  return TRUE;
}

static void
test_naming_shows_progress (void)
{
  const int64_t n = 3 * 4096;
  g_autoptr (SlJob) job = sl_job_new (NULL);
  g_autoptr (SlSink) sink = sl_sink_new ("test", job);
  uint32_t thread = sl_sink_thread (sink, SL_TEXT ("1"), SL_TEXT ("1"));
  Watch watch = { job };

  sl_job_expect (job, 4 * 4096);
  sl_job_advance (job, 4096);
  for (int64_t i = 0; i < n; i++)
    sl_sink_ended_spans (sink, thread, &(SlPackedSpan){ i, i + 1 }, 1);
  sl_sink_resolve_tokens (sink, &(SlResolver){ look_up_nothing, keep_tokens }, &watch);
  g_assert_cmpmem (watch.fractions, sizeof watch.fractions, ((double[]){ 0.25, 0.5, 0.75 }), sizeof watch.fractions);
  /* Whatever work follows is of unknown length, and so never stands at 100%. */
  g_assert_cmpfloat (sl_job_fraction (job), <, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sink/tree", test_tree);
  g_test_add_func ("/sink/unnamed-tracks", test_unnamed_tracks);
  g_test_add_func ("/sink/orders", test_orders);
  g_test_add_func ("/sink/too-deep", test_too_deep);
  g_test_add_func ("/sink/join", test_join);
  g_test_add_func ("/sink/edges-in-any-row", test_edges_in_any_row);
  g_test_add_func ("/sink/binding-is-that-of-a-plain-search", test_binding_is_that_of_a_plain_search);
  g_test_add_func ("/sink/naming-shows-progress", test_naming_shows_progress);
  return g_test_run ();
}
