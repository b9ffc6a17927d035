/* Makes a file's raw values safe to use: its text valid, its times bounded, and its ids dense. */
#pragma once

#include "base/protobuf/perfetto-fields.h"
#include "base/protobuf/reader.h"
#include "import/sink.h"

/* Gives `text` itself if it is valid. Else it gives a copy in `scratch` with U+FFFD for each byte that is not. */
static inline SlText
sl_pf_valid_text (SlText text, GString *scratch)
{
  if (G_LIKELY (g_utf8_validate_len (text.bytes, text.length, NULL)))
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

/* Numbers each distinct pair from 0, in order of first sight. */
static inline uint32_t
sl_pf_index (SlInterner *keys, uint64_t first, uint64_t second)
{
  const uint64_t key[] = { first, second };

  return sl_interner_add (keys, (SlText){ (const char *) key, sizeof key }) - 1;
}

/* SL_NONE for a pair that has no number yet. */
static inline uint32_t
sl_pf_find_index (const SlInterner *keys, uint64_t first, uint64_t second)
{
  const uint64_t key[] = { first, second };
  uint32_t id;

  return sl_interner_find (keys, (SlText){ (const char *) key, sizeof key }, &id) ? id - 1 : SL_NONE;
}

/* For g_qsort_with_data(), which is stable, on records whose first member is their time. */
static inline gint
sl_pf_compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  int64_t first = *(const int64_t *) a, second = *(const int64_t *) b;

  return (first > second) - (first < second);
}

/* Gives FALSE if the load has failed, or there is no room to sort. */
#define sl_pf_sort_by_time(sink, array)                                                                                \
  ((array)->len < 2                                                                                                    \
   || (sl_sink_check_table ((sink), (array)->len)                                                                      \
       && (g_qsort_with_data ((array)->items, (gint) (array)->len, sizeof *(array)->items, sl_pf_compare_times, NULL), \
           TRUE)))
