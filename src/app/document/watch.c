#include "app/document/watch.h"

#include "app/document/stamp.h"

enum
{
  /* Each costs the main thread some time, and a build rewrites its traces together. */
  MAX_MONITORS = 64,
};

struct SlWatch
{
  GHashTable *monitors; /* by path */
  SlWatchFunc changed;
  gpointer data;
};

static gboolean
is_new_content (GFileMonitorEvent event)
{
  return event == G_FILE_MONITOR_EVENT_CHANGED || event == G_FILE_MONITOR_EVENT_CREATED;
}

static void
on_file_event (SlWatch *watch, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (is_new_content (event))
    watch->changed (watch->data);
}

static void
on_folder_event (SlWatch *watch, GFile *file, GFile *other, GFileMonitorEvent event)
{
  g_autofree char *name = g_file_get_basename (file);

  if (sl_is_trace_name (name))
    on_file_event (watch, file, other, event);
}

static void
stop_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
add_path (SlWatch *watch, const char *path)
{
  if (g_hash_table_size (watch->monitors) == MAX_MONITORS || g_hash_table_contains (watch->monitors, path))
    return;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileMonitor *monitor = g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (!monitor)
    return;
  g_signal_connect_swapped (
      monitor, "changed", G_CALLBACK (g_file_test (path, G_FILE_TEST_IS_DIR) ? on_folder_event : on_file_event), watch);
  g_hash_table_insert (watch->monitors, g_strdup (path), monitor);
}

SlWatch *
sl_watch_new (const char *const *paths, SlWatchFunc changed, gpointer data)
{
  SlWatch *watch = g_new (SlWatch, 1);

  *watch = (SlWatch){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, stop_monitor), changed, data };
  for (; *paths; paths++)
    add_path (watch, *paths);
  return watch;
}

void
sl_watch_add_subfolders (SlWatch *watch, const SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->disk_files.len; i++)
    {
      const char *path = trace->disk_files.items[i].path;
      g_autofree char *folder = g_path_get_dirname (path);

      if (!g_hash_table_contains (watch->monitors, path))
        add_path (watch, folder);
    }
}

void
sl_watch_free (SlWatch *watch)
{
  g_hash_table_unref (watch->monitors);
  g_free (watch);
}
