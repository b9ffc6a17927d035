#include "producers/clang/include-lines.h"

#include "producers/clang/directives.h"

enum
{
  MOST_FOLDERS_UP = 12,
  MOST_FURTHER_FILES = 100000,
};

typedef struct
{
  gboolean was_sought;
  char *path;         /* on disk, or NULL */
  GArray *directives; /* NULL if it could not be read */
  SL_ARRAY (SlIncludeLine) lines;
} File;

struct SlIncludeLines
{
  const SlInclusions *inclusions;
  SL_ARRAY (File) files; /* the inclusions' under the same ids, and then further ones */
  GHashTable *by_path;   /* from a plain path on disk to its file */
  GPtrArray *folders;    /* that the compiler is seen to search */
  GHashTable *found;     /* from the text in angles to its file, or to 0 */
};

static File *
file_at (SlIncludeLines *lines, uint32_t id)
{
  while (lines->files.len <= id)
    *sl_array_add (&lines->files) = (File){ 0 };
  return &lines->files.items[id];
}

/* A relative path is from where the compiler ran, which is at or above its trace's folder, or else here. */
static char *
locate (const char *path, const char *trace_path)
{
  g_autofree char *folder = g_canonicalize_filename (trace_path ? trace_path : "-", NULL);

  for (uint32_t i = 0; i < (g_path_is_absolute (path) ? 1 : MOST_FOLDERS_UP); i++)
    {
      *strrchr (folder, '/') = '\0';

      g_autofree char *whole = g_canonicalize_filename (path, *folder ? folder : "/");
      if (g_file_test (whole, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&whole);
      if (!*folder)
        break;
    }
  return NULL;
}

/* Takes `path`, which may be NULL. */
static void
read_file (SlIncludeLines *lines, uint32_t id, char *path)
{
  *file_at (lines, id) = (File){ TRUE, path, path ? sl_read_directives (path) : NULL };
  if (path && !g_hash_table_contains (lines->by_path, path))
    g_hash_table_insert (lines->by_path, path, GUINT_TO_POINTER (id));
}

static void
read_unit (SlIncludeLines *lines, const SlUnit *unit)
{
  const SlTrace *trace = lines->inclusions->trace;
  const char *trace_path = trace->files.items[trace->tracks.items[unit->process].file].path;
  g_autofree char *source = sl_clang_find_source (trace, unit->process);

  if (!file_at (lines, unit->name)->was_sought)
    read_file (lines, unit->name, source ? locate (source, trace_path) : NULL);
  for (uint32_t i = unit->first; i < unit->end; i++)
    {
      uint32_t header = lines->inclusions->all.items[i].header;

      if (!file_at (lines, header)->was_sought)
        read_file (lines, header, locate (sl_interner_get (lines->inclusions->files, header).bytes, trace_path));
    }
}

/* A line that led to a header shows a folder that the compiler searches. */
static void
learn_folder (SlIncludeLines *lines, const File *includer, const char *header)
{
  for (guint i = 0; includer->directives && header && i < includer->directives->len; i++)
    {
      const SlDirective *directive = &g_array_index (includer->directives, SlDirective, i);
      size_t length = strlen (header) - strlen (directive->text);

      if (!g_str_has_suffix (header, directive->text) || length == 0 || header[length - 1] != '/')
        continue;

      gboolean is_beside = directive->is_quoted && strncmp (includer->path, header, length) == 0
                           && !strchr (includer->path + length, '/');
      g_autofree char *folder = g_strndup (header, length);
      if (!is_beside && !g_ptr_array_find_with_equal_func (lines->folders, folder, g_str_equal, NULL))
        g_ptr_array_add (lines->folders, g_steal_pointer (&folder));
      return;
    }
}

static void
learn_folders (SlIncludeLines *lines)
{
  const SlInclusions *inclusions = lines->inclusions;
  sl_autofree uint8_t *is_learnt = sl_new0 (uint8_t, lines->files.len + 1);

  for (const SlInclusion *inclusion = inclusions->all.items; inclusion && inclusion <= sl_array_last (&inclusions->all);
       inclusion++)
    if (!is_learnt[inclusion->header])
      {
        is_learnt[inclusion->header] = TRUE;
        learn_folder (lines, &lines->files.items[sl_includer_of (inclusions, inclusion)],
                      lines->files.items[inclusion->header].path);
      }
}

/* The file at this place, or 0. One that is not known yet gets an id, and is read if anything always includes it. */
static uint32_t
find_in (SlIncludeLines *lines, const char *folder, const char *text)
{
  g_autofree char *path = g_canonicalize_filename (text, folder);
  uint32_t id = GPOINTER_TO_UINT (g_hash_table_lookup (lines->by_path, path));

  if (id != 0 || lines->files.len > sl_interner_count (lines->inclusions->files) + MOST_FURTHER_FILES
      || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return id;
  id = (uint32_t) lines->files.len;
  g_hash_table_insert (lines->by_path, path, GUINT_TO_POINTER (id));
  file_at (lines, id)->path = g_steal_pointer (&path);
  return id;
}

/* #include_next leads to any file of that name but the one that it is in. */
static uint32_t
resolve (SlIncludeLines *lines, uint32_t from, const SlDirective *directive)
{
  g_autofree char *beside = directive->is_quoted ? g_path_get_dirname (lines->files.items[from].path) : NULL;
  uint32_t id = beside ? find_in (lines, beside, directive->text) : 0;
  gpointer known;

  if (id != 0 && id != from)
    return id;
  if (g_hash_table_lookup_extended (lines->found, directive->text, NULL, &known) && GPOINTER_TO_UINT (known) != from)
    return GPOINTER_TO_UINT (known);
  id = 0;
  for (guint i = 0; i < lines->folders->len && (id == 0 || id == from); i++)
    id = find_in (lines, lines->folders->pdata[i], directive->text);
  if (!g_hash_table_contains (lines->found, directive->text))
    g_hash_table_insert (lines->found, directive->text, GUINT_TO_POINTER (id));
  return id;
}

static void
resolve_all (SlIncludeLines *lines, const SlJob *job)
{
  SL_ARRAY (uint32_t) pending = { 0 };

  for (uint32_t id = (uint32_t) lines->files.len; id-- > 1;)
    *sl_array_add (&pending) = id;
  while (pending.len > 0 && !sl_job_cancelled (job))
    {
      uint32_t id = pending.items[--pending.len];
      const GArray *directives = lines->files.items[id].directives;

      for (guint i = 0; directives && i < directives->len; i++)
        {
          const SlDirective *directive = &g_array_index (directives, SlDirective, i);
          uint32_t target = resolve (lines, id, directive);

          if (target == 0)
            continue;
          *sl_array_add (&lines->files.items[id].lines) = (SlIncludeLine){ target, directive->is_conditional };
          if (directive->is_conditional || lines->files.items[target].was_sought)
            continue;
          read_file (lines, target, lines->files.items[target].path);
          *sl_array_add (&pending) = target;
        }
    }
  sl_array_clear (&pending);
}

SlIncludeLines *
sl_include_lines_new (const SlInclusions *inclusions, SlJob *job)
{
  SlIncludeLines *lines = g_new0 (SlIncludeLines, 1);

  *lines = (SlIncludeLines){ inclusions, .by_path = g_hash_table_new (g_str_hash, g_str_equal),
                             g_ptr_array_new_with_free_func (g_free), g_hash_table_new (g_str_hash, g_str_equal) };
  file_at (lines, sl_interner_count (inclusions->files) - 1);
  for (uint64_t i = 0; i < inclusions->units.len && !sl_job_cancelled (job); i++)
    read_unit (lines, &inclusions->units.items[i]);
  learn_folders (lines);
  resolve_all (lines, job);
  return lines;
}

void
sl_include_lines_free (SlIncludeLines *lines)
{
  for (uint64_t i = 0; i < lines->files.len; i++)
    {
      g_free (lines->files.items[i].path);
      g_clear_pointer (&lines->files.items[i].directives, g_array_unref);
      sl_array_clear (&lines->files.items[i].lines);
    }
  sl_array_clear (&lines->files);
  g_hash_table_unref (lines->by_path);
  g_ptr_array_unref (lines->folders);
  g_hash_table_unref (lines->found);
  g_free (lines);
}

uint32_t
sl_include_lines_count_files (const SlIncludeLines *lines)
{
  return (uint32_t) lines->files.len;
}

gboolean
sl_include_lines_get (const SlIncludeLines *lines, uint32_t file, const SlIncludeLine **first, uint64_t *n)
{
  *first = lines->files.items[file].lines.items;
  *n = lines->files.items[file].lines.len;
  return lines->files.items[file].directives != NULL;
}
