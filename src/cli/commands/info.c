/* The `info` command. */
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "base/json/writer.h"
#include "cli/command.h"
#include "model/args.h"
#include "model/format.h"

typedef struct
{
  const char *id, *title;
  int64_t value;
  SlColumnType type;
} Fact;

enum
{
  N_FACTS = 15,
  N_OLDER_FACTS = 13, /* in CSV, the others follow the metadata and the notes */
  TITLE_WIDTH = 20,
};

static void
gather_facts (const SlTrace *trace, Fact *facts)
{
  int64_t lanes = 0, samples = 0;

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    lanes += trace->tracks.items[i].n_rows > 0
             && (trace->tracks.items[i].type == SL_TRACK_LANE || trace->tracks.items[i].type == SL_TRACK_OWN);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    samples += (int64_t) trace->counters.items[i].n_samples;

  const int64_t *spans = (const int64_t *) trace->span_counts;
  const Fact found[N_FACTS] = {
    { "origin_ns", N_ ("Origin"), trace->origin, SL_COLUMN_MOMENT },
    { "duration_ns", N_ ("Duration"), trace->profile.lacks_times ? 0 : trace->duration, SL_COLUMN_TIME },
    { "files", N_ ("Files"), (int64_t) trace->files.len, SL_COLUMN_COUNT },
    { "processes", N_ ("Processes"), sl_trace_count_tracks (trace, SL_TRACK_PROCESS), SL_COLUMN_COUNT },
    { "threads", N_ ("Threads"), sl_trace_count_tracks (trace, SL_TRACK_THREAD), SL_COLUMN_COUNT },
    { "async_lanes", N_ ("Async lanes"), lanes, SL_COLUMN_COUNT },
    { "spans.thread", N_ ("Thread spans"), spans[SL_KIND_THREAD], SL_COLUMN_COUNT },
    { "spans.async", N_ ("Async spans"), spans[SL_KIND_ASYNC], SL_COLUMN_COUNT },
    { "spans.instant", N_ ("Instants"), spans[SL_KIND_INSTANT], SL_COLUMN_COUNT },
    { "spans.sample", N_ ("Sample spans"), spans[SL_KIND_SAMPLE], SL_COLUMN_COUNT },
    { "spans.total", N_ ("Totals"), spans[SL_KIND_TOTAL], SL_COLUMN_COUNT },
    { "counter_samples", N_ ("Counter samples"), samples, SL_COLUMN_COUNT },
    { "flows", N_ ("Flows"), (int64_t) trace->edges.len, SL_COLUMN_COUNT },
    { "spans.step", N_ ("Steps"), spans[SL_KIND_STEP], SL_COLUMN_COUNT },
    { "samples", N_ ("Samples"), sl_profile_total (&trace->profile, SL_NONE), SL_COLUMN_COUNT },
  };
  memcpy (facts, found, sizeof found);
}

static const char *
unit_of (const SlTrace *trace)
{
  return sl_trace_units (trace, SL_KIND_SAMPLE)->unit;
}

static void
add_metrics (GString *out, const SlTrace *trace)
{
  sl_json_open (out, "metrics", '[');
  for (uint32_t i = 0; i < trace->profile.metrics.len; i++)
    {
      sl_json_open (out, NULL, '{');
      sl_json_add_string (out, "name", trace->profile.metrics.items[i].name);
      sl_json_add_string (out, "unit", trace->profile.metrics.items[i].unit);
      sl_json_add_integer (out, "total", sl_profile_total (&trace->profile, i));
      sl_json_close (out, '}');
    }
  sl_json_close (out, ']');
}

static void
add_metadata (GString *out, const char *key, const SlTrace *trace)
{
  SlValue metadata = sl_value_from_json (trace->metadata ? trace->metadata : "{}");

  sl_json_add_value (out, key, &metadata);
}

static void
add_notes (GString *out, const char *key, const SlTrace *trace)
{
  sl_json_open (out, key, '[');
  for (uint64_t i = 0; i < trace->notes.len; i++)
    {
      const SlNote *note = &trace->notes.items[i];

      sl_json_open (out, NULL, '{');
      sl_json_add_string (out, "code", sl_note_code_name (note->code));
      sl_json_add_unsigned (out, "count", note->count);
      sl_json_add_string (out, "message", note->message);
      sl_json_close (out, '}');
    }
  sl_json_close (out, ']');
}

static GString *
on_new_line (GString *out)
{
  sl_json_new_line (out);
  return out;
}

static void
write_json (const SlTrace *trace, const Fact *facts, SlOutput *output)
{
  g_autoptr (GString) out = g_string_new (NULL);

  sl_json_open (out, NULL, '{');
  sl_json_add_string (on_new_line (out), "producer", trace->producer->name);
  sl_json_add_string (on_new_line (out), "unit", unit_of (trace));
  for (uint32_t i = 0; i < N_FACTS; i++)
    if (!g_str_has_prefix (facts[i].id, "spans."))
      sl_json_add_integer (on_new_line (out), facts[i].id, facts[i].value);
  sl_json_open (on_new_line (out), "spans", '{');
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    sl_json_add_unsigned (out, sl_kind_name (kind), trace->span_counts[kind]);
  sl_json_close (out, '}');
  add_metrics (on_new_line (out), trace);
  add_metadata (on_new_line (out), "metadata", trace);
  add_notes (on_new_line (out), "notes", trace);
  sl_json_close (g_string_append_c (out, '\n'), '}');
  sl_output_write (output, out->str, out->len);
  sl_output_print (output, "\n");
}

/* One row, with the fields of the JSON as columns. */
static SlTable *
as_table (const SlTrace *trace, const Fact *facts)
{
  g_autoptr (GString) metadata = g_string_new (NULL);
  g_autoptr (GString) notes = g_string_new (NULL);
  SlColumn columns[N_FACTS + 4] = { { "producer", "", SL_COLUMN_TEXT }, { "unit", "", SL_COLUMN_TEXT } };
  SlCell cells[N_FACTS + 4] = { SL_CELL_TEXT (trace->producer->name), SL_CELL_TEXT (unit_of (trace)) };

  for (uint32_t i = 0; i < N_FACTS; i++)
    {
      uint32_t place = i < N_OLDER_FACTS ? 2 + i : 4 + i;

      columns[place] = (SlColumn){ facts[i].id, facts[i].title, facts[i].type };
      cells[place] = SL_CELL_INTEGER (facts[i].value);
    }
  add_metadata (metadata, NULL, trace);
  add_notes (notes, NULL, trace);
  columns[N_OLDER_FACTS + 2] = (SlColumn){ "metadata", "", SL_COLUMN_JSON };
  columns[N_OLDER_FACTS + 3] = (SlColumn){ "notes", "", SL_COLUMN_JSON };
  cells[N_OLDER_FACTS + 2] = SL_CELL_TEXT (metadata->str);
  cells[N_OLDER_FACTS + 3] = SL_CELL_TEXT (notes->str);

  SlTable *table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));
  sl_table_add_row (table, cells, SL_NO_TARGET);
  return table;
}

static void
write_line (const SlRequest *request, const char *title, const char *value, size_t max_chars)
{
  g_autofree char *shown = sl_format_line (sl_text (value), max_chars);
  int padding = (int) MAX (TITLE_WIDTH - g_utf8_strlen (title, -1), 1);

  sl_output_printf (request->output, "%s%*s%s\n", title, padding, "", shown);
}

static void
write_text (const SlRequest *request, const SlTrace *trace, const Fact *facts)
{
  size_t room = MAX (request->style.width, 2 * TITLE_WIDTH) - TITLE_WIDTH;
  g_autoptr (GString) metadata = g_string_new (NULL);

  write_line (request, _ ("Producer"), trace->producer->name, room);
  write_line (request, _ ("Unit"), unit_of (trace), room);
  for (const Fact *fact = facts; fact < facts + N_FACTS; fact++)
    {
      g_autofree char *value = fact->type == SL_COLUMN_COUNT  ? sl_format_count (fact->value)
                               : fact->type == SL_COLUMN_TIME ? sl_format_time (trace, fact->value)
                                                              : sl_format_moment (trace, fact->value, 1);
      if (fact->value != 0 || (fact->type == SL_COLUMN_TIME && !trace->profile.lacks_times))
        write_line (request, _ (fact->title), value, room);
    }
  for (uint32_t i = 0; i < trace->profile.metrics.len; i++)
    {
      const SlMetric *metric = &trace->profile.metrics.items[i];
      g_autofree char *total = sl_format_count (sl_profile_total (&trace->profile, i));
      g_autofree char *line = g_strdup_printf ("%s: %s %s", metric->name, total, metric->unit);

      write_line (request, g_str_equal (metric->name, trace->metric.name) ? _ ("Chosen metric") : _ ("Metric"), line,
                  room);
    }
  add_metadata (metadata, NULL, trace);
  if (!g_str_equal (metadata->str, "{}"))
    write_line (request, _ ("Metadata"), metadata->str, room);
  for (uint64_t i = 0; i < trace->notes.len; i++)
    write_line (request, sl_note_code_name (trace->notes.items[i].code), trace->notes.items[i].message, 2000);
}

static gboolean
run (SlRequest *request, GError **error)
{
  Fact facts[N_FACTS];

  request->shows_notes = request->style.format == SL_TABLE_TEXT && !request->output_path && request->style.to_terminal
                         && isatty (STDERR_FILENO);
  g_autoptr (SlTrace) trace = sl_request_load (request, (const char *const *) request->paths, error);
  if (!trace)
    return FALSE;

  gather_facts (trace, facts);
  if (request->style.format == SL_TABLE_CSV || request->style.format == SL_TABLE_MARKDOWN)
    {
      g_autoptr (SlTable) table = as_table (trace, facts);
      return sl_request_write_table (request, table, error);
    }
  if (request->style.format == SL_TABLE_JSON)
    write_json (trace, facts, request->output);
  else
    write_text (request, trace, facts);
  return TRUE;
}

const SlCommand sl_command_info = {
  .name = "info",
  .summary = N_ ("Say what was loaded, and what had to be repaired"),
  .run = run,
};
