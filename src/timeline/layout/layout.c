#include "timeline/layout/layout.h"

static void
clear_layout (gpointer data)
{
  SlLayout *layout = data;

  for (uint64_t i = 0; i < layout->outline->strips.len; i++)
    sl_strip_clear (&layout->strips[i]);
  for (uint32_t i = 0; i <= layout->view->added_tracks->len; i++)
    sl_dye_clear (&layout->dyes[i]);
  g_free (layout->strips);
  g_free (layout->dyes);
  g_clear_pointer (&layout->matches, sl_scope_unref);
  sl_view_free (layout->view);
  sl_outline_unref (layout->outline);
}

SlLayout *
sl_layout_ref (const SlLayout *layout)
{
  return g_atomic_rc_box_acquire ((SlLayout *) layout);
}

void
sl_layout_unref (SlLayout *layout)
{
  g_atomic_rc_box_release_full (layout, clear_layout);
}

static gboolean
same_tracks (const SlView *a, const SlView *b)
{
  return sl_view_same_added_tracks (a, b) && g_strcmp0 (a->group, b->group) == 0
         && a->merge_threads == b->merge_threads;
}

gboolean
sl_layout_views_agree (const SlView *a, const SlView *b)
{
  return same_tracks (a, b) && g_strcmp0 (a->label, b->label) == 0 && a->only_matches == b->only_matches;
}

/* The filter that spans must pass to be there at all, or NULL. */
static const char *
only_filter (const SlView *view, const SlScope *matches)
{
  return view->only_matches && matches ? matches->filter : NULL;
}

static SlOutline *
get_outline (const SlView *view, const SlScope *matches, const SlLayout *previous, SlJob *job, GError **error)
{
  const char *only = only_filter (view, matches);

  if (previous && same_tracks (view, previous->view)
      && g_strcmp0 (only, only_filter (previous->view, previous->matches)) == 0)
    return sl_outline_ref (previous->outline);

  g_autoptr (SlAtlas) atlas = previous ? sl_atlas_ref (previous->atlas) : sl_atlas_new (matches->trace, job, error);
  return atlas ? sl_outline_new (atlas, view, only ? matches : NULL, job, error) : NULL;
}

static const char *
label_key (const SlView *view, uint32_t dye)
{
  const SlAddedTrack *added = dye > 0 ? view->added_tracks->pdata[dye - 1] : NULL;

  return added && added->label ? added->label : view->label;
}

/* One of the first `n_dyes` dyes that labels by this key. */
static const SlDye *
find_dye (const SlLayout *layout, uint32_t n_dyes, const char *key)
{
  for (uint32_t i = 0; i < n_dyes; i++)
    if (g_strcmp0 (label_key (layout->view, i), key) == 0)
      return &layout->dyes[i];
  return NULL;
}

static gboolean
make_dye (SlLayout *layout, uint32_t index, const SlLayout *previous, SlJob *job, GError **error)
{
  SlDye *dye = &layout->dyes[index];
  const char *key = label_key (layout->view, index);
  const SlDye *known = find_dye (layout, index, key);

  dye->name_shades = layout->atlas->name_shades;
  if (layout->matches && (index > 0 || !layout->view->only_matches))
    dye->matches = sl_scope_ref (layout->matches);
  if (!known && previous)
    known = find_dye (previous, previous->view->added_tracks->len + 1, key);
  if (!known)
    return sl_dye_set_labels (dye, layout->trace, key, job, error);
  sl_dye_share_labels (dye, known);
  return TRUE;
}

/* The entries of one dye follow each other, and so do their strips. */
static gboolean
index_strips (SlLayout *layout, SlJob *job, GError **error)
{
  const SlOutline *outline = layout->outline;
  const SlEntry *entries = outline->entries.items;

  for (uint64_t first = 0, end = 0; first < outline->entries.len; first = end)
    {
      const SlDye *dye = &layout->dyes[entries[first].dye];
      while (end < outline->entries.len && entries[end].dye == entries[first].dye)
        end++;

      uint64_t from = entries[first].first_strip, to = entries[end - 1].first_strip + entries[end - 1].n_strips;
      for (uint64_t i = from; i < to; i++)
        layout->strips[i] = sl_strip_borrow (&outline->strips.items[i], !dye->labels && !dye->matches);
      if (!sl_strips_index (layout->strips + from, to - from, dye, job, error))
        return FALSE;
    }
  return TRUE;
}

static void
profile_matches (SlLayout *layout, SlJob *job)
{
  SlRange first = layout->atlas->first.range;

  sl_profile_init (&layout->whole, layout->trace, layout->matches, layout->atlas->whole.range, job);
  layout->first = layout->whole;
  if (first.to - first.from < layout->trace->duration)
    sl_profile_init (&layout->first, layout->trace, layout->matches, first, job);
}

SlLayout *
sl_layout_new (const SlView *view, const SlScope *matches, const SlLayout *previous, SlJob *job, GError **error)
{
  SlOutline *outline = get_outline (view, matches, previous, job, error);

  if (!outline)
    return NULL;

  g_autoptr (SlLayout) layout = g_atomic_rc_box_new0 (SlLayout);
  layout->trace = matches->trace;
  layout->atlas = outline->atlas;
  layout->outline = outline;
  layout->view = sl_view_copy (view);
  layout->matches = matches->filter ? sl_scope_ref (matches) : NULL;
  layout->strips = sl_new0 (SlStrip, outline->strips.len);
  layout->dyes = sl_new0 (SlDye, view->added_tracks->len + 1);
  for (uint32_t i = 0; i <= view->added_tracks->len; i++)
    if (!make_dye (layout, i, previous, job, error))
      return NULL;
  if (layout->matches)
    profile_matches (layout, job);
  return index_strips (layout, job, error) && sl_job_check (job, error) ? g_steal_pointer (&layout) : NULL;
}

static gboolean
shows_track (const SlOutline *outline, const SlEntry *entry, uint32_t track)
{
  for (uint32_t i = 0; i < entry->n_sources; i++)
    if (outline->sources.items[entry->first_source + i] == track)
      return TRUE;
  return FALSE;
}

SlPlace
sl_layout_locate_in (const SlLayout *layout, uint32_t index, SlSpanRef ref)
{
  const SlEntry *entry = sl_layout_entry (layout, index);

  if (entry->n_strips == 0 || !shows_track (layout->outline, entry, sl_trace_row (layout->trace, ref)->track))
    return SL_NOWHERE;
  for (uint32_t strip = 0; strip < entry->n_strips; strip++)
    {
      uint64_t found = sl_strip_find (&layout->strips[entry->first_strip + strip], ref);
      if (found != SL_NO_INDEX)
        return (SlPlace){ index, strip, found };
    }
  return SL_NOWHERE;
}

SlPlace
sl_layout_locate (const SlLayout *layout, SlSpanRef ref)
{
  SlPlace place = SL_NOWHERE;

  for (uint64_t entry = layout->outline->entries.len; entry > 0 && place.entry == SL_NONE; entry--)
    place = sl_layout_locate_in (layout, (uint32_t) entry - 1, ref);
  return place;
}

static SlPlace
step_down (const SlLayout *layout, SlPlace from)
{
  const SlSpan *span = sl_strip_span (sl_layout_strip (layout, from), from.index);

  for (SlPlace to = { from.entry, from.strip + 1 }; to.strip < sl_layout_entry (layout, to.entry)->n_strips; to.strip++)
    {
      const SlStrip *strip = sl_layout_strip (layout, to);
      uint64_t next = sl_strip_count_started (strip, span->start - 1);

      to.index = MIN (next, strip->n_spans - 1);
      if ((to.strip == from.strip + 1 && next < strip->n_spans && sl_strip_span (strip, next)->end <= span->end)
          || sl_trace_row (layout->trace, sl_strip_ref (strip, to.index))->depth == 0)
        return to;
    }
  return SL_NOWHERE;
}

SlPlace
sl_layout_step (const SlLayout *layout, SlPlace from, SlStep step)
{
  const SlStrip *strip = sl_layout_strip (layout, from);

  if (step == SL_STEP_DOWN)
    return step_down (layout, from);
  if (step == SL_STEP_UP && from.strip > 0)
    {
      uint64_t started = sl_strip_count_started (strip - 1, sl_strip_span (strip, from.index)->start);
      return (SlPlace){ from.entry, from.strip - 1, MAX (started, 1) - 1 };
    }
  if (step == SL_STEP_BACK && from.index > 0)
    return (SlPlace){ from.entry, from.strip, from.index - 1 };
  if (step == SL_STEP_ON && from.index + 1 < strip->n_spans)
    return (SlPlace){ from.entry, from.strip, from.index + 1 };
  return SL_NOWHERE;
}
