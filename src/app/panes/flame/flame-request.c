#include "app/panes/flame/flame-request.h"

#include "export/flame/flamegraph.h"

/* A pixel or two in the widest window. Narrower panes merge further as they draw. */
static const double MIN_WIDTH = 1.0 / 4000;

static gboolean
needs_same_tree (const SlFlameRequest *a, const SlFlameRequest *b)
{
  return a->scope == b->scope && a->baseline == b->baseline && a->weight == b->weight
         && g_strv_equal ((const char *const *) a->keys, (const char *const *) b->keys);
}

SlFlameRequest *
sl_flame_request_new (SlDocument *document, const SlFlameRequest *earlier)
{
  const SlView *view = sl_document_get_view (document);
  const SlTrace *baseline = sl_document_get_baseline (document);
  SlFlameRequest *request = g_new (SlFlameRequest, 1);

  *request = (SlFlameRequest){
    .scope = sl_scope_ref (sl_document_get_scope (document)),
    .baseline = baseline ? sl_trace_ref (baseline) : NULL,
    .range = sl_excerpt_cut (sl_document_get_trace (document)->excerpt, view->range),
    .keys = g_strdupv (view->by),
    .weight = view->weight,
    .inverted = view->inverted,
    .title = g_strdup (sl_document_get_title (document)),
    .base_title = baseline ? sl_paths_title (sl_document_get_baseline_paths (document)) : NULL,
  };
  if (earlier && needs_same_tree (request, earlier))
    request->tree = sl_call_tree_ref (earlier->tree);
  return request;
}

void
sl_flame_request_free (gpointer data)
{
  SlFlameRequest *request = data;

  sl_flame_graph_unref (request->graph);
  sl_flame_graph_unref ((SlFlameGraph *) request->zoom.graph);
  sl_call_tree_unref (request->tree);
  sl_scope_unref (request->scope);
  sl_trace_unref (request->baseline);
  g_strfreev (request->keys);
  g_free (request->focus);
  g_free (request->search);
  g_free (request->title);
  g_free (request->base_title);
  g_free (request);
}

/* The filter and the range apply to both runs. Selected tracks are those of one run, so they are not followed. */
static SlCallTree *
compare_runs (const SlFlameRequest *request, SlJob *job, GError **error)
{
  g_autoptr (SlScope) matches = sl_scope_new (request->baseline, request->scope->filter, job, error);

  if (!matches)
    return NULL;

  g_autoptr (SlScope) before = sl_scope_narrow (matches, request->range, NULL, 0);
  g_autoptr (SlScope) after = sl_scope_narrow (request->scope, request->range, NULL, 0);
  return sl_call_tree_new (after, before, (const char *const *) request->keys, request->weight, job, error);
}

static gboolean
ensure_tree (SlFlameRequest *request, SlJob *job, GError **error)
{
  const char *const *keys = (const char *const *) request->keys;

  if (!request->tree)
    request->tree = request->baseline ? compare_runs (request, job, error)
                                      : sl_call_tree_new (request->scope, NULL, keys, request->weight, job, error);
  return request->tree != NULL;
}

gboolean
sl_flame_request_run (gpointer data, SlJob *job, GError **error)
{
  SlFlameRequest *request = data;
  SlFlameQuery query = { request->inverted, request->focus, request->search, request->zoom, MIN_WIDTH };

  if (!ensure_tree (request, job, error))
    return FALSE;
  request->graph = sl_flame_graph_new (request->tree, &query, job, error);
  /* The earlier graph may be all that keeps an earlier tree alive. */
  sl_flame_graph_unref ((SlFlameGraph *) g_steal_pointer (&request->zoom.graph));
  return request->graph != NULL;
}

gboolean
sl_flame_request_write_svg (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  SlFlameRequest *request = data;
  SlFlameSvgOptions options = { request->title, request->base_title, request->inverted, request->focus };

  return ensure_tree (request, job, error) && sl_export_flame_svg (request->tree, &options, output, job, error);
}

gboolean
sl_flame_request_write_folded (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  SlFlameRequest *request = data;

  return ensure_tree (request, job, error) && sl_export_folded (request->tree, request->inverted, output, job, error);
}
