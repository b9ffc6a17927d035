/* The tree of tracks that a view gives a trace: added tracks, then the trace's own tree, with the groups of each track.
 *
 * It never changes, and threads share it. What is hidden, pinned or collapsed is an arrangement's business. */
#pragma once

#include "timeline/layout/entries.h"

/* With `only`, the tracks other than added ones hold just the spans that match it. */
SlOutline *sl_outline_new (const SlZoomIndex *zoom_index, const SlView *view, const SlScope *only, SlJob *job,
                           GError **error);
SlOutline *sl_outline_ref (const SlOutline *outline);
void sl_outline_unref (SlOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlOutline, sl_outline_unref)

/* The entry with this id, or SL_NONE. */
uint32_t sl_outline_find (const SlOutline *outline, const char *id);
