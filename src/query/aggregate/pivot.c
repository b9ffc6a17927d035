#include "query/aggregate/pivot.h"

#include "query/keys/key.h"

static void
summary_unref (gpointer summary)
{
  if (summary)
    sl_summary_unref (summary);
}

static void
inherit (SlPivot *pivot, const SlPivot *previous)
{
  gboolean same_keys = g_strv_equal ((const char *const *) pivot->keys, (const char *const *) previous->keys);
  gboolean same = same_keys && previous->scope == pivot->scope && previous->flat == pivot->flat;
  GHashTableIter iter;
  gpointer id;
  gpointer summary;

  g_hash_table_iter_init (&iter, previous->expanded);
  while (same_keys && g_hash_table_iter_next (&iter, &id, &summary))
    g_hash_table_insert (pivot->expanded, g_strdup (id), same && summary ? sl_summary_ref (summary) : NULL);
  if (!same)
    return;
  pivot->top = sl_summary_ref (previous->top);
  pivot->whole = sl_summary_ref (previous->whole);
  pivot->coverage = previous->coverage;
}

SlPivot *
sl_pivot_new (const SlScope *scope, const char *const *keys, gboolean flat, const SlPivot *previous)
{
  SlPivot *pivot = g_new0 (SlPivot, 1);

  pivot->scope = sl_scope_ref (scope);
  pivot->keys = g_strdupv ((GStrv) keys);
  pivot->flat = flat && keys[1];
  pivot->expanded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, summary_unref);
  pivot->branches = sl_branches_new ();
  pivot->summaries = g_ptr_array_new_with_free_func (summary_unref);
  if (previous)
    inherit (pivot, previous);
  return pivot;
}

void
sl_pivot_free (SlPivot *pivot)
{
  sl_scope_unref (pivot->scope);
  g_strfreev (pivot->keys);
  g_hash_table_unref (pivot->expanded);
  summary_unref (pivot->top);
  summary_unref (pivot->whole);
  g_array_unref (pivot->branches);
  g_ptr_array_unref (pivot->summaries);
  g_free (pivot);
}

void
sl_pivot_toggle (SlPivot *pivot, const char *group_filter)
{
  if (!g_hash_table_remove (pivot->expanded, group_filter))
    g_hash_table_insert (pivot->expanded, g_strdup (group_filter), NULL);
}

/* Every row is of one kind already, so `kind` is no level, and each level's table has the same columns. */
GStrv
sl_pivot_levels (const SlTrace *trace, const char *const *keys)
{
  g_autoptr (GStrvBuilder) levels = g_strv_builder_new ();
  gboolean has_level = keys[0] && (keys[1] || !g_str_equal (keys[0], "kind"));

  for (guint i = 0; keys[i]; i++)
    if (!g_str_equal (keys[i], "kind"))
      g_strv_builder_add (levels, keys[i]);
  if (has_level && !g_strv_contains (keys, "name"))
    g_strv_builder_add (levels, "name");
  if (has_level && !g_strv_contains (keys, "detail") && sl_trace_plain (trace)->arg_sets.len > 1)
    g_strv_builder_add (levels, "detail");
  return g_strv_builder_end (levels);
}

static void
add_branch (SlPivot *pivot, const SlSummary *summary, SlBranch branch)
{
  branch.table = sl_summary_table (summary);
  g_array_append_val (pivot->branches, branch);
  g_ptr_array_add (pivot->summaries, sl_summary_ref (summary));
}

/* Adds a branch, by `key`, for each expanded row of one branch. */
static gboolean
expand_branch (SlPivot *pivot, uint32_t index, const char *key, gboolean expandable, SlJob *job, GError **error)
{
  const SlSummary *parent = pivot->summaries->pdata[index];

  for (uint64_t group = 0; group < sl_summary_n_groups (parent) && !sl_job_cancelled (job); group++)
    {
      if (pivot->branches->len > g_hash_table_size (pivot->expanded))
        break;

      g_autofree char *id = sl_summary_group_filter (parent, group);
      gpointer summary;

      if (!g_hash_table_lookup_extended (pivot->expanded, id, NULL, &summary))
        continue;
      if (!summary)
        {
          summary = sl_summary_new_within (parent, group, (const char *const[]){ key, NULL }, job, error);
          if (!summary)
            return FALSE;
          g_hash_table_insert (pivot->expanded, g_steal_pointer (&id), summary);
        }
      add_branch (pivot, summary, (SlBranch){ .parent = index, .parent_row = group, .expandable = expandable });
    }
  return sl_job_check (job, error);
}

static gboolean
summarise (SlPivot *pivot, const char *first_key, SlJob *job, GError **error)
{
  const char *const *keys = (const char *const *) pivot->keys, *const first[] = { first_key, NULL };
  g_auto (GStrv) full = sl_keys_in_full (pivot->scope->trace, keys, FALSE);
  const char *const *shown = pivot->flat || !keys[1] ? (const char *const *) full : first;

  pivot->top = sl_summary_new (pivot->scope, shown, job, error);
  if (!pivot->top)
    return FALSE;
  pivot->whole
      = g_strv_equal (shown, keys) ? sl_summary_ref (pivot->top) : sl_summary_new (pivot->scope, keys, job, error);
  return pivot->whole && sl_coverage (pivot->scope, &pivot->coverage, job, error);
}

/* By kind alone, the kinds are the rows. */
static void
keep_one_kind (SlPivot *pivot)
{
  SlBranch *top = &g_array_index (pivot->branches, SlBranch, 0);
  g_autoptr (SlTable) all = top->table;

  gboolean keeps_all = g_strv_contains ((const char *const *) pivot->keys, "kind");

  pivot->kinds = keeps_all ? 0 : sl_scope_kinds (pivot->scope);
  top->table = keeps_all ? sl_table_ref (all)
                         : sl_table_where (all, "kind", sl_kind_name (sl_choose_kind (pivot->kinds, pivot->kind)));
}

gboolean
sl_pivot_run (SlPivot *pivot, SlJob *job, GError **error)
{
  g_auto (GStrv) plain = sl_pivot_levels (pivot->scope->trace, (const char *const *) pivot->keys);
  g_auto (GStrv) levels = sl_keys_in_full (pivot->scope->trace, (const char *const *) plain, FALSE);
  guint n_levels = pivot->flat ? 1 : g_strv_length (levels);
  uint32_t next = 0;

  if (!pivot->top && !summarise (pivot, levels[0], job, error))
    return FALSE;
  add_branch (pivot, pivot->top, (SlBranch){ .parent = SL_NONE, .expandable = n_levels > 1 });
  keep_one_kind (pivot);
  for (guint depth = 1; depth < n_levels; depth++)
    for (uint32_t end = pivot->branches->len; next < end; next++)
      if (!expand_branch (pivot, next, levels[depth], depth + 1 < n_levels, job, error))
        return FALSE;
  return TRUE;
}
