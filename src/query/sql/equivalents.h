/* Queries that give the same rows as the Summary, Spans and Gaps panes, for people to change. */
#pragma once

#include "query/view/view.h"

/* `keys` ends with NULL, and `kind` is NULL for all. */
char *sl_sql_for_summary (const SlView *view, const char *const *keys, const char *kind);
char *sl_sql_for_spans (const SlView *view);

/* `parts` are from sl_gap_groups_split(), or NULL for each gap. */
char *sl_sql_for_gaps (const SlView *view, const char *const *parts);
