#include "export/flame/svg-text.h"

#include "model/format.h"

enum
{
  MAX_BYTES = 1000,
};

static uint32_t
cells_of (gunichar character)
{
  if (character < 0x80)
    return 1;
  return g_unichar_iszerowidth (character) ? 0 : g_unichar_iswide (character) ? 2 : 1;
}

uint32_t
sl_svg_text_cells (const char *text)
{
  uint32_t cells = 0;

  for (; *text; text = g_utf8_next_char (text))
    cells += cells_of (g_utf8_get_char (text));
  return cells;
}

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
  uint32_t room = sl_svg_text_cells (line) <= max_cells ? max_cells : max_cells - 1;
  size_t end = svg->len + MAX_BYTES;
  const char *at = line;

  for (; *at && svg->len < end && cells_of (g_utf8_get_char (at)) <= room; at = g_utf8_next_char (at))
    {
      room -= cells_of (g_utf8_get_char (at));
      append_escaped (svg, g_utf8_get_char (at));
    }
  if (*at)
    g_string_append (svg, "…");
}
