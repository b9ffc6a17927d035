/* The frames of a flamegraph, against sums over its plain stacks. */
#include "flame-support.h"
#include "flame/flame-boxes.h"

static SlFlameGraph *
graph_of (const SlCallTree *tree, SlFlameQuery query)
{
  g_autoptr (GError) error = NULL;
  SlFlameGraph *graph = sl_flame_graph_new (tree, &query, NULL, &error);

  g_assert_no_error (error);
  return graph;
}

static const char *
label_of (const SlFlameGraph *graph, const SlFlameFrame *frame)
{
  return sl_interner_get (graph->tree->labels, frame->label).bytes;
}

static const SlFlameFrame *
frame_at (const SlFlameGraph *graph, uint32_t row, uint32_t index)
{
  g_assert_cmpuint (graph->rows.items[row].first + index, <, graph->rows.items[row].end);
  return &graph->frames.items[graph->rows.items[row].first + index];
}

/* Whether the labels from the root to `frame` are those of `stack`, read outwards from where the root is in it. */
static gboolean
stack_has_frame (GStrv stack, const SlFlameGraph *graph, const SlFlameQuery *query, const SlFlameFrame *frame)
{
  int32_t length = (int32_t) g_strv_length (stack), root = graph->inverted ? length : -1;

  if (query->focus)
    for (root = 0; root < length && !g_str_equal (stack[root], query->focus);)
      root++;
  if (query->focus && root == length)
    return FALSE;
  for (; frame->level != 0; frame = &graph->frames.items[frame->parent])
    {
      int32_t at = graph->inverted ? root - frame->level : root + frame->level;
      if (at < 0 || at >= length || !g_str_equal (stack[at], label_of (graph, frame)))
        return FALSE;
    }
  return TRUE;
}

static int64_t
plain_total (GHashTable *stacks, const SlFlameGraph *graph, const SlFlameQuery *query, const SlFlameFrame *frame)
{
  GHashTableIter iter;
  gpointer text, weight;
  int64_t total = 0;

  for (g_hash_table_iter_init (&iter, stacks); g_hash_table_iter_next (&iter, &text, &weight);)
    {
      g_auto (GStrv) stack = g_strsplit (text, ";", -1);
      total += stack_has_frame (stack, graph, query, frame) ? *(const int64_t *) weight : 0;
    }
  return total;
}

static void
assert_frames (const SlCallTree *tree, GHashTable *stacks, SlFlameQuery query)
{
  g_autoptr (SlFlameGraph) graph = graph_of (tree, query);

  g_assert_cmpuint (graph->frames.len, >, 3);
  for (const SlFlameFrame *frame = graph->frames.items; frame < graph->frames.items + graph->frames.len; frame++)
    {
      g_assert_cmpint (frame->total, ==, plain_total (stacks, graph, &query, frame));
      g_assert_cmpfloat_with_epsilon (frame->width, (double) frame->total / graph->frames.items[0].total, 1e-9);
      if (frame->level != 0)
        g_assert_cmpstr (sl_trace_name (tree->scope->trace, sl_trace_span (tree->scope->trace, frame->span))->name, ==,
                         label_of (graph, frame));
      if (frame->rank > 0)
        g_assert_cmpfloat_with_epsilon (frame->x, frame[-1].x + frame[-1].width, 1e-9);
      if (frame->rank > 0)
        g_assert_cmpint (frame->total, <=, frame[-1].total);
    }
}

static void
assert_search (const SlCallTree *tree, GHashTable *stacks)
{
  g_autoptr (SlFlameGraph) graph = graph_of (tree, (SlFlameQuery){ .search = "B", .min_width = 0.2 });
  GHashTableIter iter;
  gpointer text, weight;
  int64_t matched = 0;

  for (g_hash_table_iter_init (&iter, stacks); g_hash_table_iter_next (&iter, &text, &weight);)
    matched += strchr (text, 'b') ? *(const int64_t *) weight : 0;
  g_assert_cmpint (graph->matched, ==, matched);
}

static void
test_random (void)
{
  for (uint32_t seed = 0; seed < 8; seed++)
    {
      g_autoptr (SlTrace) trace = random_trace (seed, 200);
      g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", seed % 2);
      g_autoptr (GHashTable) stacks = plain_stacks (tree->scope, (const char *const *) tree->keys, tree->weight);

      assert_frames (tree, stacks, (SlFlameQuery){ 0 });
      assert_frames (tree, stacks, (SlFlameQuery){ .inverted = TRUE });
      assert_frames (tree, stacks, (SlFlameQuery){ .focus = "c" });
      assert_search (tree, stacks);
    }
}

/* `wide` takes half of `main`, and a thousand others share a quarter. */
static SlTrace *
crowded_trace (void)
{
  g_autoptr (GString) json = g_string_new ("[{'ph':'X','name':'main','ts':0,'dur':4000},"
                                           "{'ph':'X','name':'leaf','ts':1100,'dur':100},"
                                           "{'ph':'X','name':'leaf','ts':1200,'dur':400},");

  for (uint32_t i = 0; i < 1000; i++)
    g_string_append_printf (json, "{'ph':'X','name':'Ä%03u','ts':%u,'dur':1},", i, i);
  return sl_test_trace (g_string_append (json, "{'ph':'X','name':'wide','ts':1000,'dur':2000}]")->str);
}

static void
test_merging (void)
{
  g_autoptr (SlTrace) trace = crowded_trace ();
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autoptr (SlFlameGraph) coarse = graph_of (tree, (SlFlameQuery){ .min_width = 0.01, .search = "ä007" });
  g_autoptr (SlFlameGraph) fine = graph_of (tree, (SlFlameQuery){ .search = "ä007" });
  g_autoptr (GArray) boxes = sl_flame_boxes_new (fine, 2, 0.01);
  const SlFlameFrame *merged[] = { frame_at (coarse, 2, 1), &g_array_index (boxes, SlFlameBox, 1).frame };

  g_assert_cmpuint (boxes->len, ==, 2);
  for (size_t i = 0; i < G_N_ELEMENTS (merged); i++)
    {
      g_assert_cmpuint (merged[i]->n_merged, ==, 1000);
      g_assert_cmpint (merged[i]->total, ==, 1000000);
      g_assert_cmpfloat_with_epsilon (merged[i]->x, 0.5, 1e-9);
      g_assert_cmpfloat_with_epsilon (merged[i]->width, 0.25, 1e-9);
      g_assert_true (merged[i]->leads_to_match);
    }
  g_assert_cmpuint (sl_flame_boxes_nearest (boxes, 0.49), ==, 0);
  g_assert_cmpuint (sl_flame_boxes_nearest (boxes, 0.9), ==, 1);
  g_assert_cmpuint (sl_flame_boxes_rows (fine, 0.6).end, ==, 3);
}

static void
test_opening_merged_frames (void)
{
  g_autoptr (SlTrace) trace = crowded_trace ();
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autoptr (SlFlameGraph) graph = graph_of (tree, (SlFlameQuery){ .min_width = 0.01 });
  static const char *const firsts[] = { "Ä000", "Ä040", "Ä080" };

  for (size_t i = 0; i < G_N_ELEMENTS (firsts); i++)
    {
      g_autoptr (SlFlameGraph) earlier = g_steal_pointer (&graph);
      g_autoptr (GArray) boxes = sl_flame_boxes_new (earlier, 2, 0.01);
      SlFlameZoom zoom = sl_flame_box_zoom (earlier, &g_array_index (boxes, SlFlameBox, boxes->len - 1));

      graph = graph_of (tree, (SlFlameQuery){ .zoom = zoom, .min_width = 0.01 });
      g_assert_cmpstr (label_of (graph, frame_at (graph, 2, 0)), ==, firsts[i]);
    }
}

static void
test_zoom (void)
{
  g_autoptr (SlTrace) trace = crowded_trace ();
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autoptr (SlCallTree) without = tree_of (trace, "not name=wide", "name", SL_WEIGHT_TIME);
  g_autoptr (SlFlameGraph) whole = graph_of (tree, (SlFlameQuery){ 0 });
  SlFlameQuery query = { .zoom = { whole, whole->rows.items[2].first, SL_NONE } };
  g_autoptr (SlFlameGraph) zoomed = graph_of (tree, query);
  g_autoptr (SlFlameGraph) partly = graph_of (without, query);

  g_assert_cmpuint (zoomed->frames.len, ==, 4);
  g_assert_cmpstr (label_of (zoomed, &zoomed->frames.items[zoomed->zoom.frame]), ==, "wide");
  g_assert_true (frame_at (zoomed, 1, 0)->is_context);
  g_assert_cmpfloat_with_epsilon (frame_at (zoomed, 3, 0)->width, 0.25, 1e-9);
  g_assert_cmpuint (frame_at (zoomed, 3, 0)->count, ==, 2);
  g_assert_cmpint (sl_trace_span (trace, frame_at (zoomed, 3, 0)->span).start, ==, 1200000);
  g_assert_cmpstr (label_of (partly, &partly->frames.items[partly->zoom.frame]), ==, "main");
}

static void
test_missing_focus (void)
{
  g_autoptr (SlTrace) trace = deep_trace (3, 3);
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autoptr (SlFlameGraph) graph = graph_of (tree, (SlFlameQuery){ .focus = "f" });

  g_assert_cmpuint (graph->frames.len, ==, 1);
  g_assert_cmpint (graph->frames.items[0].total, ==, 0);
}

/* Inverting all of this would take five billion steps. */
static void
test_deep_recursion (void)
{
  g_autoptr (SlTrace) trace = deep_trace (100000, 1);
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autoptr (SlFlameGraph) top_down = graph_of (tree, (SlFlameQuery){ 0 });
  g_autoptr (SlFlameGraph) inverted = graph_of (tree, (SlFlameQuery){ .inverted = TRUE });

  g_assert_cmpuint (top_down->rows.len, ==, 100001);
  g_assert_cmpint (frame_at (top_down, 100000, 0)->total, ==, 2000);
  g_assert_cmpint (frame_at (inverted, 101, 0)->total, ==, (100000 - 100) * 2000);
  g_assert_cmpuint (sl_array_last (&inverted->frames)->n_merged, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame-graph/random", test_random);
  g_test_add_func ("/flame-graph/merging", test_merging);
  g_test_add_func ("/flame-graph/opening-merged-frames", test_opening_merged_frames);
  g_test_add_func ("/flame-graph/zoom", test_zoom);
  g_test_add_func ("/flame-graph/missing-focus", test_missing_focus);
  g_test_add_func ("/flame-graph/deep-recursion", test_deep_recursion);
  return g_test_run ();
}
