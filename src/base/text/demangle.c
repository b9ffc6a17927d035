#include "base/text/demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

/* A name can grow exponentially with its symbol. */
enum
{
  LONGEST_NAME = 64 << 10,
};

typedef struct
{
  GString *out;
  jmp_buf too_long;
} Printing;

static void
append (const char *text, size_t length, gpointer data)
{
  Printing *printing = data;

  if (g_string_append_len (printing->out, text, (gssize) length)->len > LONGEST_NAME)
    longjmp (printing->too_long, 1);
}

/* Rust's older symbols are valid C++ ones too, so it is asked first. */
static gboolean
print_name (const char *symbol, int options, Printing *printing)
{
  if (setjmp (printing->too_long) != 0)
    return FALSE;
  g_string_truncate (printing->out, 0);
  if (rust_demangle_callback (symbol, options, append, printing))
    return TRUE;
  g_string_truncate (printing->out, 0);
  return cplus_demangle_v3_callback (symbol, options, append, printing) != 0;
}

gboolean
sl_demangle (const char *symbol, gboolean with_parameters, GString *out)
{
  symbol += g_str_has_prefix (symbol, "__Z") || g_str_has_prefix (symbol, "__R");
  return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R') && strlen (symbol) < LONGEST_NAME
         && print_name (symbol, with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_ANSI, &(Printing){ out })
         && g_utf8_validate_len (out->str, out->len, NULL);
}
