/* The Swift runtime's function counters. */
#include <glib/gi18n-lib.h>

#include "producers/producers.h"
#include "query/report/parts.h"

static const SlReportTable TABLES[] = {
  { "counters", sl_report_counters, N_ ("Counters"), N_ ("Calls of each runtime function.") },
  { SL_SUMMARY_TABLE },
  { SL_GAPS_TABLE },
  { NULL },
};

const SlProducer sl_producer_swift
    = { "swift", "Swift", .format = "swift", .report = &(const SlReportPlan){ TABLES }, .has_no_pid = TRUE };
