#include "base/json/number.h"
#include "base/json/writer.h"
#include "export/profile/profile.h"
#include "export/profile/stack-sums.h"

/* The last byte stays, since it says whether a comma is due. */
static void
flush (GString *out, SlOutput *output)
{
  sl_output_write (output, out->str, out->len - 1);
  g_string_erase (out, 0, (gssize) out->len - 1);
}

static void
write_frames (const SlStackSums *sums, GString *out, SlOutput *output)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  int64_t line;

  sl_json_open (out, "frames", '[');
  for (uint32_t i = 0; i < sums->frames.len; i++, flush (out, output))
    {
      SlText file = sl_stack_sums_place (sums, i, "file", scratch);

      sl_json_open (out, NULL, '{');
      sl_json_add_string (out, "name", sl_trace_name (sums->trace, sums->frames.items[i])->name);
      if (file.length > 0)
        sl_json_add_text (out, "file", file);
      if (sl_decimal_parse (sl_stack_sums_place (sums, i, "line", scratch), 0, &line))
        sl_json_add_integer (out, "line", line);
      sl_json_close (out, '}');
    }
  sl_json_close (out, ']');
}

/* One of a profile's samples. The format has no negative weights. */
typedef struct
{
  uint32_t stack; /* SL_NONE while nothing runs */
  int64_t weight;
} Entry;

typedef SL_ARRAY (Entry) Entries;

static void
write_stack (const SlStackSums *sums, uint32_t stack, GString *out)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (; stack != SL_NONE; stack = sums->stacks.items[stack].caller)
    g_array_append_val (frames, sums->stacks.items[stack].frame);
  sl_json_open (out, NULL, '[');
  for (guint i = frames->len; i-- > 0;)
    sl_json_add_unsigned (out, NULL, g_array_index (frames, uint32_t, i));
  sl_json_close (out, ']');
}

/* Samples stay apart and in order, so that they can be counted. If they weigh time, a sleep is an empty stack, and the
 * result is when the first starts. */
static int64_t
list_samples (const SlStackSums *sums, const SlScope *scope, uint32_t track, Entries *entries)
{
  const SlSampleSums *samples = sl_trace_sample_sums (sums->trace, track);
  gboolean is_time = !sums->trace->profile.lacks_times && g_str_equal (sums->trace->metric.unit, "ns");
  int64_t start = 0, reached = 0;

  for (uint64_t i = 0, near = 0; i < samples->n && samples->times[i] < scope->range.to; i++)
    {
      int64_t from = MAX (samples->times[i], scope->range.from),
              to = MIN (i + 1 < samples->n ? samples->times[i + 1] : INT64_MAX, scope->range.to);
      int64_t weight = from < to ? sl_samples_between (samples, FALSE, from, to, &near) : 0;
      uint32_t stack = weight > 0 ? sl_stack_sums_find (sums, scope, track, samples->times[i]) : SL_NONE;

      if (stack == SL_NONE)
        continue;
      if (is_time && entries->len == 0)
        start = reached = from;
      /* Timers are never exact. */
      if (is_time && from - reached > (samples->is_length ? 0 : weight / 2))
        {
          *sl_array_add (entries) = (Entry){ SL_NONE, from - reached };
          reached = from;
        }
      *sl_array_add (entries) = (Entry){ stack, weight };
      reached = sl_time_add (reached, weight);
    }
  return start;
}

static void
write_entries (const SlStackSums *sums, const Entries *entries, int64_t start, GString *out, SlOutput *output,
               const SlJob *job)
{
  int64_t end = start;

  sl_json_open (out, "samples", '[');
  for (uint64_t i = 0; i < entries->len && !sl_job_cancelled (job) && !sl_output_failed (output);
       i++, flush (out, output))
    write_stack (sums, entries->items[i].stack, out);
  sl_json_close (out, ']');
  sl_json_open (out, "weights", '[');
  for (uint64_t i = 0; i < entries->len; end = sl_time_add (end, entries->items[i++].weight), flush (out, output))
    sl_json_add_integer (out, NULL, entries->items[i].weight);
  sl_json_close (out, ']');
  sl_json_add_integer (out, "startValue", start);
  sl_json_add_integer (out, "endValue", end);
}

static void
write_profile (const SlStackSums *sums, const SlScope *scope, uint32_t first, uint32_t end, GString *out,
               SlOutput *output, const SlJob *job)
{
  const char *unit = sl_trace_units (sums->trace, sums->kind)->unit;
  uint32_t track = sums->stacks.items[first].track;
  Entries entries = { 0 };
  int64_t start = 0;

  if (sl_trace_sample_sums (sums->trace, track))
    start = list_samples (sums, scope, track, &entries);
  else
    for (uint32_t i = first; i < end; i++)
      if (*sl_stack_sums_get (sums, i) > 0)
        *sl_array_add (&entries) = (Entry){ i, *sl_stack_sums_get (sums, i) };
  sl_json_open (out, NULL, '{');
  sl_json_add_string (out, "type", "sampled");
  sl_json_add_string (out, "name", sums->trace->tracks.items[track].name);
  sl_json_add_string (out, "unit",
                      g_str_equal (unit, "ns")      ? "nanoseconds"
                      : g_str_equal (unit, "bytes") ? unit
                                                    : "none");
  write_entries (sums, &entries, start, out, output, job);
  sl_json_close (out, '}');
  sl_array_clear (&entries);
}

gboolean
sl_speedscope_write (const SlScope *scope, const char *kind, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (GString) out = g_string_new ("{");
  g_autoptr (SlScope) of_kind = sl_scope_of_kind (scope, kind);
  g_auto (SlStackSums) sums = { scope->trace, sl_scope_main_kind (of_kind), .n_columns = 1 };

  if (!sl_stack_sums_add (&sums, scope, 0, FALSE, job, error))
    return FALSE;
  sl_json_add_string (out, "$schema", "https://www.speedscope.app/file-format-schema.json");
  sl_json_add_string (out, "exporter", "spanlane");
  sl_json_open (out, "shared", '{');
  write_frames (&sums, out, output);
  sl_json_close (out, '}');
  sl_json_open (out, "profiles", '[');
  for (uint32_t first = 0, end = 0; first < sums.stacks.len; first = end)
    {
      while (end < sums.stacks.len && sums.stacks.items[end].track == sums.stacks.items[first].track)
        end++;
      write_profile (&sums, scope, first, end, out, output, job);
    }
  sl_output_print (output, g_string_append (out, "]}\n")->str);
  return sl_job_check (job, error);
}
