#include "timeline/layout/outline.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "model/full-names.h"
#include "model/steps.h"
#include "query/view/addresses.h"
#include "timeline/layout/job-slots.h"
#include "timeline/layout/outline-builder.h"
#include "timeline/layout/query-entries.h"

enum
{
  MAX_OPEN_FILES = 2,
};

static void
clear_outline (gpointer data)
{
  SlOutline *outline = data;

  for (uint64_t i = 0; i < outline->display_rows.len; i++)
    sl_display_row_clear (&outline->display_rows.items[i]);
  sl_array_clear (&outline->display_rows);
  sl_array_clear (&outline->entries);
  sl_array_clear (&outline->sources);
  g_hash_table_unref (outline->by_id);
  g_string_chunk_free (outline->texts);
  sl_zoom_index_unref (outline->zoom_index);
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

/* A bit for each group that has spans in one of the merged tracks. */
static uint64_t
groups_in (const SlMergedTrack *merged_tracks, uint64_t n_merged_tracks)
{
  uint64_t groups = 0;

  for (uint64_t i = 0; i < n_merged_tracks; i++)
    {
      groups |= (uint64_t) merged_tracks[i].intact << merged_tracks[i].only_group;
      for (uint64_t display_row = 0; display_row < merged_tracks[i].display_rows.len; display_row++)
        groups |= UINT64_C (1) << merged_tracks[i].display_rows.items[display_row].group;
    }
  return groups;
}

static void
add_groups (SlOutlineBuilder *builder, const SlGrouping *grouping, SlMergedTrack *merged_tracks,
            uint64_t n_merged_tracks)
{
  for (uint64_t groups = groups_in (merged_tracks, n_merged_tracks); groups != 0; groups &= groups - 1)
    {
      uint8_t group = (uint8_t) __builtin_ctzll (groups);
      g_autofree char *title = group_title (grouping, group);
      gboolean is_rest = group == grouping->n_named;
      const char *value = is_rest ? NULL : sl_key_values_text (grouping->values, grouping->named[group]).bytes;

      sl_outline_open (builder, SL_ENTRY_SPANS,
                       &(SlEntryName){ is_rest ? "rest" : grouping->values->key->text, value, title })
          ->usual_depth
          = SL_LANE_DEPTH;
      for (uint64_t i = 0; i < n_merged_tracks; i++)
        sl_outline_take_display_rows (builder, &merged_tracks[i], group);
      sl_outline_close (builder);
    }
}

static void
pack_matching_tracks (SlMergedTracks *merged_tracks, const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  sl_autofree uint32_t *tracks = sl_new (uint32_t, trace->tracks.len);
  uint32_t n_tracks = 0;

  for (uint32_t index = 0; index < trace->rows.len; index++)
    {
      const SlRow *row = &trace->rows.items[index];
      if ((n_tracks == 0 || tracks[n_tracks - 1] != row->track) && sl_scope_has_track (scope, row->track)
          && sl_scope_next_in_row (scope, index, 0, row->n_spans) < row->n_spans)
        tracks[n_tracks++] = row->track;
    }
  sl_merged_tracks_add_packed (merged_tracks, trace, tracks, n_tracks);
}

static gboolean
add_added_track (SlOutlineBuilder *builder, const SlAddedTrack *added, SlJob *job, GError **error)
{
  const SlTrace *trace = builder->outline->zoom_index->trace;
  g_autoptr (SlScope) scope = sl_scope_new (trace, added->filter, job, error);
  g_auto (SlGrouping) grouping = { 0 };
  g_auto (SlMergedTracks) merged_tracks = { 0 };

  if (!scope || !sl_grouping_init (&grouping, trace, added->split, scope, job, error))
    return FALSE;
  pack_matching_tracks (&merged_tracks, scope);
  if (!sl_merged_tracks_regroup (&merged_tracks, &grouping, builder->outline->zoom_index->name_shades, job, error))
    return FALSE;

  const char *title = added->title ? added->title : added->filter;
  SlEntryName name = { "added", title, title, merged_tracks.len == 0 ? _ ("no spans") : NULL };
  sl_outline_open (builder, added->split ? SL_ENTRY_HEADING : SL_ENTRY_SPANS, &name)->usual_depth = SL_LANE_DEPTH;
  if (added->split)
    add_groups (builder, &grouping, merged_tracks.items, merged_tracks.len);
  for (uint64_t i = 0; i < merged_tracks.len && !added->split; i++)
    sl_outline_take_display_rows (builder, &merged_tracks.items[i], 0);
  sl_outline_close (builder);
  return TRUE;
}

static SlEntryName
name_track (const SlTrace *trace, const SlTrack *track)
{
  SlEntryName name = { sl_track_type_name (track->type), sl_track_id_name (trace, track), track->name };

  name.tag = track->type == SL_TRACK_LANE ? _ ("async") : track->type == SL_TRACK_SAMPLES ? _ ("samples") : NULL;
  if (track->type == SL_TRACK_THREAD && (track->named ? sl_track_has_namesake (track) : *track->labels != '\0'))
    name.tag = track->id;
  if (track->type == SL_TRACK_THREAD && !track->named && *track->labels)
    name.title = track->labels;
  return name;
}

/* A track with the spans of several groups becomes a heading over them. With one, it is tagged with its value. */
static void
open_merged (SlOutlineBuilder *builder, const SlGrouping *grouping, SlMergedTrack *merged)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.*): a merged track has a source */
  const SlTrack *track = &grouping->trace->tracks.items[merged->sources.items[0]];
  SlEntryName name = name_track (grouping->trace, track);
  uint64_t groups = groups_in (merged, 1);
  uint8_t group = groups ? (uint8_t) __builtin_ctzll (groups) : 0;
  gboolean split = (groups & (groups - 1)) != 0;
  uint32_t n_threads = (uint32_t) merged->sources.len;
  g_autofree char *value = NULL;
  g_autofree char *shared
      = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u thread", "%u threads", n_threads), n_threads);

  if (n_threads > 1)
    name = (SlEntryName){ name.kind, name.name, shared };
  if (grouping->values && groups && !split && track->type != SL_TRACK_TOTALS
      && (group == grouping->n_named || grouping->named[group] != 0))
    value = group_title (grouping, group);
  if (value && !g_str_equal (value, name.title))
    name.tag = value;

  SlEntry *entry = sl_outline_open (builder, split ? SL_ENTRY_HEADING : SL_ENTRY_SPANS, &name);
  entry->starts_collapsed = track->type == SL_TRACK_TOTALS && !grouping->only;
  if (track->type == SL_TRACK_LANE || track->type == SL_TRACK_OWN)
    entry->usual_depth = SL_LANE_DEPTH;
  if (split)
    add_groups (builder, grouping, merged, 1);
  else
    sl_outline_take_display_rows (builder, merged, group);
}

static void
open_counter (SlOutlineBuilder *builder, const SlTrace *trace, const SlTrack *track)
{
  const char *series = track->labels;
  gboolean says_more = *series && !g_str_equal (series, track->name) && !g_str_equal (series, "value");
  g_autofree char *title = g_strconcat (track->name, *track->id ? " " : "", track->id, NULL);
  g_autofree char *name = g_strjoin (" ", title, series, NULL);
  const char *tag = says_more ? series : *track->unit ? track->unit : _ ("counter");

  sl_entry_show_counter (sl_outline_open (builder, SL_ENTRY_COUNTER, &(SlEntryName){ "counter", name, title, tag }),
                         trace, track);
}

static void
open_process (SlOutlineBuilder *builder, const SlTrace *trace, const SlTrack *process)
{
  const SlFile *file = &trace->files.items[process->file];
  gboolean by_file = trace->files.len > 1 && (file->producer->named_after_file || !process->named);
  const char *title = by_file ? file->name : process->name;
  const char *other = by_file ? process->name : process->named ? process->id : "";
  gboolean says_more = !g_str_has_prefix (title, other) && !file->producer->has_no_pid;
  g_autofree char *tag = g_strjoin ("  ", says_more ? other : "", process->labels, NULL);

  sl_outline_open (builder, SL_ENTRY_HEADING,
                   &(SlEntryName){ "process", sl_track_id_name (trace, process), title, g_strstrip (tag) });
}

static gboolean
can_merge (const SlTrace *trace, uint32_t index)
{
  const SlTrack *track = &trace->tracks.items[index];

  return track->type == SL_TRACK_THREAD && track->n_rows > 0 && track->after == index + 1;
}

/* In the trace's order, but where threads are merged, all of a process's stand in the place of its first. `ends` gets
 * the number of merged tracks up to and with the place of each track. */
static void
merge_tracks (SlMergedTracks *merged_tracks, const SlTrace *trace, gboolean merge_threads, uint32_t *ends)
{
  const SlTrack *tracks = trace->tracks.items;
  sl_autofree uint32_t *threads = sl_new (uint32_t, trace->tracks.len);
  uint32_t merged_until = 0;

  for (uint32_t i = 0; i < trace->tracks.len; ends[i++] = (uint32_t) merged_tracks->len)
    if (tracks[i].n_rows > 0 && !(merge_threads && can_merge (trace, i) && tracks[i].parent != SL_NONE))
      sl_merged_tracks_add_single (merged_tracks, i);
    else if (tracks[i].n_rows > 0 && i >= merged_until)
      {
        uint32_t n_threads = 0;

        merged_until = tracks[tracks[i].parent].after;
        for (uint32_t other = i; other < merged_until; other++)
          if (can_merge (trace, other))
            threads[n_threads++] = other;
        sl_merged_tracks_add_packed (merged_tracks, trace, threads, n_threads);
      }
}

/* Leaves the track's entry open for its children. Gives FALSE if it has no entry. */
static gboolean
open_track (SlOutlineBuilder *builder, const SlGrouping *grouping, uint32_t index, SlMergedTrack *merged,
            uint32_t n_merged)
{
  const SlTrace *trace = grouping->trace;
  const SlTrack *track = &trace->tracks.items[index];

  for (uint32_t i = 0; i < n_merged; i++)
    {
      if (i > 0)
        sl_outline_close (builder);
      open_merged (builder, grouping, &merged[i]);
    }
  if (n_merged > 0)
    return TRUE;
  if (track->type == SL_TRACK_PROCESS)
    open_process (builder, trace, track);
  else if (track->counter != SL_NONE)
    open_counter (builder, trace, track);
  else if (track->after > index + 1)
    {
      SlEntryName name = name_track (trace, track);
      sl_outline_open (builder, SL_ENTRY_HEADING, &name);
    }
  else
    return FALSE;
  return TRUE;
}

static gboolean
add_tree (SlOutlineBuilder *builder, const SlView *view, const SlScope *only, uint32_t left_out, SlJob *job,
          GError **error)
{
  const SlTrace *trace = builder->outline->zoom_index->trace;
  const char *key = g_strcmp0 (view->group, "thread") == 0 ? NULL : view->group;
  sl_autofree uint32_t *ends = sl_new0 (uint32_t, trace->tracks.len + 1);
  g_auto (SlGrouping) grouping = { 0 };
  g_auto (SlMergedTracks) merged_tracks = { 0 };
  uint32_t open = SL_NONE;

  merge_tracks (&merged_tracks, sl_trace_plain (trace), view->merge_threads, ends + 1);
  if (!sl_grouping_init (&grouping, trace, key, only, job, error)
      || !sl_merged_tracks_regroup (&merged_tracks, &grouping, builder->outline->zoom_index->name_shades, job, error))
    return FALSE;
  for (uint32_t i = 0; i < sl_trace_plain (trace)->tracks.len && !sl_job_cancelled (job); i++)
    {
      if (left_out != SL_NONE && trace->tracks.items[i].process == left_out)
        continue;
      if (open_track (builder, &grouping, i, merged_tracks.items ? merged_tracks.items + ends[i] : NULL,
                      ends[i + 1] - ends[i]))
        open = i;
      for (; open != SL_NONE && trace->tracks.items[open].after == i + 1; open = trace->tracks.items[open].parent)
        sl_outline_close (builder);
    }
  return sl_job_check (job, error);
}

static uint32_t
find_busiest (const SlOutline *outline)
{
  const SlEntry *entries = outline->entries.items;
  const SlTrace *trace = outline->zoom_index->trace;
  uint32_t busiest = SL_NONE, main_thread = sl_trace_main_thread (trace);
  /* Beside a trace of spans, a profile explains those. */
  gboolean has_both = trace->files.len > 1 && trace->span_counts[SL_KIND_THREAD] > 0;

  for (uint32_t i = 0; i < outline->entries.len; i++)
    if (entries[i].coloring == 0 && entries[i].parent != SL_NONE && entries[i].n_sources > 0
        && (busiest == SL_NONE || entries[i].n_spans > entries[busiest].n_spans))
      {
        uint32_t track = outline->sources.items[entries[i].first_source];
        SlTrackType type = trace->tracks.items[track].type;
        gboolean may_be = main_thread != SL_NONE ? track == main_thread
                                                 : type == SL_TRACK_THREAD || (type == SL_TRACK_SAMPLES && !has_both);

        busiest = may_be ? i : busiest;
      }
  return busiest;
}

/* A build has a process for each compilation. Collapsed, each is a bar that says when it ran. */
static void
collapse_processes (SlOutline *outline, uint32_t first)
{
  SlEntry *entries = outline->entries.items;

  for (uint32_t i = first; i < outline->entries.len; i = entries[i].end)
    entries[i].starts_collapsed = entries[i].coloring == 0;
}

/* The build's counters and slots, and then its traces under one heading, with the ids that they have without it. */
static gboolean
add_build (SlOutlineBuilder *builder, const SlView *view, SlJob *job, GError **error)
{
  SlOutline *outline = builder->outline;
  const SlTrace *trace = outline->zoom_index->trace;
  uint32_t build = sl_trace_build_process (trace), n_traces = sl_trace_count_tracks (trace, SL_TRACK_PROCESS) - 1;
  const SlTrack *process = &trace->tracks.items[build];
  g_autofree char *count = sl_format_count (n_traces);

  outline->busiest = (uint32_t) outline->entries.len;
  sl_outline_open (builder, SL_ENTRY_HEADING,
                   &(SlEntryName){ "process", sl_track_id_name (trace, process), process->name });
  for (const SlTrack *track = process; track < trace->tracks.items + process->after; track++)
    if (track->counter != SL_NONE)
      {
        open_counter (builder, trace, track);
        sl_array_last (&outline->entries)->starts_collapsed = !g_str_equal (track->labels, "running");
        sl_outline_close (builder);
      }
  if (!sl_outline_add_job_slots (builder, job, error))
    return FALSE;
  sl_outline_close (builder);
  builder->without_id = (uint32_t) outline->entries.len;
  sl_outline_open (builder, SL_ENTRY_HEADING, &(SlEntryName){ "traces", NULL, _ ("Each Trace"), count })
      ->starts_collapsed
      = TRUE;
  if (!add_tree (builder, view, NULL, build, job, error))
    return FALSE;
  collapse_processes (outline, builder->without_id + 1);
  sl_outline_close (builder);
  return TRUE;
}

SlOutline *
sl_outline_new (const SlZoomIndex *zoom_index, const SlView *view, const SlScope *only, SlJob *job, GError **error)
{
  g_autoptr (SlOutline) outline = g_atomic_rc_box_new0 (SlOutline);
  g_auto (SlOutlineBuilder) builder;

  outline->zoom_index = sl_zoom_index_ref (zoom_index);
  outline->texts = g_string_chunk_new (4096);
  outline->by_id = g_hash_table_new (g_str_hash, g_str_equal);
  sl_outline_builder_init (&builder, outline);
  for (builder.coloring = 1; builder.coloring <= view->added_tracks->len; builder.coloring++)
    {
      const SlAddedTrack *added = view->added_tracks->pdata[builder.coloring - 1];

      if (!(added->query ? sl_outline_add_query_track : add_added_track) (&builder, added, job, error))
        return NULL;
    }
  builder.coloring = 0;
  gboolean is_plain = !only && !view->group;
  if (is_plain && sl_shows_job_slots (zoom_index->trace))
    return add_build (&builder, view, job, error) ? g_steal_pointer (&outline) : NULL;
  if (!add_tree (&builder, view, only, SL_NONE, job, error))
    return NULL;
  outline->busiest = find_busiest (outline);
  if (zoom_index->trace->files.len > MAX_OPEN_FILES && is_plain)
    collapse_processes (outline, 0);
  return g_steal_pointer (&outline);
}
