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

/* The format has no negative weights. */
static void
write_profile (const SlStackSums *sums, uint32_t first, uint32_t end, GString *out, SlOutput *output, const SlJob *job)
{
  const char *unit = sl_trace_units (sums->trace, sums->kind)->unit;
  const SlStackSum *stacks = sums->stacks.items;
  int64_t total = 0;

  sl_json_open (out, NULL, '{');
  sl_json_add_string (out, "type", "sampled");
  sl_json_add_string (out, "name", sums->trace->tracks.items[stacks[first].track].name);
  sl_json_add_string (out, "unit",
                      g_str_equal (unit, "ns")      ? "nanoseconds"
                      : g_str_equal (unit, "bytes") ? unit
                                                    : "none");
  sl_json_open (out, "samples", '[');
  for (uint32_t i = first; i < end && !sl_job_cancelled (job) && !sl_output_failed (output); i++, flush (out, output))
    if (stacks[i].self > 0)
      write_stack (sums, i, out);
  sl_json_close (out, ']');
  sl_json_open (out, "weights", '[');
  for (uint32_t i = first; i < end; total = sl_time_add (total, MAX (stacks[i].self, 0)), i++, flush (out, output))
    if (stacks[i].self > 0)
      sl_json_add_integer (out, NULL, stacks[i].self);
  sl_json_close (out, ']');
  sl_json_add_integer (out, "startValue", 0);
  sl_json_add_integer (out, "endValue", total);
  sl_json_close (out, '}');
}

gboolean
sl_speedscope_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (GString) out = g_string_new ("{");
  g_auto (SlStackSums) sums;

  if (!sl_stack_sums_init (&sums, scope, job, error))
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
      write_profile (&sums, first, end, out, output, job);
    }
  sl_output_print (output, g_string_append (out, "]}\n")->str);
  return sl_job_check (job, error);
}
