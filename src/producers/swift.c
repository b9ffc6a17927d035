/* The Swift runtime's function counters. */
#include <glib/gi18n-lib.h>

#include "producers/producers.h"
#include "query/report/parts.h"

static gboolean
wrote (const SlClues *clues)
{
  return g_str_equal (clues->format, "swift");
}

static const SlReportTable TABLES[] = {
  { "counters", sl_report_counters, N_ ("Counters"), N_ ("Calls of each runtime function.") },
  { SL_SUMMARY_TABLE },
  { SL_GAPS_TABLE },
  { NULL },
};

const SlProducer sl_producer_swift
    = { "swift", "Swift", wrote, .report = &(const SlReportPlan){ TABLES }, .has_no_pid = TRUE };
