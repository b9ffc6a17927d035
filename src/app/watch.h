/* Notices when the files or folders of a trace change on disk. */
#pragma once

#include <glib.h>

typedef struct SlWatch SlWatch;
typedef void (*SlWatchFunc) (gpointer data);

/* `paths` ends with NULL. `changed` may be called many times for one change. */
SlWatch *sl_watch_new (const char *const *paths, SlWatchFunc changed, gpointer data);
void sl_watch_free (SlWatch *watch);
