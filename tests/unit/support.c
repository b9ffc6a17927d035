#include "support.h"

#include "import/load.h"

SlTrace *
sl_test_trace (const char *json)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_strdelimit (g_strdup (json), "'", '"'), strlen (json));
  SlTrace *trace = sl_load_bytes (bytes, "test.json", NULL, &error);

  g_assert_no_error (error);
  return trace;
}

SlTrace *
sl_test_load (const char *relative_path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", relative_path, NULL);
  SlTrace *trace = sl_load ((const char *const[]){ path, NULL }, NULL, &error);

  g_assert_no_error (error);
  return trace;
}
