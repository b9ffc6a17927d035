#include "export/flame/svg-text.h"

#include "model/format.h"

enum
{
  MAX_BYTES = 1000,
};

static void
append_escaped (GString *svg, gunichar character)
{
  static const char *const entities[] = { ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;" };

  if (character < G_N_ELEMENTS (entities) && entities[character])
    g_string_append (svg, entities[character]);
  else
    g_string_append_unichar (svg, character);
}

void
sl_svg_append_text (GString *svg, const char *text, uint32_t max_cells)
{
  g_autofree char *line = sl_format_line (sl_text (text), MAX_BYTES);
  uint32_t room = sl_text_cells (line) <= max_cells ? max_cells : max_cells - 1;
  size_t end = svg->len + MAX_BYTES;
  const char *at = line;

  for (; *at && svg->len < end && sl_character_cells (g_utf8_get_char (at)) <= room; at = g_utf8_next_char (at))
    {
      room -= sl_character_cells (g_utf8_get_char (at));
      append_escaped (svg, g_utf8_get_char (at));
    }
  if (*at)
    g_string_append (svg, "…");
}
