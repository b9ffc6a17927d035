#include "timeline/layout/zoom-index.h"

#include "base/parallel.h"

static void
clear_atlas (gpointer data)
{
  SlAtlas *atlas = data;

  for (uint64_t i = 0; i < atlas->trace->rows.len; i++)
    sl_strip_clear (&atlas->strips[i]);
  for (uint64_t i = 0; i < atlas->trace->counters.len; i++)
    {
      sl_series_clear (&atlas->values[i]);
      sl_series_clear (&atlas->rates[i]);
    }
  g_free (atlas->strips);
  g_free (atlas->values);
  g_free (atlas->rates);
  g_free (atlas->name_shades);
  sl_trace_unref (atlas->trace);
}

SlAtlas *
sl_atlas_ref (const SlAtlas *atlas)
{
  return g_atomic_rc_box_acquire ((SlAtlas *) atlas);
}

void
sl_atlas_unref (SlAtlas *atlas)
{
  g_atomic_rc_box_release_full (atlas, clear_atlas);
}

static void
index_counter (uint64_t index, uint32_t worker, gpointer data)
{
  const SlAtlas *atlas = data;
  const SlCounter *counter = &atlas->trace->counters.items[index];

  sl_series_init (&atlas->values[index], counter, 0);
  sl_series_init (&atlas->rates[index], counter, g_str_equal (atlas->trace->unit, "ns") ? 1e9 : 1);
}

static void
make_profiles (SlAtlas *atlas, SlJob *job)
{
  SlRange first = sl_first_view (atlas->trace);

  sl_profile_init (&atlas->whole, atlas->trace, NULL, (SlRange){ 0, atlas->trace->duration }, job);
  atlas->first = atlas->whole;
  if (first.to - first.from < atlas->trace->duration)
    sl_profile_init (&atlas->first, atlas->trace, NULL, first, job);
}

SlAtlas *
sl_atlas_new (const SlTrace *trace, SlJob *job, GError **error)
{
  g_autoptr (SlAtlas) atlas = g_atomic_rc_box_new0 (SlAtlas);

  atlas->trace = sl_trace_ref (trace);
  atlas->name_shades = sl_new (uint8_t, trace->names.len);
  atlas->strips = sl_new (SlStrip, trace->rows.len);
  atlas->values = sl_new (SlSeries, trace->counters.len);
  atlas->rates = sl_new (SlSeries, trace->counters.len);
  for (uint64_t i = 0; i < trace->names.len; i++)
    atlas->name_shades[i] = sl_label_shade (sl_interner_get (trace->texts, trace->names.items[i].name_text));
  for (uint32_t row = 0; row < trace->rows.len; row++)
    atlas->strips[row] = sl_strip_of_row (trace, row);
  sl_parallel_for (trace->counters.len, index_counter, atlas);
  make_profiles (atlas, job);
  if (!sl_strips_index (atlas->strips, trace->rows.len, &(SlDye){ atlas->name_shades }, job, error))
    return NULL;
  return g_steal_pointer (&atlas);
}
