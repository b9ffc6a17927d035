/* Shows a flamegraph, with a frame under the pointer and a cursor that the keys move. Put it in a scrolled window.
 *
 * It decides nothing: a click activates the action "flame.zoom" of an ancestor, with the cursor on the frame. The
 * signal "pointed" comes when sl_flame_view_get_pointed() may have changed. */
#pragma once

#include <gtk/gtk.h>

#include "flame/flame-boxes.h"

#define SL_TYPE_FLAME_VIEW (sl_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (SlFlameView, sl_flame_view, SL, FLAME_VIEW, GtkWidget)

/* The graph is borrowed until the next call, and may be NULL. With `recentre`, the cursor goes to the zoomed frame and
 * the view scrolls to it. */
void sl_flame_view_set_graph (SlFlameView *self, const SlFlameGraph *graph, gboolean recentre);

/* These are FALSE if there is no graph. */
gboolean sl_flame_view_get_cursor (SlFlameView *self, SlFlameBox *box);

/* The box under the pointer, or else that of the cursor. */
gboolean sl_flame_view_get_pointed (SlFlameView *self, SlFlameBox *box);
