/* Scopes, span tables, gaps and coverage, against plain loops over every span. */
#include "query/aggregate/gaps.h"
#include "query/aggregate/span-table.h"
#include "query/scope/walk.h"
#include "random-trace.h"
#include "support.h"

static gboolean
is_under_a (const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);
  const SlTrack *track = &trace->tracks.items[row->track];
  int64_t time = sl_trace_span (trace, ref).start;

  for (const SlRow *other = &trace->rows.items[track->first_row]; row->kind == SL_KIND_INSTANT && other < row; other++)
    for (uint64_t i = 0; i < other->n_spans; i++)
      {
        SlSpan span = sl_row_span (other, i);
        if (span.start <= time && time <= span.end && *sl_trace_name (trace, span)->name == 'a')
          return TRUE;
      }
  while ((ref = sl_trace_parent (trace, ref)) != SL_NO_SPAN)
    if (*sl_trace_name (trace, sl_trace_span (trace, ref))->name == 'a')
      return TRUE;
  return FALSE;
}

static void
test_matches (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (1, 20000);
  g_autoptr (SlScope) scope = sl_scope_new (trace, "under=a not name=b or self>30us", NULL, NULL);
  uint64_t count = 0;

  for (uint32_t row = 0; row < trace->rows.len; row++)
    for (SlSpanRef ref = sl_span_ref (row, 0); sl_span_ref_index (ref) < trace->rows.items[row].n_spans; ref++)
      {
        gboolean expected = (is_under_a (trace, ref) && *sl_trace_name (trace, sl_trace_span (trace, ref))->name != 'b')
                            || sl_trace_self_time (trace, ref) > 30000;
        g_assert_cmpint (sl_scope_passes (scope, ref), ==, expected);
        count += expected;
      }
  g_assert_cmpuint (sl_scope_count (scope), ==, count);
}

/* Names and lengths come in long stretches, so most blocks are judged by their summaries. */
static SlTrace *
phased_trace (void)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (uint32_t i = 0; i < 40000; i++)
    g_string_append_printf (json, "{'ph':'X','name':'n%u','ts':%u,'dur':%u},", i % 4999 == 0 ? 600 : i / 700, i * 10,
                            i % 3001 == 0 ? 9 : 1 + i / 20000);
  return sl_test_trace (json->str);
}

static void
test_summaries (void)
{
  static const char *const filters[]
      = { "name=n600",          "not name=n3",        "dur>5us",
          "not dur>1us",        "name=n3 or dur>5us", "not (name=n40 or name=n600) self>1us",
          "depth=0 not name=n9" };
  g_autoptr (SlTrace) trace = phased_trace ();

  for (size_t f = 0; f < G_N_ELEMENTS (filters); f++)
    {
      g_autoptr (SlScope) scope = sl_scope_new (trace, filters[f], NULL, NULL);

      for (SlSpanRef ref = 0; ref < trace->rows.items[0].n_spans; ref++)
        {
          SlSpan span = sl_trace_span (trace, ref);
          uint64_t n = g_ascii_strtoull (sl_trace_name (trace, span)->name + 1, NULL, 10);
          int64_t us = (span.end - span.start) / 1000;
          const gboolean expected[]
              = { n == 600, n != 3, us > 5, us <= 1, n == 3 || us > 5, n != 40 && n != 600 && us > 1, n != 9 };

          g_assert_cmpint (sl_scope_matches (scope, ref), ==, expected[f]);
        }
    }
}

static void
keep_glimpse (SlScope *glimpse, gpointer kept)
{
  *(SlScope **) kept = sl_scope_ref (glimpse);
}

/* The long last span stretches the range so that thousands of the others share a pixel. */
static void
test_glimpse (void)
{
  const int64_t pixel = 5000000;
  g_autoptr (GString) json = g_string_new ("[{'ph':'X','name':'a','ts':30001,'dur':10000000},");

  for (uint32_t i = 0; i < 30000; i++)
    g_string_append_printf (json, "{'ph':'X','name':'%s','ts':%u,'dur':1},", i % 7 == 0 && i / 10000 != 1 ? "a" : "b",
                            i);

  g_autoptr (SlTrace) trace = sl_test_trace (json->str);
  g_autoptr (SlScope) glimpse = NULL;
  const SlGlimpser glimpser = { { 0, trace->duration }, keep_glimpse, &glimpse };
  g_autoptr (SlScope) all = sl_scope_new_with_glimpse (trace, "name=a", &glimpser, NULL, NULL);
  int64_t last_shown = -pixel;

  g_assert_cmpuint (sl_scope_count (all), ==, 2858);
  g_assert_cmpuint (sl_scope_count (glimpse), <, 500);
  for (SlSpanRef ref = 0; ref < trace->rows.items[0].n_spans; ref++)
    {
      SlSpan span = sl_trace_span (trace, ref);

      g_assert_true (sl_scope_matches (all, ref) || !sl_scope_matches (glimpse, ref));
      last_shown = sl_scope_matches (glimpse, ref) ? span.start : last_shown;
      g_assert_true (!sl_scope_matches (all, ref)
                     || span.start - last_shown < (span.end - span.start > pixel ? 1 : pixel));
    }
}

/* Long enough for most of it to be listed only when it is read. */
static void
test_long_list (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (5, 200000);
  g_autoptr (SlScope) some = sl_scope_new (trace, "not name=a", NULL, NULL);
  g_autoptr (SlScope) scope = sl_scope_narrow (some, (SlRange){ 12345, trace->duration - 12345 }, NULL, 0);
  g_autoptr (SlTable) table = sl_span_table_new (scope, NULL, NULL);
  uint32_t start_column = sl_table_find_column (table, "start_ns"),
           self_column = sl_table_find_column (table, "self_ns");
  int64_t next_start = INT64_MAX;
  SlSpanRef next = SL_NO_SPAN;

  g_assert_cmpuint (sl_table_n_rows (table), ==, sl_scope_count (scope));
  for (uint64_t row = sl_table_n_rows (table); row-- > 0;)
    {
      SlSpanRef ref = sl_table_target (table, row).span;
      int64_t start = sl_table_cell (table, row, start_column, NULL).integer, self;

      sl_self_times (trace, ref, 1, scope->range, &self);
      g_assert_true (sl_scope_passes (scope, ref) && (start < next_start || (start == next_start && ref < next)));
      g_assert_cmpint (sl_table_cell (table, row, self_column, NULL).integer, ==, self);
      next_start = start;
      next = ref;
    }
}

static SlScope *
random_scope (uint32_t seed)
{
  g_autoptr (SlTrace) trace = sl_random_trace (seed, 400);
  g_autoptr (SlScope) scope = sl_scope_new (trace, seed % 2 ? "name=a or name=b" : NULL, NULL, NULL);
  const SlRow *row = &trace->rows.items[1];

  return sl_scope_narrow (scope, (SlRange){ sl_row_end (row, 1), sl_row_start (row, row->n_spans - 2) }, NULL, 0);
}

static void
test_stepping (void)
{
  for (uint32_t seed = 0; seed < 20; seed++)
    {
      g_autoptr (SlScope) scope = random_scope (seed);
      g_autoptr (SlTable) table = sl_span_table_new (scope, NULL, NULL);
      SlSpanRef previous = SL_NO_SPAN, ref;
      uint64_t n = 0;

      for (; (ref = sl_scope_next (scope, previous)) != SL_NO_SPAN; previous = ref)
        {
          g_assert_true (sl_scope_passes (scope, ref));
          g_assert_cmpuint (sl_scope_previous (scope, ref), ==, previous);
          g_assert_cmpuint (sl_scope_position (scope, ref), ==, n);
          if (sl_trace_span (scope->trace, ref).start > scope->range.from)
            g_assert_cmpuint (sl_table_target (table, n).span, ==, ref);
          n++;
        }
      g_assert_cmpuint (sl_scope_previous (scope, SL_NO_SPAN), ==, previous);
      g_assert_cmpuint (sl_table_n_rows (table), ==, n);
    }
}

/* For each microsecond, a bit for each track with a passing thread span in it. */
static uint8_t *
paint (const SlScope *scope, SlRange extents[2])
{
  uint8_t *busy = g_new0 (uint8_t, scope->trace->duration / 1000 + 1);

  for (SlSpanRef ref = SL_NO_SPAN; (ref = sl_scope_next (scope, ref)) != SL_NO_SPAN;)
    if (sl_trace_row (scope->trace, ref)->kind == SL_KIND_THREAD)
      {
        SlSpan span = sl_trace_span (scope->trace, ref);
        uint32_t track = sl_trace_row (scope->trace, ref)->track - 1; /* after their process */

        extents[track] = (SlRange){ MIN (extents[track].from, span.start), MAX (extents[track].to, span.end) };
        for (int64_t time = span.start; time < span.end; time += 1000)
          busy[time / 1000] |= 1 << track;
      }
  return busy;
}

static void
test_gaps (void)
{
  for (uint32_t seed = 0; seed < 20; seed++)
    {
      g_autoptr (SlScope) scope = random_scope (seed);
      g_autoptr (SlTable) gaps = sl_gap_table_new (scope, NULL, NULL);
      SlRange extents[2] = { { INT64_MAX, 0 }, { INT64_MAX, 0 } };
      g_autofree uint8_t *busy = paint (scope, extents);
      int64_t covered = 0, idle = 0;
      SlCoverage coverage;

      for (int64_t time = scope->range.from; time < scope->range.to; time += 1000)
        {
          covered += busy[time / 1000] ? 1000 : 0;
          for (uint32_t track = 0; track < 2; track++)
            idle += time >= extents[track].from && time < extents[track].to && !(busy[time / 1000] >> track & 1);
        }
      for (uint64_t row = 0; row < sl_table_n_rows (gaps); row++)
        idle -= (sl_table_target (gaps, row).range.to - sl_table_target (gaps, row).range.from) / 1000;
      g_assert_true (sl_coverage (scope, &coverage, NULL, NULL));
      g_assert_cmpint (coverage.covered, ==, covered);
      g_assert_cmpint (idle, ==, 0);
    }
}

static void
check_slice (const SlScope *scope, SlSlice slice, int64_t *self, uint64_t *count)
{
  g_auto (SlWalk) walk;

  sl_walk_init (&walk, scope, &slice, NULL);
  for (SlVisit *visit; (visit = sl_walk_next (&walk));)
    if (visit->leaving)
      {
        g_assert_cmpuint (sl_trace_parent (scope->trace, visit->ref), ==, visit->depth ? visit[-1].ref : SL_NO_SPAN);
        g_assert_cmpint (visit->passes, ==, sl_scope_passes (scope, visit->ref));
        *self += visit->passes ? visit->self : 0;
        *count += visit->passes && visit->first;
      }
}

/* However a stack is cut, each span has its parent, counts once, and its self time adds up. */
static void
test_slices (void)
{
  for (uint32_t seed = 0; seed < 20; seed++)
    {
      g_autoptr (SlScope) scope = random_scope (seed);
      g_autoptr (SlTable) table = sl_span_table_new (scope, NULL, NULL);
      g_autoptr (GArray) stacks = sl_slices_new (scope, SL_ALL_KINDS);
      int64_t self = 0;
      uint64_t count = 0;

      for (guint i = 0; i < stacks->len; i++)
        for (int64_t from = scope->range.from; from <= scope->range.to; from += 7000)
          {
            SlSlice slice = g_array_index (stacks, SlSlice, i);
            slice.range = (SlRange){ from, MIN (from + 6999, scope->range.to) };
            check_slice (scope, slice, &self, &count);
          }
      for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
        self -= sl_table_cell (table, row, sl_table_find_column (table, "self_ns"), NULL).integer;
      g_assert_cmpuint (count, ==, sl_scope_count (scope));
      g_assert_cmpint (self, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scope/matches", test_matches);
  g_test_add_func ("/scope/summaries", test_summaries);
  g_test_add_func ("/scope/glimpse", test_glimpse);
  g_test_add_func ("/scope/long-list", test_long_list);
  g_test_add_func ("/scope/stepping", test_stepping);
  g_test_add_func ("/scope/gaps", test_gaps);
  g_test_add_func ("/scope/slices", test_slices);
  return g_test_run ();
}
