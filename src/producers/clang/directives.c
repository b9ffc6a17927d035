#include "producers/clang/directives.h"

#include <sys/stat.h>

#include "base/source.h"

enum
{
  MOST_BYTES = 16 << 20,
};

typedef struct
{
  GArray *found;
  uint32_t depth;       /* of open conditions */
  uint32_t n_seen;      /* directives */
  uint32_t guard_depth; /* 1 inside the file's guard */
  uint32_t dead_depth;  /* of an open `#if 0`, or 0 */
  gboolean may_be_guard;
} Scan;

static void
clear_directive (gpointer data)
{
  g_free (((SlDirective *) data)->text);
}

static const char *
skip_blanks (const char *at)
{
  return at + strspn (at, " \t");
}

static void
read_include (Scan *scan, const char *at)
{
  size_t length = *at == '"' || *at == '<' ? strcspn (at + 1, "\">\n") : 0;

  if (length > 0 && length < PATH_MAX && scan->dead_depth == 0)
    g_array_append_val (scan->found,
                        ((SlDirective){ g_strndup (at + 1, length), *at == '"', scan->depth > scan->guard_depth }));
}

/* `at` follows the `#`. A guard is an #ifndef that comes first, with a #define next. */
static void
read_directive (Scan *scan, const char *at)
{
  const char *rest = skip_blanks (at + strspn (at, G_CSET_a_2_z "_"));

  scan->n_seen += !g_str_has_prefix (at, "pragma");
  if (g_str_has_prefix (at, "if"))
    {
      scan->depth++;
      scan->may_be_guard = scan->n_seen == 1 && (g_str_has_prefix (at, "ifndef") || rest[0] == '!');
      scan->dead_depth
          = scan->dead_depth == 0 && rest[0] == '0' && !g_ascii_isalnum (rest[1]) ? scan->depth : scan->dead_depth;
    }
  else if (g_str_has_prefix (at, "define") && scan->n_seen == 2 && scan->may_be_guard)
    scan->guard_depth = 1;
  else if (g_str_has_prefix (at, "el") || g_str_has_prefix (at, "endif"))
    {
      scan->dead_depth = scan->dead_depth == scan->depth ? 0 : scan->dead_depth;
      scan->guard_depth = scan->guard_depth == scan->depth ? 0 : scan->guard_depth;
      scan->depth -= at[1] == 'n' && scan->depth > 0;
    }
  else if (g_str_has_prefix (at, "include") || g_str_has_prefix (at, "import"))
    read_include (scan, rest);
}

/* To the next line that does not start in a comment. */
static const char *
skip_line (const char *at)
{
  for (at += strcspn (at, "/\"\n"); *at && *at != '\n'; at += strcspn (at, "/\"\n"))
    if (at[0] == '"')
      {
        at += 1 + strcspn (at + 1, "\"\n");
        at += *at == '"';
      }
    else if (at[1] == '*')
      at = strstr (at + 2, "*/") ? strstr (at + 2, "*/") + 2 : at + strlen (at);
    else
      at += at[1] == '/' ? strcspn (at, "\n") : 1;
  return at + (*at == '\n');
}

GArray *
sl_read_directives (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode) || status.st_size > MOST_BYTES)
    return NULL;

  g_autoptr (SlSource) source = sl_source_open (path, NULL, NULL);
  g_autofree char *text = g_malloc0 ((size_t) status.st_size + 1);
  if (!source || sl_source_read (source, text, (uint64_t) status.st_size, NULL) < 0)
    return NULL;

  Scan scan = { g_array_new (FALSE, FALSE, sizeof (SlDirective)) };
  g_array_set_clear_func (scan.found, clear_directive);
  for (const char *at = text + (g_str_has_prefix (text, "\xEF\xBB\xBF") ? 3 : 0); *at; at = skip_line (at))
    if (*(at = skip_blanks (at)) == '#')
      read_directive (&scan, skip_blanks (at + 1));
  return scan.found;
}
