/* The two runs that a pane compares, in a form that can go to another thread.
 *
 * The filter and the range apply to both. Selected tracks are those of one run, so they are not followed. */
#pragma once

#include "app/document/document.h"

typedef struct
{
  SlScope *matches;  /* the document's */
  SlTrace *baseline; /* NULL if it has none */
  SlView *view;
  GPtrArray *expanded;     /* the paths of rows */
  SlScope *before, *after; /* NULL until sl_run_pair_find_scopes() */
} SlRunPair;

/* `expanded` is copied, and may be NULL. */
SlRunPair sl_run_pair_new (SlDocument *document, const GPtrArray *expanded);
void sl_run_pair_clear (SlRunPair *runs);

/* Whether they have the same scopes. */
gboolean sl_run_pair_agree (const SlRunPair *a, const SlRunPair *b);

gboolean sl_run_pair_find_scopes (SlRunPair *runs, SlJob *job, GError **error);
