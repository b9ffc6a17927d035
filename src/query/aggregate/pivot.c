#include "query/aggregate/pivot.h"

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

/* The key of each depth of the tree. The strings are borrowed. Every row is of one kind already, so `kind` is no level,
 * and each level's table has the same columns. */
static GPtrArray *
list_levels (const SlPivot *pivot)
{
  const char *const *keys = (const char *const *) pivot->keys;
  GPtrArray *levels = g_ptr_array_new ();

  for (guint i = 0; keys[i]; i++)
    if (!g_str_equal (keys[i], "kind"))
      g_ptr_array_add (levels, pivot->keys[i]);
  if (levels->len == 0)
    return levels;
  if (!g_strv_contains (keys, "name"))
    g_ptr_array_add (levels, (gpointer) "name");
  if (!g_strv_contains (keys, "detail") && pivot->scope->trace->arg_sets.len > 1)
    g_ptr_array_add (levels, (gpointer) "detail");
  return levels;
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
  pivot->whole = sl_summary_new (pivot->scope, (const char *const *) pivot->keys, job, error);
  if (!pivot->whole)
    return FALSE;
  pivot->top = pivot->flat || !pivot->keys[1]
                   ? sl_summary_ref (pivot->whole)
                   : sl_summary_new (pivot->scope, (const char *const[]){ first_key, NULL }, job, error);
  return pivot->top && sl_coverage (pivot->scope, &pivot->coverage, job, error);
}

gboolean
sl_pivot_run (SlPivot *pivot, SlJob *job, GError **error)
{
  g_autoptr (GPtrArray) levels = list_levels (pivot);
  guint n_levels = pivot->flat ? 1 : levels->len;
  uint32_t next = 0;

  if (!pivot->top && !summarise (pivot, levels->len > 0 ? levels->pdata[0] : NULL, job, error))
    return FALSE;
  add_branch (pivot, pivot->top, (SlBranch){ .parent = SL_NONE, .expandable = n_levels > 1 });
  for (guint depth = 1; depth < n_levels; depth++)
    for (uint32_t end = pivot->branches->len; next < end; next++)
      if (!expand_branch (pivot, next, levels->pdata[depth], depth + 1 < n_levels, job, error))
        return FALSE;
  return TRUE;
}
