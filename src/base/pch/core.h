/* Precompiled for everything below the window. Each file still includes what it uses. */
#include <gio/gio.h>
