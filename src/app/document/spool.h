/* Copies a pipe into a file that has no name, so that it can be loaded again as it grows. Main thread only. */
#pragma once

#include <gio/gio.h>

typedef struct SlSpool SlSpool;
typedef void (*SlSpoolFunc) (gpointer data);

/* "-" is standard input. `changed` is called after more has come, and when the pipe has ended. */
SlSpool *sl_spool_new (const char *path, SlSpoolFunc changed, gpointer data, GError **error);
void sl_spool_free (SlSpool *spool);

/* Where this process can open the copy. */
const char *sl_spool_get_path (const SlSpool *spool);

/* Once this is TRUE the copy does not change. */
gboolean sl_spool_has_ended (const SlSpool *spool);

/* Why it ended before the pipe did, or NULL. */
const GError *sl_spool_get_error (const SlSpool *spool);
