#include "formats/ninja/deps.h"

#include <glib/gi18n-lib.h>

#define HEADER "# ninjadeps\n\4\0\0\0"
#define LISTS_INPUTS (UINT32_C (1) << 31)

enum
{
  HEADER_WORDS = 4,
  WORDS_BEFORE_INPUTS = 4, /* the size, the output and its date */
};

void
sl_ninja_deps_clear (SlNinjaDeps *deps)
{
  g_clear_pointer (&deps->bytes, g_bytes_unref);
  sl_array_clear (&deps->paths);
  sl_array_clear (&deps->records);
}

static uint32_t
word_at (const SlNinjaDeps *deps, uint64_t place)
{
  return GUINT32_FROM_LE (((const uint32_t *) g_bytes_get_data (deps->bytes, NULL))[place]);
}

static uint32_t
words_in (const SlNinjaDeps *deps, uint64_t record)
{
  return 1 + (word_at (deps, record) & ~LISTS_INPUTS) / 4;
}

static gboolean
read_record (SlNinjaDeps *deps, SlInterner *paths, uint32_t place)
{
  uint32_t n_words = words_in (deps, place);

  if (n_words < 3 || word_at (deps, place) % 4 != 0 || n_words > g_bytes_get_size (deps->bytes) / 4 - place)
    return FALSE;
  if (word_at (deps, place) & LISTS_INPUTS)
    {
      if (n_words < WORDS_BEFORE_INPUTS || word_at (deps, place + 1) >= deps->paths.len)
        return FALSE;
      sl_by_path_set (&deps->records, deps->paths.items[word_at (deps, place + 1)], place);
      return TRUE;
    }

  const char *path = (const char *) g_bytes_get_data (deps->bytes, NULL) + 4 * ((size_t) place + 1);
  if (~word_at (deps, place + n_words - 1) != deps->paths.len)
    return FALSE;
  *sl_array_add (&deps->paths)
      = sl_ninja_add_path (paths, (SlText){ path, strnlen (path, 4 * ((size_t) n_words - 2)) });
  return TRUE;
}

void
sl_ninja_read_deps (SlSink *sink, SlInterner *paths, SlNinjaDeps *deps)
{
  deps->bytes = sl_sink_read_beside (sink, ".ninja_deps");

  uint64_t n_words = deps->bytes ? MIN (g_bytes_get_size (deps->bytes) / 4, INT32_MAX) : 0;
  uint32_t place = 0;
  if (n_words >= HEADER_WORDS && memcmp (g_bytes_get_data (deps->bytes, NULL), HEADER, sizeof HEADER - 1) == 0)
    for (place = HEADER_WORDS; place < n_words && read_record (deps, paths, place);)
      place += words_in (deps, place);
  if (place < n_words)
    sl_sink_note (sink, SL_NOTE_BUILD_GRAPH, sl_place_in_file (SL_NO_OFFSET),
                  place == 0 ? _ (".ninja_deps is not of version 4") : _ (".ninja_deps is damaged or cut short"));
}

uint32_t
sl_ninja_count_deps (const SlNinjaDeps *deps, uint32_t output)
{
  uint32_t record = sl_by_path_get (&deps->records, output);

  return record == SL_NONE ? 0 : words_in (deps, record) - WORDS_BEFORE_INPUTS;
}

uint32_t
sl_ninja_get_dep (const SlNinjaDeps *deps, uint32_t output, uint32_t index)
{
  uint32_t number = word_at (deps, (uint64_t) deps->records.items[output] + WORDS_BEFORE_INPUTS + index);

  return number < deps->paths.len ? deps->paths.items[number] : 0;
}
