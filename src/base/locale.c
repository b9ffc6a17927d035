#include "base/locale.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

#include "config.h"

void
sl_locale_init (void)
{
  const char *uninstalled = g_getenv ("SPANLANE_LOCALEDIR");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, uninstalled ? uninstalled : SL_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
