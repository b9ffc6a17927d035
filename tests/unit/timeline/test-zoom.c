/* The zoom index, the counter index and the viewport, against plain versions. */
#include <math.h>

#include "support.h"
#include "timeline/draw/ticks.h"
#include "timeline/layout/layout.h"

enum
{
  N_SPANS = 5000,
  N_QUERIES = 300,
};

/* One row whose durations and gaps run over five powers of ten, and a counter with a sample for each span. */
static SlTrace *
random_trace (GRand *rand)
{
  g_autoptr (GString) json = g_string_new ("[");
  int32_t time = 0;

  for (int32_t i = 0; i < N_SPANS; i++)
    {
      int32_t duration = (int32_t) (pow (10, 5 * pow (g_rand_double (rand), 4)));
      g_string_append_printf (json, "{'ph':'X','pid':1,'tid':1,'name':'n%d','ts':%d,'dur':%d},",
                              g_rand_int_range (rand, 0, 40), time, duration);
      g_string_append_printf (json, "{'ph':'C','pid':1,'name':'c','ts':%d,'args':{'v':%d}},", time,
                              g_rand_int_range (rand, -1000, 1000));
      time += duration + (int32_t) pow (10, 5 * pow (g_rand_double (rand), 8)) - 1;
    }
  json->str[json->len - 1] = ']';
  return sl_test_trace (json->str);
}

static SlLayout *
lay_out (const SlTrace *trace, const char *filter)
{
  g_autoptr (SlView) view = sl_view_new ();
  g_autoptr (SlScope) matches = sl_scope_new (trace, filter, NULL, NULL);

  return sl_layout_new (view, matches, NULL, NULL, NULL);
}

static SlRange
random_range (GRand *rand, int64_t duration)
{
  int64_t from = (int64_t) g_rand_double_range (rand, 0, (double) duration);

  return (SlRange){ from, from + (int64_t) ((double) (duration - from) * pow (g_rand_double (rand), 6)) };
}

static SlTint
tint_at (const SlLayout *layout, uint64_t index)
{
  return sl_coloring_tint (layout->colorings, sl_display_row_ref (layout->display_rows, index),
                           sl_display_row_span (layout->display_rows, index));
}

static void
test_best (gconstpointer filter)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (SlTrace) trace = random_trace (rand);
  g_autoptr (SlLayout) layout = lay_out (trace, filter);

  for (int32_t query = 0; query < N_QUERIES; query++)
    {
      SlRange range = random_range (rand, trace->duration);
      uint64_t best = SL_NO_INDEX;

      for (uint64_t i = 0; i < N_SPANS; i++)
        if (sl_display_row_span (layout->display_rows, i).end >= range.from
            && sl_display_row_span (layout->display_rows, i).start <= range.to
            && (best == SL_NO_INDEX || tint_at (layout, i) > tint_at (layout, best)))
          best = i;
      g_assert_cmpuint (sl_display_row_best (layout->display_rows, layout->colorings, range.from, range.to), ==, best);
    }
}

/* Every span is wide, or its bucket shows it or something greater; and no bucket far from a span is marked. */
static void
check_sketch (const SlLayout *layout, SlRange range, const SlSketch *sketch)
{
  g_autofree gboolean *near_span = g_new0 (gboolean, sketch->cells.len);
  int64_t last_cell = (int64_t) sketch->cells.len - 1;
  uint64_t n_wide = 0;

  for (uint64_t i = 0; i < N_SPANS; i++)
    {
      SlSpan span = sl_display_row_span (layout->display_rows, i);
      int64_t cell = MAX ((span.start >> sketch->shift) - sketch->first_bucket, 0);

      if (span.end < range.from || span.start > range.to)
        continue;
      if (span.end - span.start >= INT64_C (2) << sketch->shift)
        {
          g_assert_cmpuint (sketch->wide.items[n_wide++], ==, i);
          continue;
        }

      SlTint shown = MAX (sketch->cells.items[cell], sketch->cells.items[MAX (cell - 1, 0)]);
      g_assert_cmpuint (shown, >=, tint_at (layout, i));
      for (int64_t step = 0; step <= 2; step++)
        near_span[MIN (cell + step, last_cell)] = TRUE;
    }
  g_assert_cmpuint (sketch->wide.len, ==, n_wide);
  for (uint64_t cell = 0; cell < sketch->cells.len; cell++)
    g_assert_true (near_span[cell] || sketch->cells.items[cell] == 0);
}

static void
test_sketch (gconstpointer filter)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (SlTrace) trace = random_trace (rand);
  g_autoptr (SlLayout) layout = lay_out (trace, filter);
  g_auto (SlSketch) sketch = { 0 };

  for (int32_t query = 0; query < N_QUERIES; query++)
    {
      SlRange range = random_range (rand, trace->duration);
      uint32_t shift = g_bit_storage ((uint64_t) (range.to - range.from) / (uint64_t) g_rand_int_range (rand, 4, 900));

      sl_display_row_sketch (layout->display_rows, layout->colorings, range, shift, &sketch);
      check_sketch (layout, range, &sketch);
    }
}

static void
test_counter_bounds (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (SlTrace) trace = random_trace (rand);
  g_autoptr (SlZoomIndex) zoom_index = sl_zoom_index_new (trace, NULL, NULL);
  const SlCounter *counter = trace->counters.items;

  for (int32_t query = 0; query < N_QUERIES; query++)
    {
      const SlSeries *series = query % 2 ? zoom_index->rates : zoom_index->values;
      int32_t first = g_rand_int_range (rand, 0, N_SPANS), end = g_rand_int_range (rand, first + 1, N_SPANS + 1);
      SlBounds plain = { INFINITY, -INFINITY }, fast = sl_series_bounds (series, (uint64_t) first, (uint64_t) end);

      for (int32_t i = first; i < end; i++)
        plain
            = (SlBounds){ MIN (plain.min, sl_series_value (series, i)), MAX (plain.max, sl_series_value (series, i)) };
      g_assert_true (fast.min == plain.min && fast.max == plain.max);
      g_assert_cmpuint (sl_counter_count_until (counter, counter->times[end - 1], (uint64_t) first), ==, end);
    }
  g_assert_cmpfloat_with_epsilon (sl_series_value (zoom_index->rates, 0),
                                  (counter->values[1] - counter->values[0]) / (double) counter->times[1] * 1e9, 1e-3);
}

static void
test_deep_zoom (void)
{
  const int64_t duration = INT64_MAX, time = INT64_C (1700000000123456789);
  SlViewport viewport = sl_viewport_of ((SlRange){ 0, duration }, duration);

  for (int32_t step = 0; step < 200; step++)
    viewport = sl_viewport_zoom (viewport, 0.75, sl_viewport_share (&viewport, time), duration);
  g_assert_cmpfloat (viewport.length, ==, 4);
  g_assert_cmpint (sl_viewport_time (&viewport, sl_viewport_share (&viewport, time)), ==, time);
  g_assert_cmpint (llabs (viewport.origin - time), <=, 4);
  g_assert_cmpfloat_with_epsilon (sl_viewport_share (&viewport, time + 1) - sl_viewport_share (&viewport, time), 0.25,
                                  1e-9);

  SlTicks ticks = sl_ticks_new (&viewport, 1000);
  g_autofree char *label = sl_ticks_label (&ticks, NULL, (uint32_t) (time - ticks.first));
  g_assert_cmpint (ticks.base, ==, INT64_C (1700000000123456000));
  g_assert_cmpstr (label, ==, "+789 ns");
}

static void
test_viewport_limits (void)
{
  SlViewport middle = sl_viewport_of ((SlRange){ 400, 600 }, 1000), panned = sl_viewport_pan (middle, 100, 1000);

  g_assert_cmpint (sl_viewport_range (&panned).from, ==, 800);
  g_assert_cmpint (sl_viewport_pan (middle, -100, 1000).origin, ==, 0);
  g_assert_cmpfloat (sl_viewport_zoom (middle, 100, 0.5, 1000).length, ==, 1000);
  g_assert_cmpfloat (sl_viewport_of ((SlRange){ 0, 0 }, 0).length, ==, 1);
  g_assert_cmpfloat_with_epsilon (sl_viewport_between (sl_viewport_of ((SlRange){ 0, 1000 }, 1000),
                                                       sl_viewport_of ((SlRange){ 0, 10 }, 1000), 0.5, 1000)
                                      .length,
                                  100, 1e-6);

  SlViewport whole = sl_viewport_of ((SlRange){ 0, INT64_MAX }, INT64_MAX);
  SlTicks ticks = sl_ticks_new (&whole, 100);
  g_assert_cmpint (sl_ticks_time (&ticks, ticks.count - 1), >=, 0);
}

static void
test_first_view (void)
{
  g_autoptr (SlTrace) stray = sl_test_trace ("[{'ph':'i','name':'boot','ts':0},"
                                             "{'ph':'X','name':'a','ts':1700000000000000,'dur':10},"
                                             "{'ph':'X','name':'b','ts':1700000000000020,'dur':10}]");
  g_autoptr (SlTrace) even = sl_test_load ("traces/clang19.json");

  g_assert_cmpint (sl_first_view (stray).from, ==, INT64_C (1700000000000000000));
  g_assert_cmpint (sl_first_view (stray).to, ==, stray->duration);
  g_assert_cmpint (sl_first_view (even).from, ==, 0);
  g_assert_cmpint (sl_first_view (even).to, ==, even->duration);
}

static void
test_match_overview (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'a','ts':0,'dur':1024},"
                                             "{'ph':'X','name':'b','ts':100,'dur':2.5}]");
  g_autoptr (SlLayout) layout = lay_out (trace, "name=b");

  for (uint32_t bin = 0; bin < SL_OVERVIEW_BINS; bin++)
    {
      g_assert_cmpint (layout->whole.bins[bin] > 0, ==, bin >= 100 && bin <= 102);
      g_assert_cmpfloat (layout->zoom_index->whole.bins[bin], >, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/zoom/best", NULL, test_best);
  g_test_add_data_func ("/zoom/best-match", "name=n7", test_best);
  g_test_add_data_func ("/zoom/sketch", NULL, test_sketch);
  g_test_add_data_func ("/zoom/sketch-keeps-matches", "name=n7", test_sketch);
  g_test_add_func ("/zoom/counter-bounds", test_counter_bounds);
  g_test_add_func ("/zoom/single-nanoseconds", test_deep_zoom);
  g_test_add_func ("/zoom/viewport-limits", test_viewport_limits);
  g_test_add_func ("/zoom/first-view", test_first_view);
  g_test_add_func ("/zoom/match-profile", test_match_overview);
  return g_test_run ();
}
