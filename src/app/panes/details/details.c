#include "app/panes/details/details.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "query/aggregate/counters.h"

enum
{
  MAX_TITLE = 200,
  MAX_COUNTERS = 1000,
};

static void
detail_clear (gpointer data)
{
  SlDetail *detail = data;

  g_free (detail->title);
  g_free (detail->value);
  g_free (detail->key);
  g_free (detail->at_least);
  g_free (detail->location);
  g_free (detail->place);
}

SlDetails *
sl_details_new (void)
{
  SlDetails *details = g_new (SlDetails, 1);

  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    {
      details->columns[i] = g_array_new (FALSE, FALSE, sizeof (SlDetail));
      g_array_set_clear_func (details->columns[i], detail_clear);
    }
  return details;
}

void
sl_details_free (SlDetails *details)
{
  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    g_array_unref (details->columns[i]);
  g_free (details);
}

SlDetail *
sl_details_add (GArray *column, SlDetailType type, const char *title, char *value)
{
  SlDetail detail = { .type = type, .title = sl_format_line (sl_text (title), MAX_TITLE), .span = SL_NO_SPAN };

  detail.value = value;
  g_array_append_val (column, detail);
  return &g_array_index (column, SlDetail, column->len - 1);
}

char *
sl_details_format_exact (const SlTrace *trace, int64_t time)
{
  int64_t step = 1;

  while (time / step >= 10 && time / step % 10 == 0)
    step *= 10;
  return sl_format_moment (trace, time, step);
}

static char *
counter_title (const SlTrace *trace, const SlTrack *counter)
{
  const SlTrack *process = sl_trace_track (trace, counter->process);
  GString *title = g_string_new (counter->name);

  if (*counter->id)
    g_string_append_printf (title, " %s", counter->id);
  if (*counter->labels && !g_str_equal (counter->labels, counter->name))
    g_string_append_printf (title, " · %s", counter->labels);
  if (counter->thread != SL_NONE)
    g_string_append_printf (title, " · %s", sl_trace_track (trace, counter->thread)->full_name);
  if (counter->process != SL_NONE && !sl_counters_are_of_one_process (trace))
    g_string_append_printf (title, " (%s%s%s)", process->name, process->named ? " " : "",
                            process->named ? process->id : "");
  return g_string_free (title, FALSE);
}

static char *
describe_movement (const SlCounterStats *stats, const char *unit)
{
  g_autofree char *first = sl_format_number (stats->first);
  g_autofree char *last = sl_format_number (stats->last);
  g_autofree char *change = sl_format_number (sl_counter_change (stats->first, stats->last));
  g_autofree char *peak = sl_format_number (stats->max);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s%s%s%s  (%s → %s", stats->last > stats->first ? "+" : "", change, *unit ? " " : "", unit,
                   first, last);
  if (stats->max > MAX (stats->first, stats->last))
    g_string_append_printf (text, _ (", peak %s"), peak);
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

void
sl_details_add_counters (GArray *column, const SlTrace *trace, SlRange range)
{
  uint32_t moved = 0;

  if (trace->counters.len == 0)
    return;
  sl_details_add (column, SL_DETAIL_HEADING, _ ("Counters"), NULL);
  for (uint64_t i = 0; i < trace->counters.len && moved < MAX_COUNTERS; i++)
    {
      const SlTrack *track = sl_trace_track (trace, trace->counters.items[i].track);
      SlCounterStats stats;

      if (!sl_counter_stats (&trace->counters.items[i], range, &stats) || stats.min == stats.max)
        continue;

      g_autofree char *title = counter_title (trace, track);
      sl_details_add (column, SL_DETAIL_VALUE, title, describe_movement (&stats, track->unit));
      moved++;
    }
  if (moved == 0)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("No counter moves in this time"), NULL);
  if (moved == MAX_COUNTERS)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("The Counters pane lists every series"), NULL);
}

static void
append_line (GString *text, const SlDetail *detail)
{
  if (detail->type == SL_DETAIL_HEADING)
    g_string_append_printf (text, "%s%s\n", text->len ? "\n" : "", detail->title);
  else if (detail->type == SL_DETAIL_LINK)
    g_string_append_printf (text, "%s\t%s%s%s\n", detail->value, detail->title, detail->place ? "\t" : "",
                            detail->place ? detail->place : "");
  else if (detail->type == SL_DETAIL_VALUE)
    g_string_append_printf (text, "%*s%s: %s\n", (int) detail->depth * 2, "", detail->title,
                            detail->has_members ? "" : detail->value);
}

char *
sl_details_to_text (const SlDetails *details)
{
  GString *text = g_string_new (NULL);

  for (int i = 0; i < SL_DETAILS_COLUMNS; i++)
    for (guint line = 0; line < details->columns[i]->len; line++)
      append_line (text, &g_array_index (details->columns[i], SlDetail, line));
  return g_string_free (text, FALSE);
}
