#include "producers/symbols/symbols.h"

#include <string.h>

#define IDENTIFIER G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static gboolean
is_identifier_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (c & 0x80);
}

/* rustc writes a nameless part as "{{impl}}", "{{impl}}[1]" or "{impl#1}". This reads the first two and writes the
 * last. */
static const char *
append_doubled_braces (const char *at, GString *out)
{
  size_t length = strspn (at + 2, IDENTIFIER " ");
  const char *after = at + 2 + length + strspn (at + 2 + length, "}");
  size_t digits = *after == '[' ? strspn (after + 1, G_CSET_DIGITS) : 0;

  g_string_append_len (out, at + 1, (gssize) length + 1);
  g_string_append_c (out, '#');
  g_string_append_len (out, digits > 0 ? after + 1 : "0", (gssize) MAX (digits, 1));
  g_string_append_c (out, '}');
  return after;
}

static gboolean
starts_closure (const char *at)
{
  return at[0] == ':' && at[1] == ':' && at[2] == '{'
         && (g_str_has_prefix (at + 2, "{{closure}}") || g_str_has_prefix (at + 2, "{closure#"));
}

/* Copies a path, without the hashes and numbers in square brackets, and gives its end. */
static const char *
append_rust_path (const char *at, gboolean with_closures, GString *out)
{
  while (with_closures || !starts_closure (at))
    {
      size_t plain = 0;

      while (is_identifier_byte (at[plain]))
        plain++;
      if (plain > 0)
        {
          g_string_append_len (out, at, (gssize) plain);
          at += plain;
        }
      else if (at[0] == '{' && at[1] == '{')
        at = append_doubled_braces (at, out);
      else if (*at == '[')
        {
          at += 1 + strspn (at + 1, IDENTIFIER);
          at += *at == ']';
        }
      else if (*at != '\0' && strchr (":{}#", *at))
        g_string_append_c (out, *at++);
      else
        return at;
    }
  return at + strlen (at);
}

gboolean
sl_rust_item (const char *argument, GString *out)
{
  g_string_truncate (out, 0);
  if (*append_rust_path (argument, FALSE, out) != '\0')
    {
      const char *local = strstr (argument, "DefId(0:");
      const char *path = local ? strstr (local, " ~ ") : NULL;

      if (!path || g_str_has_prefix (argument, "LocalModDefId(") || g_str_has_prefix (argument, "ModDefId("))
        return FALSE;
      append_rust_path (path + strlen (" ~ "), FALSE, g_string_truncate (out, 0));
    }
  return strstr (out->str, "::") != NULL;
}

/* Overwrites `out` with the path of the first DefId from `at` on, which may be NULL. */
static gboolean
read_def_id (const char *at, GString *out)
{
  const char *id = at ? strstr (at, "DefId(") : NULL, *path = id ? strstr (id, " ~ ") : NULL;

  g_string_truncate (out, 0);
  if (path)
    append_rust_path (path + strlen (" ~ "), TRUE, out);
  return path != NULL;
}

void
sl_rust_subject (const char *argument, GString *out)
{
  if (*append_rust_path (argument, TRUE, g_string_truncate (out, 0)) == '\0' && strstr (out->str, "::"))
    return;
  if (!read_def_id (strstr (argument, "Instance {"), out) && !read_def_id (strstr (argument, "DefId(0:"), out))
    read_def_id (argument, out);
}

gboolean
sl_rust_instance (const char *argument, GString *out, gboolean *is_generic)
{
  const char *instance = strstr (argument, "Instance { def: "),
             *args = instance ? strstr (instance, ", args: [") : NULL;

  if (!args || !read_def_id (instance, out))
    return FALSE;
  for (args += strlen (", args: ["); *args == '\''; args += strspn (args, ", "))
    args += strcspn (args, ",]");
  *is_generic = *args != ']';
  return TRUE;
}

void
sl_rust_respell (const char *text, GString *out)
{
  g_string_truncate (out, 0);
  for (const char *at = text; *at;)
    if (at[0] == '{' && at[1] == '{' && g_ascii_isalpha (at[2]) && at[2 + strspn (at + 2, IDENTIFIER " ")] == '}')
      {
        at = append_doubled_braces (at, out);
        if (*at == '[' && g_ascii_isdigit (at[1]))
          at += 1 + strspn (at + 1, G_CSET_DIGITS "]");
      }
    else
      g_string_append_c (out, *at++);
}
