/* Runs a fuzz target once on each file of the folders that are given. */
#include <glib.h>

#include "fuzz.h"

static uint32_t
replay_folder (const char *folder)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  uint32_t count = 0;

  g_assert_nonnull (files);
  for (const char *name; (name = g_dir_read_name (files)); count++)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL), *bytes = NULL;
      gsize size = 0;

      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        continue;
      g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
      LLVMFuzzerTestOneInput ((const uint8_t *) bytes, size);
    }
  return count;
}

int
main (int argc, char **argv)
{
  for (int32_t i = 1; i < argc; i++)
    g_assert_cmpuint (replay_folder (argv[i]), >, 0);
  return 0;
}
