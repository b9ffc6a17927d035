/* The `convert` command. */
#include "export/convert.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"

/* Perfetto's name is none of its endings, and any name that ends with .json gives Chrome's unless it is asked
 * otherwise. */
static gboolean
prepare (SlRequest *request, GError **error)
{
  g_autofree char *path = g_ascii_strdown (request->output_path ? request->output_path : "", -1);

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  if (!request->format)
    request->format = g_strdup (g_str_has_suffix (path, ".perfetto") || g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING)
                                    ? "json"
                                    : sl_conversion_for_path (path));
  return TRUE;
}

static gboolean
run (SlRequest *request, GError **error)
{
  if (request->style.to_terminal && g_str_equal (request->format, "perfetto"))
    return sl_usage_error (error, _ ("a Perfetto trace cannot be written to a terminal; use -o"));
  if (request->style.to_terminal && g_str_equal (request->format, "pprof"))
    return sl_usage_error (error, _ ("a pprof profile cannot be written to a terminal; use -o"));
  if (request->style.to_terminal && g_str_equal (request->format, "sqlite"))
    return sl_usage_error (error, _ ("a database cannot be written to a terminal; use -o"));
  request->wants_steps = g_str_equal (request->format, "sqlite");

  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  return scope && sl_convert (scope, request->format, request->view->kind, request->output, request->job, error);
}

const SlCommand sl_command_convert = {
  .name = "convert",
  .summary = N_ ("Write the trace, or a part of it, as Chrome JSON or for Perfetto, pprof, speedscope or SQLite"),
  .formats = SL_CONVERSIONS,
  .prepare = prepare,
  .run = run,
};
