/* The tables of clang's traces. */
#pragma once

#include "query/report/parts.h"

/* In subjects.c. */
SlTable *sl_clang_headers (SlReporting *reporting, GError **error);
SlTable *sl_clang_templates (SlReporting *reporting, GError **error);
SlTable *sl_clang_template_sets (SlReporting *reporting, GError **error);
SlTable *sl_clang_repeated_templates (SlReporting *reporting, GError **error);
SlTable *sl_clang_functions (SlReporting *reporting, GError **error);
SlTable *sl_clang_function_sets (SlReporting *reporting, GError **error);

/* In includes.c. */
SlTable *sl_clang_includes (SlReporting *reporting, GError **error);
char *sl_clang_find_include (const SlTable *table, uint64_t *row);

/* In repeats.c. */
SlTable *sl_clang_precompile (SlReporting *reporting, GError **error);
char *sl_clang_find_precompile (const SlTable *table, uint64_t *row);
SlTable *sl_clang_rebuilds (SlReporting *reporting, GError **error);
char *sl_clang_find_rebuild (const SlTable *table, uint64_t *row);

#define SL_REBUILDS_TABLE                                                                                              \
  "rebuilds", sl_clang_rebuilds, N_ ("Rebuilds"),                                                                      \
      N_ ("The compilations that read each header, and that an edit to it repeats."), .has_headers = TRUE,             \
                                                                                      .find = sl_clang_find_rebuild

/* In header-trees.c. */
SlTable *sl_clang_includers (SlReporting *reporting, GError **error);
SlTable *sl_clang_included (SlReporting *reporting, GError **error);
SlTable *sl_clang_expand_header (const SlScope *scope, gconstpointer inclusions, const char *const *path);
