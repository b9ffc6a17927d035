#include "app/document/watch.h"

#include "app/document/stamp.h"

enum
{
  /* Each costs the main thread some time, and a build rewrites its traces together. */
  MAX_MONITORS = 64,
  MAX_FOLLOWED_FOLDERS = 4096,
  /* GIO tells of a file that keeps changing once in this time. */
  RATE_LIMIT_MS = 200,
};

struct SlWatch
{
  GHashTable *monitors, *followed; /* by path */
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

  /* The folder itself may have been removed and made again. */
  if (sl_is_trace_name (name) || g_hash_table_contains (watch->monitors, g_file_peek_path (file)))
    on_file_event (watch, file, other, event);
}

static void
on_followed_event (SlWatch *watch, GFile *file, GFile *other, GFileMonitorEvent event)
{
  g_autofree char *name = g_file_get_basename (file);
  const char *path = g_file_peek_path (file);
  gboolean is_gone = event == G_FILE_MONITOR_EVENT_DELETED;

  /* GIO would poll for a folder that is gone. */
  if ((is_gone && g_hash_table_remove (watch->followed, path))
      || ((is_gone || is_new_content (event)) && sl_is_trace_name (name))
      || (event == G_FILE_MONITOR_EVENT_CREATED && g_file_test (path, G_FILE_TEST_IS_DIR)))
    watch->changed (watch->data);
}

static void
stop_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static GHashTable *
monitors_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, stop_monitor);
}

static gboolean
add_monitor (SlWatch *watch, GHashTable *monitors, const char *path, GCallback handler)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileMonitor *monitor = g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL);

  if (!monitor)
    return FALSE;
  g_file_monitor_set_rate_limit (monitor, RATE_LIMIT_MS);
  g_signal_connect_swapped (monitor, "changed", handler, watch);
  g_hash_table_insert (monitors, g_strdup (path), monitor);
  return TRUE;
}

static void
add_path (SlWatch *watch, const char *path)
{
  if (g_hash_table_size (watch->monitors) < MAX_MONITORS && !g_hash_table_contains (watch->monitors, path))
    add_monitor (watch, watch->monitors, path,
                 G_CALLBACK (g_file_test (path, G_FILE_TEST_IS_DIR) ? on_folder_event : on_file_event));
}

gboolean
sl_watch_follow_folders (SlWatch *watch, const char *const *folders)
{
  g_autoptr (GHashTable) old = g_steal_pointer (&watch->followed);
  gboolean any_is_new = FALSE;
  gpointer path, monitor;

  watch->followed = monitors_new ();
  for (uint32_t i = 0; i < MAX_FOLLOWED_FOLDERS && folders[i]; i++)
    if (g_hash_table_steal_extended (old, folders[i], &path, &monitor))
      g_hash_table_insert (watch->followed, path, monitor);
    else if (!g_hash_table_contains (watch->followed, folders[i]))
      any_is_new |= add_monitor (watch, watch->followed, folders[i], G_CALLBACK (on_followed_event));
  return any_is_new;
}

SlWatch *
sl_watch_new (const char *const *paths, SlWatchFunc changed, gpointer data)
{
  SlWatch *watch = g_new (SlWatch, 1);

  *watch = (SlWatch){ monitors_new (), monitors_new (), changed, data };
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
  g_hash_table_unref (watch->followed);
  g_free (watch);
}
