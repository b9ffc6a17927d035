#include "query/source/location.h"

#include <gio/gio.h>

#include "model/args.h"

enum
{
  MAX_LOCATION = 4096, /* bytes; no path is longer */
};

static const struct
{
  const char *file[3], *line[3];
} argument_pairs[] = {
  { { ".file" }, { ".line" } },                    /* tracing-chrome */
  { { "file" }, { "line" } },                      /* the Ruby recorder */
  { { "filename" }, { "lineno" } },                /* Python */
  { { "src_file" }, { "src_line" } },              /* Chromium */
  { { "url" }, { "line" } },                       /* JavaScript's samples */
  { { "data", "url" }, { "data", "lineNumber" } }, /* DevTools */
};

static char *
argument_text (const SlTrace *trace, uint32_t args, const char *const *path)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;

  if (!sl_args_lookup (trace, args, path, &value) || value.type > SL_VALUE_NUMBER)
    return NULL;

  SlText text = sl_value_text (&value, scratch);
  return text.length > 0 && text.length <= MAX_LOCATION ? g_strndup (text.bytes, text.length) : NULL;
}

char *
sl_location_from_arguments (const SlTrace *trace, uint32_t args)
{
  for (size_t i = 0; i < G_N_ELEMENTS (argument_pairs); i++)
    {
      g_autofree char *file = argument_text (trace, args, argument_pairs[i].file);
      g_autofree char *line = argument_text (trace, args, argument_pairs[i].line);

      if (file && line && g_ascii_string_to_unsigned (line, 10, 0, G_MAXUINT32, NULL, NULL))
        return g_strconcat (file, ":", line, NULL);
    }
  return NULL;
}

char *
sl_location_from_text (SlText text)
{
  if (text.length == 0 || text.length > MAX_LOCATION)
    return NULL;

  /* A word that ends with a suffix and a line, as in "f (src/a.py:12)"; or a whole absolute path. */
  g_autoptr (GRegex) pattern
      = g_regex_new ("(?<![^\\s<(\\[\"'])(?:file://)?[^\\s<>()\\[\\]\"':]+\\.[A-Za-z][\\w+]*:\\d+"
                     "|^/[^\\n:]*[^/\\n:](?::\\d+)?(?=(?::\\d+)?$)",
                     0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match_full (pattern, text.bytes, (gssize) text.length, 0, 0, &match, NULL))
    return NULL;
  return g_match_info_fetch (match, 0);
}

char *
sl_location_of_span (const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);
  const char *name = sl_trace_name (trace, span)->name;
  g_autoptr (GString) scratch = g_string_new (NULL);
  char *location = sl_location_from_arguments (trace, span.args);
  SlValue detail;

  if (!location && sl_trace_row (trace, ref)->kind == SL_KIND_SAMPLE)
    location = argument_text (trace, span.args, (const char *const[]){ "file", NULL });
  if (!location && sl_args_detail (trace, span.args, name, &detail))
    location = sl_location_from_text (sl_value_text (&detail, scratch));
  return location ? location : sl_location_from_text (sl_text (name));
}

char *
sl_location_split (const char *location, uint32_t *line)
{
  const char *colon = strrchr (location, ':');
  guint64 number = 0;
  gboolean has_line = colon && g_ascii_string_to_unsigned (colon + 1, 10, 0, UINT32_MAX, &number, NULL);

  *line = (uint32_t) number;
  return has_line ? g_strndup (location, (size_t) (colon - location)) : g_strdup (location);
}

static char *
find_from (const char *start, const char *path)
{
  g_autoptr (GFile) folder = g_file_new_for_path (start);

  while (folder)
    {
      g_autoptr (GFile) file = g_file_resolve_relative_path (folder, path);
      g_autoptr (GFile) parent = g_file_get_parent (folder);

      if (g_file_test (g_file_peek_path (file), G_FILE_TEST_IS_REGULAR))
        return g_file_get_path (file);
      g_set_object (&folder, parent);
    }
  return NULL;
}

static char *
find_near (const char *path, const char *trace_path)
{
  g_autofree char *local = g_filename_from_uri (path, NULL, NULL);
  char *found = find_from (trace_path, local ? local : path);

  return found ? found : find_from (".", local ? local : path);
}

char *
sl_source_file_find (const char *path, const char *trace_path, const char *const *mappings)
{
  for (; mappings && *mappings; mappings++)
    {
      size_t length = strcspn (*mappings, "=");
      g_autofree char *mapped = (*mappings)[length] && strncmp (path, *mappings, length) == 0
                                    ? g_build_filename (*mappings + length + 1, path + length, NULL)
                                    : NULL;
      char *found = mapped ? find_near (mapped, trace_path) : NULL;

      if (found)
        return found;
    }
  return find_near (path, trace_path);
}
