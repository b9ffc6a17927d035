/* The `convert` command. */
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
#include "export/convert.h"
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
#include <glib/gi18n-lib.h>
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
#include "cli/command.h"
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
/* Perfetto's name is none of its endings, and any name that ends with .json gives Chrome's unless it is asked
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
 * otherwise. */
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
static gboolean
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
prepare (SlRequest *request, GError **error)
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
{
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  g_autofree char *path = g_ascii_strdown (request->output_path ? request->output_path : "", -1);
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  if (!request->format)
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
    request->format = g_strdup (g_str_has_suffix (path, ".perfetto") || g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING)
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
                                    ? "json"
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
                                    : sl_conversion_for_path (path));
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  return TRUE;
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
}
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
static gboolean
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
run (SlRequest *request, GError **error)
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
{
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  if (request->style.to_terminal && g_str_equal (request->format, "perfetto"))
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
    return sl_usage_error (error, _ ("a Perfetto trace cannot be written to a terminal; use -o"));
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  if (request->style.to_terminal && g_str_equal (request->format, "pprof"))
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
    return sl_usage_error (error, _ ("a pprof profile cannot be written to a terminal; use -o"));
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  return scope && sl_convert (scope, request->format, request->view->kind, request->output, request->job, error);
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
}
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));

  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
const SlCommand sl_command_convert = {
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  .name = "convert",
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  .summary = N_ ("Write the trace, or a part of it, as Chrome JSON or for Perfetto, pprof or speedscope"),
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  .formats = SL_CONVERSIONS,
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  .prepare = prepare,
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
  .run = run,
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
};
  if (!request->format && g_str_has_suffix (path, SL_SPEEDSCOPE_ENDING))
    sl_request_say (request,
                    _ ("a name that ends with .json gives Chrome JSON; --format speedscope gives speedscope’s own"));
