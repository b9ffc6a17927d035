/* Writes a call tree as a standalone SVG flamegraph or as folded stacks.
 *
 * Both give the same bytes for the same tree, whatever the locale, the fonts and the number of threads. The caller
 * commits the output. */
#pragma once

#include "base/output.h"
#include "query/calltree/call-tree.h"

typedef struct
{
  const char *title;      /* the trace's name */
  const char *base_title; /* that of the base, if the tree has one */
  gboolean inverted;
  const char *focus;       /* a label to show with its callers and callees, or NULL */
  const GPtrArray *colors; /* a view's, or NULL */
} SlFlameSvgOptions;

/* The file is always under 5 MB. */
gboolean sl_export_flame_svg (const SlCallTree *tree, const SlFlameSvgOptions *options, SlOutput *output, SlJob *job,
                              GError **error);

/* A line `a;b;c SELF` for each stack that has weight of its own, or `a;b;c BEFORE AFTER` if the tree has a base. */
gboolean sl_export_folded (const SlCallTree *tree, gboolean inverted, SlOutput *output, SlJob *job, GError **error);
