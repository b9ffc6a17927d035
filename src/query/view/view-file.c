#include "query/view/view-file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "base/error.h"

#define BUILT_IN "/io/github/spanlane/Spanlane/views/"
#define ENDING ".json"

static char *
name_of_file (const char *path)
{
  g_autofree char *stem = g_path_get_basename (path);

  if (g_str_has_suffix (stem, ENDING))
    stem[strlen (stem) - strlen (ENDING)] = '\0';

  g_autofree char *unescaped = g_uri_unescape_string (stem, NULL);
  return g_utf8_make_valid (unescaped ? unescaped : stem, -1);
}

SlView *
sl_view_load (const char *path, GError **error)
{
  size_t length;
  g_autofree char *text = sl_stored_read (path, _ ("this is not a view: it is too large"), &length, error);
  SlView *view = text ? sl_view_from_json (text, length, error) : NULL;

  if (text && !view)
    sl_stored_name_in_error (error, path);
  else if (view && !view->name)
    view->name = name_of_file (path);
  return view;
}

static gboolean
write_view (const SlView *view, const char *path, GError **error)
{
  g_autofree char *json = sl_view_to_json (view);
  g_autoptr (SlView) readable = sl_view_from_json (json, strlen (json), error);
  return readable && sl_stored_write (path, json, error);
}

static char *
saved_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "spanlane", "views", NULL);
}

static void
free_entry (gpointer data)
{
  SlViewEntry *entry = data;

  g_free (entry->name);
  g_free (entry->path);
  sl_view_free (entry->view);
  g_free (entry->problem);
  g_free (entry);
}

static int
compare_entries (gconstpointer one, gconstpointer other)
{
  const SlViewEntry *a = *(SlViewEntry *const *) one, *b = *(SlViewEntry *const *) other;

  return !a->path != !b->path ? !b->path - !a->path : strcmp (a->name, b->name);
}

static void
list_built_in (GPtrArray *entries)
{
  g_auto (GStrv) files = g_resources_enumerate_children (BUILT_IN, 0, NULL);

  for (GStrv file = files; *file; file++)
    {
      g_autofree char *resource = g_strconcat (BUILT_IN, *file, NULL);
      g_autoptr (GBytes) json = g_resources_lookup_data (resource, 0, NULL);
      SlViewEntry *entry = g_new0 (SlViewEntry, 1);

      entry->name = name_of_file (*file);
      entry->view = sl_view_from_json (g_bytes_get_data (json, NULL), g_bytes_get_size (json), NULL);
      g_ptr_array_add (entries, entry);
    }
}

static SlViewEntry *
saved_entry (const char *path)
{
  g_autoptr (GError) error = NULL;
  SlViewEntry *entry = g_new0 (SlViewEntry, 1);

  entry->name = name_of_file (path);
  entry->path = g_strdup (path);
  entry->view = sl_view_load (path, &error);
  entry->problem = error ? g_strdup (error->message) : NULL;
  return entry;
}

GPtrArray *
sl_view_list (void)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func (free_entry);
  g_autofree char *folder = saved_folder ();
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);

  list_built_in (entries);
  for (const char *file; files && (file = g_dir_read_name (files));)
    {
      g_autofree char *path = g_build_filename (folder, file, NULL);

      if (g_str_has_suffix (file, ENDING) && g_file_test (path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (entries, saved_entry (path));
    }
  g_ptr_array_sort (entries, compare_entries);
  return entries;
}

/* Saved views come last in the list, and win. */
static SlViewEntry *
find_entry (GPtrArray *entries, const char *name)
{
  for (guint i = entries->len; i-- > 0;)
    if (g_str_equal (((SlViewEntry *) entries->pdata[i])->name, name))
      return entries->pdata[i];
  return NULL;
}

SlView *
sl_view_find (const char *name_or_path, GError **error)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();
  SlViewEntry *entry = find_entry (entries, name_or_path);

  if (entry && entry->problem)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT, entry->problem);
  if (entry)
    return g_steal_pointer (&entry->view);
  if (g_file_test (name_or_path, G_FILE_TEST_EXISTS))
    return sl_view_load (name_or_path, error);
  if (name_or_path[0] == '{')
    return sl_view_from_json (name_or_path, strlen (name_or_path), error);
  g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT, _ ("there is no such view or file"));
  sl_stored_name_in_error (error, name_or_path);
  return NULL;
}

char *
sl_view_find_file (const char *name_or_path)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();
  const SlViewEntry *entry = find_entry (entries, name_or_path);

  if (entry)
    return g_strdup (entry->path);
  return g_file_test (name_or_path, G_FILE_TEST_EXISTS) ? g_strdup (name_or_path) : NULL;
}

gboolean
sl_view_save (const SlView *view, GError **error)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();
  const SlViewEntry *old = view->name ? find_entry (entries, view->name) : NULL;

  if (!view->name || (old && old->problem))
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT, old ? old->problem : _ ("a saved view needs a name"));
      return FALSE;
    }

  g_autofree char *folder = saved_folder ();
  g_autofree char *stem = g_uri_escape_string (view->name, " ,'()+&", TRUE);
  g_autofree char *path = g_strconcat (folder, G_DIR_SEPARATOR_S, stem, ENDING, NULL);

  return write_view (view, old && old->path ? old->path : path, error);
}

char *
sl_view_import (const char *path, GError **error)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();
  g_autoptr (SlView) view = sl_view_load (path, error);
  g_autofree char *stem = view ? g_strdup (view->name) : NULL;

  if (!view)
    return NULL;
  for (uint32_t number = 2; find_entry (entries, view->name); number++)
    {
      g_free (view->name);
      view->name = g_strdup_printf ("%s %u", stem, number);
    }
  return sl_view_save (view, error) ? g_strdup (view->name) : NULL;
}

gboolean
sl_view_delete (const char *name, GError **error)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();
  const SlViewEntry *entry = find_entry (entries, name);

  if (entry && entry->path)
    return g_unlink (entry->path) == 0 || sl_stored_fail_with_errno (entry->path, error);
  g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("there is no saved view “%s”"), name);
  return FALSE;
}
