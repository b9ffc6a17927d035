/* The name of a function in clang's report: demangled, and without what tells its instances apart. */
#include <stdint.h>

#include "base/text/demangle.h"
#include "producers/symbols/symbols.h"

/* Where the bracket at `at` closes, or the end. */
static const char *
skip_group (const char *at, char close)
{
  const char open = *at;

  for (int32_t depth = 0; *at; at++)
    if ((depth += (*at == open) - (*at == close)) == 0)
      return at + 1;
  return at;
}

/* Leaves out ABI tags, the parameters of an enclosing function, and those and the number of a lambda. */
static void
append_plainly (GString *out, const char *at)
{
  while (*at)
    if (g_str_has_prefix (at, "[abi:") && strchr (at, ']'))
      at = strchr (at, ']') + 1;
    else if (g_str_has_prefix (at, "{lambda("))
      {
        g_string_append (out, "{lambda}");
        at = skip_group (at, '}');
      }
    else if (*at == '(' && !g_str_has_prefix (at, "(anonymous ") && !g_str_has_suffix (out->str, "operator"))
      {
        at = skip_group (at, ')');
        at += g_str_has_prefix (at, " const::") ? strlen (" const") : 0;
      }
    else
      g_string_append_c (out, *at++);
}

void
sl_cxx_function_name (const char *symbol, GString *out)
{
  g_autoptr (GString) plain = g_string_new (NULL);

  if (sl_demangle (symbol, FALSE, out))
    append_plainly (plain, out->str);
  sl_cxx_collapse (plain->len > 0 ? plain->str : symbol, out);
}
