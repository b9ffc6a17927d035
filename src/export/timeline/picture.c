#include "export/timeline/picture.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "export/timeline/picture-text.h"
#include "paint/paint.h"
#include "timeline/layout/narrowing.h"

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
  if (options->from < options->to)
    return (SlRange){ MAX (options->from, 0), MAX (options->to, 0) };
  return sl_range_is_all (layout->view->range) ? layout->zoom_index->first.range : layout->view->range;
}

/* The tracks of one trace. */
typedef struct
{
  SlLayout *layout;
  SlArrangement *arrangement;
  GArray *arrows;
  SlScene scene;
} Run;

static void
run_clear (Run *run)
{
  g_clear_pointer (&run->arrangement, sl_arrangement_free);
  g_clear_pointer (&run->arrows, g_array_unref);
  g_clear_pointer (&run->layout, sl_layout_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static gboolean
run_init (Run *run, const SlTrace *trace, const SlView *view, const char *search, SlJob *job, GError **error)
{
  g_autoptr (SlScope) matches = sl_scope_new (trace, view->filter, job, error);
  g_autoptr (SlView) shown = sl_view_copy (view);

  run->layout = matches ? sl_layout_new (view, matches, NULL, job, error) : NULL;
  if (!run->layout)
    return FALSE;

  g_autoptr (SlScope) selected = sl_scope_narrow_to_view (matches, view);
  if (view->selected->len > 0)
    sl_view_show_only (shown, run->layout, selected);
  run->arrangement = sl_arrangement_new (run->layout->outline, shown, search);
  run->arrows = g_array_new (FALSE, FALSE, sizeof (SlArrow));
  return TRUE;
}

static void
set_scene (Run *run, const SlPictureOptions *options, int32_t width, SlScreen screen, SlViewport viewport)
{
  const SlView *view = run->layout->view;
  int64_t all = run->arrangement->shelves[SL_SHELF_PINNED].height + run->arrangement->shelves[SL_SHELF_MAIN].height;
  int64_t most = MAX_TRACKS_HEIGHT / (options->base ? 2 : 1);

  if (view->selected->len > 0)
    screen = (SlScreen){ .header_width = screen.header_width };
  run->scene
      = (SlScene){ run->layout,
                   run->arrangement,
                   sl_theme_get (options->dark),
                   viewport,
                   .width = (float) width,
                   .height = (float) (SL_RULER_HEIGHT + MIN (all, screen.height > 0 ? (int64_t) screen.height : most)),
                   .header_width
                   = screen.header_width > 0 ? screen.header_width : (float) MIN (SL_HEADER_WIDTH, width / 3),
                   .ports = { { .scroll = screen.pinned_scroll }, { .scroll = screen.scroll } },
                   .selection = SL_NO_SPAN,
                   .arrows = run->arrows,
                   .has_range = options->from < options->to && !sl_range_is_all (view->range),
                   .range = view->range,
                   .hovered_entry = SL_NONE,
                   .current_entry = SL_NONE,
                   .is_still = TRUE };
  sl_scene_fit_ports (&run->scene, screen.height > 0 ? SL_PINNED_SHARE : 1);
}

static float
draw_run (const Run *run, gboolean is_all, float top, SlDrawList *list)
{
  uint64_t first = list->items.len;

  sl_draw_clip (list, (SlRect){ 0, 0, run->scene.width, run->scene.height });
  sl_scene_draw (&run->scene, list);
  sl_draw_list_move (list, first, top);
  top += run->scene.height;
  return is_all ? sl_picture_draw_remainder (&run->scene, top, list) : top;
}

static SlViewport
choose_viewport (const Run *run, const SlPictureOptions *options)
{
  int64_t duration = run->layout->trace->duration;
  SlRange range = range_to_show (run->layout, options);

  if (options->base)
    duration = MAX (duration, sl_shift_time (options->base->duration, -options->base_offset));
  if (options->base && options->from >= options->to && sl_range_is_all (run->layout->view->range))
    range = (SlRange){ 0, duration };
  return sl_viewport_of ((SlRange){ MIN (range.from, duration), MIN (range.to, duration) }, duration);
}

/* Gives the picture's height. */
static int32_t
draw (Run *run, Run *base, const SlPictureOptions *options, int32_t width, SlDrawList *list)
{
  gboolean is_all = options->screen.height == 0 || run->layout->view->selected->len > 0;
  SlViewport viewport = choose_viewport (run, options);

  set_scene (run, options, width, options->screen, viewport);
  run->scene.marks = options->marks;
  run->scene.caption = options->base ? _ ("After") : NULL;
  run->scene.selection = options->selection ? *options->selection : SL_NO_SPAN;
  sl_find_arrows (run->arrows, run->layout, run->scene.selection,
                  run->scene.selection == SL_NO_SPAN ? SL_NOWHERE
                                                     : sl_layout_locate (run->layout, run->scene.selection));

  float top = options->title ? sl_picture_draw_title (&run->scene, options->title, 0, list) : 0;
  top = draw_run (run, is_all, top, list);
  if (options->base)
    {
      viewport.origin += options->base_offset;
      set_scene (base, options, width, options->base_screen, viewport);
      base->scene.caption = _ ("Before");
      top = draw_run (base, is_all, top, list);
    }
  return (int32_t) sl_picture_draw_notes (&run->scene, top, list);
}

gboolean
sl_picture_write (const SlTrace *trace, const SlView *view, const SlPictureOptions *options, SlOutput *output,
                  SlJob *job, GError **error)
{
  g_auto (Run) run = { NULL }, base = { NULL };
  int32_t width = options->width ? CLAMP (options->width, SL_PICTURE_MIN_WIDTH, SL_PICTURE_MAX_WIDTH) : USUAL_WIDTH;
  Picture picture = { .width = width, .output = output, .job = job };

  if (!run_init (&run, trace, view, options->screen.search, job, error)
      || (options->base && !run_init (&base, options->base, view, NULL, job, error)))
    return FALSE;
  picture.height = draw (&run, &base, options, width, &picture.list);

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
