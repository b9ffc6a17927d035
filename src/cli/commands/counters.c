/* The `counters` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/aggregate/counters.h"

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlTable) table = scope ? sl_counter_table_new (scope->trace, scope->range, request->job, error) : NULL;

  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_counters = {
  .name = "counters",
  .summary = N_ ("Show how each counter moved"),
  .run = run,
};
