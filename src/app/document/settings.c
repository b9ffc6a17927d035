#include "app/document/settings.h"

#include "config.h"

enum
{
  MAX_RECENT = 10,
};

/* From the program's own folder: the build tree's schemas, then those of its prefix, wherever that is. */
static const char *const schema_folders[] = { "../data", "../share/glib-2.0/schemas" };

static GSettings *
open_settings (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *program_folder = g_path_get_dirname (program ? program : ".");

  for (size_t i = 0; i < G_N_ELEMENTS (schema_folders); i++)
    {
      g_autofree char *folder = g_build_filename (program_folder, schema_folders[i], NULL);
      g_autoptr (GSettingsSchemaSource) source = g_settings_schema_source_new_from_directory (folder, NULL, TRUE, NULL);
      g_autoptr (GSettingsSchema) schema = source ? g_settings_schema_source_lookup (source, SL_APP_ID, FALSE) : NULL;

      if (schema)
        return g_settings_new_full (schema, NULL, NULL);
    }
  return g_settings_new (SL_APP_ID);
}

GSettings *
sl_settings (void)
{
  static GSettings *settings;

  if (!settings)
    settings = open_settings ();
  return settings;
}

GVariant *
sl_recent_get (void)
{
  return g_settings_get_value (sl_settings (), "recent");
}

static void
rewrite_recent (const char *const *paths, gboolean put_first)
{
  g_autoptr (GVariant) entry = g_variant_ref_sink (g_variant_new_bytestring_array (paths, -1));
  g_autoptr (GVariant) old = sl_recent_get ();
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aaay"));
  size_t n_entries = put_first;

  if (put_first)
    g_variant_builder_add_value (&list, entry);
  for (size_t i = 0; i < g_variant_n_children (old); i++)
    {
      g_autoptr (GVariant) other = g_variant_get_child_value (old, i);

      if (!g_variant_equal (other, entry) && n_entries++ < MAX_RECENT)
        g_variant_builder_add_value (&list, other);
    }
  g_settings_set_value (sl_settings (), "recent", g_variant_builder_end (&list));
}

void
sl_recent_add (const char *const *paths)
{
  rewrite_recent (paths, TRUE);
}

void
sl_recent_remove (const char *const *paths)
{
  rewrite_recent (paths, FALSE);
}
