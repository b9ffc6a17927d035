/* What the program remembers between runs. */
#pragma once

#include <gio/gio.h>

/* Lasts as long as the program. */
GSettings *sl_settings (void);

/* The recent traces, newest first, as "aaay": each is a list of paths. */
GVariant *sl_recent_get (void);
void sl_recent_add (const char *const *paths);
void sl_recent_remove (const char *const *paths);
