#include "query/keys/quoting.h"

const char *
sl_quoted_scan (const char *at, GString *out)
{
  for (at++; *at != '"'; at++)
    {
      if (*at == '\0')
        return NULL;
      if (*at == '\\' && (at[1] == '"' || at[1] == '\\'))
        at++;
      g_string_append_c (out, *at);
    }
  return at + 1;
}

void
sl_quoted_append (GString *out, SlText text)
{
  g_string_append_c (out, '"');
  for (size_t i = 0; i < text.length; i++)
    {
      if (text.bytes[i] == '"' || text.bytes[i] == '\\')
        g_string_append_c (out, '\\');
      g_string_append_c (out, text.bytes[i]);
    }
  g_string_append_c (out, '"');
}
