/* Makes a file's raw values safe to use: its text valid and its times bounded. */
#pragma once

#include "base/pair-index.h"
#include "base/protobuf/perfetto-fields.h"
#include "base/protobuf/reader.h"
#include "base/sort.h"
#include "import/sink.h"

static inline gboolean
sl_pf_is_ascii (SlText text)
{
  const uint64_t ones = UINT64_MAX / 0xFF;
  uint64_t others = 0, word;

  /* Taking 1 from a NUL sets its high bit too. The last word overlaps the one before. */
  for (size_t i = 0; i < text.length && text.length < sizeof word; i++)
    others |= (uint8_t) (text.bytes[i] | (text.bytes[i] - 1));
  for (size_t i = 0; i < text.length && text.length >= sizeof word; i += sizeof word)
    {
      memcpy (&word, text.bytes + MIN (i, text.length - sizeof word), sizeof word);
      others |= word | (word - ones);
    }
  return (others & ones << 7) == 0;
}

/* Gives `text` itself if it is valid. Else it gives a copy in `scratch` with U+FFFD for each byte that is not. */
static inline SlText
sl_pf_valid_text (SlText text, GString *scratch)
{
  if (G_LIKELY (sl_pf_is_ascii (text)) || g_utf8_validate_len (text.bytes, text.length, NULL))
    return text;

  g_autofree char *valid = g_utf8_make_valid (text.bytes, (gssize) text.length);
  g_string_assign (scratch, valid);
  return (SlText){ scratch->str, scratch->len };
}

/* The same, with a note. */
static inline SlText
sl_pf_noted_text (SlSink *sink, uint64_t offset, SlText text, GString *scratch)
{
  SlText valid = sl_pf_valid_text (text, scratch);

  if (valid.bytes != text.bytes)
    sl_sink_note (sink, SL_NOTE_BAD_TEXT, sl_place_in_file (offset), NULL);
  return valid;
}

/* Counts a field that has no known name as "Message[number]". */
static inline void
sl_pf_count_unsupported (SlSink *sink, uint64_t offset, const char *message, uint32_t number, uint64_t count)
{
  char kind[128];

  g_snprintf (kind, sizeof kind, "%.100s[%u]", g_str_is_ascii (message) ? message : "", number);
  sl_sink_unsupported (sink, sl_place_in_file (offset), kind, count);
}

/* `base` + `count` × `unit`. It is SL_NO_TIME if `base` is, or if the result is no time that the sink takes. */
static inline int64_t
sl_pf_add_time (int64_t base, int64_t count, int64_t unit)
{
  int64_t time;

  if (base == SL_NO_TIME || __builtin_mul_overflow (count, unit, &time) || __builtin_add_overflow (time, base, &time))
    return SL_NO_TIME;
  return time > -SL_MAX_TIME && time < SL_MAX_TIME ? time : SL_NO_TIME;
}

/* For sl_sort_items(), which is stable, on records whose first member is their time. */
static inline gint
sl_pf_compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  int64_t first = *(const int64_t *) a, second = *(const int64_t *) b;

  return (first > second) - (first < second);
}

/* Gives FALSE if the load has failed, or there is no room to sort. */
#define sl_pf_sort_by_time(sink, array)                                                                                \
  ((array)->len < 2                                                                                                    \
   || (sl_sink_reserve ((sink), (array)->len * sizeof *(array)->items)                                                 \
       && (sl_sort_items ((array)->items, (array)->len, sizeof *(array)->items, sl_pf_compare_times, NULL), TRUE)))
