/* The `report` command. */
#include "query/report/report.h"

#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "cli/command.h"

static char *only;

static const GOptionEntry options[] = {
  { "table", 0, 0, SL_OPTION_TEXT, &only, N_ ("Give only this table, as CSV needs"), N_ ("NAME") },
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
  if (!report)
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
  .run = run,
};
