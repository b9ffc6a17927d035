#include "query/aggregate/summary.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/aggregate/groups.h"
#include "query/filter/filter.h"
#include "query/keys/key-cache.h"

struct SlSummary
{
  SlScope *scope;
  GPtrArray *keys; /* of SlKeyValues: those of the groups that this is within, then its own */
  SL_ARRAY (uint32_t) fixed_ids;
  SlWide n_codes; /* for each kind */
  SlGroups *groups;
  SlGroups *counts; /* the groups of kind `sample` again, in numbers of samples and by place; or NULL */
  int64_t self_times[SL_N_KINDS];
};

typedef enum
{
  COUNT,
  SELF,
  TOTAL,
  SUM,
  SELF_PERCENT,
  WALL_PERCENT,
  SHORTEST,
  MEAN,
  P50,
  P99,
  LONGEST,
  DEVIATION,
  UNFINISHED,
  SELF_SAMPLES, /* this and the next are only for a trace that has samples */
  TOTAL_SAMPLES,
  N_FIGURES,
} Figure;

static const SlColumn figures[N_FIGURES] = {
  [COUNT] = { "count", N_ ("Count"), SL_COLUMN_COUNT },
  [SELF] = { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
  [TOTAL] = { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
  [SUM] = { "sum_ns", N_ ("Sum"), SL_COLUMN_TIME, TRUE },
  /* xgettext:no-c-format */
  [SELF_PERCENT] = { "self_percent", N_ ("Self %"), SL_COLUMN_PERCENT },
  /* xgettext:no-c-format */
  [WALL_PERCENT] = { "wall_percent", N_ ("Wall %"), SL_COLUMN_PERCENT, TRUE },
  [SHORTEST] = { "min_ns", N_ ("Min"), SL_COLUMN_TIME, TRUE },
  [MEAN] = { "mean_ns", N_ ("Mean"), SL_COLUMN_TIME },
  [P50] = { "p50_ns", N_ ("Median"), SL_COLUMN_TIME, TRUE },
  [P99] = { "p99_ns", N_ ("P99"), SL_COLUMN_TIME, TRUE },
  [LONGEST] = { "max_ns", N_ ("Max"), SL_COLUMN_TIME },
  [DEVIATION] = { "stddev_ns", N_ ("Std Dev"), SL_COLUMN_TIME, TRUE },
  [UNFINISHED] = { "unfinished", N_ ("Unfinished"), SL_COLUMN_COUNT, TRUE },
  [SELF_SAMPLES] = { "self_samples", N_ ("Self samples"), SL_COLUMN_COUNT },
  [TOTAL_SAMPLES] = { "total_samples", N_ ("Total samples"), SL_COLUMN_COUNT },
};

static const SlGroup *
group_at (const SlSummary *summary, uint64_t group)
{
  return sl_groups_get (summary->groups, group);
}

static SlKind
kind_of (const SlSummary *summary, const SlGroup *group)
{
  return sl_trace_row (summary->scope->trace, group->longest)->kind;
}

/* Every span of a group has the group's values, so the longest stands for it. */
static SlText
value_of (const SlGroup *group, const SlKeyValues *key)
{
  return sl_key_values_text (key, sl_key_values_of (key, group->longest));
}

static uint64_t
most_spans_first (const SlGroup *group)
{
  return ~group->durations.count;
}

static uint64_t
most_self_time_first (const SlGroup *group)
{
  return (uint64_t) INT64_MAX - (uint64_t) group->self;
}

static const SlGroupRank ORDER[] = { sl_group_place, most_spans_first, most_self_time_first, NULL };

static gboolean
add_key (SlSummary *summary, const char *key, SlJob *job, GError **error)
{
  SlKeyValues *values = sl_key_cache_get (summary->scope->trace, key, job, error);

  if (!values)
    return FALSE;
  g_ptr_array_add (summary->keys, values);
  if (summary->n_codes > ~(SlWide) 0 / SL_N_KINDS / sl_key_values_count (values))
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_LIMIT, _ ("these keys have too many values together; use fewer"));
      return FALSE;
    }
  summary->n_codes *= sl_key_values_count (values);
  return TRUE;
}

static gboolean
summarise (SlSummary *summary, uint32_t kinds, const char *const *keys, SlJob *job, GError **error)
{
  for (; *keys; keys++)
    if (!add_key (summary, *keys, job, error))
      return FALSE;

  SlGroupQuery query = { .scope = summary->scope,
                         .kinds = kinds,
                         .keys = (SlKeyValues *const *) summary->keys->pdata,
                         .n_keys = summary->keys->len,
                         .fixed_ids = summary->fixed_ids.items,
                         .n_fixed = (uint32_t) summary->fixed_ids.len };
  summary->groups = sl_groups_new (&query, job, error);
  if (!summary->groups || !summary->scope->trace->metric.name)
    return summary->groups != NULL;

  g_autoptr (SlScope) counting = sl_scope_counting_samples (summary->scope);
  query.scope = counting;
  query.kinds &= SL_KIND_BIT (SL_KIND_SAMPLE);
  summary->counts = sl_groups_new (&query, job, error);
  return summary->counts && sl_groups_sort (summary->counts, (const SlGroupRank[]){ sl_group_place, NULL }, job, error);
}

static SlSummary *
summary_new (const SlScope *scope)
{
  SlSummary *summary = g_atomic_rc_box_new0 (SlSummary);

  summary->scope = sl_scope_ref (scope);
  summary->keys = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_key_values_unref);
  summary->n_codes = 1;
  return summary;
}

SlSummary *
sl_summary_new (const SlScope *scope, const char *const *keys, SlJob *job, GError **error)
{
  g_autoptr (SlSummary) summary = summary_new (scope);

  if (!summarise (summary, SL_ALL_KINDS, keys, job, error))
    return NULL;
  for (uint64_t i = 0; i < sl_groups_count (summary->groups); i++)
    {
      const SlGroup *group = sl_groups_get (summary->groups, i);
      int64_t *self = &summary->self_times[kind_of (summary, group)];

      *self = sl_time_add (*self, group->self);
    }
  return sl_groups_sort (summary->groups, ORDER, job, error) ? g_steal_pointer (&summary) : NULL;
}

SlSummary *
sl_summary_new_within (const SlSummary *parent, uint64_t group, const char *const *keys, SlJob *job, GError **error)
{
  g_autoptr (SlSummary) summary = summary_new (parent->scope);
  const SlGroup *outer = group_at (parent, group);

  memcpy (summary->self_times, parent->self_times, sizeof summary->self_times);
  for (uint32_t i = 0; i < parent->keys->len; i++)
    {
      g_ptr_array_add (summary->keys, sl_key_values_ref (parent->keys->pdata[i]));
      *sl_array_add (&summary->fixed_ids) = sl_key_values_of (parent->keys->pdata[i], outer->longest);
    }
  if (!summarise (summary, SL_KIND_BIT (kind_of (parent, outer)), keys, job, error))
    return NULL;
  return sl_groups_sort (summary->groups, ORDER, job, error) ? g_steal_pointer (&summary) : NULL;
}

SlSummary *
sl_summary_ref (const SlSummary *summary)
{
  return g_atomic_rc_box_acquire ((SlSummary *) summary);
}

static void
clear_summary (gpointer data)
{
  SlSummary *summary = data;

  sl_groups_free (summary->groups);
  sl_groups_free (summary->counts);
  g_ptr_array_unref (summary->keys);
  sl_array_clear (&summary->fixed_ids);
  sl_scope_unref (summary->scope);
}

void
sl_summary_unref (SlSummary *summary)
{
  if (summary)
    g_atomic_rc_box_release_full (summary, clear_summary);
}

uint64_t
sl_summary_n_groups (const SlSummary *summary)
{
  return sl_groups_count (summary->groups);
}

SlGroupTotals
sl_summary_totals (const SlSummary *summary, uint64_t group)
{
  const SlGroup *found = group_at (summary, group);

  return (SlGroupTotals){ .kind = kind_of (summary, found),
                          .count = found->durations.count,
                          .unfinished = found->durations.spread->unfinished,
                          .self = found->self,
                          .total = found->total,
                          .sum = sl_group_sum (found),
                          .min = found->durations.spread->min,
                          .max = found->durations.max,
                          .longest = found->longest };
}

SlText
sl_summary_value (const SlSummary *summary, uint64_t group, uint32_t key)
{
  return value_of (group_at (summary, group), summary->keys->pdata[summary->fixed_ids.len + key]);
}

int64_t
sl_summary_self_time (const SlSummary *summary, SlKind kind)
{
  return summary->self_times[kind];
}

char *
sl_summary_group_filter (const SlSummary *summary, uint64_t group)
{
  const SlGroup *found = group_at (summary, group);
  char *text = sl_filter_term ("kind", sl_text (sl_kind_name (kind_of (summary, found))));

  for (uint32_t i = 0; i < summary->keys->len; i++)
    {
      const SlKeyValues *key = summary->keys->pdata[i];
      g_autofree char *term = sl_filter_term (key->key->text, value_of (found, key));
      g_autofree char *before = text;

      text = g_strconcat (before, " ", term, NULL);
    }
  return text;
}

GArray *
sl_summary_histogram (const SlSummary *summary, uint64_t group, uint32_t max_bins)
{
  return sl_durations_histogram (&group_at (summary, group)->durations, max_bins);
}

typedef struct
{
  SlSummary *summary;
  SL_ARRAY (const SlKeyValues *) keys; /* those with a column: `kind` has the first already */
} Source;

static SlCell
share (int64_t part, int64_t whole)
{
  return SL_CELL_NUMBER (whole > 0 ? 100 * (double) part / (double) whole : 0);
}

/* A group's longest span is the same however it is weighed. */
static const SlGroup *
find_counts (const SlSummary *summary, const SlGroup *group)
{
  uint64_t low = 0, high = sl_groups_count (summary->counts) - 1;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (sl_groups_get (summary->counts, middle)->longest < group->longest)
        low = middle + 1;
      else
        high = middle;
    }
  return sl_groups_get (summary->counts, low);
}

static SlCell
figure_cell (const SlSummary *summary, const SlGroup *group, Figure figure)
{
  const SlDurations *durations = &group->durations;
  const int64_t stored[N_FIGURES] = {
    [COUNT] = (int64_t) durations->count,
    [SELF] = group->self,
    [TOTAL] = group->total,
    [SUM] = sl_group_sum (group),
    [SHORTEST] = durations->spread->min,
    [LONGEST] = durations->max,
    [UNFINISHED] = (int64_t) durations->spread->unfinished,
  };

  const SlTrace *trace = summary->scope->trace;
  gboolean is_weighed = summary->counts && kind_of (summary, group) == SL_KIND_SAMPLE;

  if ((figure >= WALL_PERCENT && figure <= DEVIATION && trace->profile.lacks_times)
      || (figure == WALL_PERCENT && is_weighed && !g_str_equal (trace->metric.unit, trace->unit)))
    return SL_CELL_UNKNOWN;
  switch (figure)
    {
    case SELF:
    case TOTAL:
      return (SlCell){ .integer = stored[figure], .is_weight = is_weighed };
    case SELF_SAMPLES:
      return is_weighed ? SL_CELL_INTEGER (find_counts (summary, group)->self) : SL_CELL_UNKNOWN;
    case TOTAL_SAMPLES:
      return is_weighed ? SL_CELL_INTEGER (find_counts (summary, group)->total) : SL_CELL_UNKNOWN;
    case SELF_PERCENT:
      return share (group->self, summary->self_times[kind_of (summary, group)]);
    case WALL_PERCENT:
      return share (group->total, summary->scope->range.to - summary->scope->range.from);
    case MEAN:
      return SL_CELL_INTEGER (sl_durations_mean (durations));
    case P50:
    case P99:
      return SL_CELL_INTEGER (sl_durations_percentile (durations, figure == P50 ? 50 : 99));
    case DEVIATION:
      return SL_CELL_INTEGER (durations->spread->min == durations->max ? 0 : sl_durations_deviation (durations));
    default:
      return SL_CELL_INTEGER (stored[figure]);
    }
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const Source *source = data;
  const SlGroup *group = group_at (source->summary, row);

  if (column == 0)
    return SL_CELL_TEXT (sl_kind_name (kind_of (source->summary, group)));
  if (column <= source->keys.len)
    return (SlCell){ .text = value_of (group, source->keys.items[column - 1]) };
  return figure_cell (source->summary, group, column - 1 - source->keys.len);
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  return SL_SPAN_TARGET (group_at (((const Source *) data)->summary, row)->longest);
}

static void
free_source (gpointer data)
{
  Source *source = data;

  sl_summary_unref (source->summary);
  sl_array_clear (&source->keys);
  g_free (source);
}

SlTable *
sl_summary_table (const SlSummary *summary)
{
  static const SlTableSource functions = { read_cell, read_target, free_source };
  g_autofree SlColumn *columns = g_new (SlColumn, 1 + summary->keys->len + N_FIGURES);
  Source *source = g_new0 (Source, 1);

  source->summary = sl_summary_ref (summary);
  columns[0] = (SlColumn){ "kind", NULL, SL_COLUMN_KEY };
  for (uint64_t i = summary->fixed_ids.len; i < summary->keys->len; i++)
    {
      const SlKeyValues *key = summary->keys->pdata[i];

      if (key->key->type == SL_KEY_KIND)
        continue;
      *sl_array_add (&source->keys) = key;
      columns[source->keys.len] = (SlColumn){ key->key->text, NULL, SL_COLUMN_KEY };
    }
  memcpy (columns + 1 + source->keys.len, figures, sizeof figures);
  if (summary->counts && summary->scope->trace->span_counts[SL_KIND_THREAD] == 0)
    for (const Figure *of_runs = (const Figure[]){ COUNT, MEAN, LONGEST, N_FIGURES }; *of_runs != N_FIGURES; of_runs++)
      columns[1 + source->keys.len + *of_runs].minor = TRUE;
  return sl_table_new_lazy (summary->scope->trace, columns,
                            1 + source->keys.len + (summary->counts ? N_FIGURES : SELF_SAMPLES),
                            sl_summary_n_groups (summary), &functions, source);
}

const SlSummary *
sl_summary_of_table (const SlTable *table)
{
  return ((const Source *) sl_table_data (table))->summary;
}
