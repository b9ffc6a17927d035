/* The `gaps` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/aggregate/gap-groups.h"

static char *group;
static GStrv parts;

static const GOptionEntry options[] = {
  { "group", 0, 0, SL_OPTION_TEXT, &group, N_ ("Add the gaps up by before, after or keys such as during.frame"),
    N_ ("KEY[,KEY...]") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
prepare (SlRequest *request, GError **error)
{
  return !group || (parts = sl_gap_groups_split (group, error));
}

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlTable) table = !scope  ? NULL
                              : parts ? sl_gap_groups_new (scope, (const char *const *) parts, request->job, error)
                                      : sl_gap_table_new (scope, request->job, error);

  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_gaps = {
  .name = "gaps",
  .summary = N_ ("List the untraced stretches of each thread, longest first"),
  .options = options,
  .prepare = prepare,
  .run = run,
};
