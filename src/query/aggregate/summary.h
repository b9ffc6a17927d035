/* The summary: statistics for each group of spans that have one kind and the same value of each key.
 *
 * A summary never changes, and threads share it. It takes memory per group, not per span. */
#pragma once

#include "query/aggregate/durations.h"
#include "query/scope/scope.h"
#include "query/table/table.h"

typedef struct SlSummary SlSummary;

/* `keys` ends with NULL. With no keys, there is a group per kind. */
SlSummary *sl_summary_new (const SlScope *scope, const char *const *keys, SlJob *job, GError **error);

/* Expands a row: the spans of one group, by further keys. Percentages stay shares of the same whole. */
SlSummary *sl_summary_new_within (const SlSummary *parent, uint64_t group, const char *const *keys, SlJob *job,
                                  GError **error);

SlSummary *sl_summary_ref (const SlSummary *summary);
void sl_summary_unref (SlSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSummary, sl_summary_unref)

/* Groups are numbered from 0, by self time and then by count, largest first. */
uint64_t sl_summary_n_groups (const SlSummary *summary);

/* The columns are `kind`, each key, `count`, `self_ns` and the rest. A row leads to its longest span, and its
 * sl_table_source_row() is its group. It is instant, and the table keeps the summary alive. */
SlTable *sl_summary_table (const SlSummary *summary);

/* For one of those tables, or a selection of it. */
const SlSummary *sl_summary_of_table (const SlTable *table);

typedef struct
{
  SlKind kind;
  uint64_t count, unfinished;
  int64_t self, total, sum, min, max; /* sums stop at INT64_MAX */
  SlSpanRef longest;
} SlGroupTotals;

SlGroupTotals sl_summary_totals (const SlSummary *summary, uint64_t group);

/* The group's value of keys[key]. It ends with a NUL and lasts as long as the summary. */
SlText sl_summary_value (const SlSummary *summary, uint64_t group, uint32_t key);

/* The self time of all groups of a kind. */
int64_t sl_summary_self_time (const SlSummary *summary, SlKind kind);

/* Filter text for the group's kind and values, and for those of the groups that it is within. */
char *sl_summary_group_filter (const SlSummary *summary, uint64_t group);

/* An array of at most `max_bins` SlBin from the group's shortest duration to its longest, on a log scale. */
GArray *sl_summary_histogram (const SlSummary *summary, uint64_t group, uint32_t max_bins);
