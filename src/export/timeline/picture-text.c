#include "export/timeline/picture-text.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"

enum
{
  MARGIN = 10,
  PADDING = 5,
  LINE_HEIGHT = 20,
  LETTER_WIDTH = 8, /* a little above the average, so that a line is seldom cut */
  VALUE_CHARS = 120,
  MOST_NOTES_HEIGHT = 2000,
};

static float
draw_strip (const SlScene *scene, float top, float height, SlDrawList *list)
{
  sl_draw_clip (list, (SlRect){ 0, top, scene->width, height });
  sl_draw_rect (list, (SlRect){ 0, top, scene->width, height }, scene->theme->heading, 1);
  return top + height;
}

static float
draw_line (const SlScene *scene, float top, SlTextStyle style, SlText text, SlDrawList *list)
{
  float bottom = draw_strip (scene, top, LINE_HEIGHT, list);

  sl_draw_text (list, (SlRect){ MARGIN, top, scene->width - 2 * MARGIN, LINE_HEIGHT }, &style, text, SL_TEXT (""));
  return bottom;
}

/* Breaks at spaces where it can. */
static float
draw_paragraph (const SlScene *scene, float top, SlTextStyle style, const char *text, SlDrawList *list)
{
  glong room = (glong) (scene->width - 2 * MARGIN) / LETTER_WIDTH;

  while (*text)
    {
      const char *end = g_utf8_offset_to_pointer (text, MIN (room, g_utf8_strlen (text, -1)));
      const char *space = *end ? g_utf8_strrchr (text, end - text, ' ') : NULL;

      end = space ? space + 1 : end;
      top = draw_line (scene, top, style, (SlText){ text, (size_t) (end - text) }, list);
      text = end;
    }
  return top;
}

static void
append_time (GString *text, const SlScene *scene, SlRange range)
{
  int64_t step = MAX ((int64_t) (scene->viewport.length / 1000), 1);
  g_autofree char *from = sl_format_moment (scene->layout->trace, range.from, step);
  g_autofree char *to = sl_format_moment (scene->layout->trace, range.to, step);

  g_string_append (text, from);
  if (!g_str_equal (from, to))
    g_string_append_printf (text, " – %s", to);
}

static void
append_selection (GString *text, const SlScene *scene)
{
  const SlTrace *trace = scene->layout->trace;
  g_autoptr (GString) name = g_string_new (NULL);
  SlSpan span = sl_trace_span (trace, scene->selection);
  g_autofree char *length = sl_format_time (trace, span.end - span.start);

  sl_append_ends (name, sl_text (sl_trace_name (trace, span)->name), VALUE_CHARS);
  g_string_append_printf (g_string_append (text, " · "), _ ("Selected: %s, %s"), name->str, length);
}

float
sl_picture_draw_title (const SlScene *scene, const char *title, float top, SlDrawList *list)
{
  g_autoptr (GString) facts = g_string_new (NULL);
  g_autofree char *line = sl_format_line (sl_text (title), 4 * VALUE_CHARS);
  g_autofree char *filter
      = scene->layout->matches ? sl_format_line (sl_text (scene->layout->matches->filter), VALUE_CHARS) : NULL;

  append_time (facts, scene, sl_viewport_range (&scene->viewport));
  if (filter)
    g_string_append_printf (g_string_append (facts, " · "), _ ("Filter: %s"), filter);
  if (scene->selection != SL_NO_SPAN)
    append_selection (facts, scene);
  top = draw_strip (scene, top, PADDING, list);
  top = draw_paragraph (scene, top, (SlTextStyle){ SL_FONT_BOLD, .color = scene->theme->text }, line, list);
  top = draw_paragraph (scene, top, (SlTextStyle){ SL_FONT_LABEL, .color = scene->theme->faint_text }, facts->str,
                        list);
  return draw_strip (scene, top, PADDING, list);
}

float
sl_picture_draw_remainder (const SlScene *scene, float top, SlDrawList *list)
{
  uint32_t n_left = 0;

  for (SlShelfType type = 0; type < SL_N_SHELVES; type++)
    {
      const SlShelf *shelf = &scene->arrangement->shelves[type];
      n_left += (uint32_t) shelf->slots.len - sl_shelf_slot_at (shelf, (int64_t) scene->ports[type].height);
    }
  if (n_left == 0)
    return top;

  g_autofree char *text = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u more track does not fit", "%u more tracks do not fit", n_left), n_left);
  return draw_line (scene, top, (SlTextStyle){ SL_FONT_BOLD, SL_ALIGN_CENTER, scene->theme->text }, sl_text (text),
                    list);
}

float
sl_picture_draw_notes (const SlScene *scene, float top, SlDrawList *list)
{
  SlRange shown = sl_viewport_range (&scene->viewport);
  float bottom = top;

  for (guint i = 0; i < sl_bookmarks_count_current (scene->marks) && bottom - top < MOST_NOTES_HEIGHT; i++)
    {
      const SlBookmark *mark = sl_bookmark_at (scene->marks, i);
      g_autoptr (GString) text = g_string_new (NULL);

      if (!mark->note || mark->range.to < shown.from || mark->range.from > shown.to)
        continue;
      append_time (text, scene, mark->range);
      if (mark->span.name)
        sl_append_line (g_string_append (text, " · "), sl_text (mark->span.name), VALUE_CHARS);
      if (mark->span.detail)
        sl_append_ends (g_string_append_c (text, ' '), sl_text (mark->span.detail), VALUE_CHARS);
      bottom = draw_strip (scene, bottom, PADDING, list);
      bottom
          = draw_paragraph (scene, bottom, (SlTextStyle){ SL_FONT_BOLD, .color = scene->theme->mark }, text->str, list);
      sl_append_line (g_string_truncate (text, 0), sl_text (mark->note), SL_MAX_NOTE_CHARS);
      bottom = draw_paragraph (scene, bottom, (SlTextStyle){ SL_FONT_LABEL, .color = scene->theme->text }, text->str,
                               list);
    }
  return bottom > top ? draw_strip (scene, bottom, PADDING, list) : top;
}
