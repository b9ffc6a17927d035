#include "app/widgets/source-style.h"

#include <adwaita.h>

static void
choose_scheme (GtkSourceBuffer *buffer)
{
  const char *scheme = adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita";

  gtk_source_buffer_set_style_scheme (
      buffer, gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (), scheme));
}

void
sl_source_buffer_follow_style (GtkSourceBuffer *buffer)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (choose_scheme), buffer,
                           G_CONNECT_SWAPPED);
  choose_scheme (buffer);
}
