#include "formats/ninja/paths.h"

#include "import/sink.h"

static gboolean
is_plain (SlText path)
{
  for (size_t i = 0; i < path.length; i++)
    if ((int8_t) path.bytes[i] <= 0
        || (path.bytes[i] == '/' && i > 0 && (path.bytes[i - 1] == '.' || path.bytes[i - 1] == '/')))
      return FALSE;
  return TRUE;
}

uint32_t
sl_ninja_add_path (SlInterner *paths, SlText path)
{
  if (is_plain (path))
    return sl_interner_add (paths, path);

  g_autofree char *valid = g_utf8_make_valid (path.bytes, (gssize) path.length);
  g_auto (GStrv) parts = g_strsplit (valid, "/", -1);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  for (GStrv part = parts; *part; part++)
    {
      const char *last = kept->len > 0 ? kept->pdata[kept->len - 1] : "";

      if (g_str_equal (*part, "..") && *last && !g_str_equal (last, ".."))
        g_ptr_array_remove_index (kept, kept->len - 1);
      else if (!g_str_equal (*part, ".") && (**part || part == parts))
        g_ptr_array_add (kept, *part);
    }

  g_autofree char *plain = g_strjoinv ("/", (GStrv) kept->pdata);
  return sl_interner_add (paths, sl_text (plain));
}

uint32_t
sl_by_path_get (const SlByPath *table, uint32_t path)
{
  return path < table->len ? table->items[path] : SL_NONE;
}

void
sl_by_path_set (SlByPath *table, uint32_t path, uint32_t value)
{
  while (table->len <= path)
    *sl_array_add (table) = SL_NONE;
  table->items[path] = value;
}
