/* Which label gets which colour, and that the colours can be read and told apart. */
#include <math.h>

#include "paint/shades.h"
#include "query/view/view.h"
#include "support.h"

typedef struct
{
  double of[3];
} Triple;

typedef double Matrix[3][3];

static Triple
to_linear (SlColor color)
{
  return (Triple){ { pow ((color >> 16) / 255.0, 2.2), pow ((color >> 8 & 0xff) / 255.0, 2.2),
                     pow ((color & 0xff) / 255.0, 2.2) } };
}

static Triple
multiply (const Matrix matrix, Triple triple)
{
  Triple product = { 0 };

  for (int i = 0; i < 9; i++)
    product.of[i / 3] += matrix[i / 3][i % 3] * triple.of[i % 3];
  return product;
}

static double
luminance (SlColor color)
{
  Triple linear = to_linear (color);

  return 0.2126 * linear.of[0] + 0.7152 * linear.of[1] + 0.0722 * linear.of[2] + 0.05;
}

static void
test_contrast (void)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++)
    for (uint32_t shade = 0; shade <= sl_hue_shade (SL_HUE_GREY); shade++)
      {
        double ratio = luminance (sl_palette_fill ((uint8_t) shade, dark)) / luminance (sl_palette_ink (dark));

        if (shade != sl_hue_shade (SL_HUE_NONE))
          g_assert_cmpfloat (MAX (ratio, 1 / ratio), >=, 4.5);
      }
}

/* In CIELAB. */
static Triple
seen_by (const Matrix eye, SlHue hue, gboolean dark)
{
  static const Matrix to_xyz = { { 0.4339, 0.3762, 0.1899 }, { 0.2126, 0.7152, 0.0722 }, { 0.0177, 0.1095, 0.8728 } };
  Triple xyz = multiply (to_xyz, multiply (eye, to_linear (sl_palette_fill (sl_hue_shade (hue), dark))));
  double x = cbrt (xyz.of[0]), y = cbrt (xyz.of[1]), z = cbrt (xyz.of[2]);

  return (Triple){ { 116 * y - 16, 500 * (x - y), 200 * (y - z) } };
}

/* Normal sight; then protanopia, deuteranopia and tritanopia, as Machado, Oliveira and Fernandes (2009) model them. */
static void
test_distinct_for_every_eye (void)
{
  static const Matrix eyes[] = {
    { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
    { { 0.152, 1.053, -0.205 }, { 0.115, 0.786, 0.099 }, { -0.004, -0.048, 1.052 } },
    { { 0.367, 0.861, -0.228 }, { 0.280, 0.673, 0.047 }, { -0.012, 0.043, 0.969 } },
    { { 1.256, -0.077, -0.179 }, { -0.078, 0.931, 0.148 }, { 0.005, 0.691, 0.304 } },
  };

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (eyes); i++)
    for (SlHue first = SL_HUE_BLUE; first <= SL_N_DISTINCT_HUES; first++)
      for (SlHue second = SL_HUE_BLUE; second < first; second++)
        {
          Triple a = seen_by (eyes[i / 2], first, i % 2 == 1), b = seen_by (eyes[i / 2], second, i % 2 == 1);

          g_assert_cmpfloat (hypot (a.of[0] - b.of[0], hypot (a.of[1] - b.of[1], a.of[2] - b.of[2])), >=, 10);
        }
}

static uint8_t
shade_of (const SlTrace *trace, const SlView *view, const char *name)
{
  sl_autofree uint8_t *shades = sl_shades_of_names (trace, trace, view->colors);
  SlSpanRef ref = 0;

  while (!g_str_equal (sl_trace_name (trace, sl_trace_span (trace, ref))->name, name))
    ref++;
  return shades[sl_trace_span (trace, ref).name];
}

static void
test_heaviest_labels_differ (void)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (SlView) view = sl_view_new ();
  uint32_t seen = 0;

  for (int i = 0; i < 26; i++)
    g_string_append_printf (json, "{'ph':'X','name':'%c','ts':%d,'dur':%d},", 'a' + i, 100 * i, 100 - i);

  g_autoptr (SlTrace) trace = sl_test_trace (json->str);
  for (int i = 0; i < SL_N_DISTINCT_HUES; i++)
    seen |= 1U << (shade_of (trace, view, (char[]){ (char) ('a' + i), '\0' }) - sl_hue_shade (SL_HUE_BLUE));
  g_assert_cmphex (seen, ==, (1U << SL_N_DISTINCT_HUES) - 1);
  g_assert_cmpuint (shade_of (trace, view, "z"), ==, sl_label_shade (SL_TEXT ("z")));
}

static void
test_who_chooses (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'(idle)','ts':0,'dur':90},"
                                             "{'ph':'X','name':'crash','cname':'terrible','ts':90,'dur':5}]");
  g_autoptr (SlView) view = sl_view_new ();

  g_assert_cmpuint (shade_of (trace, view, "(idle)"), ==, sl_hue_shade (SL_HUE_GREY));
  g_assert_cmpuint (shade_of (trace, view, "crash"), ==, sl_hue_shade (SL_HUE_RED));
  sl_view_set_color (view, "crash", SL_HUE_CYAN);
  g_assert_cmpuint (shade_of (trace, view, "crash"), ==, sl_hue_shade (SL_HUE_CYAN));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/shades/contrast", test_contrast);
  g_test_add_func ("/shades/distinct-for-every-eye", test_distinct_for_every_eye);
  g_test_add_func ("/shades/heaviest-labels-differ", test_heaviest_labels_differ);
  g_test_add_func ("/shades/who-chooses", test_who_chooses);
  return g_test_run ();
}
