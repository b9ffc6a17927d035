#include "describe.h"

#include <sys/mman.h>
#include <unistd.h>

#include "import/load.h"
#include "model/args.h"
#include "model/invariants.h"

static void
append_rows (GString *text, const SlTrace *trace, gboolean with_details)
{
  for (uint32_t r = 0; r < trace->rows.len; r++)
    {
      const SlRow *row = &trace->rows.items[r];
      g_string_append_printf (text, "%s %u:", trace->tracks.items[row->track].name, row->depth);
      for (uint64_t i = 0; i < row->n_spans; i++)
        {
          SlSpan span = sl_row_span (row, i);
          g_string_append_printf (text, row->kind == SL_KIND_INSTANT ? " %s @%.15g" : " %s %.15g",
                                  sl_trace_name (trace, span)->name, (double) span.start / 1000);
          if (row->kind != SL_KIND_INSTANT)
            g_string_append_printf (text, "-%.15g%s", (double) span.end / 1000, span.unfinished ? "?" : "");
          if (!with_details)
            continue;
          g_string_append_printf (text, " %s %s %" G_GINT64_FORMAT, sl_trace_name (trace, span)->cat,
                                  sl_trace_track (trace, sl_trace_span_thread (trace, sl_span_ref (r, i)))->id,
                                  sl_row_cpu (row, i));

          g_autoptr (GString) args = g_string_new (NULL);
          sl_args_append_json (trace, span.args, args);
          g_string_append (text, args->str);
        }
      g_string_append_c (text, '\n');
    }
}

char *
describe_rows (const SlTrace *trace)
{
  GString *text = g_string_new (NULL);

  sl_trace_assert_invariants (trace);
  append_rows (text, trace, FALSE);
  return g_strchomp (g_string_free (text, FALSE));
}

char *
describe_notes (const SlTrace *trace)
{
  GString *text = g_string_new (NULL);

  for (uint64_t i = 0; i < trace->notes.len; i++)
    g_string_append_printf (text, "%s×%" G_GUINT64_FORMAT " ", sl_note_code_name (trace->notes.items[i].code),
                            trace->notes.items[i].count);
  return g_strchomp (g_string_free (text, FALSE));
}

static char *
describe (const SlTrace *trace, gboolean with_rows)
{
  GString *text = g_string_new (trace->metadata);

  sl_trace_assert_invariants (trace);
  g_string_append_printf (text, "\n%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", trace->unit, trace->origin,
                          trace->duration);
  if (with_rows)
    append_rows (text, trace, TRUE);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      const SlCounter *counter = &trace->counters.items[i];
      const SlTrack *track = sl_trace_track (trace, counter->track);
      g_string_append_printf (text, "counter %s/%s/%s", track->name, track->id, track->labels);
      for (uint64_t sample = 0; sample < counter->n_samples; sample++)
        g_string_append_printf (text, " %" G_GINT64_FORMAT "=%.15g", counter->times[sample], counter->values[sample]);
      g_string_append_c (text, '\n');
    }
  for (uint64_t i = 0; i < trace->edges.len; i++)
    g_string_append_printf (text, "flow %s>%s\n",
                            sl_trace_name (trace, sl_trace_span (trace, trace->edges.items[i].from))->name,
                            sl_trace_name (trace, sl_trace_span (trace, trace->edges.items[i].to))->name);
  for (uint64_t i = 0; i < trace->tallies.len; i++)
    g_string_append_printf (text, "tally %s=%" G_GUINT64_FORMAT "\n",
                            trace->names.items[trace->tallies.items[i].name].name, trace->tallies.items[i].value);
  for (uint64_t i = 0; i < trace->notes.len; i++)
    g_string_append_printf (text, "%s\n", trace->notes.items[i].message);
  return g_string_free (text, FALSE);
}

char *
describe_all (const SlTrace *trace)
{
  return describe (trace, TRUE);
}

static void
assert_same_row (const SlTrace *trace, const SlRow *row, const SlTrace *other, const SlRow *other_row)
{
  g_autoptr (GString) args = g_string_new (NULL), other_args = g_string_new (NULL);

  g_assert_cmpstr (trace->tracks.items[row->track].name, ==, other->tracks.items[other_row->track].name);
  g_assert_true (row->kind == other_row->kind && row->depth == other_row->depth);
  g_assert_cmpuint (row->n_spans, ==, other_row->n_spans);
  for (uint64_t i = 0; i < row->n_spans; i++)
    {
      SlSpan a = sl_row_span (row, i), b = sl_row_span (other_row, i);

      g_assert_true (a.start == b.start && a.end == b.end && a.unfinished == b.unfinished);
      g_assert_cmpstr (sl_trace_name (trace, a)->name, ==, sl_trace_name (other, b)->name);
      g_assert_cmpstr (sl_trace_name (trace, a)->cat, ==, sl_trace_name (other, b)->cat);
      if (a.args == 0 && b.args == 0)
        continue;
      sl_args_append_json (trace, a.args, g_string_truncate (args, 0));
      sl_args_append_json (other, b.args, g_string_truncate (other_args, 0));
      g_assert_cmpstr (args->str, ==, other_args->str);
    }
}

void
assert_same_trace (const SlTrace *trace, const SlTrace *other)
{
  g_autofree char *rest = describe (trace, FALSE), *other_rest = describe (other, FALSE);

  g_assert_cmpstr (rest, ==, other_rest);
  g_assert_cmpuint (trace->rows.len, ==, other->rows.len);
  for (uint32_t r = 0; r < trace->rows.len; r++)
    assert_same_row (trace, &trace->rows.items[r], other, &other->rows.items[r]);
}

SlTrace *
load_text (const char *bytes, size_t length, GError **error)
{
  g_autoptr (GBytes) data = g_bytes_new_static (bytes, length);

  return sl_load_bytes (data, "test", NULL, error);
}

SlTrace *
load_as_file (const char *bytes, size_t length, GError **error)
{
  int fd = memfd_create ("test", 0);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);

  g_assert_cmpint (write (fd, bytes, length), ==, length);

  SlTrace *trace = sl_load ((const char *const[]){ path, NULL }, NULL, error);
  close (fd);
  return trace;
}
