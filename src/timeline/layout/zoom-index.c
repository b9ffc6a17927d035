#include "timeline/layout/zoom-index.h"

#include "base/parallel.h"

static void
clear_zoom_index (gpointer data)
{
  SlZoomIndex *zoom_index = data;

  for (uint64_t i = 0; i < zoom_index->trace->rows.len; i++)
    sl_display_row_clear (&zoom_index->display_rows[i]);
  for (uint64_t i = 0; i < zoom_index->trace->counters.len; i++)
    {
      sl_series_clear (&zoom_index->values[i]);
      sl_series_clear (&zoom_index->rates[i]);
    }
  sl_free (zoom_index->display_rows);
  sl_free (zoom_index->values);
  sl_free (zoom_index->rates);
  sl_free (zoom_index->name_shades);
  sl_trace_unref (zoom_index->trace);
}

SlZoomIndex *
sl_zoom_index_ref (const SlZoomIndex *zoom_index)
{
  return g_atomic_rc_box_acquire ((SlZoomIndex *) zoom_index);
}

void
sl_zoom_index_unref (SlZoomIndex *zoom_index)
{
  g_atomic_rc_box_release_full (zoom_index, clear_zoom_index);
}

static void
index_counter (uint64_t index, uint32_t worker, gpointer data)
{
  const SlZoomIndex *zoom_index = data;
  const SlCounter *counter = &zoom_index->trace->counters.items[index];

  sl_series_init (&zoom_index->values[index], counter, 0);
  sl_series_init (&zoom_index->rates[index], counter, g_str_equal (zoom_index->trace->unit, "ns") ? 1e9 : 1);
}

static void
make_overviews (SlZoomIndex *zoom_index, SlJob *job)
{
  SlRange first = sl_first_view (zoom_index->trace);

  sl_overview_init (&zoom_index->whole, zoom_index->trace, NULL, (SlRange){ 0, zoom_index->trace->duration }, job);
  zoom_index->first = zoom_index->whole;
  if (first.to - first.from < zoom_index->trace->duration)
    sl_overview_init (&zoom_index->first, zoom_index->trace, NULL, first, job);
}

SlZoomIndex *
sl_zoom_index_new (const SlTrace *trace, SlJob *job, GError **error)
{
  g_autoptr (SlZoomIndex) zoom_index = g_atomic_rc_box_new0 (SlZoomIndex);

  zoom_index->trace = sl_trace_ref (trace);
  zoom_index->name_shades = sl_shades_of_names (trace, trace, NULL);
  zoom_index->display_rows = sl_new (SlDisplayRow, trace->rows.len);
  zoom_index->values = sl_new (SlSeries, trace->counters.len);
  zoom_index->rates = sl_new (SlSeries, trace->counters.len);

  for (uint32_t row = 0; row < trace->rows.len; row++)
    zoom_index->display_rows[row] = sl_display_row_of_row (trace, row);
  sl_parallel_for (trace->counters.len, index_counter, zoom_index);
  make_overviews (zoom_index, job);
  if (!sl_display_rows_index (zoom_index->display_rows, trace->rows.len, &(SlColoring){ zoom_index->name_shades }, job,
                              error))
    return NULL;
  return g_steal_pointer (&zoom_index);
}
