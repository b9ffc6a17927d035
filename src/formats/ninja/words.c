#include "formats/ninja/words.h"

#define SIMPLE_NAME G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

void
sl_ninja_scope_clear (SlNinjaScope *scope)
{
  g_clear_pointer (&scope->variables, g_hash_table_unref);
}

/* The length of a `$` with a line's end after it, or 0. */
static size_t
continuation (const char *at)
{
  return at[0] != '$' ? 0 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

const char *
sl_ninja_next_line (const char *at)
{
  const char *stops = at[strspn (at, " ")] == '#' ? "\n" : "$\n";

  for (at += strcspn (at, stops); *at == '$'; at += strcspn (at, stops))
    at += continuation (at) ? continuation (at) : at[1] ? 2 : 1;
  return at + (*at == '\n');
}

const char *
sl_ninja_skip_space (const char *at)
{
  while (*at == ' ' || continuation (at))
    at += MAX (continuation (at), 1);
  return at;
}

SlText
sl_ninja_read_name (const char **at)
{
  SlText name = { *at, 0 };

  while (g_ascii_isalnum (name.bytes[name.length])
         || (name.bytes[name.length] && strchr ("_-.", name.bytes[name.length])))
    name.length++;
  *at = sl_ninja_skip_space (*at + name.length);
  return name;
}

const char *
sl_ninja_look_up (const SlNinjaScope *scope, const char *name)
{
  const char *value = NULL;

  for (; scope && !value; scope = scope->outer)
    value = scope->variables ? g_hash_table_lookup (scope->variables, name) : NULL;
  return value ? value : "";
}

/* From a `$` to after what it stands for. */
static const char *
append_escape (const char *at, const SlNinjaScope *scope, GString *out)
{
  gboolean has_braces = at[1] == '{';
  const char *start = at + 1 + has_braces;
  size_t length = strspn (start, has_braces ? SIMPLE_NAME "." : SIMPLE_NAME);

  if (continuation (at))
    return sl_ninja_skip_space (at);
  if (length == 0 && !has_braces)
    {
      g_string_append_len (out, start, *start != '\0');
      return start + (*start != '\0');
    }

  g_autofree char *name = g_strndup (start, length);
  g_string_append (out, sl_ninja_look_up (scope, name));
  return start + length + (has_braces && start[length] == '}');
}

/* Only paths matter, so nothing longer is kept: variables can double each other without end. */
static const char *
expand (const char *at, const char *stops, const SlNinjaScope *scope, GString *out)
{
  g_string_truncate (out, 0);
  for (;; at = append_escape (at, scope, out))
    {
      size_t plain = strcspn (at, stops);

      g_string_append_len (out, at, (gssize) MIN (plain, PATH_MAX));
      g_string_truncate (out, PATH_MAX);
      at += plain;
      if (*at != '$')
        return at;
    }
}

SlText
sl_ninja_read_path (const char **at, const SlNinjaScope *scope, GString *scratch)
{
  const char *const stops = "$ :|\r\n";
  SlText path = { *at, strcspn (*at, stops) };
  const char *end = *at + path.length;

  if (*end == '$')
    {
      end = expand (*at, stops, scope, scratch);
      path = (SlText){ scratch->str, scratch->len };
    }
  *at = sl_ninja_skip_space (end);
  return path;
}

gboolean
sl_ninja_read_binding (const char *at, SlNinjaScope *scope, const SlNinjaScope *from)
{
  SlText name = sl_ninja_read_name (&at);

  if (name.length == 0 || *at != '=')
    return FALSE;

  GString *value = g_string_new (NULL);
  expand (sl_ninja_skip_space (at + 1), "$\r\n", from, value);
  if (!scope->variables)
    scope->variables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_hash_table_insert (scope->variables, g_strndup (name.bytes, name.length), g_string_free (value, FALSE));
  return TRUE;
}
