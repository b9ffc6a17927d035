/* The SVG flamegraph. It is complete as a still picture; flamegraph.js adds zoom and search. */
#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <locale.h>

#include "base/error.h"
#include "export/flame/svg-heading.h"
#include "export/flame/svg-text.h"
#include "flame/flame-boxes.h"
#include "flame/flame-colors.h"
#include "flame/flame-text.h"
#include "model/format.h"

enum
{
  FRAMES_WIDTH = SL_SVG_WIDTH - 2 * SL_SVG_MARGIN,
  ROW_HEIGHT = 18,
  BASELINE = 13,
  TEXT_INSET = 3,
  MIN_TEXT_CELLS = 3,
  MIN_NAME_CELLS = 8, /* beside a figure */
  TITLE_CELLS = 500,
  /* With a focus there are twice as many rows, and rasterisers stop at 32,767 pixels. */
  MAX_LEVELS = 800,
  MAX_FRAME_BYTES = 3 << 20,
};

/* At the font size of 11. Common monospace fonts are 0.6 em wide or less. */
static const double CELL_WIDTH = 6.63;
/* In pixels. Frames too narrow for the still picture are kept for zooming in, as long as the file has room. */
static const double FINEST_WIDTH = 0.1;

typedef struct
{
  const SlFlameGraph *graph;
  double min_width;
  GString *svg;
  int32_t root_y;
} Canvas;

/* The script reads the same from the frame's title. */
/* rsvg drops a plain space at the start of a tspan. */
static char *
figure_of (const SlCallTree *tree, const SlFlameFrame *frame)
{
  g_autofree char *weight = sl_flame_format_weight (tree, frame->total);
  g_autofree char *more
      = tree->base_total ? sl_flame_format_change (tree, frame) : sl_flame_format_share (tree, frame->total);

  return g_strdup_printf ("\u00a0%s (%s)", weight, more);
}

static void
append_label (const Canvas *canvas, const SlFlameFrame *frame, const char *name, double x, int32_t y)
{
  double room = (frame->width * FRAMES_WIDTH - 2 * TEXT_INSET) / CELL_WIDTH;

  if (room < MIN_TEXT_CELLS)
    return;

  g_autofree char *figure = figure_of (canvas->graph->tree, frame);
  gboolean has_figure = room >= sl_text_cells (figure) + MIN (sl_text_cells (name), MIN_NAME_CELLS);
  uint32_t cells = (uint32_t) room - (has_figure ? sl_text_cells (figure) : 0);
  g_string_append_printf (canvas->svg, "<text x=\"%.2f\" y=\"%d\">", x + TEXT_INSET, y + BASELINE);
  sl_svg_append_text (canvas->svg, sl_flame_fit_name (name, cells), cells);
  if (has_figure)
    {
      g_string_append (canvas->svg, "<tspan fill-opacity=\"0.7\">");
      sl_svg_append_text (canvas->svg, figure, TITLE_CELLS);
      g_string_append (canvas->svg, "</tspan>");
    }
  g_string_append (canvas->svg, "</text>");
}

/* The script lays frames out again from `data-weight` and `data-parent`, which is the parent's `data-id`. */
static void
append_box (const Canvas *canvas, const SlFlameBox *box)
{
  const SlFlameFrame *frame = &box->frame;
  g_autofree char *name = sl_flame_frame_name (canvas->graph->tree, frame, TITLE_CELLS);
  g_autofree char *facts = sl_flame_frame_facts (canvas->graph->tree, frame);
  double x = SL_SVG_MARGIN + frame->x * FRAMES_WIDTH, width = frame->width * FRAMES_WIDTH;
  int32_t y = canvas->root_y + frame->level * ROW_HEIGHT;
  GString *svg = canvas->svg;

  g_string_append_printf (svg, "<g data-weight=\"%" PRId64 "\"", frame->total);
  if (box->index != SL_NONE)
    g_string_append_printf (svg, " data-id=\"%u\"", box->index);
  if (frame->parent != SL_NONE)
    g_string_append_printf (svg, " data-parent=\"%u\"", frame->parent);
  g_string_append (svg, frame->label == SL_NONE ? " class=\"unnamed\"><title>" : "><title>");
  sl_svg_append_text (svg, name, TITLE_CELLS);
  g_string_append_c (svg, '\n');
  sl_svg_append_text (svg, facts, TITLE_CELLS);
  g_string_append_printf (svg, "</title><rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/>", x, y,
                          width > 3 ? width - 1 : width, ROW_HEIGHT - 1, sl_flame_color (canvas->graph, frame, FALSE));
  append_label (canvas, frame, name, x, y);
  g_string_append (svg, "</g>\n");
}

static void
append_row (const Canvas *canvas, uint32_t row)
{
  g_autoptr (GArray) boxes = sl_flame_boxes_new (canvas->graph, row, canvas->min_width);

  for (uint32_t i = 0; i < boxes->len && canvas->svg->len <= MAX_FRAME_BYTES; i++)
    append_box (canvas, &g_array_index (boxes, SlFlameBox, i));
}

/* Parents come before their children. Gives the y below the last row. */
static int32_t
append_rows (Canvas *canvas, int32_t top)
{
  uint32_t root_row = canvas->graph->root_row;
  SlFlameRow rows = sl_flame_boxes_rows (canvas->graph, canvas->min_width);

  canvas->root_y = top + (int32_t) (root_row - rows.first) * ROW_HEIGHT;
  for (uint32_t row = root_row; row < rows.end && canvas->svg->len <= MAX_FRAME_BYTES; row++)
    append_row (canvas, row);
  for (uint32_t row = root_row; row > rows.first && canvas->svg->len <= MAX_FRAME_BYTES; row--)
    append_row (canvas, row - 1);
  return top + (int32_t) (rows.end - rows.first) * ROW_HEIGHT;
}

/* Merges more and more until the frames fit. Gives the y below them. */
static int32_t
append_frames (GString *svg, const SlFlameGraph *graph, int32_t top, SlJob *job)
{
  Canvas canvas = { graph, FINEST_WIDTH / FRAMES_WIDTH, svg };
  size_t start = svg->len;
  int32_t bottom = append_rows (&canvas, top);

  while (svg->len > MAX_FRAME_BYTES && !sl_job_cancelled (job))
    {
      g_string_truncate (svg, start);
      canvas.min_width *= 2;
      bottom = append_rows (&canvas, top);
    }
  return bottom;
}

static int32_t
append_body (GString *svg, const SlFlameGraph *graph, const SlFlameSvgOptions *options, SlJob *job)
{
  int32_t top = sl_flame_svg_append_heading (svg, graph, options);

  if (graph->frames.items[0].total == 0)
    {
      g_string_append_printf (svg, "<text x=\"%d\" y=\"%d\">Nothing in this view has any weight.</text>\n",
                              SL_SVG_MARGIN, top + BASELINE);
      return top + ROW_HEIGHT;
    }
  g_string_append_printf (svg, "<g id=\"frames\" data-left=\"%d\" data-width=\"%d\" data-cell=\"%.2f\"%s>\n",
                          SL_SVG_MARGIN, FRAMES_WIDTH, CELL_WIDTH,
                          graph->tree->base_total ? " data-compared=\"\"" : "");
  int32_t bottom = append_frames (svg, graph, top, job);
  g_string_append (svg, "</g>\n");
  return bottom;
}

static void
write_resource (SlOutput *output, const char *element, const char *name)
{
  g_autofree char *path = g_strconcat ("/io/github/spanlane/flame-svg/", name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  sl_output_printf (output, "<%s><![CDATA[\n%s]]></%s>\n", element, (const char *) g_bytes_get_data (bytes, NULL),
                    element);
}

static void
write_document (SlOutput *output, const SlFlameGraph *graph, const SlFlameSvgOptions *options, SlJob *job)
{
  g_autofree char *title = sl_flame_svg_title (graph->tree, options);
  g_autoptr (GString) escaped_title = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new (NULL);
  int32_t height = append_body (body, graph, options, job) + SL_SVG_MARGIN;

  sl_svg_append_text (escaped_title, title, TITLE_CELLS);
  sl_output_printf (output,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\""
                    " font-family=\"monospace\" font-size=\"11\">\n<title>%s</title>\n",
                    SL_SVG_WIDTH, height, SL_SVG_WIDTH, height, escaped_title->str);
  write_resource (output, "style", "flamegraph.css");
  sl_output_print (output, "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
  sl_output_write (output, body->str, body->len);
  write_resource (output, "script", "flamegraph.js");
  sl_output_print (output, "</svg>\n");
}

gboolean
sl_export_flame_svg (const SlCallTree *tree, const SlFlameSvgOptions *options, SlOutput *output, SlJob *job,
                     GError **error)
{
  SlFlameQuery query = { .inverted = options->inverted,
                         .focus = options->focus,
                         .min_width = FINEST_WIDTH / FRAMES_WIDTH,
                         .max_levels = MAX_LEVELS,
                         .colors = options->colors };
  g_autoptr (SlFlameGraph) graph = sl_flame_graph_new (tree, &query, job, error);

  if (!graph)
    return FALSE;
  if (options->focus && graph->frames.items[0].total == 0)
    {
      g_autofree char *label = sl_format_line (sl_text (options->focus), TITLE_CELLS);
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("no frame in this view has the label “%s”"), label);
      return FALSE;
    }

  /* For this thread only: numbers have a point, and nothing is translated. */
  locale_t users = uselocale (newlocale (LC_ALL_MASK, "C", (locale_t) 0));
  write_document (output, graph, options, job);
  freelocale (uselocale (users));
  return sl_job_check (job, error);
}
