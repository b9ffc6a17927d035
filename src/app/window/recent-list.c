#include "app/window/recent-list.h"

#include <glib/gi18n-lib.h>

#include "app/document/document.h"
#include "app/document/settings.h"
#include "app/widgets/rows.h"

struct _SlRecentList
{
  AdwBin parent_instance;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (SlRecentList, sl_recent_list, ADW_TYPE_BIN)

static char *
folder_for_display (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (folder);
  size_t home_length = strlen (g_get_home_dir ());

  if (g_str_has_prefix (shown, g_get_home_dir ()) && strchr ("/", shown[home_length]))
    return g_strconcat ("~", shown + home_length, NULL);
  return g_steal_pointer (&shown);
}

static GStrv
copy_paths (GtkWidget *row)
{
  return g_strdupv (g_object_get_data (G_OBJECT (row), "paths"));
}

static void
forget_row (GtkWidget *row)
{
  g_auto (GStrv) paths = copy_paths (row);

  sl_recent_remove ((const char *const *) paths);
}

static void
open_row (SlRecentList *self, GtkWidget *row)
{
  g_auto (GStrv) paths = copy_paths (row);

  sl_close_popover_of (row);
  g_signal_emit_by_name (self, "open", paths);
}

static void
add_row (SlRecentList *self, GStrv paths)
{
  g_autofree char *title = sl_paths_title ((const char *const *) paths);
  g_autofree char *folder = folder_for_display (paths[0]);
  GtkWidget *row = sl_row_new (title, folder, TRUE);
  GtkWidget *forget = sl_icon_button_new ("window-close-symbolic", _ ("Remove From List"));

  g_object_set_data_full (G_OBJECT (row), "paths", g_strdupv (paths), (GDestroyNotify) g_strfreev);
  g_signal_connect_swapped (forget, "clicked", G_CALLBACK (forget_row), row);
  sl_row_add_suffix (row, forget);
  gtk_list_box_append (self->list, row);
}

static void
refresh (SlRecentList *self)
{
  g_autoptr (GVariant) recent = sl_recent_get ();

  gtk_widget_set_visible (GTK_WIDGET (self), g_variant_n_children (recent) > 0);
  sl_list_box_clear (self->list);
  for (size_t i = 0; i < g_variant_n_children (recent); i++)
    {
      g_auto (GStrv) paths = NULL;

      g_variant_get_child (recent, i, "^aay", &paths);
      if (paths[0])
        add_row (self, paths);
    }
}

static void
sl_recent_list_class_init (SlRecentListClass *klass)
{
  g_signal_new ("open", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRV);
}

static void
sl_recent_list_init (SlRecentList *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Recent Traces"), -1);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));

  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (open_row), self);
  g_signal_connect_object (sl_settings (), "changed::recent", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
}
