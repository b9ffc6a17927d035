/* The stretches of a build in which at most half of its slots were busy. */
#pragma once

#include "query/report/steps/step-graph.h"

SlTable *sl_report_few_jobs (SlReporting *reporting, GError **error);
char *sl_find_few_jobs (const SlTable *table, uint64_t *row);
