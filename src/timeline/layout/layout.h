/* A view's tracks, ready to draw: its outline, with every strip dyed and indexed. It never changes. */
#pragma once

#include "timeline/layout/outline.h"

typedef struct
{
  const SlTrace *trace;
  const SlAtlas *atlas;
  SlOutline *outline;
  SlStrip *strips; /* for each of the outline's */
  SlDye *dyes;     /* the view's, then each added track's */
  SlView *view;
  SlScope *matches;       /* NULL without a filter */
  SlProfile first, whole; /* of the matches */
} SlLayout;

/* `matches` is the view's filter applied to the whole trace. What still fits of `previous`, which may be NULL, is
 * reused: a new filter or label regroups nothing, and the atlas is made once. */
SlLayout *sl_layout_new (const SlView *view, const SlScope *matches, const SlLayout *previous, SlJob *job,
                         GError **error);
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
  uint32_t entry; /* SL_NONE for nowhere */
  uint32_t strip; /* counted from the entry's first */
  uint64_t index;
} SlPlace;

#define SL_NOWHERE ((SlPlace){ SL_NONE })

static inline const SlStrip *
sl_layout_strip (const SlLayout *layout, SlPlace place)
{
  return &layout->strips[sl_layout_entry (layout, place.entry)->first_strip + place.strip];
}

static inline SlSpanRef
sl_layout_ref_at (const SlLayout *layout, SlPlace place)
{
  return place.entry == SL_NONE ? SL_NO_SPAN : sl_strip_ref (sl_layout_strip (layout, place), place.index);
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
