#include "app/panes/details/source-location.h"

#include <glib/gi18n-lib.h>
#include <gtk/gtk.h>

#include "base/error.h"
#include "model/format.h"

enum
{
  MAX_LOCATION = 4096, /* bytes; no path is longer */
};

static const struct
{
  const char *file[3], *line[3];
} argument_pairs[] = {
  { { ".file" }, { ".line" } },                    /* tracing-chrome */
  { { "file" }, { "line" } },                      /* the Ruby recorder */
  { { "filename" }, { "lineno" } },                /* Python */
  { { "src_file" }, { "src_line" } },              /* Chromium */
  { { "url" }, { "line" } },                       /* JavaScript's samples */
  { { "data", "url" }, { "data", "lineNumber" } }, /* DevTools */
};

static char *
argument_text (const SlTrace *trace, uint32_t args, const char *const *path)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;

  if (!sl_args_lookup (trace, args, path, &value) || value.type > SL_VALUE_NUMBER)
    return NULL;

  SlText text = sl_value_text (&value, scratch);
  return text.length > 0 && text.length <= MAX_LOCATION ? g_strndup (text.bytes, text.length) : NULL;
}

char *
sl_location_from_arguments (const SlTrace *trace, uint32_t args)
{
  for (size_t i = 0; i < G_N_ELEMENTS (argument_pairs); i++)
    {
      g_autofree char *file = argument_text (trace, args, argument_pairs[i].file);
      g_autofree char *line = argument_text (trace, args, argument_pairs[i].line);

      if (file && line && g_ascii_string_to_unsigned (line, 10, 0, G_MAXUINT32, NULL, NULL))
        return g_strconcat (file, ":", line, NULL);
    }
  return NULL;
}

char *
sl_location_from_text (SlText text)
{
  if (text.length == 0 || text.length > MAX_LOCATION)
    return NULL;

  /* A word that ends with a suffix and a line, as in "f (src/a.py:12)"; or a whole absolute path. */
  g_autoptr (GRegex) pattern
      = g_regex_new ("(?<![^\\s<(\\[\"'])(?:file://)?[^\\s<>()\\[\\]\"':]+\\.[A-Za-z][\\w+]*:\\d+"
                     "|^/[^\\n:]*[^/\\n:](?::\\d+)?(?=(?::\\d+)?$)",
                     0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match_full (pattern, text.bytes, (gssize) text.length, 0, 0, &match, NULL))
    return NULL;
  return g_match_info_fetch (match, 0);
}

typedef struct
{
  char *path, *trace_path;
  GFile *found;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;

  g_free (search->path);
  g_free (search->trace_path);
  g_clear_object (&search->found);
  g_free (search);
}

static GFile *
find_from (const char *start, const char *path)
{
  g_autoptr (GFile) folder = g_file_new_for_path (start);

  while (folder)
    {
      g_autoptr (GFile) file = g_file_resolve_relative_path (folder, path);
      g_autoptr (GFile) parent = g_file_get_parent (folder);

      if (g_file_test (g_file_peek_path (file), G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&file);
      g_set_object (&folder, parent);
    }
  return NULL;
}

static gboolean
search_run (gpointer data, SlJob *job, GError **error)
{
  Search *search = data;

  search->found = find_from (search->trace_path, search->path);
  if (!search->found)
    search->found = find_from (".", search->path);
  if (search->found)
    return TRUE;

  g_autofree char *shown = sl_format_line (sl_text (search->path), 200);
  g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("Could not find “%s” on this computer"), shown);
  return FALSE;
}

/* A trace may name any file, so it goes to the text editor and never to the handler of its own type. */
static void
search_done (gpointer owner, gpointer data)
{
  const Search *search = data;
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GdkAppLaunchContext) context = gdk_display_get_app_launch_context (gdk_display_get_default ());
  g_autoptr (GError) error = NULL;
  GList files = { .data = search->found };

  if (!editor)
    sl_document_toast (owner, _ ("No text editor is installed"));
  else if (!g_app_info_launch (editor, &files, G_APP_LAUNCH_CONTEXT (context), &error))
    sl_document_toast (owner, error->message);
}

static char *
path_of (const char *location)
{
  g_autofree char *path = g_strdup (location);
  char *colon = strrchr (path, ':');

  if (colon && g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXUINT64, NULL, NULL))
    *colon = '\0';

  char *local = g_filename_from_uri (path, NULL, NULL);
  return local ? local : g_steal_pointer (&path);
}

void
sl_location_open (SlRunner *runner, SlDocument *document, const char *location)
{
  static const SlWork work = { search_run, search_done, search_free };
  Search *search = g_new0 (Search, 1);

  search->path = path_of (location);
  search->trace_path = g_strdup (sl_document_get_paths (document)[0]);
  sl_runner_start (runner, &work, search);
}
