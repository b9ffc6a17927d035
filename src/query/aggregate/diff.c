#include "query/aggregate/diff.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sort.h"
#include "query/aggregate/summary.h"
#include "query/keys/key.h"
#include "query/scope/walk.h"

enum
{
  BEFORE,
  AFTER,
  N_SIDES
};

typedef struct
{
  uint32_t identity;
  uint64_t count[N_SIDES];
  int64_t self[N_SIDES], total[N_SIDES];
  SlSpanRef longest;
} Change;

/* The data of the table. */
typedef struct
{
  GStrv keys;
  uint32_t n_keys;
  SlInterner *identities; /* a group's kind, then its values, each ended by a NUL */
  SL_ARRAY (Change) changes;
} Diff;

static const SlColumn change_columns[] = {
  { "before_self_ns", N_ ("Before"), SL_COLUMN_TIME },
  { "after_self_ns", N_ ("After"), SL_COLUMN_TIME },
  { "change_ns", N_ ("Change"), SL_COLUMN_SIGNED_TIME },
  { "change_percent", N_ ("Change %"), SL_COLUMN_PERCENT },
  { "before_count", N_ ("Count before"), SL_COLUMN_COUNT },
  { "after_count", N_ ("Count after"), SL_COLUMN_COUNT },
  { "total_change_ns", N_ ("Change of total"), SL_COLUMN_SIGNED_TIME, .minor = TRUE },
  { "status", N_ ("Status"), SL_COLUMN_TEXT },
};

static void
diff_free (gpointer data)
{
  Diff *diff = data;

  g_strfreev (diff->keys);
  sl_interner_free (diff->identities);
  sl_array_clear (&diff->changes);
  g_free (diff);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Diff, diff_free)

gboolean
sl_diff_check_units (const SlTrace *before, const SlTrace *after, GError **error)
{
  if (g_str_equal (before->unit, after->unit))
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_INPUT,
               _ ("These traces are in different units and cannot be compared: %s is in %s, and %s in %s"),
               before->files.items[0].name, before->unit, after->files.items[0].name, after->unit);
  return FALSE;
}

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

gboolean
sl_diff_exceeds (SlDiffTotals totals, double percent)
{
  return sl_diff_growth (totals) > percent;
}

GStrv
sl_diff_keys (const SlTrace *before, const SlTrace *after, const char *const *keys)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean folders = before->files.len > 1 || after->files.len > 1;

  for (const char *const *key = keys; *key; key++)
    if (!folders || !g_str_equal (*key, "pid"))
      g_strv_builder_add (builder, *key);
    else if (!g_strv_contains (keys, "process"))
      g_strv_builder_add (builder, "process");
  return g_strv_builder_end (builder);
}

/* Every row has its kind anyway. */
static GStrv
without_kind (GStrv keys)
{
  GStrv kept = keys;

  for (GStrv key = keys; *key; key++)
    if (g_str_equal (*key, "kind"))
      g_free (*key);
    else
      *kept++ = *key;
  *kept = NULL;
  return keys;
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

static Change *
find_change (Diff *diff, const SlSummary *summary, uint64_t group, SlKind kind, GString *identity)
{
  g_string_assign (identity, sl_kind_name (kind));
  for (uint32_t key = 0; key < diff->n_keys; key++)
    {
      g_string_append_c (identity, '\0');
      sl_diff_append_value (identity, diff->keys[key], sl_summary_value (summary, group, key).bytes);
    }

  uint32_t id = sl_interner_add (diff->identities, (SlText){ identity->str, identity->len });
  if (id > diff->changes.len)
    *sl_array_add (&diff->changes) = (Change){ .identity = id, .longest = SL_NO_SPAN };
  return &diff->changes.items[id - 1];
}

static gboolean
add_side (Diff *diff, const SlScope *scope, int side, int64_t *main_self, SlJob *job, GError **error)
{
  g_autoptr (SlSummary) summary = sl_summary_new (scope, (const char *const *) diff->keys, job, error);
  g_autoptr (GString) identity = g_string_new (NULL);

  if (!summary)
    return FALSE;
  for (uint64_t group = 0; group < sl_summary_n_groups (summary); group++)
    {
      if (group % 16384 == 0 && !sl_job_check (job, error))
        return FALSE;

      SlGroupTotals totals = sl_summary_totals (summary, group);
      Change *change = find_change (diff, summary, group, totals.kind, identity);
      change->count[side] += totals.count;
      change->self[side] = sl_time_add (change->self[side], totals.self);
      change->total[side] = sl_time_add (change->total[side], totals.total);
      if (side == AFTER && change->longest == SL_NO_SPAN)
        change->longest = totals.longest;
    }
  *main_self = sl_summary_self_time (summary, sl_scope_main_kind (scope));
  return TRUE;
}

static int
compare_sizes (int64_t a_before, int64_t a_after, int64_t b_before, int64_t b_after)
{
  int64_t a = ABS (a_after - a_before), b = ABS (b_after - b_before);

  return (a < b) - (a > b);
}

/* Instants have no time, so they go by the change in their number. */
static int
compare_changes (gconstpointer a, gconstpointer b, gpointer data)
{
  const Change *x = a, *y = b;
  int order = compare_sizes (x->self[BEFORE], x->self[AFTER], y->self[BEFORE], y->self[AFTER]);

  if (order == 0)
    order = compare_sizes ((int64_t) x->count[BEFORE], (int64_t) x->count[AFTER], (int64_t) y->count[BEFORE],
                           (int64_t) y->count[AFTER]);
  return order != 0 ? order : (x->identity > y->identity) - (x->identity < y->identity);
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const Diff *diff = data;
  const Change *change = &diff->changes.items[row];

  if (column <= diff->n_keys)
    {
      const char *text = sl_interner_get (diff->identities, change->identity).bytes;

      while (column-- > 0)
        text += strlen (text) + 1;
      return SL_CELL_TEXT (text);
    }

  SlDiffTotals self = { change->self[BEFORE], change->self[AFTER] };
  const SlCell cells[] = {
    SL_CELL_INTEGER (self.before),
    SL_CELL_INTEGER (self.after),
    SL_CELL_INTEGER (self.after - self.before),
    self.before > 0 ? SL_CELL_NUMBER (sl_diff_growth (self)) : SL_CELL_UNKNOWN,
    SL_CELL_INTEGER (change->count[BEFORE]),
    SL_CELL_INTEGER (change->count[AFTER]),
    SL_CELL_INTEGER (change->total[AFTER] - change->total[BEFORE]),
    sl_diff_status (change->count[BEFORE] > 0, change->count[AFTER] > 0),
  };
  return cells[column - diff->n_keys - 1];
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  const Diff *diff = data;

  return SL_SPAN_TARGET (diff->changes.items[row].longest);
}

/* Takes `diff`. */
static SlTable *
table_of_diff (const SlTrace *trace, Diff *diff)
{
  static const SlTableSource source = { read_cell, read_target, diff_free };
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (SlColumn));

  g_array_append_vals (columns, &(SlColumn){ "kind", N_ ("Kind"), SL_COLUMN_TEXT, .minor = TRUE }, 1);
  for (uint32_t key = 0; key < diff->n_keys; key++)
    g_array_append_vals (columns, &(SlColumn){ diff->keys[key], NULL, SL_COLUMN_KEY }, 1);
  g_array_append_vals (columns, change_columns, G_N_ELEMENTS (change_columns));
  return sl_table_new_lazy (trace, &g_array_index (columns, SlColumn, 0), columns->len, diff->changes.len, &source,
                            diff);
}

SlTable *
sl_diff_table_new (const SlScope *before, const SlScope *after, const char *const *keys, SlDiffTotals *totals,
                   SlJob *job, GError **error)
{
  g_autoptr (Diff) diff = g_new0 (Diff, 1);
  SlDiffTotals found;

  diff->keys = without_kind (sl_diff_keys (before->trace, after->trace, keys));
  diff->n_keys = g_strv_length (diff->keys);
  diff->identities = sl_interner_new ();
  if (!sl_diff_check_units (before->trace, after->trace, error)
      || !add_side (diff, before, BEFORE, &found.before, job, error)
      || !add_side (diff, after, AFTER, &found.after, job, error))
    return NULL;

  if (diff->changes.len > 1)
    sl_sort_items (diff->changes.items, diff->changes.len, sizeof (Change), compare_changes, NULL);
  if (totals)
    *totals = found;
  return table_of_diff (after->trace, g_steal_pointer (&diff));
}
