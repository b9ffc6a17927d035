/* What a header costs because many files read it: in every build, and after an edit. */
#include <glib/gi18n-lib.h>

#include "model/steps.h"
#include "producers/clang/inclusions.h"
#include "producers/clang/tables.h"

/* One header in all units. */
typedef struct
{
  const SlInclusion *longest;
  uint32_t n_units, last_unit;
  int64_t total, time_of_units;
  gboolean has_own_includer;
} Use;

static int64_t
time_of (const SlInclusions *inclusions, uint32_t unit)
{
  const SlTrace *trace = inclusions->trace;
  uint32_t process = inclusions->units.items[unit].process;
  const SlTrack *thread
      = sl_trace_track (trace, sl_trace_busiest_thread (trace, process, trace->tracks.items[process].after));

  return thread->end - thread->start;
}

/* By file, from sl_new(). */
static Use *
count_uses (const SlInclusions *inclusions)
{
  uint32_t n_files = sl_interner_count (inclusions->files);
  Use *uses = sl_new0 (Use, n_files);
  sl_autofree uint8_t *is_own = sl_new (uint8_t, n_files);

  for (uint32_t file = 0; file < n_files; file++)
    is_own[file] = (uint8_t) sl_is_own_header (sl_interner_get (inclusions->files, file).bytes);
  for (uint32_t unit = 0; unit < inclusions->units.len; unit++)
    {
      int64_t time_of_unit = time_of (inclusions, unit);

      for (uint32_t i = inclusions->units.items[unit].first; i < inclusions->units.items[unit].end; i++)
        {
          const SlInclusion *inclusion = &inclusions->all.items[i];
          Use *use = &uses[inclusion->header];
          gboolean is_first = !use->longest || use->last_unit != unit;

          if (inclusion->passes)
            *use = (Use){ use->longest && use->longest->total >= inclusion->total ? use->longest : inclusion,
                          use->n_units + is_first,
                          unit,
                          sl_time_add (use->total, inclusion->total),
                          sl_time_add (use->time_of_units, is_first ? time_of_unit : 0),
                          use->has_own_includer || is_own[sl_includer_of (inclusions, inclusion)] };
        }
    }
  return uses;
}

static gboolean
is_listed (const SlReporting *reporting, const char *header)
{
  return !reporting->options.own_headers || sl_is_own_header (header);
}

SlTable *
sl_clang_precompile (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "header", N_ ("Header"), SL_COLUMN_TEXT },
    { "repeated_ns", N_ ("Repeated"), SL_COLUMN_TIME },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "files", N_ ("Files"), SL_COLUMN_COUNT },
  };
  const SlInclusions *inclusions = sl_reporting_inclusions (reporting, error);

  if (!inclusions)
    return NULL;

  sl_autofree Use *uses = count_uses (inclusions);
  SlTable *table = sl_table_new (inclusions->trace, columns, G_N_ELEMENTS (columns));
  for (uint32_t file = 1; file < sl_interner_count (inclusions->files); file++)
    {
      const Use *use = &uses[file];
      SlText header = sl_interner_get (inclusions->files, file);

      if (use->n_units > 1 && use->has_own_includer && is_listed (reporting, header.bytes))
        sl_table_add_row (table,
                          (SlCell[]){ { header },
                                      SL_CELL_INTEGER (use->total - use->total / use->n_units),
                                      SL_CELL_INTEGER (use->total),
                                      SL_CELL_INTEGER (use->n_units) },
                          SL_SPAN_TARGET (use->longest->ref));
    }
  return sl_reporting_finish (reporting, table, "repeated_ns", error);
}

static char *
describe_header (const SlTable *table, uint64_t row, const char *format, const char *count_column,
                 const char *time_column)
{
  g_autofree char *header = g_path_get_basename (sl_table_cell (table, row, 0, NULL).text.bytes);
  g_autofree char *count = sl_table_shown (table, row, count_column), *time = sl_table_shown (table, row, time_column);

  return g_strdup_printf (format, header, count, time);
}

char *
sl_clang_find_precompile (const SlTable *table, uint64_t *row)
{
  return describe_header (table, 0, _ ("%s is read by %s files. In a precompiled header it would save up to %s."),
                          "files", "repeated_ns");
}

/* The build's own record has every header. Each has its two tallies side by side. */
static gboolean
add_logged (const SlReporting *reporting, SlTable *table)
{
  const SlTrace *trace = reporting->scope->trace;
  gboolean has_any = FALSE;

  for (uint64_t i = 0; i + 1 < trace->tallies.len; i++)
    {
      const SlTally *steps = &trace->tallies.items[i];
      const SlName *name = &trace->names.items[steps->name];

      has_any |= g_str_equal (name->cat, SL_TALLY_REBUILT_STEPS);
      if (g_str_equal (name->cat, SL_TALLY_REBUILT_STEPS) && is_listed (reporting, name->name))
        sl_table_add_row (table,
                          (SlCell[]){ SL_CELL_TEXT (name->name), SL_CELL_INTEGER (MIN (steps->value, INT64_MAX)),
                                      SL_CELL_INTEGER (MIN (steps[1].value, INT64_MAX)), SL_CELL_INTEGER (FALSE) },
                          SL_NO_TARGET);
    }
  return has_any;
}

static void
add_traced (const SlReporting *reporting, const SlInclusions *inclusions, SlTable *table)
{
  sl_autofree Use *uses = count_uses (inclusions);

  for (uint32_t file = 1; file < sl_interner_count (inclusions->files); file++)
    if (uses[file].longest && is_listed (reporting, sl_interner_get (inclusions->files, file).bytes))
      sl_table_add_row (table,
                        (SlCell[]){ { sl_interner_get (inclusions->files, file) },
                                    SL_CELL_INTEGER (uses[file].n_units),
                                    SL_CELL_INTEGER (uses[file].time_of_units),
                                    SL_CELL_INTEGER (TRUE) },
                        SL_SPAN_TARGET (uses[file].longest->ref));
}

SlTable *
sl_clang_rebuilds (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "header", N_ ("Header"), SL_COLUMN_TEXT },
    { "steps", N_ ("Steps"), SL_COLUMN_COUNT },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "lower_bound", N_ ("At least"), SL_COLUMN_BOOL },
  };
  g_autoptr (SlTable) table = sl_table_new (reporting->scope->trace, columns, G_N_ELEMENTS (columns));

  if (!add_logged (reporting, table))
    {
      const SlInclusions *inclusions = sl_reporting_inclusions (reporting, error);

      if (!inclusions)
        return NULL;
      add_traced (reporting, inclusions, table);
    }
  return sl_reporting_finish_by_name (reporting, g_steal_pointer (&table), "total_ns", error);
}

char *
sl_clang_find_rebuild (const SlTable *table, uint64_t *row)
{
  while (*row < sl_table_n_rows (table) && !sl_is_own_header (sl_table_cell (table, *row, 0, NULL).text.bytes))
    ++*row;
  if (*row == sl_table_n_rows (table) || sl_table_integer (table, *row, "steps") < 2)
    return NULL;
  return describe_header (table, *row, _ ("An edit to %s compiles %s files again, which takes %s on one core."),
                          "steps", "total_ns");
}
