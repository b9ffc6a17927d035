/* The time that a scope's thread spans leave untraced, and the time that they cover. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

/* The stretches between each thread's outermost passing spans, longest first. A row leads to its range and track. */
SlTable *sl_gap_table_new (const SlScope *scope, SlJob *job, GError **error);

typedef struct
{
  int64_t covered; /* when a passing span of sl_scope_main_kind() is running, on any track */
  int64_t length;  /* of the scope's range */
} SlCoverage;

gboolean sl_coverage (const SlScope *scope, SlCoverage *coverage, SlJob *job, GError **error);
