/* Scenes as pixels, what is under a point of them, and exported pictures. */
#include <math.h>

#include "export/timeline/picture.h"
#include "import/load.h"
#include "paint/paint.h"
#include "paint/shades.h"
#include "support.h"
#include "timeline/draw/scene.h"

enum
{
  PLOT_WIDTH = 1000,
  LEFT = SL_HEADER_WIDTH + SL_PLOT_INSET,
  WIDTH = LEFT + PLOT_WIDTH + SL_PLOT_INSET,
  HEIGHT = 300,
  FIRST_DISPLAY_ROW = SL_OVERVIEW_HEIGHT + SL_RULER_HEIGHT + SL_LINE_HEIGHT + SL_TRACK_PADDING,
};

typedef struct
{
  SlTrace *trace;
  SlLayout *layout;
  SlArrangement *arrangement;
  SlScene scene;
  SlDrawList list;
  SlImage image;
} Picture;

static void
clear_picture (Picture *picture)
{
  sl_free (picture->image.pixels);
  sl_draw_list_clear (&picture->list);
  sl_arrangement_free (picture->arrangement);
  sl_layout_unref (picture->layout);
  sl_trace_unref (picture->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, clear_picture)

/* Takes the trace. An empty range is the whole of it. */
static Picture
picture_of (SlTrace *trace, const char *filter, SlRange range, int32_t scale)
{
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlScope) matches = sl_scope_new (trace, filter, NULL, NULL);
  g_autoptr (SlPainter) painter = sl_painter_new ("sans-serif", scale);
  Picture picture = { trace, sl_layout_new (view, matches, NULL, NULL, NULL) };

  picture.arrangement = sl_arrangement_new (picture.layout->outline, view, NULL);
  picture.scene = (SlScene){ picture.layout,
                             picture.arrangement,
                             sl_theme_get (FALSE),
                             sl_viewport_of (range.to > 0 ? range : (SlRange){ 0, trace->duration }, trace->duration),
                             WIDTH,
                             HEIGHT,
                             SL_HEADER_WIDTH,
                             SL_OVERVIEW_HEIGHT,
                             .selection = SL_NO_SPAN,
                             .hovered_entry = SL_NONE,
                             .current_entry = SL_NONE };
  picture.image = (SlImage){ sl_new0 (uint32_t, WIDTH * HEIGHT * scale * scale), WIDTH * scale, HEIGHT * scale };
  sl_scene_fit_ports (&picture.scene, 1);
  sl_scene_draw (&picture.scene, &picture.list);
  sl_painter_paint (painter, &picture.list, &picture.image);
  return picture;
}

static SlColor
pixel_at (const Picture *picture, int32_t x, int32_t y)
{
  return picture->image.pixels[y * picture->image.width + x] & 0xffffff;
}

static SlColor
fill_for (const Picture *picture, const char *label)
{
  g_autoptr (SlShades) shades = sl_shades_new (picture->trace, NULL);

  sl_shades_rank_spans (shades, NULL);
  return sl_palette_fill (sl_shades_of_label (shades, sl_text (label)), FALSE);
}

static const char *
name_at (const Picture *picture, double x, double y)
{
  SlSpanRef ref = sl_layout_ref_at (picture->layout, sl_scene_hit (&picture->scene, x, y).place);

  return ref == SL_NO_SPAN ? NULL : sl_trace_name (picture->trace, sl_trace_span (picture->trace, ref))->name;
}

static const SlItem *
find_text (const Picture *picture, const char *text)
{
  for (const SlItem *item = picture->list.items.items; item <= sl_array_last (&picture->list.items); item++)
    if (item->type == SL_ITEM_TEXT
        && sl_text_equal ((SlText){ picture->list.text.items + item->first, item->count }, sl_text (text)))
      return item;
  return NULL;
}

#define NESTED                                                                                                         \
  "[{'ph':'X','name':'outer','ts':0,'dur':1000,'args':{'detail':'a\\nb'}},{'ph':'X','name':'inner','ts':200,'dur':"    \
  "300}]"

static void
test_boxes (void)
{
  for (int32_t scale = 1; scale <= 2; scale++)
    {
      g_auto (Picture) picture = picture_of (sl_test_trace (NESTED), NULL, (SlRange){ 0 }, scale);
      int32_t y = (FIRST_DISPLAY_ROW + SL_DISPLAY_ROW_HEIGHT + 9) * scale;

      g_assert_cmphex (pixel_at (&picture, (LEFT + 200) * scale - 1, y), ==, picture.scene.theme->plot);
      g_assert_cmphex (pixel_at (&picture, (LEFT + 200) * scale, y), ==, fill_for (&picture, "inner"));
      g_assert_cmphex (pixel_at (&picture, (LEFT + 500) * scale - 2, y), ==, fill_for (&picture, "inner"));
      for (int32_t i = 0; i < picture.image.width * picture.image.height; i++)
        g_assert_cmphex (picture.image.pixels[i] >> 24, ==, 0xff);
    }
}

static void
test_label_stays_in_view (void)
{
  g_auto (Picture) picture = picture_of (sl_test_trace (NESTED), NULL, (SlRange){ 600000, 700000 }, 1);
  const SlItem *label = find_text (&picture, "outer  a b");

  g_assert_nonnull (label);
  g_assert_cmpfloat_with_epsilon (label->rect.x, LEFT + 4, 0.1);
  g_assert_null (find_text (&picture, "inner"));
}

static void
test_hits (void)
{
  g_auto (Picture) picture = picture_of (sl_test_trace (NESTED), NULL, (SlRange){ 0 }, 1);

  g_assert_cmpstr (name_at (&picture, LEFT + 300, FIRST_DISPLAY_ROW + 5), ==, "outer");
  g_assert_cmpstr (name_at (&picture, LEFT + 300, FIRST_DISPLAY_ROW + 25), ==, "inner");
  g_assert_cmpstr (name_at (&picture, LEFT + 502, FIRST_DISPLAY_ROW + 25), ==, "inner");
  g_assert_null (name_at (&picture, LEFT + 510, FIRST_DISPLAY_ROW + 25));
  g_assert_cmpint (sl_scene_hit (&picture.scene, 50, FIRST_DISPLAY_ROW).zone, ==, SL_ZONE_HEADER);
  g_assert_cmpint (sl_scene_hit (&picture.scene, LEFT + 9, 9).zone, ==, SL_ZONE_OVERVIEW);
}

static void
test_hits_between_nanoseconds (void)
{
  g_auto (Picture) picture = picture_of (sl_test_trace ("[{'ph':'X','name':'a','ts':0,'dur':0.001},"
                                                        "{'ph':'X','name':'b','ts':0.001,'dur':0.002},"
                                                        "{'ph':'X','name':'c','ts':0.004,'dur':0.001}]"),
                                         NULL, (SlRange){ 0 }, 1);

  g_assert_cmpstr (name_at (&picture, LEFT + 190, FIRST_DISPLAY_ROW + 5), ==, "a");
  g_assert_cmpstr (name_at (&picture, LEFT + 210, FIRST_DISPLAY_ROW + 5), ==, "b");
  g_assert_null (name_at (&picture, LEFT + 700, FIRST_DISPLAY_ROW + 5));
}

/* 20,000 spans and samples, of which the one in the middle is a match and a spike. */
static SlTrace *
haystack (void)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (int32_t i = 0; i < 20000; i++)
    g_string_append_printf (json,
                            "{'ph':'X','name':'%s','ts':%d,'dur':%d},{'ph':'C','name':'c','ts':%d,'args':{'v':%d}},",
                            i == 10007 ? "needle" : "hay", i * 10, i == 10007 ? 1 : 10, i * 10, i == 10007 ? 90 : 1);
  json->str[json->len - 1] = ']';
  return sl_test_trace (json->str);
}

static void
test_nothing_is_lost_zoomed_out (void)
{
  g_auto (Picture) picture = picture_of (haystack (), "needle", (SlRange){ 0 }, 1);
  SlColor hay = pixel_at (&picture, LEFT + 300, FIRST_DISPLAY_ROW + 5);
  int32_t n_bright = 0, n_spiked = 0;

  g_assert_cmphex (hay, !=, fill_for (&picture, "hay"));
  for (int32_t x = LEFT + 490; x < LEFT + 510; x++)
    {
      n_bright += pixel_at (&picture, x, FIRST_DISPLAY_ROW + 5) != hay;
      n_spiked += pixel_at (&picture, x, FIRST_DISPLAY_ROW + SL_LINE_HEIGHT) != picture.scene.theme->plot;
    }
  g_assert_true (n_bright >= 1 && n_bright <= 4);
  g_assert_true (n_spiked >= 1 && n_spiked <= 2);
  g_assert_nonnull (find_text (&picture, "90"));
}

enum
{
  N_THREADS = 20,
  N_PINNED = 10,
  SHELF_SCROLL = 3 * SL_LINE_HEIGHT,
  BORDER_REACH = 5, /* of an arrow's head that lies on the border between the shelves */
};

/* Threads with one span each. Half are pinned and do not all fit, and the others are scrolled up behind them. */
static Picture
picture_of_two_shelves (void)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (SlView) view = sl_view_new ();

  for (int32_t i = 1; i <= N_THREADS; i++)
    g_string_append_printf (json, "{'ph':'X','name':'a','pid':1,'tid':%d,'ts':0,'dur':1000}%c", i,
                            i < N_THREADS ? ',' : ']');

  Picture picture = picture_of (sl_test_trace (json->str), NULL, (SlRange){ 0 }, 1);
  for (uint32_t i = 1; i <= N_PINNED; i++)
    sl_view_list_set (view->pinned, sl_layout_entry (picture.layout, i)->id, TRUE);
  sl_arrangement_free (picture.arrangement);
  picture.scene.arrangement = picture.arrangement = sl_arrangement_new (picture.layout->outline, view, NULL);
  picture.scene.ports[SL_SHELF_MAIN].scroll = SHELF_SCROLL;
  sl_scene_fit_ports (&picture.scene, 0.5);
  return picture;
}

static void
repaint (Picture *picture, const GArray *arrows)
{
  g_autoptr (SlPainter) painter = sl_painter_new ("sans-serif", 1);
  g_auto (SlDrawList) list = { 0 };
  SlScene scene = picture->scene;

  scene.arrows = arrows;
  sl_scene_draw (&scene, &list);
  sl_painter_paint (painter, &list, &picture->image);
}

/* The first and last row of pixels that an arrow between two threads changes. */
static SlRange
rows_of_arrow (Picture *picture, uint32_t from, uint32_t to)
{
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (SlArrow));
  const SlArrow arrow = { { from }, { to }, 200000, 800000 };
  SlRange rows = { HEIGHT, 0 };

  repaint (picture, arrows);

  g_autofree uint32_t *plain = g_memdup2 (picture->image.pixels, sizeof (uint32_t) * WIDTH * HEIGHT);
  repaint (picture, g_array_append_val (arrows, arrow));
  for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
    if (plain[i] != picture->image.pixels[i])
      rows = (SlRange){ MIN (rows.from, i / WIDTH), i / WIDTH };
  return rows;
}

static void
test_arrow_never_ends_on_the_wrong_shelf (void)
{
  g_auto (Picture) picture = picture_of_two_shelves ();
  const uint32_t pinned = 1, pinned_unseen = 8, unseen = N_PINNED + 1, seen = N_PINNED + 5;
  const int32_t border = (int32_t) picture.scene.ports[SL_SHELF_MAIN].top;
  const int32_t pinned_y = (int32_t) sl_scene_tracks_top (&picture.scene) + SL_LINE_HEIGHT / 2;
  const int32_t seen_y = border + 2 * SL_LINE_HEIGHT + SL_LINE_HEIGHT / 2;
  const struct
  {
    uint32_t upper, lower;
    int32_t top, bottom;
  } cases[] = {
    { pinned, seen, pinned_y, seen_y },          { unseen, seen, border, seen_y },
    { pinned, unseen, pinned_y, border },        { pinned_unseen, seen, border, seen_y },
    { pinned, pinned_unseen, pinned_y, border },
  };

  g_assert_cmpint (rows_of_arrow (&picture, pinned_unseen, unseen).to, ==, 0);
  for (size_t i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    {
      uint32_t upper = cases[i / 2].upper, lower = cases[i / 2].lower;
      SlRange rows = i % 2 ? rows_of_arrow (&picture, upper, lower) : rows_of_arrow (&picture, lower, upper);

      g_assert_cmpint (ABS (rows.from - cases[i / 2].top), <=, BORDER_REACH);
      g_assert_cmpint (ABS (rows.to - cases[i / 2].bottom), <=, BORDER_REACH);
    }
}

/* Ten spans to a pixel, which cover a third of it on the left and all of it on the right. */
static void
test_busy_rows (void)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (int i = 0; i < 10 * PLOT_WIDTH; i++)
    g_string_append_printf (json, "{'ph':'X','name':'a','ts':%d,'dur':%d},", 3 * i, i < 5 * PLOT_WIDTH ? 1 : 3);

  g_auto (Picture) picture = picture_of (sl_test_trace (json->str), NULL, (SlRange){ 0 }, 1);
  SlColor solid = pixel_at (&picture, LEFT + 200, FIRST_DISPLAY_ROW + SL_DISPLAY_ROW_HEIGHT - 2);
  int32_t left = 0, right = 0;
  for (int32_t y = FIRST_DISPLAY_ROW; y < FIRST_DISPLAY_ROW + SL_DISPLAY_ROW_HEIGHT; y++)
    {
      left += pixel_at (&picture, LEFT + 200, y) == solid;
      right += pixel_at (&picture, LEFT + 800, y) == fill_for (&picture, "a");
    }
  g_assert_cmpint (right, >=, SL_DISPLAY_ROW_HEIGHT - 2);
  g_assert_cmpint (ABS (3 * left - right), <=, 3);
}

static void
assert_display_rows_match (const Picture *picture, int32_t scale, int32_t height)
{
  g_autoptr (SlPainter) painter = sl_painter_new ("sans-serif", scale);
  int32_t width = picture->image.width;
  sl_autofree uint32_t *pixels = sl_new (uint32_t, width * height);

  for (int32_t top = 0; top + height <= picture->image.height; top += height)
    {
      sl_painter_paint (painter, &picture->list, &(SlImage){ pixels, width, height, top });
      g_assert_cmpmem (pixels, width * height * 4, picture->image.pixels + top * width, width * height * 4);
    }
}

static void
test_display_rows (void)
{
  for (int32_t scale = 1; scale <= 2; scale++)
    {
      g_auto (Picture) picture
          = picture_of (sl_test_trace ("[{'ph':'B','name':'open','ts':0},{'ph':'X','name':'inner','ts':20,'dur':30},"
                                       "{'ph':'i','name':'mark','ts':30},{'ph':'C','name':'c','ts':0,'args':{'n':1}},"
                                       "{'ph':'C','name':'c','ts':90,'args':{'n':3}}]"),
                        NULL, (SlRange){ 0 }, scale);
      g_autoptr (SlPainter) painter = sl_painter_new ("sans-serif", scale);

      sl_draw_rect (&picture.list, (SlRect){ 300, 33, 200, 101 }, 0x3584e4, 0.3f);
      sl_draw_arrow (&picture.list, (SlRect){ 400, 120, 200, 0 }, 0);
      sl_painter_paint (painter, &picture.list, &picture.image);
      assert_display_rows_match (&picture, scale, 3);
      assert_display_rows_match (&picture, scale, 50);
    }
}

static GBytes *
pixels_of_label (const char *figure, float room)
{
  const SlImage image = { sl_new0 (uint32_t, 200 * 20), 200, 20 };
  g_autoptr (SlPainter) painter = sl_painter_new ("sans-serif", 1);
  g_auto (SlDrawList) list = { 0 };

  sl_draw_text (&list, (SlRect){ 0, 0, room, 20 }, &(SlTextStyle){ .color = 0xffffff, .has_figure = TRUE },
                SL_TEXT ("WWW"), sl_text (figure));
  sl_painter_paint (painter, &list, &image);
  return g_bytes_new_with_free_func (image.pixels, sizeof (uint32_t) * 200 * 20, sl_free, image.pixels);
}

static void
test_figure_is_whole_or_absent (void)
{
  g_autoptr (GBytes) whole = pixels_of_label ("19.7 s", 200), absent = pixels_of_label ("", 200);

  g_assert_false (g_bytes_equal (whole, absent));
  for (int32_t room = 56; room < 120; room += 4)
    {
      g_autoptr (GBytes) found = pixels_of_label ("19.7 s", (float) room);
      g_assert_true (g_bytes_equal (found, whole) || g_bytes_equal (found, absent));
    }
}

static gboolean
headers_look_alike (const char *name, const char *other)
{
  static const char thread[] = "[{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'%s'}},"
                               "{'ph':'X','name':'a','pid':1,'tid':1,'ts':0,'dur':9}]";
  g_autofree char *first = g_strdup_printf (thread, name);
  g_autofree char *second = g_strdup_printf (thread, other);
  g_auto (Picture) a = picture_of (sl_test_trace (first), NULL, (SlRange){ 0 }, 1);
  g_auto (Picture) b = picture_of (sl_test_trace (second), NULL, (SlRange){ 0 }, 1);

  return memcmp (a.image.pixels, b.image.pixels, sizeof (uint32_t) * WIDTH * HEIGHT) == 0;
}

#define FILLER "Startup.BrowserWindow.FirstContentfulPaint."

static void
test_long_name_keeps_its_ends (void)
{
  g_assert_false (headers_look_alike (FILLER FILLER "Cold", FILLER FILLER "Warm"));
  g_assert_false (headers_look_alike ("é" FILLER FILLER "ä", "é" FILLER FILLER "ö"));
  g_assert_false (headers_look_alike ("Cold" FILLER FILLER, "Warm" FILLER FILLER));
  g_assert_true (headers_look_alike (FILLER "Cold" FILLER, FILLER "Warm" FILLER));
}

static void
test_every_case_draws (void)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "data", "cases", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (dir));)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      SlTrace *trace = sl_load ((const char *const[]){ path, NULL }, NULL, NULL);
      if (!trace)
        continue;

      g_auto (Picture) whole = picture_of (trace, NULL, (SlRange){ 0 }, 1);
      g_auto (Picture) end = picture_of (sl_trace_ref (trace), "e", (SlRange){ trace->duration, trace->duration }, 1);
      g_assert_cmphex (pixel_at (&whole, 1, SL_OVERVIEW_HEIGHT + SL_RULER_HEIGHT + 1), ==, whole.scene.theme->heading);
      for (int32_t y = 0; y < HEIGHT; y += 10)
        {
          SlSpanRef ref = sl_layout_ref_at (end.layout, sl_scene_hit (&end.scene, WIDTH - 2, y).place);

          g_assert_true (ref == SL_NO_SPAN
                         || sl_trace_span (trace, ref).end >= sl_viewport_range (&end.scene.viewport).from);
        }
    }
}

static GString *export(const char *path, SlPictureFormat format)
{
  g_autoptr (SlTrace) trace = sl_test_load (path);
  g_autoptr (SlView) view = sl_view_new ();
  GString *bytes = g_string_new (NULL);
  g_autoptr (SlOutput) output = sl_output_to_string (bytes);

  g_assert_true (sl_picture_write (trace, view, &(SlPictureOptions){ format, 800 }, output, NULL, NULL));
  g_assert_true (sl_output_commit (output, NULL));
  return bytes;
}

static void
test_export (void)
{
  g_autoptr (GString) png = export("cases/markup-in-names.json", SL_PICTURE_PNG);
  g_autoptr (GString) svg = export("cases/markup-in-names.json", SL_PICTURE_SVG);
  g_autoptr (GString) pdf = export("cases/counter-multi-series.json", SL_PICTURE_PDF);
  g_autoptr (GMarkupParseContext) xml = g_markup_parse_context_new (&(const GMarkupParser){ 0 }, 0, NULL, NULL);
  SlPictureFormat format;

  g_assert_cmpmem (png->str + 12, 8, "IHDR\0\0\x03\x20", 8);
  g_assert_true (g_str_has_prefix (pdf->str, "%PDF"));
  g_assert_null (strstr (svg->str, "<script"));
  g_assert_true (g_markup_parse_context_parse (xml, svg->str, (gssize) svg->len, NULL));
  g_assert_true (g_markup_parse_context_end_parse (xml, NULL));
  g_assert_true (sl_picture_format_from_path ("a.b/c.PDF", &format, NULL) && format == SL_PICTURE_PDF);
  g_assert_false (sl_picture_format_from_path ("a.png/c", &format, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scene/boxes", test_boxes);
  g_test_add_func ("/scene/label-stays-in-view", test_label_stays_in_view);
  g_test_add_func ("/scene/hits", test_hits);
  g_test_add_func ("/scene/hits-between-nanoseconds", test_hits_between_nanoseconds);
  g_test_add_func ("/scene/nothing-is-lost-zoomed-out", test_nothing_is_lost_zoomed_out);
  g_test_add_func ("/scene/arrow-never-ends-on-the-wrong-shelf", test_arrow_never_ends_on_the_wrong_shelf);
  g_test_add_func ("/scene/busy-rows", test_busy_rows);
  g_test_add_func ("/scene/strips", test_display_rows);
  g_test_add_func ("/scene/figure-is-whole-or-absent", test_figure_is_whole_or_absent);
  g_test_add_func ("/scene/long-name-keeps-its-ends", test_long_name_keeps_its_ends);
  g_test_add_func ("/scene/every-case-draws", test_every_case_draws);
  g_test_add_func ("/scene/export", test_export);
  return g_test_run ();
}
