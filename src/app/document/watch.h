/* Notices when the files or folders of a trace change on disk. */
#pragma once

#include "model/trace.h"

typedef struct SlWatch SlWatch;
typedef void (*SlWatchFunc) (gpointer data);

/* `paths` ends with NULL. `changed` may be called many times for one change. */
SlWatch *sl_watch_new (const char *const *paths, SlWatchFunc changed, gpointer data);

/* A folder's subfolders are watched once it is known which have traces. */
void sl_watch_add_subfolders (SlWatch *watch, const SlTrace *trace);

/* For following: watches just these folders besides, and in them also new subfolders and what is removed. TRUE if any
 * is new, since what happened there until now has been missed. With no folders it ends that. */
gboolean sl_watch_follow_folders (SlWatch *watch, const char *const *folders);

void sl_watch_free (SlWatch *watch);
