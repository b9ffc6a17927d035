/* The `convert` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/chrome/chrome.h"
#include "export/perfetto/perfetto.h"

#define PERFETTO "perfetto"

/* Only Perfetto's own endings choose it, and the format's name is not one of them. */
static gboolean
prepare (SlRequest *request, GError **error)
{
  g_autofree char *path = g_ascii_strdown (request->output_path ? request->output_path : "", -1);

  if (!request->format && sl_perfetto_suits_path (path))
    request->format = g_strdup (PERFETTO);
  else if (!request->format && g_str_has_suffix (path, "." PERFETTO))
    request->format = g_strdup ("json");
  return TRUE;
}

static gboolean
run (SlRequest *request, GError **error)
{
  gboolean is_perfetto = g_str_equal (request->format, PERFETTO);

  if (is_perfetto && request->style.to_terminal)
    return sl_usage_error (error, _ ("a Perfetto trace cannot be written to a terminal; use -o"));

  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  return scope && (is_perfetto ? sl_perfetto_write : sl_chrome_write) (scope, request->output, request->job, error);
}

const SlCommand sl_command_convert = {
  .name = "convert",
  .summary = N_ ("Write the trace, or a part of it, as Chrome JSON or for Perfetto"),
  .formats = "json|" PERFETTO,
  .prepare = prepare,
  .run = run,
};
