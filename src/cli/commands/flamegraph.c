/* The `flamegraph` command. */
#include "export/flame/flamegraph.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"

static gboolean inverted, shares, gone;
static char *weight, *base_path, *focus, *kind;

static const GOptionEntry options[] = {
  { "inverted", 0, 0, G_OPTION_ARG_NONE, &inverted, N_ ("Start from the innermost spans") },
  { "weight", 0, 0, SL_OPTION_TEXT, &weight, N_ ("Size frames by time or by count"), "time|count" },
  { "base", 0, 0, SL_OPTION_TEXT, &base_path, N_ ("Colour frames by their change since this run"), N_ ("BEFORE") },
  { "shares", 0, 0, G_OPTION_ARG_NONE, &shares, N_ ("Compare shares of each run instead of times") },
  { "gone", 0, 0, G_OPTION_ARG_NONE, &gone, N_ ("Size frames by the earlier run, to show what is gone") },
  { "kind", 0, 0, SL_OPTION_TEXT, &kind, N_ ("Use the spans of this kind"), "thread|async|sample" },
  { "focus", 0, 0, SL_OPTION_TEXT, &focus, N_ ("Show one frame with its callers and callees, in SVG"), N_ ("LABEL") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
prepare (SlRequest *request, GError **error)
{
  request->base_path = base_path;
  request->view->inverted |= inverted;
  request->view->shares |= shares;
  request->view->widths_before |= gone;
  if ((shares || gone) && !base_path)
    return sl_usage_error (error, _ ("--shares and --gone need --base"));
  if (kind && !sl_view_choose (&request->view->kind, kind, sl_view_kinds, error))
    return FALSE;
  if (focus && !g_utf8_validate (focus, -1, NULL))
    return sl_usage_error (error, _ ("--focus takes UTF-8 text"));
  return !weight || sl_weight_parse (weight, &request->view->weight, error);
}

static char *
title_of (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  return g_str_equal (path, "-") ? g_strdup ("standard input") : g_filename_display_basename (absolute);
}

static gboolean
write_svg (SlRequest *request, const SlCallTree *tree, GError **error)
{
  g_autofree char *first = title_of (request->paths[0]);
  g_autofree char *title = g_strconcat (first, request->paths[1] ? ", …" : "", NULL);
  g_autofree char *base_title = base_path ? title_of (base_path) : NULL;
  const SlFlameSvgOptions svg = { .title = title,
                                  .base_title = base_title,
                                  .inverted = request->view->inverted,
                                  .focus = focus,
                                  .colors = request->view->colors };

  return sl_export_flame_svg (tree, &svg, request->output, request->job, error);
}

static gboolean
run (SlRequest *request, GError **error)
{
  SlView *view = request->view;
  gboolean folded = g_str_equal (request->format, "folded");
  g_autoptr (SlScope) base = NULL;

  /* Folded stacks have both runs anyway. */
  view->widths_before &= !folded;
  if (folded && focus)
    return sl_usage_error (error, _ ("--focus is for SVG, not for folded stacks"));
  if (base_path && !(base = sl_request_scope_of (request, base_path, error)))
    return FALSE;

  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlCallTree) tree
      = scope ? sl_call_tree_new_for_view (scope, base, (const char *const *) view->by, view, request->job, error)
              : NULL;
  if (!tree)
    return FALSE;
  return folded ? sl_export_folded (tree, view->inverted, request->output, request->job, error)
                : write_svg (request, tree, error);
}

const SlCommand sl_command_flamegraph = {
  .name = "flamegraph",
  .summary = N_ ("Draw a flamegraph as SVG, or write folded stacks"),
  .formats = "svg|folded",
  .options = options,
  .prepare = prepare,
  .run = run,
  .stays_in_range = TRUE,
};
