/* The `report` command. */
#include "query/report/report.h"

#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "cli/command.h"
#include "export/table/table-markdown.h"
#include "model/format.h"

static char *only, *base_path, *header, *cores;
static SlReportOptions asked;

static const GOptionEntry options[] = {
  { "table", 0, 0, SL_OPTION_TEXT, &only, N_ ("Give only this table, as CSV needs"), N_ ("NAME") },
  { "base", 0, 0, SL_OPTION_TEXT, &base_path, N_ ("Give each table’s changes since this run"), N_ ("BEFORE") },
  { "header", 0, 0, SL_OPTION_TEXT, &header, N_ ("Give who includes this header, and what it brings in"), N_ ("NAME") },
  { "own-headers", 0, 0, G_OPTION_ARG_NONE, &asked.own_headers, N_ ("Leave out the system’s headers") },
  { "cores", 0, 0, SL_OPTION_TEXT, &cores, N_ ("Estimate a build for this many cores"), "N" },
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

/* Lines after the first start with `indent`. */
static void
write_wrapped (const SlRequest *request, const char *text, const char *indent)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  glong column = 0;

  for (GStrv word = words; *word; word++)
    {
      glong length = g_utf8_strlen (*word, -1);
      gboolean fits = column + 1 + length <= (glong) request->style.width;

      sl_output_printf (request->output, "%s%s%s",
                        column == 0 ? ""
                        : fits      ? " "
                                    : "\n",
                        column == 0 || fits ? "" : indent, *word);
      column = column == 0 ? length : fits ? column + 1 + length : (glong) strlen (indent) + length;
    }
  sl_output_print (request->output, "\n");
}

static void
write_heading (const SlRequest *request, const SlReportPart *part, gboolean first)
{
  sl_output_printf (request->output, "%s%s (--table %s)\n", first ? "" : "\n", part->title, part->id);
  write_wrapped (request, part->description, "");
  sl_output_print (request->output, "\n");
}

static void
write_markdown_heading (const SlRequest *request, const SlReportPart *part, gboolean is_folded)
{
  g_autoptr (GString) description = g_string_new (NULL);

  sl_markdown_append (description, part->description);
  sl_output_printf (request->output, is_folded ? "\n<details><summary>%s</summary>\n\n%s\n\n" : "**%s**\n\n%s\n\n",
                    part->title, description->str);
}

static void
write_findings (const SlRequest *request, const SlTable *findings)
{
  for (uint64_t row = 0; row < sl_table_n_rows (findings); row++)
    {
      g_autofree char *sentence = sl_format_line (sl_table_cell (findings, row, 0, NULL).text, 1000),
                      *table = sl_table_shown (findings, row, "table");
      g_autoptr (GString) line = g_string_new ("- ");

      if (request->style.format == SL_TABLE_MARKDOWN)
        {
          sl_markdown_append (line, sentence);
          sl_output_printf (request->output, "%s\n", line->str);
          continue;
        }
      g_string_append_printf (line, "%s (--table %s)", sentence, table);
      write_wrapped (request, line->str, "  ");
    }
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
  gboolean is_folded = request->style.format == SL_TABLE_MARKDOWN && report->n_parts > 1;

  if (g_str_equal (part->id, SL_FINDINGS)
      && (request->style.format == SL_TABLE_TEXT || request->style.format == SL_TABLE_MARKDOWN))
    {
      write_findings (request, part->table);
      return TRUE;
    }
  if (request->style.format == SL_TABLE_JSON)
    write_json_key (request, part, index == 0);
  else if (request->style.format == SL_TABLE_TEXT)
    write_heading (request, part, index == 0);
  else if (request->style.format == SL_TABLE_MARKDOWN)
    write_markdown_heading (request, part, is_folded);
  if (any_has_sort_column (request, report) && sl_request_sort_column (request, part->table) == SL_NONE)
    request->sort = NULL;

  gboolean written = sl_request_write_table (request, part->table, error);
  request->sort = sort;
  sl_output_print (request->output, is_folded ? "\n</details>\n" : "");
  return written;
}

static gboolean
prepare (SlRequest *request, GError **error)
{
  request->base_path = base_path;
  asked.only = only;
  asked.header = header;
  asked.keys = (const char *const *) request->view->by;
  if (header && (base_path || !g_utf8_validate (header, -1, NULL)))
    return sl_usage_error (error, _ ("--header takes UTF-8 text, and does not go with --base"));
  return sl_parse_count ("--cores", cores, &asked.cores, error);
}

/* Puts the changes in place of each table. */
static gboolean
compare (SlRequest *request, const SlScope *earlier, SlReport *report, GError **error)
{
  SlReportOptions of_earlier = asked;

  of_earlier.other = report->scope->trace;

  g_autoptr (SlReport) before = sl_report_new (earlier, of_earlier, request->job, error);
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

  g_autoptr (SlScope) earlier = base_path ? sl_request_scope_of (request, base_path, error) : NULL;
  if (base_path && !earlier)
    return FALSE;
  asked.is_for_programs = request->style.format == SL_TABLE_JSON || request->style.format == SL_TABLE_CSV;
  asked.other = earlier ? earlier->trace : NULL;

  g_autoptr (SlReport) report = sl_report_new (scope, asked, request->job, error);
  if (!report || (earlier && !compare (request, earlier, report, error)))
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
  .summary = N_ ("Give the tables that suit the producer: a build, rustc, clang or Miri"),
  .options = options,
  .prepare = prepare,
  .run = run,
  .wants_steps = TRUE,
  .compares = TRUE,
};
