#include "app/application.h"

#include <glib/gi18n-lib.h>

#include "app/document/runner.h"
#include "app/document/settings.h"
#include "app/widgets/dialog.h"
#include "app/widgets/files.h"
#include "app/window/window.h"
#include "base/budget.h"
#include "base/memory.h"
#include "config.h"
#include "model/format.h"
#include "query/scope/pick.h"
#include "query/view/view-file.h"

struct _SlApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (SlApplication, sl_application, ADW_TYPE_APPLICATION)

enum
{
  CARRY_ON = -1,
  /* GTK and its threads take about half of this. */
  LEAST_BUDGET = 256 << 20,
};

static const GOptionEntry option_table[] = {
  { "view", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Apply a built-in or saved view, or a view file"),
    N_ ("NAME|FILE") },
  { "memory", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Allocate at most this much, such as 4G, and keep the rest on disk"),
    N_ ("SIZE") },
  { "from", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Load nothing that is before this time, such as 1.5ms"), N_ ("TIME") },
  { "to", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Load nothing that is after this time"), N_ ("TIME") },
  { "min-duration", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Merge shorter spans than this while loading"), N_ ("TIME") },
  { "select", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Open at this span: a filter, a time after @, or both"),
    N_ ("SPAN") },
  { "follow", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Keep up with a file, a folder or a pipe as it grows") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version") },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE|FOLDER…]") },
  { NULL },
};

static const struct
{
  const char *action, *keys[3];
} shortcut_table[] = {
  { "app.quit", { "<Control>q" } },
  { "app.new-window", { "<Control>n" } },
  { "window.close", { "<Control>w" } },
  { "win.open", { "<Control>o" } },
  { "win.open-folder", { "<Control><Shift>o" } },
  { "win.reload", { "<Control>r", "F5" } },
  { "win.compare", { "<Control>d" } },
  { "win.export", { "<Control>e" } },
  { "win.save-selection", { "<Control><Shift>s" } },
  { "win.copy-command", { "<Control><Shift>c" } },
  { "win.search", { "<Control>f" } },
  { "win.next-match", { "<Control>g" } },
  { "win.previous-match", { "<Control><Shift>g" } },
  { "win.find-track", { "<Control>t" } },
  { "win.show-facts", { "<Control>i" } },
  { "win.palette", { "<Control><Shift>p" } },
  { "win.shortcuts", { "<Control>question" } },
  { "win.pane::details", { "<Alt>1" } },
  { "win.pane::summary", { "<Alt>2" } },
  { "win.pane::flamegraph", { "<Alt>3" } },
  { "win.pane::spans", { "<Alt>4" } },
  { "win.pane::gaps", { "<Alt>5" } },
  { "win.pane::counters", { "<Alt>6" } },
  { "win.pane::report", { "<Alt>7" } },
  { "win.pane::compare", { "<Alt>8" } },
  { "win.pane::calltree", { "<Alt>0" } },
  { "win.pane::source", { "<Control>u" } },
  { "win.pane::sql", { "<Control>l" } },
  { "win.pane::notes", { "<Alt>9" } },
};

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (data));

  for (GList *link = windows; link; link = link->next)
    gtk_window_destroy (link->data);
}

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_window_present (GTK_WINDOW (sl_window_new (data)));
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GtkWindow *parent = gtk_application_get_active_window (data);

  if (sl_dialog_raise (parent, ADW_TYPE_ABOUT_WINDOW))
    return;
  adw_show_about_window (parent, "application-name", "Spanlane", "application-icon", SL_APP_ID, "version", SL_VERSION,
                         "license-type", GTK_LICENSE_MIT_X11, "comments",
                         _ ("See where a program or a build spends its time"), NULL);
}

static const GActionEntry action_table[] = {
  { "quit", quit },
  { "new-window", new_window },
  { "about", show_about },
};

static void
apply_style (GSettings *settings)
{
  /* The schema's values are those of AdwColorScheme. */
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), g_settings_get_enum (settings, "style"));
}

static void
load_style_sheet (const char *path)
{
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  gtk_css_provider_load_from_resource (provider, path);
  gtk_style_context_add_provider_for_display (gdk_display_get_default (), GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void
load_style_sheets (const char *top_folder)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (folders, g_strconcat (top_folder, "/", NULL));
  for (guint i = 0; i < folders->len; i++)
    {
      g_auto (GStrv) names = g_resources_enumerate_children (folders->pdata[i], 0, NULL);

      for (char **name = names; name && *name; name++)
        {
          g_autofree char *path = g_strconcat (folders->pdata[i], *name, NULL);

          if (g_str_has_suffix (path, ".css"))
            load_style_sheet (path);
          else if (g_str_has_suffix (path, "/"))
            g_ptr_array_add (folders, g_steal_pointer (&path));
        }
    }
}

static void
sl_application_startup (GApplication *application)
{
  /* GTK's cairo renderer allocates a surface of the window's size for every frame. With this much to spare in the heap,
   * that is memory in use rather than 2,000 fresh pages, which take longer to fault in than the frame takes to draw. */
  sl_memory_keep_spare (48 << 20);
  /* A load starts before the first frame, and so before the fonts, the surfaces and the stacks of their threads. */
  sl_memory_keep_from_blocks (128 << 20);
  G_APPLICATION_CLASS (sl_application_parent_class)->startup (application);

  g_autoptr (GAction) style = g_settings_create_action (sl_settings (), "style");
  g_action_map_add_action (G_ACTION_MAP (application), style);
  g_action_map_add_action_entries (G_ACTION_MAP (application), action_table, G_N_ELEMENTS (action_table), application);
  for (size_t i = 0; i < G_N_ELEMENTS (shortcut_table); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), shortcut_table[i].action,
                                           shortcut_table[i].keys);

  g_signal_connect (sl_settings (), "changed::style", G_CALLBACK (apply_style), NULL);
  apply_style (sl_settings ());
  load_style_sheets (g_application_get_resource_base_path (application));
  gtk_window_set_default_icon_name (SL_APP_ID);
}

static void
sl_application_shutdown (GApplication *application)
{
  sl_runner_drain ();
  G_APPLICATION_CLASS (sl_application_parent_class)->shutdown (application);
}

/* A running program cannot read this one's standard input, or what a shell's <(…) stands for. */
static gboolean
only_this_process_can_read (const char *const *arguments)
{
  for (; arguments && *arguments; arguments++)
    if (g_str_equal (*arguments, "-") || g_str_has_prefix (*arguments, "/dev/")
        || g_str_has_prefix (*arguments, "/proc/self/"))
      return TRUE;
  return FALSE;
}

/* The view is read here, so that a mistake is reported to whoever made it, and passed on as JSON. */
static int
resolve_view (GVariantDict *options)
{
  g_autoptr (GError) error = NULL;
  const char *name;

  if (!g_variant_dict_lookup (options, "view", "^&ay", &name))
    return CARRY_ON;

  g_autoptr (SlView) view = sl_view_find (name, &error);
  if (!view)
    {
      g_printerr ("spanlane: %s\n", error->message);
      return EXIT_FAILURE;
    }

  g_autofree char *json = sl_view_to_json (view);
  g_variant_dict_insert (options, "view-json", "s", json);
  return CARRY_ON;
}

static gboolean
set_budget (const char *size)
{
  g_autoptr (GError) error = NULL;
  uint64_t bytes;

  if (!sl_budget_parse (size, LEAST_BUDGET, &bytes, &error))
    {
      g_printerr ("spanlane: %s\n", error->message);
      return FALSE;
    }
  sl_memory_set_budget (bytes);
  return TRUE;
}

static gboolean
read_excerpt (GVariantDict *options, SlExcerpt *excerpt)
{
  const char *from = NULL, *to = NULL, *shortest = NULL;
  g_autoptr (GError) error = NULL;

  g_variant_dict_lookup (options, "from", "&s", &from);
  g_variant_dict_lookup (options, "to", "&s", &to);
  g_variant_dict_lookup (options, "min-duration", "&s", &shortest);
  *excerpt = SL_WHOLE_TRACE;
  if (!sl_parse_excerpt (excerpt, from, to, shortest, &error))
    g_printerr ("spanlane: %s\n", error->message);
  return !error;
}

static gboolean
check_selection (GVariantDict *options)
{
  g_autoptr (GError) error = NULL;
  const char *text;

  if (g_variant_dict_lookup (options, "select", "^&ay", &text) && !sl_span_check_text (text, &error))
    g_printerr ("spanlane: --select: %s\n", error->message);
  return !error;
}

static int
sl_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  g_autofree const char **arguments = NULL;
  const char *budget = NULL;
  SlExcerpt excerpt;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("spanlane %s\n", SL_VERSION);
      return EXIT_SUCCESS;
    }
  if ((g_variant_dict_lookup (options, "memory", "&s", &budget) && !set_budget (budget))
      || !read_excerpt (options, &excerpt) || !check_selection (options))
    return EXIT_FAILURE;
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments);
  /* A budget is a whole process's, so it gets a process of its own. */
  if (budget || only_this_process_can_read (arguments))
    g_application_set_flags (application, g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
  return resolve_view (options);
}

static void
open_paths (GApplication *application, const char *const *paths, const SlView *view, const char *selection,
            SlExcerpt excerpt, gboolean follow)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (application));
  gboolean reuse = *paths && SL_IS_WINDOW (active) && sl_window_is_vacant (SL_WINDOW (active));
  SlWindow *window = reuse ? SL_WINDOW (active) : sl_window_new (GTK_APPLICATION (application));

  sl_window_set_first_view (window, view);
  sl_window_set_first_selection (window, selection);
  sl_window_set_excerpt (window, excerpt);
  if (follow)
    sl_window_set_following (window, TRUE);
  if (*paths)
    sl_window_open (window, paths);
  gtk_window_present (GTK_WINDOW (window));
}

static int
sl_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  GVariantDict *options = g_application_command_line_get_options_dict (command_line);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree const char **arguments = NULL;
  g_autoptr (SlView) view = NULL;
  const char *json, *selection = NULL;
  SlExcerpt excerpt;

  if (!read_excerpt (options, &excerpt))
    return EXIT_FAILURE;
  if (g_variant_dict_lookup (options, "view-json", "&s", &json))
    view = sl_view_from_json (json, strlen (json), NULL);
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments);
  for (const char **argument = arguments; argument && *argument; argument++)
    {
      g_autoptr (GFile) file = g_application_command_line_create_file_for_arg (command_line, *argument);
      g_autofree char *path = g_str_equal (*argument, "-") ? g_strdup ("-") : sl_file_path (file);

      g_strv_builder_add (builder, path);
    }

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  g_variant_dict_lookup (options, "select", "^&ay", &selection);
  open_paths (application, (const char *const *) paths, view, selection, excerpt,
              g_variant_dict_contains (options, "follow"));
  return EXIT_SUCCESS;
}

static void
sl_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  g_auto (GStrv) paths = g_new0 (char *, n_files + 1);

  for (int i = 0; i < n_files; i++)
    paths[i] = sl_file_path (files[i]);
  open_paths (application, (const char *const *) paths, NULL, NULL, SL_WHOLE_TRACE, FALSE);
}

static void
sl_application_activate (GApplication *application)
{
  new_window (NULL, NULL, application);
}

static void
sl_application_class_init (SlApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = sl_application_startup;
  application_class->shutdown = sl_application_shutdown;
  application_class->handle_local_options = sl_application_handle_local_options;
  application_class->command_line = sl_application_command_line;
  application_class->open = sl_application_open;
  application_class->activate = sl_application_activate;
}

static void
sl_application_init (SlApplication *self)
{
  g_set_application_name ("Spanlane");
  g_application_add_main_option_entries (G_APPLICATION (self), option_table);
  g_application_set_option_context_summary (
      G_APPLICATION (self), _ ("Shows Chrome trace JSON, Perfetto traces and rustc’s .mm_profdata. Several files, or "
                               "a folder, open as one trace, and “-” reads standard input."));
}

GApplication *
sl_application_new (void)
{
  return g_object_new (SL_TYPE_APPLICATION, "application-id", SL_APP_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_HANDLES_OPEN, NULL);
}
