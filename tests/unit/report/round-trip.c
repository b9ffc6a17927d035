#include "round-trip.h"

#include "import/load.h"

typedef struct
{
  const SlRoundTrips *suite;
  char path[];
} FileTest;

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static GPtrArray *
sorted_lines (char *text)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (char *line = strsep (&text, "\n"); line; line = strsep (&text, "\n"))
    g_ptr_array_add (lines, line);
  g_ptr_array_sort (lines, compare_lines);
  return lines;
}

void
sl_test_assert_same_lines (char *original, char *converted)
{
  g_autoptr (GPtrArray) wanted = sorted_lines (original);
  g_autoptr (GPtrArray) got = sorted_lines (converted);

  for (guint i = 0; i < MIN (wanted->len, got->len); i++)
    g_assert_cmpstr (got->pdata[i], ==, wanted->pdata[i]);
  g_assert_cmpuint (got->len, ==, wanted->len);
  g_free (original);
  g_free (converted);
}

static void
test_file (gconstpointer data)
{
  const FileTest *test = data;
  g_autoptr (SlTrace) trace = sl_load ((const char *[]){ test->path, NULL }, NULL, NULL);

  /* Some of the cases are there to be refused. */
  if (trace)
    test->suite->assert_round_trip (trace);
  else
    g_assert_nonnull (strstr (test->path, "/cases/"));
}

static void
add_file (const SlRoundTrips *suite, const char *folder, const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", folder, name, NULL);
  g_autofree char *title = g_strjoin ("/", "", suite->format, folder, name, NULL);
  FileTest *test = g_malloc (sizeof *test + strlen (path) + 1);

  test->suite = suite;
  g_stpcpy (test->path, path);
  g_test_add_data_func_full (title, test, test_file, g_free);
}

static void
add_files (const SlRoundTrips *suite, const char *folder)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", folder, NULL);
  g_autoptr (GDir) dir = g_dir_open (path, 0, NULL);

  g_assert_nonnull (dir);
  for (const char *name; (name = g_dir_read_name (dir));)
    if (!g_str_equal (name, "expected.json") && !g_str_has_suffix (name, ".md"))
      add_file (suite, folder, name);
}

/* So few distinct times that ties, crossings and spans of no length are everywhere. */
static void
test_random_ties (gconstpointer data)
{
  const SlRoundTrips *suite = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (int round = 0; round < 1500; round++)
    {
      g_autoptr (GString) json = g_string_new ("[");
      /* With steps of one tick, some crossings are taken for rounding. */
      int step = round % 3 ? 1 : 10;

      for (int i = g_rand_int_range (random, 1, 10); i > 0; i--)
        {
          int start = g_rand_int_range (random, 0, 5) * step, length = g_rand_int_range (random, 0, 6) * step;

          if (round % 2)
            g_string_append_printf (json, "{'ph':'X','name':'%d','ts':%d,'dur':%d},", i, start, length);
          else
            g_string_append_printf (json,
                                    "{'ph':'b','name':'a','id':%d,'ts':%d,'args':{'i':%d}},"
                                    "{'ph':'e','name':'a','id':%d,'ts':%d},",
                                    i, start, i, i, start + length);
        }

      g_autoptr (SlTrace) trace = sl_test_trace (json->str);
      g_test_message ("%s", json->str);
      suite->assert_round_trip (trace);
    }
}

/* Here the order of the file, and not the times, says which spans of no length are inside which. */
static void
test_random_begins_and_ends (gconstpointer data)
{
  const SlRoundTrips *suite = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (6);

  for (int round = 0; round < 300; round++)
    {
      g_autoptr (GString) json = g_string_new ("[");

      for (int i = 0, depth = 0, time = 0; i < 12; i++, time += g_rand_int_range (random, 0, 2))
        {
          gboolean begins = depth == 0 || g_rand_boolean (random);

          g_string_append_printf (json, "{'ph':'%c','name':'%d','ts':%d,'tts':%d},", begins ? 'B' : 'E',
                                  begins ? depth++ : --depth, time, i);
        }

      g_autoptr (SlTrace) trace = sl_test_trace (json->str);
      g_test_message ("%s", json->str);
      suite->assert_round_trip (trace);
    }
}

static void
test_cancelled (gconstpointer data)
{
  const SlRoundTrips *suite = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  g_autoptr (SlTrace) trace = sl_test_load ("cases/recursion.json");
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (SlOutput) output = sl_output_to_string (bytes);

  g_cancellable_cancel (cancellable);
  g_assert_false (suite->write (scope, output, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
add_test (const SlRoundTrips *suite, const char *name, GTestDataFunc test)
{
  g_autofree char *title = g_strjoin ("/", "", suite->format, name, NULL);

  g_test_add_data_func (title, suite, test);
}

void
sl_test_add_round_trips (const SlRoundTrips *suite)
{
  add_files (suite, "cases");
  add_files (suite, "traces");
  add_test (suite, "random-ties", test_random_ties);
  add_test (suite, "random-begins-and-ends", test_random_begins_and_ends);
  add_test (suite, "cancelled", test_cancelled);
}
