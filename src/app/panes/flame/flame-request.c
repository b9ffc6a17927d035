#include "app/panes/flame/flame-request.h"

#include "export/flame/flamegraph.h"
#include "query/keys/key.h"
#include "query/scope/walk.h"

/* A pixel or two in the widest window. Narrower panes merge further as they draw. */
static const double MIN_WIDTH = 1.0 / 4000;

static gboolean
needs_same_tree (const SlFlameRequest *a, const SlFlameRequest *b)
{
  const SlView *one = a->runs.view, *other = b->runs.view;

  return a->scope == b->scope && a->runs.baseline == b->runs.baseline && one->weight == other->weight
         && sl_view_same_comparison (one, other)
         && g_strv_equal ((const char *const *) one->by, (const char *const *) other->by);
}

SlFlameRequest *
sl_flame_request_new (SlDocument *document, const SlFlameRequest *earlier)
{
  SlFlameRequest *request = g_new (SlFlameRequest, 1);

  *request = (SlFlameRequest){
    .scope = sl_scope_ref (sl_document_get_scope (document)),
    .runs = sl_run_pair_new (document, NULL),
    .title = g_strdup (sl_document_get_title (document)),
    .base_title = sl_document_get_baseline (document) ? sl_document_describe_baseline (document) : NULL,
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
  sl_run_pair_clear (&request->runs);
  g_free (request->focus);
  g_free (request->search);
  g_free (request->title);
  g_free (request->base_title);
  g_free (request);
}

static gboolean
ensure_tree (SlFlameRequest *request, SlJob *job, GError **error)
{
  SlRunPair *runs = &request->runs;

  if (request->tree || (runs->baseline && !sl_run_pair_find_scopes (runs, job, error)))
    return request->tree != NULL;

  g_auto (GStrv) keys
      = sl_keys_in_full (request->scope->trace, (const char *const *) runs->view->by, runs->baseline != NULL);
  request->tree = sl_call_tree_new_for_view (runs->baseline ? runs->after : request->scope, runs->before,
                                             (const char *const *) keys, runs->view, job, error);
  return request->tree != NULL;
}

gboolean
sl_flame_request_run (gpointer data, SlJob *job, GError **error)
{
  SlFlameRequest *request = data;
  SlFlameQuery query = { request->runs.view->inverted,        request->focus, request->search, request->zoom, MIN_WIDTH,
                         .colors = request->runs.view->colors };

  if (!ensure_tree (request, job, error))
    return FALSE;
  request->kinds = sl_scope_kinds (request->scope) & ~SL_KIND_BIT (SL_KIND_INSTANT);
  request->graph = sl_flame_graph_new (request->tree, &query, job, error);
  /* The earlier graph may be all that keeps an earlier tree alive. */
  sl_flame_graph_unref ((SlFlameGraph *) g_steal_pointer (&request->zoom.graph));
  return request->graph != NULL;
}

gboolean
sl_flame_request_write_svg (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  SlFlameRequest *request = data;
  SlFlameSvgOptions options = { request->title, request->base_title, request->runs.view->inverted, request->focus,
                                request->runs.view->colors };

  return ensure_tree (request, job, error) && sl_export_flame_svg (request->tree, &options, output, job, error);
}

gboolean
sl_flame_request_write_folded (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  SlFlameRequest *request = data;

  /* Folded stacks have the earlier run first. */
  if (request->runs.view->widths_before)
    g_clear_pointer (&request->tree, sl_call_tree_unref);
  request->runs.view->widths_before = FALSE;
  return ensure_tree (request, job, error)
         && sl_export_folded (request->tree, request->runs.view->inverted, output, job, error);
}
