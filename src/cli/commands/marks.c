/* The `marks` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/aggregate/mark-table.h"

static char *search;

static const GOptionEntry options[] = {
  { "search", 0, 0, SL_OPTION_TEXT, &search, N_ ("List only the marks with this text in their note or span"),
    N_ ("TEXT") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlTrace) trace = sl_request_load (request, (const char *const *) request->paths, error);
  g_autoptr (SlState) state = trace ? sl_request_state (request, trace, error) : NULL;
  g_autofree char *valid = g_utf8_make_valid (search ? search : "", -1);
  g_autoptr (SlTable) table = state ? sl_mark_table_new (trace, state->marks, valid) : NULL;

  return sl_request_write_table (request, table, error);
}

const SlCommand sl_command_marks = {
  .name = "marks",
  .summary = N_ ("List the marks and notes made in the window, or in a shared file"),
  .options = options,
  .run = run,
  .wants_steps = TRUE,
};
