#include "export/timeline/picture.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "paint/paint.h"
#include "timeline/draw/scene.h"

#define FONT_FAMILY "Cantarell,Adwaita Sans,sans-serif"

enum
{
  USUAL_WIDTH = 1600,
  MAX_TRACKS_HEIGHT = 14000, /* PDF readers stop at 14,400 */
};

typedef struct
{
  SlDrawList list;
  int32_t width, height;
  SlOutput *output;
  SlJob *job;
} Picture;

/* The output remembers its own failures, so only a cancel is one to cairo. */
static cairo_status_t
write_bytes (void *data, const unsigned char *bytes, unsigned int length)
{
  const Picture *picture = data;

  sl_output_write (picture->output, (const char *) bytes, length);
  return sl_job_cancelled (picture->job) ? CAIRO_STATUS_WRITE_ERROR : CAIRO_STATUS_SUCCESS;
}

static cairo_status_t
write_png (Picture *picture)
{
  int32_t width = picture->width, height = picture->height;
  g_autoptr (SlPainter) painter = sl_painter_new (FONT_FAMILY, 1);
  sl_autofree uint32_t *pixels = sl_new (uint32_t, (uint64_t) width * (uint64_t) height);

  sl_painter_paint (painter, &picture->list, &(SlImage){ pixels, width, height });

  cairo_surface_t *surface
      = cairo_image_surface_create_for_data ((uint8_t *) pixels, CAIRO_FORMAT_RGB24, width, height, width * 4);
  cairo_status_t status = cairo_surface_write_to_png_stream (surface, write_bytes, picture);
  cairo_surface_destroy (surface);
  return status;
}

/* Takes the surface. */
static cairo_status_t
write_vectors (const Picture *picture, cairo_surface_t *surface)
{
  cairo_t *cr = cairo_create (surface);

  sl_paint_vectors (&picture->list, FONT_FAMILY, cr, picture->job);

  cairo_status_t status = cairo_status (cr);
  cairo_destroy (cr);
  cairo_surface_finish (surface);
  status = status ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  return status;
}

static cairo_status_t
write_svg (Picture *picture)
{
  cairo_surface_t *surface
      = cairo_svg_surface_create_for_stream (write_bytes, picture, picture->width, picture->height);

  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  return write_vectors (picture, surface);
}

static cairo_status_t
write_pdf (Picture *picture)
{
  return write_vectors (picture,
                        cairo_pdf_surface_create_for_stream (write_bytes, picture, picture->width, picture->height));
}

static const struct
{
  const char *ending;
  cairo_status_t (*write) (Picture *picture);
} formats[] = {
  [SL_PICTURE_PNG] = { ".png", write_png },
  [SL_PICTURE_SVG] = { ".svg", write_svg },
  [SL_PICTURE_PDF] = { ".pdf", write_pdf },
};

gboolean
sl_picture_format_from_path (const char *path, SlPictureFormat *format, GError **error)
{
  const char *ending = strrchr (path, '.');
  g_autofree char *name = g_filename_display_name (path);

  for (*format = 0; ending && *format < G_N_ELEMENTS (formats); ++*format)
    if (g_ascii_strcasecmp (ending, formats[*format].ending) == 0)
      return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("%s: the name of a picture must end with .png, .svg or .pdf"), name);
  return FALSE;
}

static SlRange
range_to_show (const SlLayout *layout, const SlPictureOptions *options)
{
  SlRange range = options->from < options->to ? (SlRange){ options->from, options->to } : layout->view->range;
  int64_t duration = layout->trace->duration;

  if (options->from >= options->to && sl_range_is_all (range))
    return layout->zoom_index->first.range;
  return (SlRange){ CLAMP (range.from, 0, duration), CLAMP (range.to, 0, duration) };
}

/* Says how many tracks a picture of the greatest height leaves out, and gives the height that this takes. */
static int32_t
draw_remainder (const SlScene *scene, SlDrawList *list)
{
  uint32_t n_left = 0;

  for (SlShelfType type = 0; type < SL_N_SHELVES; type++)
    {
      const SlShelf *shelf = &scene->arrangement->shelves[type];
      n_left += (uint32_t) shelf->slots.len - sl_shelf_slot_at (shelf, (int64_t) scene->ports[type].height);
    }
  if (n_left == 0)
    return 0;

  g_autofree char *text = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u more track does not fit", "%u more tracks do not fit", n_left), n_left);
  SlRect rect = { 0, scene->height, scene->width, SL_LINE_HEIGHT };
  sl_draw_clip (list, rect);
  sl_draw_rect (list, rect, scene->theme->heading, 1);
  sl_draw_text (list, rect, &(SlTextStyle){ SL_FONT_BOLD, SL_ALIGN_CENTER, scene->theme->text }, sl_text (text),
                SL_TEXT (""));
  return SL_LINE_HEIGHT;
}

/* Gives the picture's height. */
static int32_t
draw (const SlLayout *layout, const SlPictureOptions *options, int32_t width, SlDrawList *list)
{
  g_autoptr (SlArrangement) arrangement = sl_arrangement_new (layout->outline, layout->view, NULL);
  int64_t tracks_height = arrangement->shelves[SL_SHELF_PINNED].height + arrangement->shelves[SL_SHELF_MAIN].height;
  SlScene scene = { layout,
                    arrangement,
                    sl_theme_get (options->dark),
                    sl_viewport_of (range_to_show (layout, options), layout->trace->duration),
                    .width = (float) width,
                    .height = (float) (SL_RULER_HEIGHT + MIN (tracks_height, MAX_TRACKS_HEIGHT)),
                    .header_width = (float) MIN (SL_HEADER_WIDTH, width / 3),
                    .selection = SL_NO_SPAN,
                    .hovered_entry = SL_NONE,
                    .current_entry = SL_NONE };

  sl_scene_fit_ports (&scene, 1);
  sl_scene_draw (&scene, list);
  return (int32_t) scene.height + draw_remainder (&scene, list);
}

gboolean
sl_picture_write (const SlTrace *trace, const SlView *view, const SlPictureOptions *options, SlOutput *output,
                  SlJob *job, GError **error)
{
  g_autoptr (SlScope) matches = sl_scope_new (trace, view->filter, job, error);
  g_autoptr (SlLayout) layout = matches ? sl_layout_new (view, matches, NULL, job, error) : NULL;
  int32_t width = options->width ? CLAMP (options->width, SL_PICTURE_MIN_WIDTH, SL_PICTURE_MAX_WIDTH) : USUAL_WIDTH;
  Picture picture = { .width = width, .output = output, .job = job };

  if (!layout)
    return FALSE;
  picture.height = draw (layout, options, width, &picture.list);

  gboolean has_room = sl_job_reserve (job, (uint64_t) width * (uint64_t) picture.height * sizeof (uint32_t), error);
  cairo_status_t status = has_room ? formats[options->format].write (&picture) : CAIRO_STATUS_SUCCESS;
  sl_draw_list_clear (&picture.list);
  if (!has_room || !sl_job_check (job, error))
    return FALSE;
  if (status != CAIRO_STATUS_SUCCESS)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("The picture cannot be drawn: %s"),
                   cairo_status_to_string (status));
      return FALSE;
    }
  return TRUE;
}
