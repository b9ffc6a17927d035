/* What each #include line costs, and what removing it would save. */
#include <glib/gi18n-lib.h>

#include "base/parallel.h"
#include "producers/clang/dominators.h"
#include "producers/clang/include-lines.h"
#include "producers/clang/tables.h"

/* The files of one unit as a graph. Node 0 is its source. */
typedef struct
{
  uint32_t *nodes; /* by file: one more than its node, or 0 */
  SL_ARRAY (uint32_t) files;
  SL_ARRAY (int64_t) weights;
  SlArcs arcs;
} UnitGraph;

typedef struct
{
  const SlInclusions *inclusions;
  const SlIncludeLines *lines;
  UnitGraph *graphs; /* by worker */
  int64_t *savings;  /* by inclusion */
  uint8_t *is_bound; /* by unit: a file of it could not be read */
  const SlJob *job;
} Weighing;

static uint32_t
node_for (UnitGraph *graph, uint32_t file)
{
  if (graph->nodes[file] == 0)
    {
      *sl_array_add (&graph->files) = file;
      *sl_array_add (&graph->weights) = 0;
      graph->nodes[file] = (uint32_t) graph->files.len;
    }
  return graph->nodes[file] - 1;
}

static void
add_recorded (UnitGraph *graph, const SlInclusions *inclusions, const SlUnit *unit)
{
  node_for (graph, unit->name);
  for (uint32_t i = unit->first; i < unit->end; i++)
    {
      const SlInclusion *inclusion = &inclusions->all.items[i];
      SlArc arc = { node_for (graph, sl_includer_of (inclusions, inclusion)), 0 };

      arc.to = node_for (graph, inclusion->header);
      graph->weights.items[arc.to] += inclusion->self;
      *sl_array_add (&graph->arcs) = arc;
    }
}

/* A line under an #if counts only if its header did come in. Gives whether every file that was recorded is on disk. */
static gboolean
add_lines (UnitGraph *graph, const SlIncludeLines *all)
{
  uint64_t n_recorded = graph->files.len;
  gboolean is_whole = TRUE;

  for (uint32_t node = 0; node < graph->files.len; node++)
    {
      const SlIncludeLine *lines;
      uint64_t n_lines;

      is_whole &= sl_include_lines_get (all, graph->files.items[node], &lines, &n_lines) || node >= n_recorded;
      for (uint64_t i = 0; i < n_lines; i++)
        if (!lines[i].is_conditional || graph->nodes[lines[i].file] - 1 < n_recorded)
          {
            SlArc arc = { node, node_for (graph, lines[i].file) };
            *sl_array_add (&graph->arcs) = arc;
          }
    }
  return is_whole;
}

static void
weigh_unit (uint64_t index, uint32_t worker, gpointer data)
{
  const Weighing *weighing = data;
  const SlInclusions *inclusions = weighing->inclusions;
  const SlUnit *unit = &inclusions->units.items[index];
  UnitGraph *graph = &weighing->graphs[worker];

  if (sl_job_cancelled (weighing->job))
    return;
  if (!graph->nodes)
    graph->nodes = sl_new0 (uint32_t, sl_include_lines_count_files (weighing->lines));
  add_recorded (graph, inclusions, unit);
  weighing->is_bound[index] = !add_lines (graph, weighing->lines);

  sl_autofree uint32_t *only_way = sl_new (uint32_t, graph->files.len);
  sl_find_dependents ((uint32_t) graph->files.len, &graph->arcs, graph->weights.items, only_way);
  for (uint32_t i = unit->first; i < unit->end; i++)
    {
      const SlInclusion *inclusion = &inclusions->all.items[i];
      uint32_t node = node_for (graph, inclusion->header);

      if (only_way[node] != node_for (graph, sl_includer_of (inclusions, inclusion)))
        continue;
      weighing->savings[i] = MIN (graph->weights.items[node], inclusion->total);
      graph->weights.items[node] -= weighing->savings[i];
    }
  for (uint64_t i = 0; i < graph->files.len; i++)
    graph->nodes[graph->files.items[i]] = 0;
  graph->files.len = graph->weights.len = graph->arcs.len = 0;
}

static void
weigh_all (Weighing *weighing, SlJob *job)
{
  g_autoptr (SlIncludeLines) lines = sl_include_lines_new (weighing->inclusions, job);
  g_autofree UnitGraph *graphs = g_new0 (UnitGraph, sl_parallel_workers ());

  weighing->lines = lines;
  weighing->graphs = graphs;
  sl_parallel_for (weighing->inclusions->units.len, weigh_unit, weighing);
  for (UnitGraph *graph = graphs; graph < graphs + sl_parallel_workers (); graph++)
    {
      sl_free (graph->nodes);
      sl_array_clear (&graph->files);
      sl_array_clear (&graph->weights);
      sl_array_clear (&graph->arcs);
    }
}

/* One line, in all units. */
typedef struct
{
  const SlInclusion *longest;
  uint64_t count;
  int64_t total, saving;
  gboolean is_bound;
} Line;

typedef SL_ARRAY (Line) Lines;

static void
add_up (const Weighing *weighing, Lines *lines)
{
  const SlInclusions *inclusions = weighing->inclusions;
  g_autoptr (SlInterner) pairs = sl_interner_new ();

  for (uint64_t i = 0; i < inclusions->all.len; i++)
    {
      const SlInclusion *inclusion = &inclusions->all.items[i];
      const uint32_t pair[] = { sl_includer_of (inclusions, inclusion), inclusion->header };

      if (!inclusion->passes)
        continue;

      uint32_t id = sl_interner_add (pairs, (SlText){ (const char *) pair, sizeof pair });
      if (id > lines->len)
        *sl_array_add (lines) = (Line){ inclusion };

      Line *line = &lines->items[id - 1];
      /* NOLINTNEXTLINE(clang-analyzer-core.*): ids count from 1, so the line is there */
      *line = (Line){ inclusion->total > line->longest->total ? inclusion : line->longest, line->count + 1,
                      sl_time_add (line->total, inclusion->total), sl_time_add (line->saving, weighing->savings[i]),
                      line->is_bound || weighing->is_bound[inclusion->unit] };
    }
}

SlTable *
sl_clang_includes (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "includer", N_ ("In"), SL_COLUMN_TEXT },      { "header", N_ ("Header"), SL_COLUMN_TEXT },
    { "count", N_ ("Count"), SL_COLUMN_COUNT },     { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "saving_ns", N_ ("Saving"), SL_COLUMN_TIME }, { "upper_bound", N_ ("At most"), SL_COLUMN_BOOL },
  };
  const SlInclusions *inclusions = sl_reporting_inclusions (reporting, error);

  if (!inclusions)
    return NULL;

  sl_autofree int64_t *savings = sl_new0 (int64_t, inclusions->all.len + 1);
  sl_autofree uint8_t *is_bound = sl_new0 (uint8_t, inclusions->units.len + 1);
  Weighing weighing = { inclusions, .savings = savings, is_bound, reporting->job };
  SlTable *table = sl_table_new (inclusions->trace, columns, G_N_ELEMENTS (columns));
  Lines lines = { 0 };
  weigh_all (&weighing, reporting->job);
  add_up (&weighing, &lines);
  for (uint64_t i = 0; i < lines.len; i++)
    {
      const Line *line = &lines.items[i];
      SlText includer = sl_interner_get (inclusions->files, sl_includer_of (inclusions, line->longest));
      const SlCell cells[] = { { includer },
                               { sl_interner_get (inclusions->files, line->longest->header) },
                               SL_CELL_INTEGER (line->count),
                               SL_CELL_INTEGER (line->total),
                               SL_CELL_INTEGER (line->saving),
                               SL_CELL_INTEGER (line->is_bound) };

      if (!reporting->options.own_headers || sl_is_own_header (includer.bytes))
        sl_table_add_row (table, cells, SL_SPAN_TARGET (line->longest->ref));
    }
  sl_array_clear (&lines);
  return sl_reporting_finish (reporting, table, "saving_ns", error);
}

/* The user can cut only their own lines. */
char *
sl_clang_find_include (const SlTable *table, uint64_t *row)
{
  while (*row < sl_table_n_rows (table) && !sl_is_own_header (sl_table_cell (table, *row, 0, NULL).text.bytes))
    ++*row;
  if (*row == sl_table_n_rows (table) || sl_table_integer (table, *row, "saving_ns") == 0)
    return NULL;

  g_autofree char *includer = g_path_get_basename (sl_table_cell (table, *row, 0, NULL).text.bytes);
  g_autofree char *header = g_path_get_basename (sl_table_cell (table, *row, 1, NULL).text.bytes);
  g_autofree char *time = sl_table_shown (table, *row, "saving_ns");
  return g_strdup_printf (sl_table_integer (table, *row, "upper_bound")
                              ? _ ("Removing the #include of %s from %s would save at most %s of compiling.")
                              : _ ("Removing the #include of %s from %s would save %s of compiling."),
                          header, includer, time);
}
