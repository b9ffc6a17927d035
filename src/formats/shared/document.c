#include "formats/shared/document.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"

enum
{
  STEP_BYTES = 1 << 20,
};

static const SlValue NOTHING = { SL_VALUE_LITERAL, FALSE, { "null", 4 } };

gboolean
sl_read_whole (SlSource *source, SlSink *sink, SlWholeFile *file)
{
  GError *error = NULL;

  for (int64_t n = STEP_BYTES; n == STEP_BYTES; file->len += (uint64_t) n)
    {
      if (!sl_sink_reserve (sink, file->len + 2 * STEP_BYTES > file->capacity ? file->len : 0))
        return FALSE;
      sl_array_reserve (file, file->len + STEP_BYTES + SL_JSON_PADDING);
      if ((n = sl_source_read (source, file->items + file->len, STEP_BYTES, &error)) < 0)
        return sl_sink_fail (sink, error);
    }
  memset (file->items + file->len, 0, SL_JSON_PADDING);
  return TRUE;
}

static const char *
skip_lead (const char *at, const char *end)
{
  at += end - at >= 3 && memcmp (at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  while (at < end && g_ascii_isspace (*at))
    at++;
  return at;
}

gboolean
sl_is_other_json (SlText head)
{
  const char *end = head.bytes + head.length, *at = skip_lead (head.bytes, end);

  return at < end && *at == '{' && !sl_text_has (head, "\"traceEvents\"") && !sl_text_has (head, "\"ph\"");
}

/* The start of the innermost value that does not scan. */
static const char *
find_damage (SlLexer *lexer, const char *at)
{
  SlValue value;

  for (int32_t depth = 0; depth < 16 && (*at == '{' || *at == '['); depth++)
    for (gboolean is_object = *at++ == '{';; at += *at == ',')
      {
        const char *start = is_object ? sl_lex_key (lexer, sl_lex_space (at), &value) : sl_lex_space (at);
        const char *next = start ? sl_lex_value (lexer, start, &value) : NULL;

        at = next ? sl_lex_space (next) : start ? start : at;
        if (!start || (next && *at != ','))
          return at;
        if (!next)
          break;
      }
  return at;
}

gboolean
sl_read_whole_json (SlSource *source, SlSink *sink, SlWholeFile *file, SlValue *root)
{
  if (!sl_read_whole (source, sink, file))
    return FALSE;

  SlLexer lexer = { file->items + file->len };
  const char *start = skip_lead (file->items, lexer.end), *end = sl_lex_value (&lexer, start, root);
  if (!end && lexer.failure == SL_LEX_INCOMPLETE)
    return sl_sink_fail (sink,
                         g_error_new (SL_ERROR, SL_ERROR_INPUT,
                                      _ ("the profile is cut short at byte %.0f, and cannot be read without its end"),
                                      (double) file->len));
  if (!end || sl_lex_space (end) < lexer.end)
    return sl_sink_fail (sink, g_error_new (SL_ERROR, SL_ERROR_INPUT, _ ("the profile is not valid JSON at byte %.0f"),
                                            (double) ((end ? end : find_damage (&lexer, start)) - file->items)));
  if (lexer.flaws & SL_FLAW_TEXT)
    sl_sink_note (sink, SL_NOTE_BAD_TEXT, sl_place_in_file (SL_NO_OFFSET), NULL);
  if (lexer.flaws == 0 || !sl_sink_reserve_heap (sink, 12 * file->len))
    return lexer.flaws == 0;

  g_autoptr (GString) valid = g_string_new (NULL);
  sl_lex_append_repaired (valid, sl_text_between (start, end));
  sl_array_reserve (file, valid->len + SL_JSON_PADDING);
  memset (mempcpy (file->items, valid->str, file->len = valid->len), 0, SL_JSON_PADDING);
  *root = sl_value_from_json (file->items);
  return TRUE;
}

SlValue
sl_member (SlValue object, const char *key)
{
  SlValue value;

  return sl_value_member (&object, key, &value) ? value : NOTHING;
}

SlValue
sl_item (const SlValues *items, int64_t index)
{
  return (uint64_t) index < items->len ? items->items[index] : NOTHING;
}

void
sl_list_items (SlValue array, SlValues *items)
{
  SlArgsIter iter;
  SlValue key, item;

  items->len = 0;
  for (sl_args_iter_init_value (&iter, &array); sl_args_iter_next (&iter, &key, &item);)
    *sl_array_add (items) = item;
}

int64_t
sl_scaled (SlValue value, int32_t scale, int64_t otherwise)
{
  int64_t number;

  return value.type <= SL_VALUE_NUMBER && sl_decimal_parse (value.raw, scale, &number) ? number : otherwise;
}

SlText
sl_scalar_text (SlValue value, GString *scratch)
{
  return value.type <= SL_VALUE_NUMBER ? sl_value_text (&value, scratch) : SL_TEXT ("");
}

void
sl_note_value (SlSink *sink, const SlWholeFile *file, SlValue value, const char *cause)
{
  sl_sink_note (sink, SL_NOTE_BAD_EVENT,
                sl_place_in_file (value.raw.bytes == NOTHING.raw.bytes ? SL_NO_OFFSET
                                                                       : (uint64_t) (value.raw.bytes - file->items)),
                cause);
}
