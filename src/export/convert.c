#include "export/convert.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "export/chrome/chrome.h"
#include "export/perfetto/perfetto.h"
#include "export/sqlite.h"

const char *
sl_conversion_for_path (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  if (g_str_has_suffix (lower, SL_PPROF_ENDING) || g_str_has_suffix (lower, SL_PPROF_ENDING ".gz")
      || g_str_has_suffix (lower, ".pb.gz"))
    return "pprof";
  return sl_perfetto_suits_path (lower)                   ? "perfetto"
         : g_str_has_suffix (lower, SL_SPEEDSCOPE_ENDING) ? "speedscope"
         : g_str_has_suffix (lower, SL_SQLITE_ENDING)     ? "sqlite"
                                                          : NULL;
}

gboolean
sl_convert (const SlScope *scope, const char *format, const char *kind, SlOutput *output, SlJob *job, GError **error)
{
  if (!format || g_str_equal (format, "json"))
    return sl_chrome_write (scope, output, job, error);
  if (g_str_equal (format, "sqlite"))
    return sl_sqlite_write (scope, output, job, error);
  if (g_str_equal (format, "perfetto") && scope->trace->profile.lacks_times)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("%s has no times, so it cannot be a Perfetto trace"),
                   scope->trace->files.items[0].name);
      return FALSE;
    }
  if (g_str_equal (format, "perfetto"))
    return sl_perfetto_write (scope, output, job, error);
  return (g_str_equal (format, "pprof") ? sl_pprof_write : sl_speedscope_write) (
      scope, kind ? kind : sl_kind_name (SL_KIND_SAMPLE), output, job, error);
}
