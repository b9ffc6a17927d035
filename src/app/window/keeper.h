/* Restores the state of a trace when it opens, and remembers it as it changes. */
#pragma once

#include "app/window/workspace.h"

typedef struct SlKeeper SlKeeper;

/* Gives the document its first view: `view` unless that is NULL, else the remembered or shared one, else the
 * producer's. `selection` is what --select takes, or NULL. A trace from a pipe is not remembered. */
SlKeeper *sl_keeper_new (SlDocument *document, const SlView *view, const char *selection);

/* For the workspace. NULL is the default. */
const char *sl_keeper_get_first_pane (const SlKeeper *keeper);

/* Restores the rest, once the trace is whole. */
void sl_keeper_attach (SlKeeper *keeper, SlWorkspace *workspace);

/* Saves what has not been saved. The workspace must still be there. */
void sl_keeper_free (SlKeeper *keeper);

/* Deletes this trace's state, or all, and goes back to the producer's view with no marks. */
void sl_keeper_forget (SlKeeper *keeper, gboolean all);
