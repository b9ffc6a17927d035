/* The `calltree` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/calltree/call-table.h"

enum
{
  USUAL_DEPTH = 3,
};

static gboolean inverted, heaviest;
static char *kind, *depth_text, *callers, *callees;
static uint32_t depth;

static const GOptionEntry options[] = {
  { "inverted", 0, 0, G_OPTION_ARG_NONE, &inverted, N_ ("Start from the innermost spans") },
  { "depth", 0, 0, SL_OPTION_TEXT, &depth_text, N_ ("Give so many levels; the default is 3"), "N" },
  { "heaviest", 0, 0, G_OPTION_ARG_NONE, &heaviest, N_ ("Follow the heaviest path to its end") },
  { "callers", 0, 0, SL_OPTION_TEXT, &callers, N_ ("Give what calls this function instead"), N_ ("LABEL") },
  { "callees", 0, 0, SL_OPTION_TEXT, &callees, N_ ("Give what this function calls instead"), N_ ("LABEL") },
  { "kind", 0, 0, SL_OPTION_TEXT, &kind, N_ ("Use the spans of this kind"), "thread|async|sample" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
prepare (SlRequest *request, GError **error)
{
  request->view->inverted |= inverted;
  if (callers && callees)
    return sl_usage_error (error, _ ("--callers does not go with --callees"));
  return (!kind || sl_view_choose (&request->view->kind, kind, sl_view_kinds, error))
         && sl_parse_count ("--depth", depth_text, &depth, error);
}

static SlTable *
list_calls (const SlRequest *request, const SlCallTree *tree, GError **error)
{
  g_autoptr (GHashTable) expanded = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  const SlCallTableQuery query = { request->view->inverted, expanded, heaviest ? &(uint64_t){ 0 } : NULL, UINT32_MAX,
                                   depth > 0 || heaviest ? depth : USUAL_DEPTH };
  g_autoptr (GArray) branches = sl_call_branches_new (tree, query, request->job, error);

  return branches ? sl_call_branches_flatten (branches) : NULL;
}

/* For people, depth is an indent. */
static SlTable *
indented (const SlTable *table)
{
  const uint32_t n_columns = sl_table_n_columns (table) - 1;
  SlTable *result = sl_table_new (sl_table_trace (table), sl_table_column (table, 0), n_columns);
  g_autofree SlCell *cells = g_new (SlCell, n_columns);
  g_autoptr (GString) name = g_string_new (NULL);

  for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
    {
      for (uint32_t column = 0; column < n_columns; column++)
        cells[column] = sl_table_cell (table, row, column, NULL);
      g_string_printf (name, "%*s%s", (int) MIN (sl_table_integer (table, row, "depth"), 60), "", cells[0].text.bytes);
      cells[0] = SL_CELL_TEXT (name->str);
      sl_table_add_row (result, cells, SL_NO_TARGET);
    }
  return result;
}

static SlTable *
list_neighbours (const SlCallTree *tree, const char *label, GError **error)
{
  if (sl_interner_find (tree->labels, sl_text (label), &(uint32_t){ 0 }))
    return sl_call_neighbours_new (tree, label, callers != NULL);
  sl_usage_error (error, _ ("nothing in this call tree is called “%s”"), label);
  return NULL;
}

static gboolean
run (SlRequest *request, GError **error)
{
  const SlView *view = request->view;
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlCallTree) tree
      = scope ? sl_call_tree_new_signed (scope, (const char *const *) view->by, view->kind, request->job, error) : NULL;

  if (!tree)
    return FALSE;
  if (!view->kind && tree->kind != SL_KIND_SAMPLE && sl_scope_kinds (scope) >> SL_KIND_SAMPLE & 1)
    sl_request_say (request, _ ("this is the tree of spans; --kind sample gives that of the samples"));

  g_autoptr (SlTable) table = callers || callees ? list_neighbours (tree, callers ? callers : callees, error)
                                                 : list_calls (request, tree, error);
  g_autoptr (SlTable) shown
      = table && !callers && !callees && request->style.format == SL_TABLE_TEXT ? indented (table) : NULL;

  return sl_request_write_table (request, shown ? shown : table, error);
}

const SlCommand sl_command_calltree = {
  .name = "calltree",
  .summary = N_ ("Give the call tree, or a function’s callers or callees"),
  .options = options,
  .prepare = prepare,
  .run = run,
  .stays_in_range = TRUE,
};
