/* The `summary` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/aggregate/summary.h"

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  const char *const *keys = (const char *const *) request->view->by;
  g_autoptr (SlSummary) summary = scope ? sl_summary_new (scope, keys, request->job, error) : NULL;
  g_autoptr (SlTable) table = summary ? sl_request_keep_kind (request, sl_summary_table (summary)) : NULL;

  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_summary = {
  .name = "summary",
  .summary = N_ ("Add up the spans by name or by other keys"),
  .run = run,
  .stays_in_range = TRUE,
};
