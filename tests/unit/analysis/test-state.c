/* What is remembered of a trace: notes outlive other runs, other windows and partial loads. */
#include <stdio.h>

#include "query/view/state-file.h"
#include "support.h"

#define RUN(start)                                                                                                     \
  "[{'ph':'X','name':'a','ts':" #start                                                                                 \
  ",'dur':10},{'ph':'X','name':'b','ts':5000,'dur':10},{'ph':'X','name':'c','ts':6000,'dur':9}]"

static GArray *
marks_of (const char *notes)
{
  g_auto (GStrv) all = g_strsplit (notes, " ", -1);
  GArray *marks = sl_bookmarks_copy (NULL);

  /* A note's first letter is its place. */
  for (GStrv note = all; *note; note++)
    sl_bookmarks_put (marks, &(SlBookmark){ { **note, **note }, *note });
  return marks;
}

static void
assert_notes (const GArray *marks, const char *wanted)
{
  g_autoptr (GString) notes = g_string_new (NULL);

  for (guint i = 0; i < marks->len; i++)
    g_string_append_printf (notes, "%s%s%s", i > 0 ? " " : "", sl_bookmark_at (marks, i)->note,
                            sl_bookmark_at (marks, i)->is_earlier ? "*" : "");
  g_assert_cmpstr (notes->str, ==, wanted);
}

/* Saves as a window that knew these notes and now has those, and checks what the file then has. */
static void
assert_saving (const SlTrace *trace, const char *known, const char *mine, const char *wanted)
{
  const char *const paths[] = { "trace.json", NULL };
  g_autofree char *file = sl_state_file_for (trace, paths);
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlState) state = sl_state_new (trace, view);
  g_autoptr (GArray) before = marks_of (known);

  g_array_unref (state->marks);
  state->marks = marks_of (mine);
  g_assert_true (sl_state_save (&(SlStateSaving){ file, (GStrv) paths, state, before }, trace, NULL, NULL));

  g_autoptr (SlState) saved = sl_state_load (file, NULL);
  assert_notes (saved->marks, wanted);
}

static void
forget (const SlTrace *trace)
{
  g_autofree char *file = sl_state_file_for (trace, (const char *const[]){ "trace.json", NULL });

  g_assert_cmpint (remove (file), ==, 0);
}

static void
test_two_windows (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (RUN (0));

  assert_saving (trace, "", "a1 b1", "a1 b1");
  assert_saving (trace, "a1 b1", "a2 c1", "a2 c1");
  assert_saving (trace, "a1 b1", "a1 b1 d1", "a2 c1 d1");
  forget (trace);
}

static void
test_other_runs (void)
{
  g_autoptr (SlTrace) first = sl_test_trace (RUN (0)), shorter = sl_test_trace (RUN (4000));
  g_autoptr (SlTrace) other = sl_test_trace ("[{'ph':'X','name':'a','ts':0,'dur':7000}]");

  assert_saving (first, "", "a1 b1", "a1 b1");
  assert_saving (shorter, "", "c1", "c1 a1* b1*");
  assert_saving (other, "", "a2", "a2 a1* b1* c1*");
  forget (other);
}

static void
test_a_trace_that_grew (void)
{
  g_autoptr (SlTrace) first = sl_test_trace (RUN (1000)), longer = sl_test_trace (RUN (0));
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlState) state = sl_state_new (first, view);

  sl_bookmarks_put (state->marks, &(SlBookmark){ { 5, 6 }, (char *) "here" });
  sl_state_fit (state, longer);
  assert_notes (state->marks, "here");
  g_assert_cmpint (sl_bookmark_at (state->marks, 0)->range.from, ==, 1000005);
}

int
main (int argc, char **argv)
{
  g_autofree char *home = g_dir_make_tmp ("spanlane-state-XXXXXX", NULL);

  /* G_TEST_OPTION_ISOLATE_DIRS leaks this folder's name, which LeakSanitizer takes for a failure. */
  g_setenv ("XDG_STATE_HOME", home, TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/state/two-windows", test_two_windows);
  g_test_add_func ("/state/other-runs", test_other_runs);
  g_test_add_func ("/state/a-trace-that-grew", test_a_trace_that_grew);
  return g_test_run ();
}
