/* The part of the probe that lists the first window's actions and repeats them, as a held key does. */
#pragma once

#include <gio/gio.h>

void probe_actions_export (GDBusConnection *bus);
