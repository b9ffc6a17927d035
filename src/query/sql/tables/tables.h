/* The tables over the model, and what other SQL code needs of them. */
#pragma once

#include "query/sql/virtual-table.h"

extern const SlSqlTable sl_sql_slice, sl_sql_ancestor_slice, sl_sql_descendant_slice, sl_sql_args, sl_sql_track,
    sl_sql_thread_track, sl_sql_process_track, sl_sql_counter_track, sl_sql_thread_counter_track,
    sl_sql_process_counter_track, sl_sql_thread, sl_sql_process, sl_sql_trace_bounds, sl_sql_counter, sl_sql_flow,
    sl_sql_sample, sl_sql_sample_weight, sl_sql_stack, sl_sql_frame, sl_sql_summary_tree, sl_sql_step,
    sl_sql_step_dependency;

/* Makes the database's `slices`. */
gboolean sl_sql_number_slices (SlDatabase *database);

/* Makes its `set_ids` and `sets`. */
gboolean sl_sql_number_sets (SlDatabase *database);

/* The span around an instant is its parent too. */
SlSpanRef sl_sql_parent (const SlTrace *trace, SlSpanRef ref);

/* A leaf of a set of arguments. A boolean is an integer. */
SlSqlValue sl_sql_argument (SlDatabase *database, const SlValue *value);

/* An argument at the top of a set, if it is of this type. */
SlSqlValue sl_sql_find_argument (SlDatabase *database, uint32_t set, const char *name, int32_t type);
