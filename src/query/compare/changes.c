#include "query/compare/changes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/sort.h"
#include "model/format.h"
#include "query/scope/walk.h"

typedef struct
{
  uint32_t identity;
  uint8_t is_in[SL_N_RUNS];
  int64_t count[SL_N_RUNS], figure[SL_N_RUNS], other[SL_N_RUNS];
  SlTarget target;
  gboolean is_weight;
} Change;

typedef enum
{
  SHARE_BEFORE,
  SHARE_AFTER,
  SHARE_CHANGE,
  BEFORE,
  AFTER,
  CHANGE,
  GROWTH,
  COUNT_BEFORE,
  COUNT_AFTER,
  OTHER_CHANGE, /* of the total if the figure is the self time, and the other way round */
  STATUS,
  N_FIGURES,
} Figure;

/* The data of the table. */
typedef struct
{
  SlChangeRules rules;
  SlInterner *identities;
  uint32_t n_texts;
  Figure first_figure;
  gboolean has_counts, has_other;
  SL_ARRAY (Change) changes;
} Changes;

static void
changes_free (gpointer data)
{
  Changes *changes = data;

  sl_interner_free (changes->identities);
  sl_array_clear (&changes->changes);
  g_free (changes);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Changes, changes_free)

SlCell
sl_diff_status (gboolean in_before, gboolean in_after)
{
  if (in_before == in_after)
    return SL_CELL_TEXT ("");
  return SL_CELL_TEXT (in_after ? "new" : "gone");
}

double
sl_diff_growth (SlDiffTotals totals)
{
  if (totals.before == 0)
    return totals.after == 0 ? 0 : INFINITY;
  return 100.0 * (double) (totals.after - totals.before) / (double) totals.before;
}

/* "app-0014188.mm_profdata" as "app.mm_profdata". */
static void
append_without_pid (GString *out, const char *file)
{
  const char *extension = g_strrstr (file, ".mm_profdata");
  const char *digits = extension;

  while (digits && digits > file && g_ascii_isdigit (digits[-1]))
    digits--;
  if (digits != extension && digits > file && digits[-1] == '-')
    {
      g_string_append_len (out, file, digits - 1 - file);
      file = extension;
    }
  g_string_append (out, file);
}

void
sl_diff_append_value (GString *out, const char *key, const char *value)
{
  if (g_str_equal (key, "file"))
    append_without_pid (out, value);
  else
    g_string_append (out, value);
}

int64_t
sl_whole_time (const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  g_autoptr (SlScope) all = sl_scope_new (trace, NULL, NULL, NULL);
  SlKind kind = sl_scope_main_kind (all);
  int64_t time = 0;

  for (uint32_t i = 0; i < trace->rows.len; i++)
    {
      const SlRow *row = &trace->rows.items[i];
      uint64_t first = 0, end = 0;

      if (row->depth == 0 && row->kind == kind)
        sl_scope_row_bounds (scope, i, &first, &end);
      for (; first < end; first++)
        time = sl_time_add (time, sl_span_weight (trace, sl_span_ref (i, first), scope->range));
    }
  return time;
}

int64_t
sl_scale_to_after (int64_t time, SlDiffTotals wholes)
{
  double scaled = (double) time * ((double) MAX (wholes.after, 1) / (double) MAX (wholes.before, 1));

  return scaled < 0x1p63 ? (int64_t) scaled : INT64_MAX;
}

SlChangeRules
sl_change_rules (const SlView *view, const SlScope *before, const SlScope *after, gboolean by_total)
{
  SlChangeRules rules = { after->trace, view->measure ? g_str_equal (view->measure, "total") : by_total, view->shares,
                          .status = g_intern_string (view->status) };

  rules.merges_lanes
      = after->trace->producer->same_path && before->trace->producer == after->trace->producer
        && (before->trace->span_counts[SL_KIND_ASYNC] == 0) != (after->trace->span_counts[SL_KIND_ASYNC] == 0);
  if (view->shares)
    rules.wholes = (SlDiffTotals){ sl_whole_time (before), sl_whole_time (after) };
  return rules;
}

gboolean
sl_column_names_rows (const SlTable *table, uint32_t column)
{
  for (uint32_t i = 0; i <= column; i++)
    if (!sl_column_is_text (sl_table_column (table, i)))
      return sl_table_column (table, column)->type == SL_COLUMN_KEY;
  return TRUE;
}

static uint32_t
find_first (const SlTable *table, const char *const *ids)
{
  uint32_t column = SL_NONE;

  for (; *ids && column == SL_NONE; ids++)
    column = sl_table_find_column (table, *ids);
  return column;
}

static const char *const path_columns[] = { "detail", "header", "includer", NULL };
static const char *const totals[] = { "total_ns", "time_ns", "wall_ns", NULL };

uint32_t
sl_changes_find_figure (const SlTable *table, gboolean by_total)
{
  static const char *const others[] = { "self_ns", "total_ns", "duration_ns", "covered_ns", "value", "last", NULL };
  uint32_t total = by_total ? find_first (table, totals) : SL_NONE;

  return total != SL_NONE ? total : find_first (table, others);
}

void
sl_changes_identify (const SlTable *table, uint64_t row, const SlChangeRules *rules, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  g_string_truncate (out, 0);
  for (uint32_t i = 0; i < sl_table_n_columns (table); i++)
    if (sl_column_names_rows (table, i))
      {
        SlText cell = sl_table_cell (table, row, i, scratch).text;
        g_autofree char *text = g_strndup (cell.length > 0 ? cell.bytes : "", cell.length);

        const char *id = sl_table_column (table, i)->id, *matched = text;
        if (rules->trace && rules->trace->producer->same_path && sl_text_is_path (sl_text (matched))
            && g_strv_contains (path_columns, id))
          {
            rules->trace->producer->same_path (text, scratch);
            matched = scratch->str;
          }
        if (rules->merges_lanes && g_str_equal (id, "kind") && g_str_equal (text, sl_kind_name (SL_KIND_ASYNC)))
          matched = sl_kind_name (SL_KIND_THREAD);
        sl_diff_append_value (out, id, matched);
        g_string_append_c (out, '\0');
      }
}

/* FALSE, and nothing is added, if there is no such column or the cell is unknown. */
static gboolean
add_cell (int64_t *sum, const SlTable *table, uint64_t row, uint32_t column)
{
  SlCell cell = column == SL_NONE ? SL_CELL_UNKNOWN : sl_table_cell (table, row, column, NULL);

  if (cell.unknown)
    return FALSE;
  if (sl_table_column (table, column)->type == SL_COLUMN_NUMBER)
    *sum = llround (CLAMP ((double) *sum + cell.number, -0x1p61, 0x1p61));
  else
    *sum = sl_time_add (*sum, cell.integer);
  return TRUE;
}

static gboolean
add_table (Changes *changes, SlRun run, const SlTable *table, SlJob *job, GError **error)
{
  uint32_t figure = sl_changes_find_figure (table, changes->rules.by_total);
  uint32_t other = sl_changes_find_figure (table, !changes->rules.by_total),
           count = sl_table_find_column (table, "count");
  g_autoptr (GString) identity = g_string_new (NULL);

  for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
    {
      if (row % 16384 == 0 && !sl_job_check (job, error))
        return FALSE;
      sl_changes_identify (table, row, &changes->rules, identity);

      /* With the NUL after it, so that even a row with no texts gets an id above 0. */
      uint32_t id = sl_interner_add (changes->identities, (SlText){ identity->str, identity->len + 1 });
      if (id > changes->changes.len)
        *sl_array_add (&changes->changes) = (Change){ .identity = id, .target = SL_NO_TARGET };

      Change *change = &changes->changes.items[id - 1];
      if (run == SL_AFTER && !change->is_in[run])
        change->target = sl_table_target (table, row);
      else if (!change->is_in[run] && sl_table_target (table, row).span != SL_NO_SPAN)
        change->target
            = (SlTarget){ SL_NO_SPAN, SL_ALL_TIME, SL_NONE, sl_table_trace (table), sl_table_target (table, row).span };
      change->is_in[run] = TRUE;
      change->is_weight = figure != SL_NONE && sl_table_cell (table, row, figure, NULL).is_weight;
      add_cell (&change->figure[run], table, row, figure);
      changes->has_counts |= add_cell (&change->count[run], table, row, count);
      changes->has_other |= other != figure && add_cell (&change->other[run], table, row, other);
    }
  return TRUE;
}

static int64_t
size_of (const Changes *changes, const Change *change)
{
  int64_t before = change->figure[SL_BEFORE];

  return ABS (change->figure[SL_AFTER]
              - (changes->rules.by_share ? sl_scale_to_after (before, changes->rules.wholes) : before));
}

/* Instants have no time, so they go by the change in their number. */
static int
compare_changes (gconstpointer a, gconstpointer b, gpointer data)
{
  const Change *x = a, *y = b;
  int64_t of_x = size_of (data, x), of_y = size_of (data, y);

  if (of_x == of_y)
    {
      of_x = ABS (x->count[SL_AFTER] - x->count[SL_BEFORE]);
      of_y = ABS (y->count[SL_AFTER] - y->count[SL_BEFORE]);
    }
  return of_x != of_y ? (of_x < of_y) - (of_x > of_y) : (x->identity > y->identity) - (x->identity < y->identity);
}

static SlCell
known_if (gboolean is_known, SlCell cell)
{
  return is_known ? cell : SL_CELL_UNKNOWN;
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const Changes *changes = data;
  const Change *change = &changes->changes.items[row];

  if (column < changes->n_texts)
    {
      const char *text = sl_interner_get (changes->identities, change->identity).bytes;

      while (column-- > 0)
        text += strlen (text) + 1;
      return SL_CELL_TEXT (text);
    }

  SlDiffTotals both = { change->figure[SL_BEFORE], change->figure[SL_AFTER] };
  double before = 100.0 * (double) both.before / (double) MAX (changes->rules.wholes.before, 1);
  double after = 100.0 * (double) both.after / (double) MAX (changes->rules.wholes.after, 1);
  const SlCell cells[N_FIGURES] = {
    [SHARE_BEFORE] = SL_CELL_NUMBER (before),
    [SHARE_AFTER] = SL_CELL_NUMBER (after),
    [SHARE_CHANGE] = SL_CELL_NUMBER (after - before),
    [BEFORE] = SL_CELL_INTEGER (both.before),
    [AFTER] = SL_CELL_INTEGER (both.after),
    [CHANGE] = SL_CELL_INTEGER (both.after - both.before),
    [GROWTH] = known_if (both.before > 0, SL_CELL_NUMBER (sl_diff_growth (both))),
    [COUNT_BEFORE] = known_if (changes->has_counts, SL_CELL_INTEGER (change->count[SL_BEFORE])),
    [COUNT_AFTER] = known_if (changes->has_counts, SL_CELL_INTEGER (change->count[SL_AFTER])),
    [OTHER_CHANGE]
    = known_if (changes->has_other, SL_CELL_INTEGER (change->other[SL_AFTER] - change->other[SL_BEFORE])),
    [STATUS] = sl_diff_status (change->is_in[SL_BEFORE], change->is_in[SL_AFTER]),
  };
  SlCell cell = cells[changes->first_figure + column - changes->n_texts];

  cell.is_weight = change->is_weight;
  return cell;
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  return ((const Changes *) data)->changes.items[row].target;
}

static void
add_text_columns (GArray *columns, const SlTable *model)
{
  for (uint32_t i = 0; i < sl_table_n_columns (model); i++)
    {
      SlColumn column = *sl_table_column (model, i);
      gboolean is_kind = g_str_equal (column.id, "kind");

      column.type = is_kind ? SL_COLUMN_TEXT : column.type;
      column.minor |= is_kind;
      if (sl_column_names_rows (model, i))
        g_array_append_val (columns, column);
    }
}

/* Takes `changes`. */
static SlTable *
table_of (Changes *changes, const SlTable *model)
{
  static const SlTableSource source = { read_cell, read_target, changes_free };
  const SlColumn *figure = sl_table_column (model, sl_changes_find_figure (model, changes->rules.by_total));
  gboolean is_time = figure->type == SL_COLUMN_TIME, by_share = changes->rules.by_share;
  gboolean is_total = g_strv_contains (totals, figure->id);
  g_autofree char *before = g_strconcat ("before_", figure->id, NULL),
                  *after = g_strconcat ("after_", figure->id, NULL);
  const SlColumn figures[N_FIGURES] = {
    [SHARE_BEFORE] = { "before_percent", N_ ("Share before"), SL_COLUMN_PERCENT },
    [SHARE_AFTER] = { "after_percent", N_ ("Share after"), SL_COLUMN_PERCENT },
    [SHARE_CHANGE] = { "change_points", N_ ("Change of share"), SL_COLUMN_PERCENT },
    [BEFORE] = { before, N_ ("Before"), is_time ? SL_COLUMN_TIME : SL_COLUMN_COUNT, by_share },
    [AFTER] = { after, N_ ("After"), is_time ? SL_COLUMN_TIME : SL_COLUMN_COUNT, by_share },
    [CHANGE]
    = { is_time ? "change_ns" : "change", N_ ("Change"), is_time ? SL_COLUMN_SIGNED_TIME : SL_COLUMN_COUNT, by_share },
    [GROWTH] = { "change_percent", N_ ("Change %"), SL_COLUMN_PERCENT, by_share },
    [COUNT_BEFORE] = { "before_count", N_ ("Count before"), SL_COLUMN_COUNT },
    [COUNT_AFTER] = { "after_count", N_ ("Count after"), SL_COLUMN_COUNT },
    [OTHER_CHANGE] = { is_total ? "self_change_ns" : "total_change_ns",
                       is_total ? N_ ("Change of self") : N_ ("Change of total"), SL_COLUMN_SIGNED_TIME, TRUE },
    [STATUS] = { "status", N_ ("Status"), SL_COLUMN_TEXT },
  };
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (SlColumn));

  add_text_columns (columns, model);
  changes->n_texts = columns->len;
  changes->first_figure = by_share ? SHARE_BEFORE : BEFORE;
  g_array_append_vals (columns, figures + changes->first_figure, N_FIGURES - changes->first_figure);
  return sl_table_new_lazy (changes->rules.trace, &g_array_index (columns, SlColumn, 0), columns->len,
                            changes->changes.len, &source, changes);
}

SlTable *
sl_changes_new (GPtrArray *const tables[SL_N_RUNS], const SlChangeRules *rules, SlJob *job, GError **error)
{
  const SlTable *model = tables[tables[SL_AFTER]->len > 0 ? SL_AFTER : SL_BEFORE]->pdata[0];
  g_autoptr (Changes) changes = g_new0 (Changes, 1);

  changes->rules = *rules;
  changes->rules.by_share
      &= sl_table_column (model, sl_changes_find_figure (model, rules->by_total))->type == SL_COLUMN_TIME;
  changes->identities = sl_interner_new ();
  for (SlRun run = 0; run < SL_N_RUNS; run++)
    for (guint i = 0; i < tables[run]->len; i++)
      if (!add_table (changes, run, tables[run]->pdata[i], job, error))
        return NULL;
  if (changes->changes.len > 1)
    sl_sort_items (changes->changes.items, changes->changes.len, sizeof (Change), compare_changes, changes);

  g_autoptr (SlTable) all = table_of (g_steal_pointer (&changes), model);
  return rules->status ? sl_table_where (all, "status", rules->status) : g_steal_pointer (&all);
}

SlTable *
sl_changes_between (const SlTable *before, const SlTable *after, const SlChangeRules *rules, SlJob *job, GError **error)
{
  g_autoptr (GPtrArray) of_before = g_ptr_array_new (), of_after = g_ptr_array_new ();

  g_ptr_array_add (of_before, (gpointer) before);
  g_ptr_array_add (of_after, (gpointer) after);
  return sl_changes_new ((GPtrArray *[]){ of_before, of_after }, rules, job, error);
}
