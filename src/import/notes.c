/* Puts a file's repairs into words. */
#include <glib/gi18n-lib.h>

#include "import/loaded-file.h"
#include "model/format.h"

/* NULL for a note that is not about samples. */
static const char *
sentence_on_samples (SlNoteCode code, uint64_t n)
{
  switch (code)
    {
    case SL_NOTE_UNSYMBOLICATED:
      return g_dngettext (GETTEXT_PACKAGE, "%s address was never symbolicated, and shows as its module and offset.",
                          "%s addresses were never symbolicated, and show as their modules and offsets.", n);
    case SL_NOTE_REGROUPED:
      return g_dngettext (GETTEXT_PACKAGE,
                          "On %s track deep stacks change so often that nearby samples are drawn by stack, not by "
                          "time. Totals are exact, but not those of a range.",
                          "On %s tracks deep stacks change so often that nearby samples are drawn by stack, not by "
                          "time. Totals are exact, but not those of a range.",
                          n);
    case SL_NOTE_LACKS_METRIC:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s thread has no sample of the chosen metric, so its samples are not shown.",
                          "%s threads have no sample of the chosen metric, so their samples are not shown.", n);
    case SL_NOTE_UNMATCHED_TRANSFORM:
      return g_dngettext (GETTEXT_PACKAGE, "%s transform names a function or a module that no sample has.",
                          "%s transforms name functions or modules that no sample has.", n);
    case SL_NOTE_NO_LINES:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s recording is so large that perf was not asked for source lines. For those, open the "
                          "output of “perf script -F +pid,+srcline --full-source-path”.",
                          "%s recordings are so large that perf was not asked for source lines. For those, open the "
                          "output of “perf script -F +pid,+srcline --full-source-path”.",
                          n);
    case SL_NOTE_OTHER_CLOCK:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s file with samples shares no time with those without. If their clocks differ, line them "
                          "up with Shift Samples or “--shift start”.",
                          "%s files with samples share no time with those without. If their clocks differ, line them "
                          "up with Shift Samples or “--shift start”.",
                          n);
    case SL_NOTE_INNER_LABELS:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s label has so many values that only the innermost frame of a stack has it. Self weights "
                          "by it are exact, but a filter on it leaves out the callers.",
                          "%s labels have so many values that only the innermost frame of a stack has them. Self "
                          "weights by them are exact, but a filter on them leaves out the callers.",
                          n);
    default:
      return NULL;
    }
}

static const char *
sentence_for (SlNoteCode code, uint64_t n)
{
  const char *on_samples = sentence_on_samples (code, n);

  if (on_samples)
    return on_samples;
  switch (code)
    {
    case SL_NOTE_TRUNCATED:
      return g_dngettext (GETTEXT_PACKAGE, "%s file is cut short. The events before the cut are kept.",
                          "%s files are cut short. The events before the cuts are kept.", n);
    case SL_NOTE_BAD_EVENT:
      return g_dngettext (GETTEXT_PACKAGE, "%s broken event or value was skipped.",
                          "%s broken events or values were skipped.", n);
    case SL_NOTE_BAD_TEXT:
      return g_dngettext (GETTEXT_PACKAGE, "%s event has text that is not valid. It is kept as far as it can be read.",
                          "%s events have text that is not valid. It is kept as far as it can be read.", n);
    case SL_NOTE_UNMATCHED_END:
      return g_dngettext (GETTEXT_PACKAGE, "%s end has no begin and was skipped.",
                          "%s ends have no begin and were skipped.", n);
    case SL_NOTE_UNFINISHED:
      return g_dngettext (GETTEXT_PACKAGE, "%s span never ends. It lasts as long as the span around it, or the trace.",
                          "%s spans never end. Each lasts as long as the span around it, or the trace.", n);
    case SL_NOTE_OVERLAP:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s span crosses another on its track. It has a row of its own and no parent.",
                          "%s spans cross others on their tracks. They have rows of their own and no parent.", n);
    case SL_NOTE_NEGATIVE_DURATION:
      return g_dngettext (GETTEXT_PACKAGE, "%s span ends before it starts and was given no length.",
                          "%s spans end before they start and were given no length.", n);
    case SL_NOTE_UNBOUND_FLOW:
      return g_dngettext (GETTEXT_PACKAGE, "%s flow event has no span or no other end, and so no arrow.",
                          "%s flow events have no span or no other end, and so no arrow.", n);
    case SL_NOTE_UNSUPPORTED_EVENT:
      return g_dngettext (GETTEXT_PACKAGE, "%s event or field is of a kind that is not shown.",
                          "%s events or fields are of kinds that are not shown.", n);
    case SL_NOTE_LOST_DATA:
      return g_dngettext (GETTEXT_PACKAGE, "Data is lost at %s place.", "Data is lost at %s places.", n);
    case SL_NOTE_OUTSIDE_RANGE:
      return g_dngettext (GETTEXT_PACKAGE, "%s span lies outside the range that was loaded, and is left out.",
                          "%s spans lie outside the range that was loaded, and are left out.", n);
    case SL_NOTE_SHORT_SPANS:
      return g_dngettext (GETTEXT_PACKAGE, "%s span is under the minimum duration. Its time is in “(short spans)”.",
                          "%s spans are under the minimum duration. Their time is in “(short spans)”.", n);
    case SL_NOTE_BUILD_GRAPH:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s part of the build’s graph is missing or does not fit its log, so the critical path and "
                          "the slack are unknown or too short.",
                          "%s parts of the build’s graph are missing or do not fit its log, so the critical path and "
                          "the slack are unknown or too short.",
                          n);
    case SL_NOTE_COMPACTED_LOG:
      return g_dngettext (GETTEXT_PACKAGE,
                          "%s step is from the compacted part of the log, where runs are told apart by their dates and "
                          "steps that ran again are gone.",
                          "%s steps are from the compacted part of the log, where runs are told apart by their dates "
                          "and steps that ran again are gone.",
                          n);
    case SL_NOTE_LEFTOVER:
      return g_dngettext (GETTEXT_PACKAGE, "%s trace is left over from another run of the build.",
                          "%s traces are left over from other runs of the build.", n);
    default:
      return g_dngettext (GETTEXT_PACKAGE, "%s file is no trace or cannot be read, and was skipped.",
                          "%s files are no traces or cannot be read, and were skipped.", n);
    }
}

static void
append_place (GString *message, const SlTrace *trace, const SlRepair *repair)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *offset = g_strdup_printf ("%" G_GUINT64_FORMAT, repair->first.offset);
  g_autofree char *byte = g_strdup_printf (_ ("byte %s"), offset);

  if (trace->files.len > 1 && repair->file != SL_NONE)
    g_strv_builder_add (words, trace->files.items[repair->file].name);
  if (repair->first.offset != SL_NO_OFFSET)
    g_strv_builder_add (words, byte);
  else if (repair->first.time != SL_NO_TIME)
    {
      g_autofree char *time = sl_format_moment (trace, repair->first.time, 1);
      if (repair->first.track != SL_NONE)
        g_strv_builder_add (words, trace->tracks.items[repair->first.track].name);
      g_strv_builder_add (words, time);
    }
  if (repair->cause)
    g_strv_builder_add (words, repair->cause);

  g_auto (GStrv) list = g_strv_builder_end (words);
  g_autofree char *place = g_strjoinv (", ", list);
  if (*place)
    g_string_append_printf (g_string_append_c (message, ' '), repair->count > 1 ? _ ("First: %s.") : _ ("Where: %s."),
                            place);
}

static gint
compare_kinds (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlLoadedFile *file = data;
  uint32_t first = *(const uint32_t *) a, second = *(const uint32_t *) b;
  const uint64_t *counts = file->unsupported_counts.items;

  if (counts[first] != counts[second])
    return counts[first] > counts[second] ? -1 : 1;
  return strcmp (sl_interner_get (file->unsupported_kinds, first).bytes,
                 sl_interner_get (file->unsupported_kinds, second).bytes);
}

char *
sl_loaded_file_list_unsupported (const SlLoadedFile *file)
{
  const uint32_t most_listed = 16, n = (uint32_t) file->unsupported_counts.len;
  sl_autofree uint32_t *kinds = sl_new (uint32_t, n);
  GString *list = g_string_new (NULL);

  for (uint32_t i = 0; i < n; i++)
    kinds[i] = i;
  g_qsort_with_data (kinds, (gint) n, sizeof *kinds, compare_kinds, (gpointer) file);
  for (uint32_t i = 0; i < n && file->unsupported_counts.items[kinds[i]] > 0 && i <= most_listed; i++)
    if (i == most_listed)
      g_string_append (list, ", …");
    else
      g_string_append_printf (list, "%s%s %" G_GUINT64_FORMAT, i > 0 ? ", " : "",
                              sl_interner_get (file->unsupported_kinds, kinds[i]).bytes,
                              file->unsupported_counts.items[kinds[i]]);
  return g_string_free (list, FALSE);
}

static void
append_kinds (GString *message, const SlLoadedFile *file)
{
  g_autofree char *list = sl_loaded_file_list_unsupported (file);

  g_string_append_printf (g_string_append_c (message, ' '), _ ("By kind: %s."), list);
}

void
sl_loaded_file_write_notes (SlLoadedFile *file)
{
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    {
      const SlRepair *repair = &file->repairs[code];
      if (repair->count == 0)
        continue;

      GString *message = g_string_new (NULL);
      g_autofree char *count = sl_format_count ((int64_t) repair->count);
      g_string_append_printf (message, sentence_for (code, repair->count), count);
      if (code == SL_NOTE_UNSUPPORTED_EVENT)
        append_kinds (message, file);
      append_place (message, file->trace, repair);
      *sl_array_add (&file->trace->notes)
          = (SlNote){ code, repair->count, g_string_free (message, FALSE),
                      repair->first.time == SL_NO_TIME ? -1 : repair->first.time, repair->first.track };
    }
}
