#include "timeline/layout/narrowing.h"

#include "model/steps.h"
#include "query/view/addresses.h"

/* An entry is kept too if one below it is. Hides the outermost of the others, and gives how many tracks that hid. */
static uint32_t
hide_others (SlView *view, const SlOutline *outline, uint8_t *is_kept)
{
  const SlEntry *entries = outline->entries.items;
  g_autoptr (GHashTable) hidden = g_hash_table_new (g_str_hash, g_str_equal);
  uint32_t n_hidden = 0;

  for (guint i = 0; i < view->hidden->len; i++)
    g_hash_table_add (hidden, view->hidden->pdata[i]);
  for (uint64_t i = outline->entries.len; i-- > 0;)
    if (entries[i].parent != SL_NONE)
      is_kept[entries[i].parent] |= is_kept[i];
  for (uint32_t i = 0; i < outline->entries.len; i = is_kept[i] ? i + 1 : entries[i].end)
    if (!is_kept[i] && !g_hash_table_contains (hidden, entries[i].id))
      {
        g_ptr_array_add (view->hidden, g_strdup (entries[i].id));
        for (uint32_t below = i; below < entries[i].end; below++)
          n_hidden += entries[below].type != SL_ENTRY_HEADING;
      }
  return n_hidden;
}

static gboolean
has_something (const SlLayout *layout, const SlEntry *entry, SlRange range)
{
  if (entry->type == SL_ENTRY_COUNTER)
    {
      const SlCounter *counter = &layout->trace->counters.items[entry->counter];
      return sl_counter_count_until (counter, range.to, 0) > sl_counter_count_until (counter, range.from - 1, 0);
    }
  for (uint32_t i = 0; i < entry->n_display_rows; i++)
    {
      const SlDisplayRow *row = &layout->display_rows[entry->first_display_row + i];

      if (sl_display_row_first_reaching (row, range.from) < sl_display_row_count_started (row, range.to))
        return TRUE;
    }
  return FALSE;
}

uint32_t
sl_view_hide_empty (SlView *view, const SlLayout *layout, SlRange range)
{
  sl_autofree uint8_t *is_kept = sl_new (uint8_t, layout->outline->entries.len);

  for (uint32_t i = 0; i < layout->outline->entries.len; i++)
    {
      const SlEntry *entry = sl_layout_entry (layout, i);
      is_kept[i]
          = entry->coloring > 0 || has_something (layout, entry, range) || sl_view_list_has (view->pinned, entry->id);
    }
  return hide_others (view, layout->outline, is_kept);
}

void
sl_view_show_only (SlView *view, const SlLayout *layout, const SlScope *scope)
{
  const SlOutline *outline = layout->outline;
  sl_autofree uint8_t *is_kept = sl_new0 (uint8_t, outline->entries.len);

  for (uint32_t i = 0; i < outline->entries.len; i++)
    {
      const SlEntry *entry = sl_layout_entry (layout, i);

      for (uint32_t source = 0; source < entry->n_sources && entry->n_display_rows > 0; source++)
        is_kept[i] |= sl_scope_has_track (scope, outline->sources.items[entry->first_source + source]);
      if (is_kept[i] && entry->n_display_rows > entry->usual_depth && !entry->starts_collapsed)
        g_ptr_array_add (view->expanded, g_strdup (entry->id));
    }
  hide_others (view, outline, is_kept);
  for (guint i = view->pinned->len; i-- > 0;)
    {
      uint32_t entry = sl_outline_find (outline, view->pinned->pdata[i]);

      if (entry != SL_NONE && !is_kept[entry])
        g_ptr_array_remove_index (view->pinned, i);
    }
}

SlView *
sl_view_new_opening (const SlTrace *trace, gboolean is_build)
{
  const SlProducer *producer = trace->producer;
  const char *pane = is_build && producer->first_pane_of_build ? producer->first_pane_of_build : producer->first_pane;
  uint32_t main_process = sl_trace_track (trace, sl_trace_main_thread (trace))->process;
  g_auto (GStrv) ids = main_process != SL_NONE ? sl_track_ids_new (trace) : NULL;
  SlView *view = sl_view_new ();

  sl_view_set (&view->pane, trace->rows.len == 0 && trace->counters.len > 0 ? "counters"
                            : sl_trace_has_steps (trace)                    ? "report"
                                                                            : pane);
  for (uint32_t i = 0; ids && i < trace->tracks.len; i = trace->tracks.items[i].after)
    if (i != main_process)
      g_ptr_array_add (view->collapsed, g_strdup (ids[i]));
  return view;
}
