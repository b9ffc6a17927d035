#include "app/panes/details/source-location.h"

#include <gio/gdesktopappinfo.h>
#include <glib/gi18n-lib.h>
#include <gtk/gtk.h>

#include "app/document/settings.h"
#include "base/error.h"
#include "model/format.h"

/* No standard says how to give an editor a line. The file follows each of these. */
static const struct
{
  const char *option;
  const char *programs[14];
} LINE_OPTIONS[] = {
  { "+",
    { "gnome-text-editor", "gedit", "pluma", "xed", "emacs", "emacsclient", "vim", "gvim", "nvim", "nano", "micro",
      "geany" } },
  { "--line=", { "kate", "kwrite", "mousepad" } },
};

static const char *const TAKES_LINE_AFTER_FILE[]
    = { "code", "codium", "code-oss", "subl", "sublime_text", "zed", NULL };

typedef struct
{
  char *path, *trace_path, *found;
  GStrv mappings;
  uint32_t line;
} Search;

static void
search_free (gpointer data)
{
  g_autofree Search *search = data;

  g_free (search->path);
  g_free (search->trace_path);
  g_free (search->found);
  g_strfreev (search->mappings);
}

static gboolean
search_run (gpointer data, SlJob *job, GError **error)
{
  Search *search = data;

  search->found = sl_source_file_find (search->path, search->trace_path, (const char *const *) search->mappings);
  if (search->found)
    return TRUE;

  g_autofree char *shown = sl_format_line (sl_text (search->path), 200);
  g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("Could not find “%s” on this computer"), shown);
  return FALSE;
}

/* What stands between the program and the file, or NULL if that is not known. It may add the line to `path`. */
static char *
options_for_line (const char *program, uint32_t line, GString *path)
{
  g_autofree char *name = g_path_get_basename (program);

  for (size_t i = 0; i < G_N_ELEMENTS (LINE_OPTIONS); i++)
    if (g_strv_contains (LINE_OPTIONS[i].programs, name))
      return g_strdup_printf ("%s%u", LINE_OPTIONS[i].option, line);
  if (!g_strv_contains (TAKES_LINE_AFTER_FILE, name))
    return NULL;
  g_string_append_printf (path, ":%u", line);
  return g_strdup (g_str_has_prefix (name, "cod") ? "--goto" : "");
}

/* A trace may name any file, so it goes to the text editor and never to the handler of its own type. */
static GAppInfo *
find_editor (uint32_t line, GString *path)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  const char *program = editor && line > 0 ? g_app_info_get_executable (editor) : NULL;
  g_autofree char *options = program ? options_for_line (program, line, path) : NULL;

  if (!options)
    return g_steal_pointer (&editor);

  g_autofree char *quoted = g_shell_quote (program), *command = g_strjoin (" ", quoted, options, NULL);
  gboolean needs_terminal
      = G_IS_DESKTOP_APP_INFO (editor) && g_desktop_app_info_get_boolean (G_DESKTOP_APP_INFO (editor), "Terminal");
  return g_app_info_create_from_commandline (
      command, NULL, needs_terminal ? G_APP_INFO_CREATE_NEEDS_TERMINAL : G_APP_INFO_CREATE_NONE, NULL);
}

static void
search_done (gpointer owner, gpointer data)
{
  const Search *search = data;
  g_autoptr (GString) path = g_string_new (search->found);
  g_autoptr (GAppInfo) editor = find_editor (search->line, path);
  g_autoptr (GdkAppLaunchContext) context = gdk_display_get_app_launch_context (gdk_display_get_default ());
  g_autoptr (GFile) file = g_file_new_for_path (path->str);
  g_autoptr (GError) error = NULL;

  if (!editor)
    sl_document_toast (owner, _ ("No text editor is installed"));
  else if (!g_app_info_launch (editor, &(GList){ .data = file }, G_APP_LAUNCH_CONTEXT (context), &error))
    sl_document_toast (owner, error->message);
}

void
sl_location_open (SlRunner *runner, SlDocument *document, const char *location)
{
  static const SlWork work = { search_run, search_done, search_free };
  Search *search = g_new0 (Search, 1);

  search->path = sl_location_split (location, &search->line);
  search->trace_path = g_strdup (sl_document_get_paths (document)[0]);
  search->mappings = g_settings_get_strv (sl_settings (), "source-paths");
  sl_runner_start (runner, &work, search);
}
