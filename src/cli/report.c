/* The `report` command. */
#include "query/report/report.h"

#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "cli/command.h"

static char *only, *base_path;

static const GOptionEntry options[] = {
  { "table", 0, 0, SL_OPTION_TEXT, &only, N_ ("Give only this table, as CSV needs"), N_ ("NAME") },
  { "base", 0, 0, SL_OPTION_TEXT, &base_path, N_ ("Give each table’s changes since this run"), N_ ("BEFORE") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
any_has_sort_column (const SlRequest *request, const SlReport *report)
{
  for (uint32_t i = 0; request->sort && i < report->n_parts; i++)
    if (sl_request_sort_column (request, report->parts[i].table) != SL_NONE)
      return TRUE;
  return FALSE;
}

static void
write_heading (const SlRequest *request, const SlReportPart *part, gboolean first)
{
  g_auto (GStrv) words = g_strsplit (part->description, " ", -1);
  glong column = 0;

  sl_output_printf (request->output, "%s%s (--table %s)\n", first ? "" : "\n", part->title, part->id);
  for (GStrv word = words; *word; word++)
    {
      glong length = g_utf8_strlen (*word, -1);
      gboolean fits = column + 1 + length <= (glong) request->style.width;

      sl_output_printf (request->output, "%s%s", column == 0 ? "" : fits ? " " : "\n", *word);
      column = column > 0 && fits ? column + 1 + length : length;
    }
  sl_output_print (request->output, "\n\n");
}

static void
write_json_key (const SlRequest *request, const SlReportPart *part, gboolean first)
{
  g_autoptr (GString) out = g_string_new (first ? "{" : ",");

  sl_json_add_key (out, sl_text (part->id));
  sl_output_write (request->output, out->str, out->len);
}

/* `--sort` orders the tables that have its column, and is a mistake only if none has. */
static gboolean
write_part (SlRequest *request, const SlReport *report, uint32_t index, GError **error)
{
  const SlReportPart *part = &report->parts[index];
  char *sort = request->sort;

  if (request->style.format == SL_TABLE_JSON)
    write_json_key (request, part, index == 0);
  else if (request->style.format == SL_TABLE_TEXT)
    write_heading (request, part, index == 0);
  if (any_has_sort_column (request, report) && sl_request_sort_column (request, part->table) == SL_NONE)
    request->sort = NULL;

  gboolean written = sl_request_write_table (request, part->table, error);
  request->sort = sort;
  return written;
}

static gboolean
prepare (SlRequest *request, GError **error)
{
  request->base_path = base_path;
  return TRUE;
}

/* Puts the changes in place of each table. */
static gboolean
compare (SlRequest *request, SlReport *report, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope_of (request, base_path, error);
  g_autoptr (SlReport) before
      = scope ? sl_report_new (scope, only, (const char *const *) request->view->by, request->job, error) : NULL;
  g_autoptr (GPtrArray) expanded = g_ptr_array_new ();

  for (uint32_t i = 0; before && i < report->n_parts; i++)
    {
      g_auto (SlComparison) comparison = { NULL };

      if (!sl_report_compare (&comparison, before, report, i, request->view, expanded, request->job, error))
        return FALSE;
      sl_table_unref (report->parts[i].table);
      report->parts[i].table = g_steal_pointer (&comparison.table);
      report->parts[i].description = sl_report_describe_changes (report->parts[i].table);
    }
  return before != NULL;
}

static gboolean
run (SlRequest *request, GError **error)
{
  g_autoptr (SlScope) scope = sl_request_scope (request, error);

  if (!scope)
    return FALSE;
  if (request->style.format == SL_TABLE_CSV && !only)
    {
      g_autofree char *tables = sl_report_list_tables (scope->trace);
      return sl_usage_error (error, _ ("CSV holds one table; choose it with --table: %s"), tables);
    }

  g_autoptr (SlReport) report
      = sl_report_new (scope, only, (const char *const *) request->view->by, request->job, error);
  if (!report || (base_path && !compare (request, report, error)))
    return FALSE;
  if (report->hint && (report->n_parts > 1 || g_str_equal (report->parts[0].id, "items")))
    sl_request_say (request, "%s", report->hint);
  for (uint32_t i = 0; i < report->n_parts; i++)
    if (!write_part (request, report, i, error))
      return FALSE;
  sl_output_print (request->output, request->style.format == SL_TABLE_JSON ? "}\n" : "");
  return TRUE;
}

const SlCommand sl_command_report = {
  .name = "report",
  .summary = N_ ("Give the tables that suit the producer: rustc, clang or Miri"),
  .options = options,
  .prepare = prepare,
  .run = run,
  .compares = TRUE,
};
