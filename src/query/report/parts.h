/* What a producer's report is made of, and what the code of its tables shares. */
#pragma once

#include "query/aggregate/groups.h"
#include "query/keys/key-cache.h"
#include "query/table/table.h"

/* All zeroes asks for every table, of everything. */
typedef struct
{
  const char *only;         /* the id of the one table to work out */
  const char *const *keys;  /* of the table `summary`; NULL is `name` */
  gboolean own_headers;     /* leaves out the system's */
  const char *header;       /* gives the two trees of this one instead */
  uint32_t cores;           /* a further number to estimate a build for */
  const SlTrace *other;     /* gives only the tables that can be compared with this trace's */
  gboolean is_for_programs; /* the findings ignore the user's locale */
} SlReportOptions;

/* Something that several tables share. */
typedef struct
{
  gpointer data;
  GDestroyNotify free;
} SlShared;

/* One report in the making. What several tables need is worked out once, when the first asks for it. */
typedef struct
{
  const SlScope *scope;
  SlReportOptions options;
  SlJob *job;
  SlTable *summary_by_detail, *templates;
  SlShared steps, own; /* `own` is the producer's, and lasts as long as the report */
} SlReporting;

void sl_reporting_clear (SlReporting *reporting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlReporting, sl_reporting_clear)

typedef struct SlReportTable
{
  const char *id; /* in JSON and for `--table`; NULL ends a list */
  SlTable *(*make) (SlReporting *reporting, GError **error);
  const char *title, *description;            /* marked with N_() */
  gboolean unlisted;                          /* given only when it is asked for by its id */
  gboolean comes_first;                       /* the window opens at it */
  gboolean (*applies) (const SlTrace *trace); /* NULL for any trace */
  gboolean is_of_header;                      /* it is given for the option `header`, and only then */
  gboolean has_headers;                       /* it follows the option `own_headers` */

  /* NULL, or gives a translated sentence on what matters most in a table that has rows, and that row; or NULL. */
  char *(*find) (const SlTable *table, uint64_t *row);

  /* NULL, or gives the rows beneath one, in as many columns. `path` has the first text of it and of those above it. */
  SlTable *(*expand) (const SlScope *scope, gconstpointer own, const char *const *path);

  /* For comparing two runs. */
  gboolean by_total;          /* unless the view chooses */
  gboolean splits_by_process; /* a row expands into processes, if there are several, and not into its other times */
  gboolean has_no_changes;
} SlReportTable;

struct SlReportPlan
{
  const SlReportTable *tables;
  char *(*hint) (const SlScope *scope); /* may be NULL; see SlReport */
};

/* The scope's spans of these SL_KIND_BIT()s in groups, in order of their codes. */
SlGroups *sl_reporting_groups (const SlReporting *reporting, uint32_t kinds, SlClassifyFunc classify,
                               gconstpointer data, GError **error);

/* Takes the table and gives it sorted by this column, largest first. */
SlTable *sl_reporting_finish (const SlReporting *reporting, SlTable *table, const char *column, GError **error);

/* The same, with ties in order of the first column. A profile's names have ids that depend on how it was read. */
SlTable *sl_reporting_finish_by_name (const SlReporting *reporting, SlTable *table, const char *column, GError **error);

/* Spans whose name matches `pattern`, in which `*` stands for any text, have this role. A list ends with a NULL
 * pattern, whose role is that of all other names. */
typedef struct
{
  const char *pattern;
  uint8_t role;
} SlNameRule;

/* The role of each of the trace's names, by the first rule that fits. */
uint8_t *sl_name_roles (const SlTrace *trace, const SlNameRule *rules);

/* Tables that suit many producers: the summary by the view's keys, thread spans by name, and one kind by name and
 * detail. */
SlTable *sl_report_summary (SlReporting *reporting, GError **error);
SlTable *sl_report_thread_spans (SlReporting *reporting, GError **error);
SlTable *sl_report_details (SlReporting *reporting, SlKind kind, GError **error);
SlTable *sl_report_counters (SlReporting *reporting, GError **error);
SlTable *sl_report_gaps (SlReporting *reporting, GError **error);

/* Rows for a list of SlReportTable. */
#define SL_SUMMARY_TABLE                                                                                               \
  "summary", sl_report_summary, N_ ("Summary"), N_ ("Groups of spans, by self time."), .splits_by_process = TRUE
#define SL_GAPS_TABLE "gaps", sl_report_gaps, N_ ("Gaps"), N_ ("The longest stretches in which a thread has no span.")
