#include "app/application.h"
#include "base/descriptors.h"
#include "base/locale.h"
#include "base/memory.h"

int
main (int argc, char **argv)
{
  sl_hold_standard_descriptors ();
  sl_memory_init ();
  sl_locale_init ();

  g_autoptr (GApplication) application = sl_application_new ();
  return g_application_run (application, argc, argv);
}
