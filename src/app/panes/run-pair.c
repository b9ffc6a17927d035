#include "app/panes/run-pair.h"

SlRunPair
sl_run_pair_new (SlDocument *document, const GPtrArray *expanded)
{
  const SlTrace *baseline = sl_document_get_baseline (document);
  SlRunPair runs = { sl_scope_ref (sl_document_get_matches (document)), baseline ? sl_trace_ref (baseline) : NULL,
                     sl_view_copy (sl_document_get_view (document)), g_ptr_array_new_with_free_func (g_free) };

  runs.view->range = sl_excerpt_cut (runs.matches->trace->excerpt, runs.view->range);
  g_ptr_array_set_size (runs.view->selected, 0);
  /* The view may have a newer filter than the matches have. */
  sl_view_set (&runs.view->filter, runs.matches->filter);
  for (guint i = 0; expanded && i < expanded->len; i++)
    g_ptr_array_add (runs.expanded, g_strdup (expanded->pdata[i]));
  return runs;
}

void
sl_run_pair_clear (SlRunPair *runs)
{
  g_clear_pointer (&runs->matches, sl_scope_unref);
  g_clear_pointer (&runs->baseline, sl_trace_unref);
  g_clear_pointer (&runs->view, sl_view_free);
  g_clear_pointer (&runs->expanded, g_ptr_array_unref);
  g_clear_pointer (&runs->before, sl_scope_unref);
  g_clear_pointer (&runs->after, sl_scope_unref);
}

gboolean
sl_run_pair_agree (const SlRunPair *a, const SlRunPair *b)
{
  return a->matches == b->matches && a->baseline == b->baseline && a->view->range.from == b->view->range.from
         && a->view->range.to == b->view->range.to;
}

gboolean
sl_run_pair_find_scopes (SlRunPair *runs, SlJob *job, GError **error)
{
  runs->after = sl_scope_narrow_to_view (runs->matches, runs->view);
  runs->before = sl_scope_new_for_view (runs->baseline, runs->view, job, error);
  return runs->before != NULL;
}
