#include "formats/ninja/manifest.h"

#include <glib/gi18n-lib.h>

#include "formats/ninja/words.h"

enum
{
  MAX_DEPTH = 64,
  MAX_READS_OF_FILE = 10000, /* one with rules may be included by every folder */
  MAX_READS = 1000000,
};

/* A file that is being read. */
typedef struct
{
  GBytes *bytes;
  const char *at;
  uint32_t path;
  SlNinjaScope own, *scope; /* an included file has the scope of the one around it */
} File;

typedef struct
{
  SlSink *sink;
  SlInterner *paths;
  SlNinjaManifest *manifest;
  const char *folder; /* that ninja ran in, from the log's */
  File files[MAX_DEPTH];
  uint32_t depth, n_reads;
  SlByPath reads;
  GString *scratch;
} Reader;

void
sl_ninja_manifest_clear (SlNinjaManifest *manifest)
{
  sl_array_clear (&manifest->edges);
  sl_array_clear (&manifest->inputs);
  sl_array_clear (&manifest->makers);
}

static void
complain (const Reader *reader, const char *format, uint32_t path)
{
  g_autofree char *cause = g_strdup_printf (format, sl_interner_get (reader->paths, path).bytes);

  sl_sink_note (reader->sink, SL_NOTE_BUILD_GRAPH, sl_place_in_file (SL_NO_OFFSET), cause);
}

static gboolean
may_open (Reader *reader, uint32_t path)
{
  uint32_t n_reads = sl_by_path_get (&reader->reads, path) + 1; /* SL_NONE becomes 0 */

  for (uint32_t i = 0; i < reader->depth; i++)
    if (reader->files[i].path == path)
      return FALSE;
  sl_by_path_set (&reader->reads, path, n_reads);
  return reader->depth < MAX_DEPTH && n_reads < MAX_READS_OF_FILE && reader->n_reads++ < MAX_READS;
}

static gboolean
open_file (Reader *reader, uint32_t path, gboolean has_own_scope)
{
  const char *name = sl_interner_get (reader->paths, path).bytes;
  g_autofree char *whole = g_path_is_absolute (name) ? g_strdup (name) : g_build_filename (reader->folder, name, NULL);
  GBytes *bytes = sl_sink_read_beside (reader->sink, whole);
  SlNinjaScope *outer = reader->depth > 0 ? reader->files[reader->depth - 1].scope : NULL;

  if (!bytes)
    return FALSE;

  File *file = &reader->files[reader->depth++];
  const char *text = g_bytes_get_size (bytes) > 0 ? g_bytes_get_data (bytes, NULL) : "";
  *file = (File){ bytes,
                  text + (g_str_has_prefix (text, "\xEF\xBB\xBF") ? 3 : 0),
                  path,
                  { NULL, outer },
                  has_own_scope ? &file->own : outer };
  return TRUE;
}

static void
close_file (Reader *reader)
{
  File *file = &reader->files[--reader->depth];

  g_bytes_unref (file->bytes);
  sl_ninja_scope_clear (&file->own);
}

static void
read_include (Reader *reader, const char *at, const SlNinjaScope *scope, gboolean has_own_scope)
{
  uint32_t path = sl_ninja_add_path (reader->paths, sl_ninja_read_path (&at, scope, reader->scratch));

  if (!may_open (reader, path))
    complain (reader, _ ("%s includes itself, or is included too often"), path);
  else if (!open_file (reader, path, has_own_scope))
    complain (reader, _ ("%s cannot be read"), path);
}

/* SL_NONE at a colon, a bar or the line's end. */
static uint32_t
next_path (const Reader *reader, const char **at, const SlNinjaScope *scope)
{
  const char *start = *at;
  SlText path = sl_ninja_read_path (at, scope, reader->scratch);

  return *at == start ? SL_NONE : sl_ninja_add_path (reader->paths, path);
}

/* Validations come last, after "|@". Nothing waits for them. */
static void
read_inputs (const Reader *reader, const char *at, const SlNinjaScope *scope, SlNinjaEdge *edge)
{
  for (gboolean is_explicit = TRUE;; is_explicit = FALSE)
    {
      for (uint32_t path; (path = next_path (reader, &at, scope)) != SL_NONE; edge->n_inputs++)
        *sl_array_add (&reader->manifest->inputs) = path;
      edge->n_explicit = is_explicit ? edge->n_inputs : edge->n_explicit;
      if (at[0] != '|' || at[1] == '@')
        return;
      at = sl_ninja_skip_space (at + strspn (at, "|"));
    }
}

static gboolean
read_edge (const Reader *reader, const char *at, const SlNinjaScope *scope)
{
  SlNinjaManifest *manifest = reader->manifest;
  SlNinjaEdge edge = { 0, SL_NONE, (uint32_t) manifest->inputs.len };

  for (;; at = sl_ninja_skip_space (at + 1))
    {
      for (uint32_t path; (path = next_path (reader, &at, scope)) != SL_NONE;)
        {
          edge.output = edge.output == SL_NONE ? path : edge.output;
          sl_by_path_set (&manifest->makers, path, (uint32_t) manifest->edges.len);
        }
      if (*at != '|')
        break;
    }

  gboolean is_whole = *at == ':' && edge.output != SL_NONE;
  if (is_whole)
    {
      at = sl_ninja_skip_space (at + 1);
      edge.rule = sl_interner_add (reader->paths, sl_ninja_read_name (&at));
      read_inputs (reader, at, scope, &edge);
    }
  edge.output = edge.output == SL_NONE ? 0 : edge.output;
  *sl_array_add (&manifest->edges) = edge;
  return is_whole;
}

/* Its paths can use the variables that are indented beneath it. */
static gboolean
read_build (const Reader *reader, const char *at, const File *file)
{
  SlNinjaScope scope = { NULL, file->scope };
  gboolean has_variables = memchr (at, '$', (size_t) (file->at - at)) != NULL;

  for (const char *line = file->at; *line == ' '; line = sl_ninja_next_line (line))
    {
      const char *binding = sl_ninja_skip_space (line);

      if (g_str_has_prefix (binding, "dyndep "))
        sl_sink_note (reader->sink, SL_NOTE_BUILD_GRAPH, sl_place_in_file (SL_NO_OFFSET),
                      _ ("what a step needs through a dyndep file is not read"));
      if (has_variables)
        sl_ninja_read_binding (binding, &scope, file->scope);
    }

  gboolean is_whole = read_edge (reader, at, &scope);
  sl_ninja_scope_clear (&scope);
  return is_whole;
}

static gboolean
is_one_of (SlText word, const char *first, const char *second)
{
  return sl_text_equal (word, sl_text (first)) || sl_text_equal (word, sl_text (second));
}

static gboolean
read_statement (Reader *reader, File *file)
{
  const char *line = file->at, *at = line;
  SlText word = sl_ninja_read_name (&at);

  file->at = sl_ninja_next_line (line);
  if (word.length == 0)
    return strchr (" \t#\r\n", *line) != NULL;
  if (*at == '=')
    return sl_ninja_read_binding (line, file->scope, file->scope);
  if (sl_text_equal (word, SL_TEXT ("build")))
    return read_build (reader, at, file);
  if (is_one_of (word, "include", "subninja"))
    read_include (reader, at, file->scope, word.bytes[0] == 's');
  return is_one_of (word, "include", "subninja") || is_one_of (word, "rule", "pool")
         || sl_text_equal (word, SL_TEXT ("default"));
}

/* Gives whether its log would be in another folder than its own. */
static gboolean
read_all (Reader *reader)
{
  gboolean has_builddir = FALSE;

  for (uint64_t n_lines = 1; reader->depth > 0; n_lines++)
    {
      File *file = &reader->files[reader->depth - 1];

      if (*file->at == '\0' || sl_sink_failed (reader->sink) || (n_lines % 4096 == 0 && !sl_sink_check (reader->sink)))
        {
          has_builddir = *sl_ninja_look_up (file->scope, "builddir") != '\0';
          close_file (reader);
        }
      else if (!read_statement (reader, file))
        complain (reader, _ ("%s has a line that cannot be read"), file->path);
    }
  return has_builddir;
}

gboolean
sl_ninja_read_manifest (SlSink *sink, SlInterner *paths, SlNinjaManifest *manifest)
{
  static const char *const folders[] = { ".", "..", "../.." };
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree Reader *reader = g_new0 (Reader, 1);
  gboolean is_found = FALSE;

  for (size_t i = 0; i < G_N_ELEMENTS (folders) && !is_found; i++)
    {
      *reader = (Reader){ sink, paths, manifest, folders[i], .scratch = scratch };
      is_found
          = open_file (reader, sl_interner_add (paths, SL_TEXT ("build.ninja")), TRUE) && (read_all (reader) || i == 0);
      sl_array_clear (&reader->reads);
      if (!is_found)
        sl_ninja_manifest_clear (manifest);
    }
  return is_found;
}
