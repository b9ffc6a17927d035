/* The commands of spanlane-cli. Each is in a file of its own, and main.c lists them. */
#pragma once

#include "cli/request.h"

typedef enum
{
  SL_EXIT_DONE,
  SL_EXIT_FAILED,
  SL_EXIT_USAGE,
  SL_EXIT_EXCEEDED,
} SlExitStatus;

typedef enum
{
  SL_TAKES_TRACE, /* any number of files and folders, as one trace */
  SL_TAKES_TWO_TRACES,
  SL_TAKES_NOTHING,
} SlOperands;

struct SlCommand
{
  const char *name;
  const char *summary; /* marked with N_() */
  SlOperands operands;
  const char *formats;         /* such as "svg|folded", the default first; NULL for a table, which has more options */
  const GOptionEntry *options; /* its own, or NULL */
  /* Checks its own options and puts them in the request, before anything is read or written. May be NULL. */
  gboolean (*prepare) (SlRequest *request, GError **error);
  gboolean (*run) (SlRequest *request, GError **error);
};

extern const SlCommand sl_command_info, sl_command_spans, sl_command_summary, sl_command_gaps, sl_command_counters,
    sl_command_report, sl_command_keys, sl_command_views, sl_command_flamegraph, sl_command_timeline, sl_command_diff,
    sl_command_convert;
