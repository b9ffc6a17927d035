#include "app/watch.h"

#include <gio/gio.h>

enum
{
  /* Each costs the main thread some time, and a build rewrites its traces together. */
  MAX_MONITORS = 64,
};

struct SlWatch
{
  GPtrArray *monitors;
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

/* A build folder is mostly object files. */
static void
on_folder_event (SlWatch *watch, GFile *file, GFile *other, GFileMonitorEvent event)
{
  g_autofree char *name = g_file_get_basename (file);

  if (name[0] != '.' && (strstr (name, ".json") || strstr (name, ".mm_profdata") || strstr (name, ".cpuprofile")))
    on_file_event (watch, file, other, event);
}

static void
stop_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

SlWatch *
sl_watch_new (const char *const *paths, SlWatchFunc changed, gpointer data)
{
  SlWatch *watch = g_new (SlWatch, 1);

  *watch = (SlWatch){ g_ptr_array_new_with_free_func (stop_monitor), changed, data };
  for (; *paths && watch->monitors->len < MAX_MONITORS; paths++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (*paths);
      GFileMonitor *monitor = g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL);
      gboolean is_folder = g_file_test (*paths, G_FILE_TEST_IS_DIR);

      if (!monitor)
        continue;
      g_signal_connect_swapped (monitor, "changed", G_CALLBACK (is_folder ? on_folder_event : on_file_event), watch);
      g_ptr_array_add (watch->monitors, monitor);
    }
  return watch;
}

void
sl_watch_free (SlWatch *watch)
{
  g_ptr_array_unref (watch->monitors);
  g_free (watch);
}
