#include "timeline/layout/layout.h"

static void
clear_layout (gpointer data)
{
  SlLayout *layout = data;

  for (uint64_t i = 0; i < layout->outline->display_rows.len; i++)
    sl_display_row_clear (&layout->display_rows[i]);
  for (uint32_t i = 0; i <= layout->view->added_tracks->len; i++)
    sl_coloring_clear (&layout->colorings[i]);
  sl_free (layout->display_rows);
  sl_free (layout->colorings);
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
  return same_tracks (a, b) && g_strcmp0 (a->label, b->label) == 0 && a->only_matches == b->only_matches
         && sl_view_same_list (a->colors, b->colors);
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

  g_autoptr (SlZoomIndex) zoom_index
      = previous ? sl_zoom_index_ref (previous->zoom_index) : sl_zoom_index_new (matches->trace, job, error);
  return zoom_index ? sl_outline_new (zoom_index, view, only ? matches : NULL, job, error) : NULL;
}

static const char *
label_key (const SlView *view, uint32_t coloring)
{
  const SlAddedTrack *added = coloring > 0 ? view->added_tracks->pdata[coloring - 1] : NULL;

  return added && added->label ? added->label : view->label;
}

/* One of the first `n_dyes` colourings that labels by this key. */
static const SlColoring *
find_coloring (const SlLayout *layout, uint32_t n_colorings, const char *key)
{
  for (uint32_t i = 0; i < n_colorings; i++)
    if (g_strcmp0 (label_key (layout->view, i), key) == 0)
      return &layout->colorings[i];
  return NULL;
}

static gboolean
make_coloring (SlLayout *layout, const SlTrace *model, uint32_t index, const SlLayout *previous, SlJob *job,
               GError **error)
{
  SlColoring *coloring = &layout->colorings[index];
  const char *key = label_key (layout->view, index);
  const SlColoring *known = find_coloring (layout, index, key);

  if (layout->view->colors->len > 0 || model != layout->trace)
    coloring->own_name_shades = sl_shades_of_names (layout->trace, model, layout->view->colors);
  coloring->name_shades = coloring->own_name_shades ? coloring->own_name_shades : layout->zoom_index->name_shades;
  if (layout->matches && (index > 0 || !layout->view->only_matches))
    coloring->matches = sl_scope_ref (layout->matches);
  if (!known && previous && sl_view_same_list (layout->view->colors, previous->view->colors))
    known = find_coloring (previous, previous->view->added_tracks->len + 1, key);
  if (!known)
    return sl_coloring_set_labels (coloring, layout->trace, model, key, layout->view->colors, job, error);
  sl_coloring_share_labels (coloring, known);
  return TRUE;
}

/* The entries of one colouring follow each other, and so do their display rows. */
static gboolean
index_display_rows (SlLayout *layout, SlJob *job, GError **error)
{
  const SlOutline *outline = layout->outline;
  const SlEntry *entries = outline->entries.items;

  for (uint64_t first = 0, end = 0; first < outline->entries.len; first = end)
    {
      const SlColoring *coloring = &layout->colorings[entries[first].coloring];
      while (end < outline->entries.len && entries[end].coloring == entries[first].coloring)
        end++;

      uint64_t from = entries[first].first_display_row,
               to = entries[end - 1].first_display_row + entries[end - 1].n_display_rows;
      for (uint64_t i = from; i < to; i++)
        layout->display_rows[i] = sl_display_row_borrow (&outline->display_rows.items[i], coloring);
      if (!sl_display_rows_index (layout->display_rows + from, to - from, coloring, job, error))
        return FALSE;
    }
  return TRUE;
}

static void
overview_matches (SlLayout *layout, SlJob *job)
{
  SlRange first = layout->zoom_index->first.range;

  sl_overview_init (&layout->whole, layout->trace, layout->matches, layout->zoom_index->whole.range, job);
  layout->first = layout->whole;
  if (first.to - first.from < layout->trace->duration)
    sl_overview_init (&layout->first, layout->trace, layout->matches, first, job);
}

SlLayout *
sl_layout_new (const SlView *view, const SlScope *matches, const SlLayout *previous, SlJob *job, GError **error)
{
  return sl_layout_new_like (matches->trace, view, matches, previous, job, error);
}

SlLayout *
sl_layout_new_like (const SlTrace *model, const SlView *view, const SlScope *matches, const SlLayout *previous,
                    SlJob *job, GError **error)
{
  SlOutline *outline = get_outline (view, matches, previous, job, error);

  if (!outline)
    return NULL;

  g_autoptr (SlLayout) layout = g_atomic_rc_box_new0 (SlLayout);
  layout->trace = matches->trace;
  layout->zoom_index = outline->zoom_index;
  layout->outline = outline;
  layout->view = sl_view_copy (view);
  layout->matches = matches->filter ? sl_scope_ref (matches) : NULL;
  layout->display_rows = sl_new0 (SlDisplayRow, outline->display_rows.len);
  layout->colorings = sl_new0 (SlColoring, view->added_tracks->len + 1);
  for (uint32_t i = 0; i <= view->added_tracks->len; i++)
    if (!make_coloring (layout, model, i, previous, job, error))
      return NULL;
  if (layout->matches)
    overview_matches (layout, job);
  return index_display_rows (layout, job, error) && sl_job_check (job, error) ? g_steal_pointer (&layout) : NULL;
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

  if (entry->n_display_rows == 0 || !shows_track (layout->outline, entry, sl_trace_row (layout->trace, ref)->track))
    return SL_NOWHERE;
  for (uint32_t display_row = 0; display_row < entry->n_display_rows; display_row++)
    {
      uint64_t found = sl_display_row_find (&layout->display_rows[entry->first_display_row + display_row], ref);
      if (found != SL_NO_INDEX)
        return (SlPlace){ index, display_row, found };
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
  SlSpan span = sl_display_row_span (sl_layout_display_row (layout, from), from.index);

  for (SlPlace to = { from.entry, from.display_row + 1 };
       to.display_row < sl_layout_entry (layout, to.entry)->n_display_rows; to.display_row++)
    {
      const SlDisplayRow *display_row = sl_layout_display_row (layout, to);
      uint64_t next = sl_display_row_count_started (display_row, span.start - 1);

      to.index = MIN (next, display_row->n_spans - 1);
      if ((to.display_row == from.display_row + 1 && next < display_row->n_spans
           && sl_display_row_span (display_row, next).end <= span.end)
          || sl_trace_row (layout->trace, sl_display_row_ref (display_row, to.index))->depth == 0)
        return to;
    }
  return SL_NOWHERE;
}

SlPlace
sl_layout_step (const SlLayout *layout, SlPlace from, SlStep step)
{
  const SlDisplayRow *display_row = sl_layout_display_row (layout, from);

  if (step == SL_STEP_DOWN)
    return step_down (layout, from);
  if (step == SL_STEP_UP && from.display_row > 0)
    {
      uint64_t started
          = sl_display_row_count_started (display_row - 1, sl_display_row_span (display_row, from.index).start);
      return (SlPlace){ from.entry, from.display_row - 1, MAX (started, 1) - 1 };
    }
  if (step == SL_STEP_BACK && from.index > 0)
    return (SlPlace){ from.entry, from.display_row, from.index - 1 };
  if (step == SL_STEP_ON && from.index + 1 < display_row->n_spans)
    return (SlPlace){ from.entry, from.display_row, from.index + 1 };
  return SL_NOWHERE;
}
