/* Outlines and arrangements: which tracks a view gives, and which spans are on which of their display rows. */
#include "support.h"
#include "timeline/layout/arrangement.h"
#include "timeline/layout/layout.h"

#define NAME(pid, tid, what, name)                                                                                     \
  "{'ph':'M','pid':" #pid ",'tid':" #tid ",'name':'" what "_name','args':{'name':'" name "'}},"
#define SPAN(pid, tid, name, cat, ts, dur)                                                                             \
  "{'ph':'X','pid':" #pid ",'tid':" #tid ",'name':'" name "','cat':'" cat "','ts':" #ts ",'dur':" #dur "},"
#define RUN(pid, a, b, c)                                                                                              \
  "[" NAME (pid, a, "process", "app") NAME (pid, a, "thread", "main") NAME (pid, b, "thread", "pool")                  \
      NAME (pid, c, "thread", "pool") SPAN (pid, a, "a", "x", 0, 100) SPAN (pid, a, "b", "y", 10, 50)                  \
          SPAN (pid, a, "c", "x", 20, 10) SPAN (pid, b, "d", "x", 0, 40)                                               \
              SPAN (pid, c, "e", "y", 50, 10) "{'ph':'C','pid':" #pid ",'name':'heap','ts':5,'args':{'value':1}}]"

static SlLayout *
lay_out (const SlTrace *trace, const SlView *view, const SlLayout *previous)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) matches = sl_scope_new (trace, view->filter, NULL, NULL);
  SlLayout *layout = sl_layout_new (view, matches, previous, NULL, &error);

  g_assert_no_error (error);
  return layout;
}

static void
describe_slot (GString *out, const SlLayout *layout, const SlSlot *slot)
{
  g_string_append_printf (out, " %.*s%s", slot->level, "....", sl_layout_entry (layout, slot->entry)->title);
  for (SlPlace place = { slot->entry }; place.display_row < slot->n_display_rows; place.display_row++)
    {
      g_string_append_c (out, place.display_row == 0 ? ':' : '/');
      for (place.index = 0; place.index < sl_layout_display_row (layout, place)->n_spans; place.index++)
        g_string_append (
            out, sl_trace_name (layout->trace, sl_trace_span (layout->trace, sl_layout_ref_at (layout, place)))->name);
    }
}

/* A dot for each level, the title, and the spans' names display row by display row. A bar ends each shelf. */
static void
assert_trace_shows (const SlTrace *trace, const SlView *view, const char *search, const char *expected)
{
  g_autoptr (SlLayout) layout = lay_out (trace, view, NULL);
  g_autoptr (SlArrangement) arrangement = sl_arrangement_new (layout->outline, view, search);
  g_autoptr (GString) out = g_string_new (NULL);

  for (SlShelfType shelf = 0; shelf < SL_N_SHELVES; shelf++)
    {
      for (uint64_t i = 0; i < arrangement->shelves[shelf].slots.len; i++)
        describe_slot (out, layout, &arrangement->shelves[shelf].slots.items[i]);
      g_string_append (out, " |");
    }
  g_assert_cmpstr (out->str + 1, ==, expected);
}

static void
assert_shows (const char *json, const SlView *view, const char *search, const char *expected)
{
  g_autoptr (SlTrace) trace = sl_test_trace (json);

  assert_trace_shows (trace, view, search, expected);
}

static void
test_nested_tracks (void)
{
  g_autoptr (SlTrace) trace = sl_test_load ("cases/track-tree.json");
  g_autoptr (SlView) view = sl_view_new ();

  assert_trace_shows (trace, view, NULL,
                      "| net .upload:u ..retries:r .queued .download:d app .main:m ..jobs:j .Thread 2:w |");
  assert_trace_shows (trace, view, "retr", "| net .upload:u ..retries:r |");
  sl_view_list_set (view->collapsed, "track:net/track:upload", TRUE);
  sl_view_list_set (view->hidden, "track:net/counter:queued ", TRUE);
  sl_view_list_set (view->pinned, "process:app/thread:main", TRUE);
  view->merge_threads = TRUE;
  assert_trace_shows (trace, view, NULL, "main:m .jobs:j | net .upload .download:d app .Thread 2:w |");

  g_autoptr (SlView) filtered = sl_view_new ();
  sl_view_set (&filtered->filter, "name=r");
  filtered->only_matches = TRUE;
  assert_trace_shows (trace, filtered, NULL, "| net .upload ..retries:r .queued |");
}

static void
test_views (void)
{
  g_autoptr (SlView) view = sl_view_new ();

  assert_shows (RUN (1, 1, 2, 3), view, NULL, "| app .main:a/b/c .pool:d .pool:e .heap |");
  assert_shows (RUN (1, 1, 2, 3), view, "POO", "| app .pool:d .pool:e |");
  view->merge_threads = TRUE;
  assert_shows (RUN (1, 1, 2, 3), view, NULL, "| app .main:a/b/c .2 threads:de .heap |");
  sl_view_set (&view->group, "cat");
  assert_shows (RUN (1, 1, 2, 3), view, NULL, "| app .main ..x:a/c ..y:b .2 threads ..x:d ..y:e .heap |");
}

static void
test_only_matches (void)
{
  g_autoptr (SlView) view = sl_view_new ();

  sl_view_set (&view->filter, "cat=x");
  view->only_matches = TRUE;
  assert_shows (RUN (1, 1, 2, 3), view, NULL, "| app .main:a/c .pool:d .heap |");
}

static void
test_added_tracks (void)
{
  g_autoptr (SlView) view = sl_view_new ();

  sl_view_add_track (view, "whys", "cat=y", NULL, NULL);
  sl_view_add_track (view, "split", "name=c or name=e", NULL, "cat");
  sl_view_add_track (view, "none", "name=z", NULL, NULL);
  sl_view_list_set (view->collapsed, "process:app", TRUE);
  assert_shows (RUN (1, 1, 2, 3), view, NULL, "whys:b/e split .x:c .y:e none | app |");
}

static void
test_next_run (void)
{
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlTrace) trace = sl_test_trace (RUN (1, 1, 2, 3));
  g_autoptr (SlLayout) layout = lay_out (trace, view, NULL);
  g_autoptr (SlArrangement) arrangement = sl_arrangement_new (layout->outline, view, NULL);

  sl_view_move_slot (view, layout->outline, &arrangement->shelves[SL_SHELF_MAIN], 4, 1);
  assert_shows (RUN (70, 71, 75, 79), view, NULL, "| app .heap .main:a/b/c .pool:d .pool:e |");
  sl_view_list_set (view->hidden, sl_layout_entry (layout, 2)->id, TRUE);
  sl_view_list_set (view->pinned, sl_layout_entry (layout, 3)->id, TRUE);
  sl_view_collapse_entry (view, sl_layout_entry (layout, 1), TRUE);
  assert_shows (RUN (70, 71, 75, 79), view, NULL, "pool:e | app .heap .main |");
}

static void
test_many_values (void)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (SlView) view = sl_view_new ();

  for (int32_t i = 1; i <= 80; i++)
    g_string_append_printf (json, "{'ph':'X','name':'n%d','ts':%d,'dur':%d}%c", i, i * 100, i, i < 80 ? ',' : ']');
  sl_view_set (&view->group, "name");

  g_autoptr (SlTrace) trace = sl_test_trace (json->str);
  g_autoptr (SlLayout) layout = lay_out (trace, view, NULL);
  g_assert_cmpuint (layout->outline->entries.len, ==, 2 + 51);
  g_assert_cmpstr (sl_layout_entry (layout, 2)->title, ==, "n80");
  g_assert_cmpstr (sl_layout_entry (layout, 51)->title, ==, "n31");
  g_assert_cmpstr (sl_layout_entry (layout, 52)->title, ==, "30 other values");
  g_assert_cmpuint (sl_layout_entry (layout, 52)->n_spans, ==, 30);
}

/* The plain way to nest: a span is on the display row below its nearest ancestor of the same group. */
static void
check_place (const SlLayout *layout, SlPlace place)
{
  SlSpanRef ref = sl_layout_ref_at (layout, place), above = sl_trace_parent (layout->trace, ref);
  const SlDisplayRow *display_row = sl_layout_display_row (layout, place);

  if (place.index > 0)
    g_assert_cmpint (sl_display_row_span (display_row, place.index - 1).end, <=,
                     sl_display_row_span (display_row, place.index).start);
  g_assert_cmpuint (sl_display_row_find (display_row, ref), ==, place.index);
  for (; above != SL_NO_SPAN; above = sl_trace_parent (layout->trace, above))
    {
      SlPlace found = sl_layout_locate_in (layout, place.entry, above);
      if (found.entry != SL_NONE)
        {
          g_assert_cmpuint (found.display_row + 1, ==, place.display_row);
          return;
        }
    }
}

static void
test_real_regrouping (gconstpointer path)
{
  g_autoptr (SlTrace) trace = sl_test_load (path);
  g_autoptr (SlView) view = sl_view_new ();
  uint64_t n_placed = 0, n_spans = 0;

  sl_view_set (&view->group, "cat");
  view->merge_threads = TRUE;

  g_autoptr (SlLayout) layout = lay_out (trace, view, NULL);
  for (SlPlace place = { 0 }; place.entry < layout->outline->entries.len; place.entry++)
    for (place.display_row = 0; place.display_row < sl_layout_entry (layout, place.entry)->n_display_rows;
         place.display_row++)
      for (place.index = 0; place.index < sl_layout_display_row (layout, place)->n_spans; place.index++, n_placed++)
        check_place (layout, place);
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    n_spans += trace->span_counts[kind];
  g_assert_cmpuint (n_placed, ==, n_spans);
}

static void
test_reuse (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (RUN (1, 1, 2, 3));
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlLayout) first = lay_out (trace, view, NULL);

  sl_view_set (&view->label, "cat");
  sl_view_set_color (view, "x", SL_HUE_RED);
  sl_view_set (&view->filter, "name=a");

  g_autoptr (SlLayout) second = lay_out (trace, view, first);
  g_assert_true (second->outline == first->outline);
  g_assert_cmpuint (sl_tint_shade (sl_coloring_tint (second->colorings, 0, sl_trace_span (trace, 0))), ==,
                    sl_hue_shade (SL_HUE_RED));
  view->only_matches = TRUE;

  g_autoptr (SlLayout) third = lay_out (trace, view, second);
  g_assert_true (third->outline != first->outline && third->zoom_index == first->zoom_index);
}

static void
test_totals_and_depth (void)
{
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlTrace) clang = sl_test_load ("traces/clang19.json");
  g_autoptr (SlTrace) deep = sl_test_load ("cases/deep-stack.json");
  g_autoptr (SlLayout) clang_layout = lay_out (clang, view, NULL);
  g_autoptr (SlLayout) deep_layout = lay_out (deep, view, NULL);
  g_autoptr (SlArrangement) folded = sl_arrangement_new (clang_layout->outline, view, NULL);
  g_autoptr (SlArrangement) cut = sl_arrangement_new (deep_layout->outline, view, NULL);

  g_assert_cmpuint (folded->shelves[SL_SHELF_MAIN].slots.len, ==, 4);
  g_assert_true (sl_array_last (&folded->shelves[SL_SHELF_MAIN].slots)->collapsed);
  g_assert_cmpuint (sl_array_last (&cut->shelves[SL_SHELF_MAIN].slots)->n_display_rows, ==, 24);
  sl_view_list_set (view->expanded, sl_layout_entry (deep_layout, 1)->id, TRUE);

  g_autoptr (SlArrangement) extended = sl_arrangement_new (deep_layout->outline, view, NULL);
  g_assert_cmpuint (sl_array_last (&extended->shelves[SL_SHELF_MAIN].slots)->n_display_rows, ==, deep->rows.len);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/layout/nested-tracks", test_nested_tracks);
  g_test_add_func ("/layout/views", test_views);
  g_test_add_func ("/layout/only-matches", test_only_matches);
  g_test_add_func ("/layout/added-tracks", test_added_tracks);
  g_test_add_func ("/layout/applies-to-the-next-run", test_next_run);
  g_test_add_func ("/layout/many-values", test_many_values);
  g_test_add_data_func ("/layout/regroups-miri", "traces/miri-shaped.json", test_real_regrouping);
  g_test_add_data_func ("/layout/regroups-rustc", "traces/rustc.mm_profdata", test_real_regrouping);
  g_test_add_data_func ("/layout/regroups-chromium", "traces/chromium.json.gz", test_real_regrouping);
  g_test_add_func ("/layout/reuse", test_reuse);
  g_test_add_func ("/layout/totals-and-depth", test_totals_and_depth);
  return g_test_run ();
}
