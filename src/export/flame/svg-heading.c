#include "export/flame/svg-heading.h"

#include "export/flame/svg-text.h"
#include "flame/flame-colors.h"
#include "flame/flame-text.h"
#include "model/format.h"

enum
{
  TITLE_CELLS = 72, /* the rest of its line is for the script's controls */
  LINE_CELLS = 176,
  TITLE_BASELINE = 28,
  LINE_HEIGHT = 18,
  BELOW_LAST_LINE = 12,
  SWATCH_STEP = 120,
  FOCUS_CHARS = 60,
};

char *
sl_flame_svg_title (const SlCallTree *tree, const SlFlameSvgOptions *options)
{
  if (tree->base_total)
    return g_strdup_printf ("%s compared with %s", options->title, options->base_title);
  return g_strdup (options->title);
}

static void
describe_shape (GString *text, const SlFlameSvgOptions *options)
{
  if (options->focus)
    {
      g_string_append (text, "Flamegraph of ");
      sl_append_line (text, sl_text (options->focus), FOCUS_CHARS);
      g_string_append (text, ", with callers above and callees below");
    }
  else
    g_string_append (text, options->inverted ? "Inverted flamegraph" : "Top-down flamegraph");
}

static void
describe_spans (GString *text, const SlCallTree *tree)
{
  g_autofree char *keys = g_strjoinv (", ", tree->keys);
  const char *unit = sl_trace_units (tree->scope->trace, tree->kind)->unit;

  g_string_append_printf (text, " · %s spans%s by %s", sl_kind_name (tree->kind),
                          tree->weight == SL_WEIGHT_COUNT && tree->kind != SL_KIND_SAMPLE ? " and instants" : "", keys);
  g_string_append_printf (text, " · width is %s",
                          tree->weight == SL_WEIGHT_COUNT ? "count"
                          : g_str_equal (unit, "ns")      ? "time"
                                                          : unit);
}

static void
describe_part (GString *text, const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  uint32_t n_tracks = 0, n_selected = 0;

  if (scope->range.from > 0 || scope->range.to < trace->duration)
    {
      g_autofree char *from = sl_format_time_option (trace, scope->range.from);
      g_autofree char *to = sl_format_time_option (trace, scope->range.to);
      g_string_append_printf (text, " · from %s to %s", from, to);
    }
  for (uint32_t track = 0; track < sl_trace_plain (trace)->tracks.len; track++)
    if (trace->tracks.items[track].n_rows > 0 && trace->tracks.items[track].type != SL_TRACK_TOTALS)
      {
        n_tracks++;
        n_selected += sl_scope_has_track (scope, track) != FALSE;
      }
  if (n_selected < n_tracks)
    g_string_append_printf (text, " · %u of %u tracks", n_selected, n_tracks);
}

static void
describe_total (GString *text, const SlFlameGraph *graph)
{
  const SlCallTree *tree = graph->tree;
  g_autofree char *part = sl_flame_format_weight (tree, graph->frames.items[0].total);
  g_autofree char *total = sl_flame_format_weight (tree, tree->nodes[SL_CALL_ROOT].total);
  g_autofree char *before = tree->base_total ? sl_flame_format_weight (tree, tree->base_total[SL_CALL_ROOT]) : NULL;

  g_string_append_printf (text, " · %s%s%s in all", graph->focused ? part : "", graph->focused ? " of " : "", total);
  if (before)
    g_string_append_printf (text, tree->is_reversed ? " before, %s after" : ", %s before", before);
  g_string_append (text, tree->is_scaled ? " · the earlier run is scaled to the later" : "");
}

static void
append_line (GString *svg, const char *style, int32_t x, int32_t y, const char *text, uint32_t max_cells)
{
  g_string_append_printf (svg, "<text class=\"%s\" x=\"%d\" y=\"%d\">", style, x, y);
  sl_svg_append_text (svg, text, max_cells);
  g_string_append (svg, "</text>\n");
}

static void
append_legend (GString *svg, int32_t y, gboolean is_reversed)
{
  static const struct
  {
    double change;
    const char *text[2];
  } entries[] = { { -1, { "halved", "half or gone" } },
                  { -0.5, { "less", "less" } },
                  { 0, { "the same", "the same" } },
                  { 0.5, { "more", "more" } },
                  { 1, { "doubled or new", "doubled" } } };

  for (int32_t i = 0; i < (int32_t) G_N_ELEMENTS (entries); i++)
    {
      int32_t x = SL_SVG_MARGIN + i * SWATCH_STEP;
      g_string_append_printf (svg, "<rect x=\"%d\" y=\"%d\" width=\"20\" height=\"12\" fill=\"#%06x\"/>\n", x, y - 10,
                              sl_flame_change_color (entries[i].change, FALSE));
      append_line (svg, "note", x + 26, y, entries[i].text[is_reversed], LINE_CELLS);
    }
}

int32_t
sl_flame_svg_append_heading (GString *svg, const SlFlameGraph *graph, const SlFlameSvgOptions *options)
{
  const SlCallTree *tree = graph->tree;
  g_autofree char *title = sl_flame_svg_title (tree, options);
  g_autoptr (GString) view = g_string_new (NULL);
  int32_t y = TITLE_BASELINE + 4;

  append_line (svg, "title", SL_SVG_MARGIN, TITLE_BASELINE, title, TITLE_CELLS);
  describe_shape (view, options);
  describe_spans (view, tree);
  describe_part (view, tree->scope);
  describe_total (view, graph);
  append_line (svg, "note", SL_SVG_MARGIN, y += LINE_HEIGHT, view->str, LINE_CELLS);
  if (tree->scope->filter)
    {
      g_string_printf (view, "Filter: %s", tree->scope->filter);
      append_line (svg, "note", SL_SVG_MARGIN, y += LINE_HEIGHT, view->str, LINE_CELLS);
    }
  if (tree->base_total)
    append_legend (svg, y += LINE_HEIGHT + 2, tree->is_reversed);
  return y + BELOW_LAST_LINE;
}
