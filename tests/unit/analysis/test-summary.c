/* The summary, against a plain one that looks at each span and its ancestors. */
#include <math.h>

#include "base/parallel.h"
#include "query/aggregate/summary.h"
#include "query/keys/key.h"
#include "query/scope/walk.h"
#include "random-trace.h"

typedef struct
{
  int64_t self, total, sum;
  GArray *durations;
} Plain;

static void
free_plain (gpointer plain)
{
  g_array_unref (((Plain *) plain)->durations);
  g_free (plain);
}

static char *
group_name (const SlTrace *trace, const SlKey *key, SlSpanRef ref)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlText text = sl_key_text (key, trace, ref, scratch);

  return g_strdup_printf ("%d %.*s", sl_trace_row (trace, ref)->kind, (int) text.length, text.bytes);
}

static gboolean
is_recursive (const SlScope *scope, const SlKey *key, SlSpanRef ref, const char *name)
{
  while ((ref = sl_trace_parent (scope->trace, ref)) != SL_NO_SPAN)
    {
      g_autofree char *other = sl_scope_matches (scope, ref) ? group_name (scope->trace, key, ref) : NULL;
      if (g_strcmp0 (name, other) == 0)
        return TRUE;
    }
  return FALSE;
}

static void
add_plainly (GHashTable *groups, const SlScope *scope, const SlKey *key, SlSpanRef ref)
{
  g_autofree char *name = group_name (scope->trace, key, ref);
  int64_t duration = sl_range_overlap (scope->range, sl_trace_span (scope->trace, ref));
  Plain *plain = g_hash_table_lookup (groups, name);
  SlSpanRef child;

  if (!plain)
    {
      plain = g_new0 (Plain, 1);
      plain->durations = g_array_new (FALSE, FALSE, sizeof (int64_t));
      g_hash_table_insert (groups, g_strdup (name), plain);
    }
  g_array_append_val (plain->durations, duration);
  plain->sum += duration;
  plain->self += duration;
  plain->total += is_recursive (scope, key, ref, name) ? 0 : duration;
  for (uint64_t n = sl_trace_children (scope->trace, ref, &child); n > 0; n--, child++)
    plain->self -= sl_range_overlap (scope->range, sl_trace_span (scope->trace, child));
}

static int64_t
figure (const SlTable *table, uint64_t row, const char *id)
{
  return sl_table_cell (table, row, sl_table_find_column (table, id), NULL).integer;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const int64_t *) a > *(const int64_t *) b) - (*(const int64_t *) a < *(const int64_t *) b);
}

static void
check_row (const SlTable *table, uint64_t row, const Plain *plain)
{
  const int64_t *durations = &g_array_index (plain->durations, int64_t, 0), n = plain->durations->len;
  double mean = (double) plain->sum / (double) n, squares = 0;

  g_array_sort (plain->durations, compare_times);
  for (int64_t i = 0; i < n; i++)
    squares += pow ((double) durations[i] - mean, 2);

  int64_t p50 = durations[(n + 1) / 2 - 1], p99 = durations[(n * 99 + 99) / 100 - 1];
  g_assert_cmpint (figure (table, row, "count"), ==, n);
  g_assert_cmpint (figure (table, row, "self_ns"), ==, plain->self);
  g_assert_cmpint (figure (table, row, "total_ns"), ==, plain->total);
  g_assert_cmpint (figure (table, row, "sum_ns"), ==, plain->sum);
  g_assert_cmpint (figure (table, row, "min_ns"), ==, durations[0]);
  g_assert_cmpint (figure (table, row, "max_ns"), ==, durations[n - 1]);
  g_assert_cmpint (ABS (figure (table, row, "p50_ns") - p50), <=, p50 / 100);
  g_assert_cmpint (ABS (figure (table, row, "p99_ns") - p99), <=, p99 / 100);
  g_assert_cmpfloat_with_epsilon (figure (table, row, "mean_ns"), mean, 0.51);
  g_assert_cmpfloat_with_epsilon (figure (table, row, "stddev_ns"), sqrt (squares / (double) n), 0.51);
}

static void
check_summary (const SlScope *scope, const char *key_text)
{
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_plain);
  g_autoptr (SlKey) key = sl_key_parse (key_text, NULL);

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    for (uint64_t i = 0; i < scope->trace->rows.items[row].n_spans; i++)
      if (sl_scope_passes (scope, sl_span_ref (row, i)))
        add_plainly (groups, scope, key, sl_span_ref (row, i));

  sl_parallel_set_workers (1);
  g_autoptr (SlSummary) alone = sl_summary_new (scope, (const char *[]){ key_text, NULL }, NULL, NULL);
  sl_parallel_set_workers (4);
  g_autoptr (SlSummary) summary = sl_summary_new (scope, (const char *[]){ key_text, NULL }, NULL, NULL);
  g_autoptr (SlTable) table = sl_summary_table (summary);
  g_assert_cmpuint (sl_table_n_rows (table), ==, g_hash_table_size (groups));
  for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
    {
      g_autofree char *name = group_name (scope->trace, key, sl_table_target (table, row).span);

      check_row (table, row, g_hash_table_lookup (groups, name));
      g_assert_cmpuint (sl_summary_totals (alone, row).longest, ==, sl_summary_totals (summary, row).longest);
      g_assert_true (row == 0 || figure (table, row - 1, "self_ns") >= figure (table, row, "self_ns"));
    }
}

/* The trace is long enough to be sliced, and `arg.n` has more values than a worker keeps to itself. */
static void
test_against_plain (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (2, 150000);
  g_autoptr (SlScope) all = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlScope) some = sl_scope_new (trace, "name=b or name=c", NULL, NULL);
  g_autoptr (SlScope) part = sl_scope_narrow (some, (SlRange){ 123456, trace->duration / 2 }, NULL, 0);
  g_autoptr (GArray) slices = sl_slices_new (all, SL_KIND_BIT (SL_KIND_THREAD));

  g_assert_cmpuint (slices->len, >, 2);
  check_summary (all, "name");
  check_summary (part, "detail");
  check_summary (part, "arg.n");
}

static void
test_within (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (3, 8000);
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlSummary) outer = sl_summary_new (scope, (const char *[]){ "name", NULL }, NULL, NULL);
  g_autoptr (SlSummary) inner = sl_summary_new_within (outer, 0, (const char *[]){ "tid", "detail", NULL }, NULL, NULL);
  g_autoptr (GArray) bins = sl_summary_histogram (outer, 0, 24);
  SlGroupTotals left = sl_summary_totals (outer, 0);
  uint64_t binned = 0;

  g_assert_cmpuint (bins->len, <=, 24);
  for (guint i = 0; i < bins->len; i++)
    binned += g_array_index (bins, SlBin, i).count;
  g_assert_cmpuint (binned, ==, left.count);
  for (uint64_t group = 0; group < sl_summary_n_groups (inner); group++)
    {
      g_autofree char *filter = sl_summary_group_filter (inner, group);
      g_autoptr (SlScope) members = sl_scope_new (trace, filter, NULL, NULL);

      g_assert_cmpuint (sl_scope_count (members), ==, sl_summary_totals (inner, group).count);
      left.self -= sl_summary_totals (inner, group).self;
    }
  g_assert_cmpint (left.self, ==, 0);
}

static void
test_huge_times (void)
{
  g_autofree SlDurations *close = g_malloc0 (sizeof (SlDurations) + sizeof (SlSpread));
  g_autofree SlDurations *apart = g_malloc0 (sizeof (SlDurations) + sizeof (SlSpread));

  for (int64_t i = 0; i < 2000; i++)
    {
      sl_durations_add (close, INT64_MAX - i % 2 * 10);
      sl_durations_add (apart, i % 2 * (INT64_C (1) << 62));
    }
  g_assert_cmpint (sl_durations_mean (close), ==, INT64_MAX - 5);
  g_assert_cmpint (sl_durations_deviation (close), ==, 5);
  g_assert_cmpint (sl_durations_deviation (apart), ==, INT64_C (1) << 61);
  g_assert_cmpint (sl_durations_percentile (close, 50), >=, INT64_MAX - 10);
  g_array_unref (sl_durations_histogram (close, 10));
  sl_durations_clear (close);
  sl_durations_clear (apart);
  g_assert_cmpint (sl_time_add (INT64_MAX, INT64_MAX), ==, INT64_MAX);
}

static void
test_cancel (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (4, 100);
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (sl_summary_new (scope, (const char *[]){ NULL }, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summary/against-plain", test_against_plain);
  g_test_add_func ("/summary/within", test_within);
  g_test_add_func ("/summary/huge-times", test_huge_times);
  g_test_add_func ("/summary/cancel", test_cancel);
  return g_test_run ();
}
