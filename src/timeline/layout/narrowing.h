/* Edits a view so that fewer tracks are on show. */
#pragma once

#include "timeline/layout/layout.h"

/* Hides the tracks with nothing in the range, unless they are pinned, and gives their number. */
uint32_t sl_view_hide_empty (SlView *view, const SlLayout *layout, SlRange range);

/* Hides all but the tracks of the scope, and shows every row of those. */
void sl_view_show_only (SlView *view, const SlLayout *layout, const SlScope *scope);

/* What the window opens with: the producer's pane, and only the main thread's process expanded, if it names one. */
SlView *sl_view_new_opening (const SlTrace *trace, gboolean is_build);
