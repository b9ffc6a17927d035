/* The tables that reports are made of, and what their code shares. Private to this folder. */
#pragma once

#include "query/aggregate/costs.h"
#include "query/keys/key-values.h"
#include "query/table/table.h"

/* One report in the making. What several tables need is worked out once, when the first asks for it. */
typedef struct
{
  const SlScope *scope;
  const char *const *keys;
  SlJob *job;
  SlKeyValues *details;
  SlTable *summary_by_detail;
} SlReporting;

const SlKeyValues *sl_reporting_details (SlReporting *reporting, GError **error);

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

SlTable *sl_rustc_queries (SlReporting *reporting, GError **error);
SlTable *sl_rustc_artifacts (SlReporting *reporting, GError **error);
SlTable *sl_rustc_items (SlReporting *reporting, GError **error);
SlTable *sl_rustc_crates (SlReporting *reporting, GError **error);
char *sl_rustc_hint (const SlScope *scope);

SlTable *sl_miri_crates (SlReporting *reporting, GError **error);

SlTable *sl_clang_files (SlReporting *reporting, GError **error);
SlTable *sl_clang_headers (SlReporting *reporting, GError **error);
SlTable *sl_clang_templates (SlReporting *reporting, GError **error);
SlTable *sl_clang_template_sets (SlReporting *reporting, GError **error);
SlTable *sl_clang_functions (SlReporting *reporting, GError **error);
SlTable *sl_clang_function_sets (SlReporting *reporting, GError **error);
