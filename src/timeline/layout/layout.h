/* A view's tracks, ready to draw: its outline, with every display row coloured and indexed. It never changes. */
#pragma once

#include "timeline/layout/outline.h"

typedef struct
{
  const SlTrace *trace;
  const SlZoomIndex *zoom_index;
  SlOutline *outline;
  SlDisplayRow *display_rows; /* for each of the outline's */
  SlColoring *colorings;      /* the view's, then each added track's */
  SlView *view;
  SlScope *matches;        /* NULL without a filter */
  SlOverview first, whole; /* of the matches */
} SlLayout;

/* `matches` is the view's filter applied to the whole trace. What still fits of `previous`, which may be NULL, is
 * reused: a new filter or label regroups nothing, and the zoom index is made once. */
SlLayout *sl_layout_new (const SlView *view, const SlScope *matches, const SlLayout *previous, SlJob *job,
                         GError **error);
/* The same in the colours of another run. */
SlLayout *sl_layout_new_like (const SlTrace *model, const SlView *view, const SlScope *matches,
                              const SlLayout *previous, SlJob *job, GError **error);

SlLayout *sl_layout_ref (const SlLayout *layout);
void sl_layout_unref (SlLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLayout, sl_layout_unref)

/* Whether two views give the same layout with the same matches. */
gboolean sl_layout_views_agree (const SlView *a, const SlView *b);

static inline const SlEntry *
sl_layout_entry (const SlLayout *layout, uint32_t entry)
{
  return &layout->outline->entries.items[entry];
}

/* Where a span is drawn. With added tracks, it can be in several places. */
typedef struct
{
  uint32_t entry;       /* SL_NONE for nowhere */
  uint32_t display_row; /* counted from the entry's first */
  uint64_t index;
} SlPlace;

#define SL_NOWHERE ((SlPlace){ SL_NONE })

static inline const SlDisplayRow *
sl_layout_display_row (const SlLayout *layout, SlPlace place)
{
  return &layout->display_rows[sl_layout_entry (layout, place.entry)->first_display_row + place.display_row];
}

static inline SlSpanRef
sl_layout_ref_at (const SlLayout *layout, SlPlace place)
{
  return place.entry == SL_NONE ? SL_NO_SPAN : sl_display_row_ref (sl_layout_display_row (layout, place), place.index);
}

/* The span's place in the entry with this index, if it has one. */
SlPlace sl_layout_locate_in (const SlLayout *layout, uint32_t index, SlSpanRef ref);

/* Its place on its own track, or else on an added one. */
SlPlace sl_layout_locate (const SlLayout *layout, SlSpanRef ref);

typedef enum
{
  SL_STEP_UP,   /* to the parent as drawn, or from the top of a stack to the nearest span above */
  SL_STEP_DOWN, /* to the first child, or to the nearest span of the track's next stack */
  SL_STEP_BACK,
  SL_STEP_ON,
} SlStep;

/* Stays within the entry. */
SlPlace sl_layout_step (const SlLayout *layout, SlPlace from, SlStep step);
