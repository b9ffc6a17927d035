/* A report: the tables that the users of a trace's producer want, for the spans of a scope.
 *
 * It never changes, and threads share it. Rows lead to their longest span. */
#pragma once

#include "query/compare/comparison.h"
#include "query/report/parts.h"

typedef struct
{
  const char *id;          /* in JSON and for `--table` */
  const char *title;       /* translated */
  const char *description; /* a translated sentence on what the numbers mean */
  SlTable *table;
  const SlReportTable *about;
} SlReportPart;

typedef struct
{
  SlScope *scope;
  SlShared own; /* of its SlReporting */
  SlReportPart *parts;
  uint32_t n_parts; /* never 0 */
  char *hint;       /* translated sentences on what the trace lacks and how to record it, or NULL */
} SlReport;

#define SL_FINDINGS "findings"

/* A table that this trace's report does not have is an SL_ERROR_USAGE that lists those it has. */
SlReport *sl_report_new (const SlScope *scope, SlReportOptions options, SlJob *job, GError **error);
SlReport *sl_report_ref (const SlReport *report);
void sl_report_unref (SlReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlReport, sl_report_unref)

/* The ids of a trace's tables, in order, with ", " between them. */
char *sl_report_list_tables (const SlTrace *trace);

/* The part with this id, which may be NULL; or else the one that the window opens at. */
uint32_t sl_report_choose_part (const SlReport *report, const char *id);

/* The changes of one part. A row expands into its processes, or into its other times. Reports that do not have the
 * same tables are an SL_ERROR_INPUT. */
gboolean sl_report_compare (SlComparison *comparison, const SlReport *before, const SlReport *after, uint32_t part,
                            const SlView *view, const GPtrArray *expanded, SlJob *job, GError **error);

/* One part as a tree, in which the rows with these paths are expanded. */
void sl_report_expand (SlComparison *tree, const SlReport *report, uint32_t part, const GPtrArray *expanded);

/* A translated sentence on what a table of changes compares. */
const char *sl_report_describe_changes (const SlTable *changes);
