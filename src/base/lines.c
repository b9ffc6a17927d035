#include "base/lines.h"

enum
{
  BLOCK_BYTES = 64 << 10,
};

struct SlLines
{
  SlSource *source;
  uint32_t longest;
  uint64_t number, offset; /* of the last line given, and of the next */
  GString *line;
  size_t used, length; /* of the block */
  char block[BLOCK_BYTES];
};

SlLines *
sl_lines_new (SlSource *source, uint32_t longest)
{
  SlLines *lines = g_new0 (SlLines, 1);

  lines->source = source;
  lines->longest = longest;
  lines->line = g_string_new (NULL);
  return lines;
}

void
sl_lines_free (SlLines *lines)
{
  g_string_free (lines->line, TRUE);
  g_free (lines);
}

/* Gives the number of bytes that the line takes in the source, or −1. */
static int64_t
gather (SlLines *lines, GError **error)
{
  GString *line = g_string_truncate (lines->line, 0);
  int64_t taken = 0;

  for (const char *newline = NULL; !newline;)
    {
      if (lines->used == lines->length)
        {
          int64_t length = sl_source_read (lines->source, lines->block, BLOCK_BYTES, error);
          if (length <= 0)
            return length < 0 ? -1 : taken;
          lines->used = 0;
          lines->length = (size_t) length;
        }

      const char *from = lines->block + lines->used;
      newline = memchr (from, '\n', lines->length - lines->used);

      size_t length = newline ? (size_t) (newline - from) : lines->length - lines->used;
      g_string_append_len (line, from, (gssize) length);
      if (line->len > lines->longest)
        g_string_erase (line, 0, (gssize) (line->len - lines->longest));
      lines->used += length + (newline != NULL);
      taken += (int64_t) length + (newline != NULL);
    }
  return taken;
}

/* Whether it is ASCII with no NUL, eight bytes at a time. */
static gboolean
is_plain (const char *text, size_t length)
{
  const uint64_t ones = UINT64_MAX / 0xFF;
  uint64_t odd = length < sizeof odd ? UINT64_MAX : 0, word;

  for (size_t i = 0; i < length && length >= sizeof word; i += sizeof word)
    {
      memcpy (&word, text + MIN (i, length - sizeof word), sizeof word);
      odd |= word | (word - ones);
    }
  return (odd & ones << 7) == 0;
}

gboolean
sl_lines_next (SlLines *lines, SlLine *line, GError **error)
{
  GString *text = lines->line;
  int64_t taken = gather (lines, error);

  if (taken <= 0)
    return FALSE;
  if (lines->number == 0 && g_str_has_prefix (text->str, "\xEF\xBB\xBF"))
    g_string_erase (text, 0, 3);
  if (text->len > 0 && text->str[text->len - 1] == '\r')
    g_string_truncate (text, text->len - 1);

  gboolean is_valid = is_plain (text->str, text->len) || g_utf8_validate_len (text->str, text->len, NULL);
  if (!is_valid)
    {
      g_autofree char *valid = g_utf8_make_valid (text->str, (gssize) text->len);
      g_string_assign (text, valid);
    }
  *line = (SlLine){ { text->str, text->len }, ++lines->number, lines->offset, !is_valid };
  lines->offset += (uint64_t) taken;
  return TRUE;
}
