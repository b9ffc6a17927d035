/* The user's marks as a table. */
#pragma once

#include "query/table/table.h"
#include "query/view/bookmarks.h"

/* A row for each mark whose note or span has `search` in it, in any letter case. A row's sl_table_source_row() is its
 * mark's index, and it leads to the span, or else to the time. `search` may be NULL. */
SlTable *sl_mark_table_new (const SlTrace *trace, const GArray *marks, const char *search);
