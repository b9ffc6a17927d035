/* The `convert` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/chrome/chrome.h"

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);

  return scope && sl_chrome_write (scope, request->output, request->job, error);
}

const SlCommand sl_command_convert = {
  .name = "convert",
  .summary = N_ ("Write the trace, or a part of it, as Chrome JSON"),
  .formats = "json",
  .run = run,
};
