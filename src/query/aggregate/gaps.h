/* The time that a scope's thread spans leave untraced, and the time that they cover. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

/* The spans on either side of it, which are on one track. */
typedef struct
{
  SlSpanRef before, after;
} SlGap;

typedef SL_ARRAY (SlGap) SlGaps;

/* Adds the scope's gaps, by track and then by time. */
gboolean sl_gaps_find (SlGaps *gaps, const SlScope *scope, SlJob *job, GError **error);

/* Its range and its track. */
SlTarget sl_gap_target (const SlTrace *trace, SlGap gap);

/* The stretches between each thread's outermost passing spans, longest first. A row leads to its range and track. */
SlTable *sl_gap_table_new (const SlScope *scope, SlJob *job, GError **error);

typedef struct
{
  int64_t covered; /* when a passing span of sl_scope_main_kind() is running, on any track */
  int64_t length;  /* of the scope's range */
} SlCoverage;

gboolean sl_coverage (const SlScope *scope, SlCoverage *coverage, SlJob *job, GError **error);
