/* The commands of spanlane-cli. Each is a file in commands/, and main.c lists them. */
#pragma once

#include "cli/request.h"

typedef enum
{
  SL_EXIT_DONE,
  SL_EXIT_FAILED,
  SL_EXIT_USAGE,
  SL_EXIT_EXCEEDED,
} SlExitStatus;

extern const SlCommand sl_command_info, sl_command_spans, sl_command_summary, sl_command_gaps, sl_command_counters,
    sl_command_report, sl_command_keys, sl_command_views, sl_command_flamegraph, sl_command_timeline, sl_command_diff,
    sl_command_convert, sl_command_share, sl_command_marks, sl_command_calltree, sl_command_source, sl_command_sql;
