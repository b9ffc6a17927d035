#include "query/sql/query-tracks.h"

#include <glib/gi18n-lib.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/json/writer.h"
#include "import/extend.h"
#include "import/sink-private.h"
#include "model/format.h"
#include "query/sql/database.h"
#include "query/sql/sql.h"

enum
{
  PAGE_ROWS = 1 << 13,
  BYTES_A_ROW = 64,  /* while it is sorted, besides its arguments */
  MOST_VALUES = 200, /* to split by; the rest share a track */
};

typedef struct
{
  uint32_t ts, dur, value, name, split;
} Columns;

typedef struct
{
  SlSink *sink;
  const SlTrace *trace;
  const SlAddedTrack *added;
  uint32_t top;
  SlInterner *values;
  uint64_t n_left_out, n_bytes;
  GString *scratch, *args;
} Filler;

static uint32_t
find_column (const SlTable *table, const char *id)
{
  for (uint32_t i = 0; id && i < sl_table_n_columns (table); i++)
    if (g_ascii_strcasecmp (sl_table_column (table, i)->id, id) == 0)
      return i;
  return SL_NONE;
}

SlResultShape
sl_result_shape (const SlTable *result)
{
  if (find_column (result, "ts") == SL_NONE || sl_table_trace (result)->profile.lacks_times)
    return SL_RESULT_OTHER;
  return find_column (result, "dur") == SL_NONE && find_column (result, "value") != SL_NONE ? SL_RESULT_COUNTER
                                                                                            : SL_RESULT_SPANS;
}

static char *
make_id (const SlAddedTrack *added)
{
  g_autofree char *all = g_strdup_printf ("%s\x1F%s\x1F%s\x1F%s", added->title, added->filter ? added->filter : "",
                                          added->split_column ? added->split_column : "", added->query);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

uint32_t
sl_trace_find_query_track (const SlTrace *trace, const SlAddedTrack *added)
{
  g_autofree char *id = make_id (added);

  for (uint64_t i = sl_trace_plain (trace)->tracks.len; i < trace->tracks.len; i = trace->tracks.items[i].after)
    if (g_str_equal (trace->tracks.items[i].id, id))
      return (uint32_t) i;
  return SL_NONE;
}

gboolean
sl_trace_has_query_tracks (const SlTrace *trace, const SlView *view)
{
  g_autoptr (GHashTable) found = g_hash_table_new (NULL, NULL);
  uint64_t n_tracks = sl_trace_plain (trace)->tracks.len;

  for (guint i = 0; i < view->added_tracks->len; i++)
    {
      const SlAddedTrack *added = view->added_tracks->pdata[i];
      uint32_t top = added->query ? sl_trace_find_query_track (trace, added) : SL_NONE;

      if (added->query && top == SL_NONE)
        return FALSE;
      if (added->query && g_hash_table_add (found, &trace->tracks.items[top]))
        n_tracks += trace->tracks.items[top].after - top;
    }
  return n_tracks == trace->tracks.len;
}

static SlCell
read_cell (const Filler *filler, const SlTable *page, uint64_t row, uint32_t column)
{
  return column == SL_NONE ? (SlCell){ SL_TEXT (""), .unknown = TRUE }
                           : sl_table_cell (page, row, column, filler->scratch);
}

static uint32_t
get_track (const Filler *filler, SlCell cell, gboolean is_counter)
{
  SlText value = cell.text;
  gboolean is_known = sl_interner_find (filler->values, value, &(uint32_t){ 0 });
  gboolean has_room = is_known || sl_interner_count (filler->values) <= MOST_VALUES;
  SlText name = !filler->added->split_column ? sl_text (filler->added->title)
                : !has_room                  ? sl_text (_ ("Other values"))
                : value.length == 0          ? sl_text (_ ("(none)"))
                                             : value;

  if (has_room)
    sl_interner_add (filler->values, value);

  uint32_t track = is_counter ? sl_sink_counter_track (filler->sink, filler->top, name, SL_TEXT (""), SL_TEXT (""))
                              : sl_sink_track (filler->sink, filler->top, SL_TRACK_OWN, name, SL_TEXT (""));
  sl_sink_set_rank (filler->sink, track, !has_room ? INT64_MAX : cell.is_numeral ? cell.integer : INT64_MAX - 1);
  return track;
}

/* The other columns are its arguments. */
static SlLabel
make_label (const Filler *filler, const SlTable *page, uint64_t row, Columns columns)
{
  GString *args = sl_json_open_args (filler->args);

  for (uint32_t i = 0; i < sl_table_n_columns (page); i++)
    {
      SlCell cell = read_cell (filler, page, row, i);

      if (i != columns.ts && i != columns.dur && i != columns.name && !cell.unknown)
        (cell.is_numeral ? sl_json_add_raw : sl_json_add_text) (args, sl_table_column (page, i)->id, cell.text);
    }

  SlText name = read_cell (filler, page, row, columns.name).text;
  return sl_label (sl_sink_name (filler->sink, name.length > 0 ? name : sl_text (filler->added->title), SL_TEXT ("")),
                   sl_sink_args (filler->sink, sl_json_close_args (args)));
}

/* As in Perfetto, a span of negative length never ends. A value from shortly before the trace holds at its start. */
static gboolean
add_row (const Filler *filler, const SlTable *page, uint64_t row, Columns columns, gboolean is_counter)
{
  const int64_t last = filler->trace->duration;
  SlCell ts = read_cell (filler, page, row, columns.ts), dur = read_cell (filler, page, row, columns.dur);
  SlCell value = read_cell (filler, page, row, columns.value);
  int64_t start = sl_time_add (ts.integer, -filler->trace->origin);
  int64_t end = dur.integer < 0 ? last : sl_time_add (start, dur.integer);

  if (!ts.is_numeral || start > last || end < (is_counter ? -last : 0)
      || (is_counter ? !value.is_numeral : !dur.is_numeral && !dur.unknown))
    return FALSE;

  uint32_t track = get_track (filler, read_cell (filler, page, row, columns.split), is_counter);
  if (is_counter)
    sl_sink_counter (filler->sink, track, MAX (start, 0), value.number);
  else if (dur.integer == 0)
    sl_sink_instant (filler->sink, track, start, make_label (filler, page, row, columns), SL_NONE);
  else
    sl_sink_span (filler->sink, track, MAX (start, 0), MIN (end, last), make_label (filler, page, row, columns),
                  SL_NO_TIME);
  return TRUE;
}

static gboolean
add_page (Filler *filler, const SlTable *page, GError **error)
{
  Columns columns = { find_column (page, "ts"), find_column (page, "dur"), find_column (page, "value"),
                      find_column (page, "name"), find_column (page, filler->added->split_column) };
  SlResultShape shape = sl_result_shape (page);

  if (shape == SL_RESULT_OTHER || (filler->added->split_column && columns.split == SL_NONE))
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("the result has no column “%s”"),
                   shape == SL_RESULT_OTHER ? "ts" : filler->added->split_column);
      return FALSE;
    }
  columns.name = columns.name == SL_NONE ? columns.split : columns.name;
  for (uint64_t row = 0; row < sl_table_n_rows (page); row++)
    {
      filler->n_left_out += !add_row (filler, page, row, columns, shape == SL_RESULT_COUNTER);
      filler->n_bytes += BYTES_A_ROW + filler->args->len;
    }
  return TRUE;
}

/* The sink would go on to fill the disk, so the memory that is free at the start is the limit. */
static gboolean
add_result (Filler *filler, SlJob *job, GError **error)
{
  const uint64_t room = sl_memory_room ();
  g_autoptr (SlScope) scope = sl_scope_new (filler->trace, filler->added->filter, job, error);
  g_autoptr (SlSql) sql = scope ? sl_sql_start (scope, filler->added->query, &(SlText){ NULL }, job, error) : NULL;

  for (gboolean has_more = sql != NULL; has_more; has_more = sl_sql_has_more (sql) && sl_sink_check (filler->sink))
    {
      g_autoptr (SlTable) page = sl_sql_fetch (sql, PAGE_ROWS, error);

      if (!page || !add_page (filler, page, error))
        return FALSE;
      if (filler->n_bytes > room / 2)
        return sl_sql_refuse_memory (error);
    }
  return sql != NULL;
}

/* To the sink it is a process, since those are listed even with nothing in them. */
static void
add_track (SlSink *sink, const SlTrace *trace, const SlAddedTrack *added, SlJob *job)
{
  g_autoptr (SlInterner) values = sl_interner_new ();
  g_autoptr (GString) scratch = g_string_new (NULL), args = g_string_new (NULL);
  g_autofree char *id = make_id (added);
  uint32_t n_before = sl_sink_count_tracks (sink);
  Filler filler
      = { sink, trace, added, sl_sink_process (sink, sl_text (id)), values, .scratch = scratch, .args = args };
  g_autoptr (GError) error = NULL;

  if (sl_sink_count_tracks (sink) == n_before)
    return;
  sl_sink_touch (sink, filler.top);
  sl_sink_set_text (sink, filler.top, SL_TRACK_NAME, sl_text (added->title));
  add_result (&filler, job, &error);

  g_autofree char *count = sl_format_count ((int64_t) filler.n_left_out);
  g_autofree char *left_out = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s row has no place in the trace",
                                                            "%s rows have no place in the trace", filler.n_left_out),
                                               count);
  if (error || filler.n_left_out > 0)
    sl_sink_set_text (sink, filler.top, SL_TRACK_LABELS, sl_text (error ? error->message : left_out));
}

SlTrace *
sl_trace_with_query_tracks (const SlTrace *trace, const SlView *view, SlJob *job, GError **error)
{
  const SlTrace *plain = sl_trace_plain (trace);

  if (sl_trace_has_query_tracks (plain, view))
    return sl_trace_ref (plain);

  g_autoptr (SlSink) sink = sl_sink_new ("sql", job);
  sl_sink_add_rules (sink, SL_RULE_EXACT);
  sl_sink_cover (sink, 0, plain->duration);
  for (guint i = 0; i < view->added_tracks->len; i++)
    if (((const SlAddedTrack *) view->added_tracks->pdata[i])->query)
      add_track (sink, plain, view->added_tracks->pdata[i], job);

  g_autoptr (SlLoadedFile) extra = sl_sink_finish (sink, error);
  return extra && sl_job_check (job, error) ? sl_trace_extend (plain, extra->trace) : NULL;
}
