/* Puts a part's repairs into words. */
#include <glib/gi18n-lib.h>

#include "import/loaded-file.h"
#include "model/format.h"

static const char *
sentence_for (SlNoteCode code, uint64_t n)
{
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
      return g_dngettext (GETTEXT_PACKAGE, "%s event is of a type that is not shown.",
                          "%s events are of types that are not shown.", n);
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
      if (repair->first.thread != SL_NONE)
        g_strv_builder_add (words, trace->threads.items[repair->first.thread].name);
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

char *
sl_loaded_file_list_unsupported (const SlLoadedFile *part)
{
  GString *list = g_string_new (NULL);

  for (size_t phase = 0; phase < G_N_ELEMENTS (part->unsupported); phase++)
    if (part->unsupported[phase] > 0)
      g_string_append_printf (list, "%s“%c” %" G_GUINT64_FORMAT, list->len ? ", " : "", (char) phase,
                              part->unsupported[phase]);
  return g_string_free (list, FALSE);
}

static void
append_phases (GString *message, const SlLoadedFile *part)
{
  g_autofree char *list = sl_loaded_file_list_unsupported (part);

  g_string_append_printf (g_string_append_c (message, ' '), _ ("By phase: %s."), list);
}

void
sl_loaded_file_write_notes (SlLoadedFile *part)
{
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    {
      const SlRepair *repair = &part->repairs[code];
      if (repair->count == 0)
        continue;

      GString *message = g_string_new (NULL);
      g_autofree char *count = sl_format_count ((int64_t) repair->count);
      g_string_append_printf (message, sentence_for (code, repair->count), count);
      if (code == SL_NOTE_UNSUPPORTED_EVENT)
        append_phases (message, part);
      append_place (message, part->trace, repair);
      *sl_array_add (&part->trace->notes)
          = (SlNote){ code, repair->count, g_string_free (message, FALSE),
                      repair->first.time == SL_NO_TIME ? -1 : repair->first.time, repair->first.thread };
    }
}
