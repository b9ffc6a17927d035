/* Views as files and as command lines. */
#include <glib/gstdio.h>

#include "base/error.h"
#include "query/view/view-command.h"
#include "query/view/view-file.h"

static SlView *
full_view (void)
{
  SlView *view = sl_view_new ();

  sl_view_set (&view->name, "../it's 100% mine");
  sl_view_set (&view->filter, "name=\"it's $HOME\"");
  sl_view_set (&view->group, "cat");
  sl_view_set (&view->label, "arg.\".line\"");
  sl_view_set (&view->pane, "gaps");
  sl_view_set_by (view, (const char *[]){ "cat", "detail", NULL });
  view->range = (SlRange){ 1500, INT64_MAX - 1 };
  view->only_matches = view->inverted = view->merge_threads = TRUE;
  view->weight = SL_WEIGHT_COUNT;
  sl_view_add_track (view, "Frames", "name=frame", "detail", "tid");
  sl_view_list_set (view->hidden, "a\nb", TRUE);
  sl_view_list_set (view->pinned, "c", TRUE);
  sl_view_list_set (view->collapsed, "d", TRUE);
  sl_view_list_set (view->expanded, "e", TRUE);
  sl_view_list_set (view->order, "f", TRUE);
  return view;
}

static void
test_save_find_delete (void)
{
  g_autoptr (SlView) view = full_view ();
  g_autoptr (SlView) copy = sl_view_copy (view);

  g_assert_true (sl_view_save (copy, NULL));

  g_autoptr (SlView) found = sl_view_find (view->name, NULL);
  g_assert_true (sl_view_equal (found, view));
  sl_view_list_set (found->order, "f", FALSE);
  g_assert_false (sl_view_equal (found, view));
  g_assert_true (sl_view_delete (view->name, NULL));
  g_assert_null (sl_view_find (view->name, NULL));
  g_assert_false (sl_view_delete ("clang-headers", NULL));
}

static void
test_newer_is_untouched (void)
{
  g_autoptr (SlView) view = full_view ();
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  g_assert_true (sl_view_save (view, NULL));

  g_autoptr (GPtrArray) entries = sl_view_list ();
  const SlViewEntry *saved = entries->pdata[entries->len - 1];
  g_assert_true (g_file_set_contents (saved->path, "{\"version\":99}", -1, NULL));
  g_assert_false (sl_view_save (view, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_INPUT);
  g_assert_true (g_file_get_contents (saved->path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "{\"version\":99}");
  g_assert_true (sl_view_delete (view->name, NULL));
}

static void
test_built_in (void)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();

  g_assert_cmpuint (entries->len, >=, 3);
  for (guint i = 0; i < entries->len; i++)
    g_assert_nonnull (((SlViewEntry *) entries->pdata[i])->view->producer);
}

static void
test_command (void)
{
  g_autoptr (SlView) view = full_view ();
  g_autofree char *line = sl_view_command (view, NULL, "flamegraph", NULL, (const char *[]){ "-a b", "c\033", NULL });

  g_assert_cmpstr (line, ==,
                   "spanlane-cli flamegraph --filter 'name=\"it'\\''s $HOME\"' --by cat,detail --from 1.5us "
                   "--to 9223372036.854775806s --weight count --inverted './-a b' $'c\\033'");
}

static void
test_timeline_command (void)
{
  g_autoptr (SlView) view = full_view ();
  g_autofree char *line = sl_view_command (view, NULL, "timeline", NULL, (const char *[]){ "t.json", NULL });
  g_auto (GStrv) words = NULL;
  guint at = 0;

  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  while (!g_str_equal (words[at], "--view"))
    at++;

  g_autoptr (SlView) tracks = sl_view_find (words[at + 1], NULL);
  g_assert_true (sl_view_list_has (tracks->hidden, "a\nb"));
  g_assert_cmpuint (tracks->added_tracks->len, ==, 1);
}

int
main (int argc, char **argv)
{
  /* G_TEST_OPTION_ISOLATE_DIRS would leak. */
  g_autofree char *data = g_dir_make_tmp ("spanlane-XXXXXX", NULL);
  g_autofree char *ours = g_build_filename (data, "spanlane", NULL);
  g_autofree char *views = g_build_filename (ours, "views", NULL);

  g_setenv ("XDG_DATA_HOME", data, TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/view/save-find-delete", test_save_find_delete);
  g_test_add_func ("/view/newer-is-untouched", test_newer_is_untouched);
  g_test_add_func ("/view/built-in", test_built_in);
  g_test_add_func ("/view/command", test_command);
  g_test_add_func ("/view/timeline-command", test_timeline_command);

  int status = g_test_run ();
  g_rmdir (views);
  g_rmdir (ours);
  g_rmdir (data);
  return status;
}
