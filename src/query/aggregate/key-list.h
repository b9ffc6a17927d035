/* Finds the keys that a trace has. Both functions read every span, so run them off the main thread. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

/* The keys that some span has a value for: the usual ones, the 2,000 arguments of the most spans, and the rest.
 * For menus and completion. It does not count values, so it is much quicker than the table. */
GStrv sl_key_list (const SlTrace *trace, SlJob *job, GError **error);

/* The same for the spans of a scope, with the columns `key spans values`. */
SlTable *sl_key_table_new (const SlScope *scope, SlJob *job, GError **error);

/* Only the `during` keys among those: one for each of the few lanes with the most spans. It is instant. */
GStrv sl_key_list_during (const SlTrace *trace);
