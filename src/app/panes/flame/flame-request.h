/* What the Flamegraph pane wants worked out or written, in a form that can go to another thread. */
#pragma once

#include "app/panes/run-pair.h"
#include "base/output.h"
#include "flame/flame-graph.h"

/* Everything that a call tree is made from, and the tree once it is there. */
typedef struct
{
  SlScope *scope;
  SlRunPair runs;
  SlCallTree *tree;
  uint32_t kinds; /* a bit for each that there is to choose from */
  char *focus, *search;
  SlFlameZoom zoom; /* its graph is referenced */
  SlFlameGraph *graph;

  char *title, *base_title;
} SlFlameRequest;

/* For the document as it is now. The tree of `earlier`, which may be NULL, is used again if it still applies. */
SlFlameRequest *sl_flame_request_new (SlDocument *document, const SlFlameRequest *earlier);
void sl_flame_request_free (gpointer data);

/* For SlWork: makes the graph. */
gboolean sl_flame_request_run (gpointer data, SlJob *job, GError **error);

/* For SlWriter. */
gboolean sl_flame_request_write_svg (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error);
gboolean sl_flame_request_write_folded (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error);
