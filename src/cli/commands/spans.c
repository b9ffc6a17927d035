/* The `spans` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/aggregate/span-table.h"

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlTable) table = scope ? sl_span_table_new (scope, request->job, error) : NULL;

  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_spans = {
  .name = "spans",
  .summary = N_ ("List the spans by start, parents first"),
  .run = run,
  .stays_in_range = TRUE,
};
