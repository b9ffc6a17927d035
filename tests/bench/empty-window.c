/* The yardstick for launching: shows an empty libadwaita window, and prints a line after its first frame. */
#include <adwaita.h>

#include "stopwatch.h"

int
main (void)
{
  g_autoptr (AdwApplication) application = adw_application_new (NULL, G_APPLICATION_NON_UNIQUE);

  g_application_register (G_APPLICATION (application), NULL, NULL);

  GtkWidget *window = adw_application_window_new (GTK_APPLICATION (application));
  gtk_window_set_default_size (GTK_WINDOW (window), 1920, 1000);
  gtk_window_present (GTK_WINDOW (window));
  stopwatch_attach (window);
  stopwatch_draw_frame (window);
  g_print ("shown\n");
  return 0;
}
