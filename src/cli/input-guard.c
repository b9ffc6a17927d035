#include "cli/input-guard.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "load/load.h"

static gboolean
is_same (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static gboolean
is_within (const char *path, const struct stat *folder)
{
  g_autofree char *above = realpath (path, NULL);
  struct stat found;

  for (char *slash; above && (slash = strrchr (above, '/'));)
    {
      *slash = '\0';
      if (stat (*above ? above : "/", &found) == 0 && is_same (&found, folder))
        return TRUE;
    }
  return FALSE;
}

/* A folder's other files are no input, so a picture in it can be written again. */
static gboolean
is_trace (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) trace = sl_load ((const char *const[]){ path, NULL }, NULL, &error);

  return trace || !g_error_matches (error, SL_ERROR, SL_ERROR_NOT_A_TRACE);
}

static gboolean
reads (const char *input, const char *output, const struct stat *written)
{
  struct stat read;

  if ((g_str_equal (input, "-") ? fstat (STDIN_FILENO, &read) : stat (input, &read)) != 0)
    return FALSE;
  if (S_ISDIR (read.st_mode))
    return output && is_within (output, &read) && is_trace (output);
  return is_same (&read, written);
}

gboolean
sl_guard_inputs (const GPtrArray *inputs, const char *output, GError **error)
{
  struct stat written;

  if ((output ? stat (output, &written) : fstat (STDOUT_FILENO, &written)) != 0 || !S_ISREG (written.st_mode))
    return TRUE;
  for (guint i = 0; i < inputs->len; i++)
    if (reads (inputs->pdata[i], output, &written))
      {
        g_autofree char *name = g_filename_display_name (output ? output : inputs->pdata[i]);
        g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("%s: this is an input, and is not overwritten"), name);
        return FALSE;
      }
  return TRUE;
}
