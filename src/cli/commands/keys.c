/* The `keys` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/aggregate/key-list.h"

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlTable) table = scope ? sl_key_table_new (scope, request->job, error) : NULL;

  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_keys = {
  .name = "keys",
  .summary = N_ ("List the keys that a trace has, for --by and --filter"),
  .run = run,
};
