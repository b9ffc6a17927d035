#include "timeline/layout/outline.h"

#include <glib/gi18n-lib.h>

#include "timeline/layout/outline-builder.h"

enum
{
  LANE_DEPTH = 8, /* async lanes and added tracks stand above the threads, and must leave them room */
  MAX_OPEN_FILES = 2,
};

static void
clear_outline (gpointer data)
{
  SlOutline *outline = data;

  for (uint64_t i = 0; i < outline->strips.len; i++)
    sl_strip_clear (&outline->strips.items[i]);
  sl_array_clear (&outline->strips);
  sl_array_clear (&outline->entries);
  sl_array_clear (&outline->sources);
  g_hash_table_unref (outline->by_id);
  g_string_chunk_free (outline->texts);
  sl_atlas_unref (outline->atlas);
}

SlOutline *
sl_outline_ref (const SlOutline *outline)
{
  return g_atomic_rc_box_acquire ((SlOutline *) outline);
}

void
sl_outline_unref (SlOutline *outline)
{
  g_atomic_rc_box_release_full (outline, clear_outline);
}

uint32_t
sl_outline_find (const SlOutline *outline, const char *id)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (outline->by_id, id)) - 1;
}

static char *
group_title (const SlGrouping *grouping, uint32_t group)
{
  uint32_t n_others = grouping->n_other_values;

  if (group == grouping->n_named)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u other value", "%u other values", n_others), n_others);
  if (grouping->named[group] == 0)
    return g_strdup (_ ("(none)"));
  return g_strdup (sl_key_values_text (grouping->values, grouping->named[group]).bytes);
}

/* A bit for each group that has spans in one of the bundles. */
static uint64_t
groups_in (const SlBundle *bundles, uint64_t n_bundles)
{
  uint64_t groups = 0;

  for (uint64_t i = 0; i < n_bundles; i++)
    {
      groups |= (uint64_t) bundles[i].intact << bundles[i].only_group;
      for (uint64_t strip = 0; strip < bundles[i].strips.len; strip++)
        groups |= UINT64_C (1) << bundles[i].strips.items[strip].group;
    }
  return groups;
}

static void
add_groups (SlOutlineBuilder *builder, const SlGrouping *grouping, SlBundle *bundles, uint64_t n_bundles)
{
  for (uint64_t groups = groups_in (bundles, n_bundles); groups != 0; groups &= groups - 1)
    {
      uint8_t group = (uint8_t) __builtin_ctzll (groups);
      g_autofree char *title = group_title (grouping, group);
      gboolean is_rest = group == grouping->n_named;
      const char *value = is_rest ? NULL : sl_key_values_text (grouping->values, grouping->named[group]).bytes;

      sl_outline_open (builder, SL_ENTRY_SPANS,
                       &(SlEntryName){ is_rest ? "rest" : grouping->values->key->text, value, title })
          ->usual_depth
          = LANE_DEPTH;
      for (uint64_t i = 0; i < n_bundles; i++)
        sl_outline_take_strips (builder, &bundles[i], group);
      sl_outline_close (builder);
    }
}

static void
pack_matching_tracks (SlBundles *bundles, const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  g_autofree uint32_t *tracks = sl_new (uint32_t, trace->tracks.len);
  uint32_t n_tracks = 0;

  for (uint32_t index = 0; index < trace->rows.len; index++)
    {
      const SlRow *row = &trace->rows.items[index];
      if ((n_tracks == 0 || tracks[n_tracks - 1] != row->track) && sl_scope_has_track (scope, row->track)
          && sl_scope_next_in_row (scope, index, 0, row->n_spans) < row->n_spans)
        tracks[n_tracks++] = row->track;
    }
  sl_bundles_add_packed (bundles, trace, tracks, n_tracks);
}

static gboolean
add_added_track (SlOutlineBuilder *builder, const SlAddedTrack *added, SlJob *job, GError **error)
{
  const SlTrace *trace = builder->outline->atlas->trace;
  g_autoptr (SlScope) scope = sl_scope_new (trace, added->filter, job, error);
  g_auto (SlGrouping) grouping = { 0 };
  g_auto (SlBundles) bundles = { 0 };

  if (!scope || !sl_grouping_init (&grouping, trace, added->split, scope, job, error))
    return FALSE;
  pack_matching_tracks (&bundles, scope);
  if (!sl_bundles_regroup (&bundles, &grouping, builder->outline->atlas->name_shades, job, error))
    return FALSE;

  const char *title = added->title ? added->title : added->filter;
  SlEntryName name = { "added", title, title, bundles.len == 0 ? _ ("no spans") : NULL };
  sl_outline_open (builder, added->split ? SL_ENTRY_HEADING : SL_ENTRY_SPANS, &name)->usual_depth = LANE_DEPTH;
  if (added->split)
    add_groups (builder, &grouping, bundles.items, bundles.len);
  for (uint64_t i = 0; i < bundles.len && !added->split; i++)
    sl_outline_take_strips (builder, &bundles.items[i], 0);
  sl_outline_close (builder);
  return TRUE;
}

static const struct
{
  const char *kind, *tag;
} track_types[] = {
  [SL_TRACK_GLOBAL_INSTANTS] = { "global-instants" }, [SL_TRACK_PROCESS_INSTANTS] = { "instants" },
  [SL_TRACK_ASYNC] = { "async", N_ ("async") },       [SL_TRACK_THREAD] = { "thread" },
  [SL_TRACK_SAMPLES] = { "samples", N_ ("samples") }, [SL_TRACK_TOTALS] = { "totals" },
};

static SlEntryName
name_track (const SlTrace *trace, const SlTrack *track)
{
  const char *tag = track_types[track->type].tag;
  SlEntryName name = { track_types[track->type].kind, NULL, track->name, tag ? _ (tag) : NULL };

  if (track->type == SL_TRACK_ASYNC)
    name.name = track->name;
  else if (track->thread != SL_NONE && trace->threads.items[track->thread].named)
    name.name = trace->threads.items[track->thread].name;
  return name;
}

/* A track with the spans of several groups becomes a heading over them. With one, it is tagged with its value. */
static void
add_bundle (SlOutlineBuilder *builder, const SlGrouping *grouping, SlBundle *bundle)
{
  const SlTrack *track = &grouping->trace->tracks.items[bundle->sources.items[0]];
  SlEntryName name = name_track (grouping->trace, track);
  uint64_t groups = groups_in (bundle, 1);
  uint8_t group = groups ? (uint8_t) __builtin_ctzll (groups) : 0;
  gboolean split = (groups & (groups - 1)) != 0;
  uint32_t n_threads = (uint32_t) bundle->sources.len;
  g_autofree char *value = NULL;
  g_autofree char *shared
      = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u thread", "%u threads", n_threads), n_threads);

  if (n_threads > 1)
    name.title = shared;
  if (grouping->values && groups && !split && track->type != SL_TRACK_TOTALS
      && (group == grouping->n_named || grouping->named[group] != 0))
    value = group_title (grouping, group);
  if (value && !g_str_equal (value, name.title))
    name.tag = value;

  SlEntry *entry = sl_outline_open (builder, split ? SL_ENTRY_HEADING : SL_ENTRY_SPANS, &name);
  entry->starts_collapsed = track->type == SL_TRACK_TOTALS && !grouping->only;
  if (track->type == SL_TRACK_ASYNC)
    entry->usual_depth = LANE_DEPTH;
  if (split)
    add_groups (builder, grouping, bundle, 1);
  else
    sl_outline_take_strips (builder, bundle, group);
  sl_outline_close (builder);
}

static void
add_counter (SlOutlineBuilder *builder, uint32_t index)
{
  const SlCounter *counter = &builder->outline->atlas->trace->counters.items[index];
  gboolean says_more = !g_str_equal (counter->series, counter->name) && !g_str_equal (counter->series, "value");
  g_autoptr (GString) title = g_string_new (counter->name);

  if (*counter->id)
    g_string_append_printf (title, " %s", counter->id);

  g_autofree char *name = g_strjoin (" ", title->str, counter->series, NULL);
  SlEntry *entry
      = sl_outline_open (builder, SL_ENTRY_COUNTER,
                         &(SlEntryName){ "counter", name, title->str, says_more ? counter->series : _ ("counter") });
  entry->counter = index;
  entry->extent = (SlRange){ counter->times[0], counter->times[counter->n_samples - 1] };
  sl_outline_close (builder);
}

/* Every clang process has the same name, and so is known by its file. */
static void
open_process (SlOutlineBuilder *builder, const SlTrace *trace, const SlProcess *process)
{
  const SlFile *file = &trace->files.items[process->file];
  gboolean by_file = trace->files.len > 1 && (file->producer == SL_PRODUCER_CLANG || !process->named);
  const char *title = by_file ? file->name : process->name;
  const char *other = by_file ? process->name : process->named ? process->pid : "";
  gboolean says_more = !g_str_has_prefix (title, other) && file->producer != SL_PRODUCER_SWIFT;
  g_autofree char *tag = g_strjoin ("  ", says_more ? other : "", process->labels, NULL);

  sl_outline_open (builder, SL_ENTRY_HEADING,
                   &(SlEntryName){ "process", by_file || process->named ? title : NULL, title, g_strstrip (tag) });
}

/* In the trace's order, but where threads are merged, all of a process's stand in the place of its first. */
static void
bundle_tracks (SlBundles *bundles, const SlTrace *trace, gboolean merge_threads)
{
  const SlTrack *tracks = trace->tracks.items;
  g_autofree uint32_t *threads = sl_new (uint32_t, trace->tracks.len);
  uint32_t merged_process = SL_NONE;

  for (uint32_t i = 0; i < trace->tracks.len; i++)
    if (!merge_threads || tracks[i].type != SL_TRACK_THREAD)
      sl_bundles_add_single (bundles, i);
    else if (tracks[i].process != merged_process)
      {
        uint32_t n_threads = 0;
        merged_process = tracks[i].process;
        for (uint32_t other = i; other < trace->tracks.len && tracks[other].process == merged_process; other++)
          if (tracks[other].type == SL_TRACK_THREAD)
            threads[n_threads++] = other;
        sl_bundles_add_packed (bundles, trace, threads, n_threads);
      }
}

static gboolean
add_processes (SlOutlineBuilder *builder, const SlView *view, const SlScope *only, SlJob *job, GError **error)
{
  const SlTrace *trace = builder->outline->atlas->trace;
  const char *key = g_strcmp0 (view->group, "thread") == 0 ? NULL : view->group;
  g_auto (SlGrouping) grouping = { 0 };
  g_auto (SlBundles) bundles = { 0 };
  uint32_t bundle = 0, counter = 0;

  bundle_tracks (&bundles, trace, view->merge_threads);
  if (!sl_grouping_init (&grouping, trace, key, only, job, error)
      || !sl_bundles_regroup (&bundles, &grouping, builder->outline->atlas->name_shades, job, error))
    return FALSE;
  for (uint32_t process = 0; process < trace->processes.len; process++)
    {
      open_process (builder, trace, &trace->processes.items[process]);
      while (bundle < bundles.len && trace->tracks.items[bundles.items[bundle].sources.items[0]].process == process
             && !sl_job_cancelled (job))
        add_bundle (builder, &grouping, &bundles.items[bundle++]);
      for (; counter < trace->counters.len && trace->counters.items[counter].process == process; counter++)
        add_counter (builder, counter);
      sl_outline_close (builder);
    }
  return sl_job_check (job, error);
}

static uint32_t
find_busiest (const SlOutline *outline)
{
  const SlEntry *entries = outline->entries.items;
  uint32_t busiest = SL_NONE;

  for (uint32_t i = 0; i < outline->entries.len; i++)
    if (entries[i].dye == 0 && entries[i].parent != SL_NONE && entries[i].n_sources > 0
        && (busiest == SL_NONE || entries[i].n_spans > entries[busiest].n_spans))
      {
        SlTrackType type = outline->atlas->trace->tracks.items[outline->sources.items[entries[i].first_source]].type;
        busiest = type == SL_TRACK_THREAD || type == SL_TRACK_SAMPLES ? i : busiest;
      }
  return busiest;
}

/* A build has a process for each compilation. Collapsed, each is a bar that says when it ran. */
static void
collapse_processes (SlOutline *outline)
{
  SlEntry *entries = outline->entries.items;

  for (uint32_t i = 0; i < outline->entries.len; i = entries[i].end)
    entries[i].starts_collapsed = entries[i].dye == 0;
}

SlOutline *
sl_outline_new (const SlAtlas *atlas, const SlView *view, const SlScope *only, SlJob *job, GError **error)
{
  g_autoptr (SlOutline) outline = g_atomic_rc_box_new0 (SlOutline);
  g_auto (SlOutlineBuilder) builder;

  outline->atlas = sl_atlas_ref (atlas);
  outline->texts = g_string_chunk_new (4096);
  outline->by_id = g_hash_table_new (g_str_hash, g_str_equal);
  sl_outline_builder_init (&builder, outline);
  for (builder.dye = 1; builder.dye <= view->added_tracks->len; builder.dye++)
    if (!add_added_track (&builder, view->added_tracks->pdata[builder.dye - 1], job, error))
      return NULL;
  builder.dye = 0;
  if (!add_processes (&builder, view, only, job, error))
    return NULL;
  outline->busiest = find_busiest (outline);
  if (atlas->trace->files.len > MAX_OPEN_FILES && !only && !view->group)
    collapse_processes (outline);
  return g_steal_pointer (&outline);
}
