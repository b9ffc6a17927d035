/* Moves the tracks that have events into the trace, named and in the order to show them. */
#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "base/error.h"
#include "base/sort.h"
#include "import/stages/stages.h"

typedef struct
{
  const SlSink *sink;
  int64_t *starts; /* of each track and all below it */
} Sorting;

static gint
compare_numbers (int64_t a, int64_t b)
{
  return (a > b) - (a < b);
}

/* Ids that are numbers come first, by value. */
static gint
compare_ids (const char *a, const char *b)
{
  size_t length_a = strlen (a), length_b = strlen (b);
  gboolean number_a = strspn (a, "0123456789") == length_a, number_b = strspn (b, "0123456789") == length_b;

  if (number_a != number_b)
    return number_b - number_a;
  return number_a && length_a != length_b ? compare_numbers ((int64_t) length_a, (int64_t) length_b) : strcmp (a, b);
}

static gint
compare_usually (const SlDraftTrack *a, const SlDraftTrack *b)
{
  SlTrackType type = a->info.type;
  gint order = compare_numbers (type, b->info.type);

  order = order ? order : compare_numbers (a->rank, b->rank);
  if (type != SL_TRACK_PROCESS && type != SL_TRACK_THREAD)
    order = order ? order
                  : (type == SL_TRACK_OWN || type == SL_TRACK_CPU ? strverscmp : strcmp) (a->info.name, b->info.name);
  order = order ? order : compare_ids (a->info.id, b->info.id);
  return order ? order : strcmp (a->info.labels, b->info.labels);
}

/* Samples follow their thread wherever it goes. */
static uint32_t
leader_of (const SlSink *sink, uint32_t track)
{
  const SlTrack *info = &sink->tracks.items[track].info;

  return info->type == SL_TRACK_SAMPLES && info->thread != SL_NONE ? info->thread : track;
}

/* By parent, with the outermost tracks last. */
static gint
compare_tracks (gconstpointer one, gconstpointer other, gpointer data)
{
  const Sorting *sorting = data;
  const SlSink *sink = sorting->sink;
  uint32_t first = leader_of (sink, *(const uint32_t *) one), second = leader_of (sink, *(const uint32_t *) other);
  const SlDraftTrack *a = &sink->tracks.items[first], *b = &sink->tracks.items[second];

  if (a->info.parent != b->info.parent)
    return compare_numbers (a->info.parent, b->info.parent);

  SlChildOrder wanted = a->info.parent == SL_NONE ? sink->root_order : sink->tracks.items[a->info.parent].child_order;
  gint order = wanted == SL_ORDER_BY_RANK    ? compare_numbers (a->rank, b->rank)
               : wanted == SL_ORDER_BY_NAME  ? strcmp (a->info.name, b->info.name)
               : wanted == SL_ORDER_BY_START ? compare_numbers (sorting->starts[first], sorting->starts[second])
                                             : 0;
  order = order ? order : compare_usually (a, b);
  return order ? order : compare_numbers (first, second);
}

static int64_t
start_of (const SlDraftTrack *track)
{
  int64_t start = track->readings.len > 0 ? track->readings.items[0].time : INT64_MAX;

  if (track->list.samples.len > 0)
    start = 0;
  if (track->instants.spans.len > 0)
    start = MIN (start, track->instants.spans.items[0].start);
  if (track->stacks.len > 0 && track->stacks.items[0].rows.len > 0)
    start = MIN (start, sl_draft_row_start (track->stacks.items[0].rows.items));
  return start;
}

/* A process or a thread is worth listing even with nothing to show, as after an end with no begin. Other tracks are
 * not. Children come after their parents, so one pass backwards reaches every ancestor. */
static void
mark_listed (SlSink *sink, int64_t *starts)
{
  SlDraftTrack *tracks = sink->tracks.items;

  for (uint64_t i = 0; i < sink->tracks.len; i++)
    {
      starts[i] = start_of (&tracks[i]);
      tracks[i].is_listed |= tracks[i].list.samples.len > 0;
      tracks[i].is_listed
          &= starts[i] < INT64_MAX || tracks[i].info.type == SL_TRACK_PROCESS || tracks[i].info.type == SL_TRACK_THREAD;
    }
  for (uint64_t i = sink->tracks.len; i-- > 0;)
    {
      const SlTrack *info = &tracks[i].info;

      if (tracks[i].is_listed && info->thread != SL_NONE)
        tracks[info->thread].is_listed = TRUE;
      if (tracks[i].is_listed && info->parent != SL_NONE)
        {
          tracks[info->parent].is_listed = TRUE;
          starts[info->parent] = MIN (starts[info->parent], starts[i]);
        }
    }
}

/* Scripts match these names, so they are not translated. */
static void
give_name (SlSink *sink, SlTrack *track)
{
  SlTrace *trace = sink->trace;
  static const char *const words[SL_N_TRACK_TYPES] = {
    [SL_TRACK_GLOBAL_EVENTS] = "Global events",
    [SL_TRACK_PROCESS_EVENTS] = "Process events",
    [SL_TRACK_CPU] = "CPU",
    [SL_TRACK_OWN] = "Track",
    [SL_TRACK_THREAD] = "Thread",
    [SL_TRACK_TOTALS] = "Totals",
    [SL_TRACK_PROCESS] = "Process",
  };

  track->named = *track->name != '\0';
  if (track->type == SL_TRACK_SAMPLES && track->thread != SL_NONE)
    {
      track->name = trace->tracks.items[track->thread].name;
      track->named = trace->tracks.items[track->thread].named;
    }
  else if (!track->named && track->type == SL_TRACK_OWN && !*track->id)
    {
      g_autofree char *name = g_strdup_printf ("Unnamed track %" PRIu32, ++sink->n_unnamed_tracks);
      track->name = sl_trace_keep (trace, sl_text (name));
    }
  else if (!track->named && words[track->type])
    {
      g_autofree char *name = g_strconcat (words[track->type], *track->id ? " " : "", track->id, NULL);
      track->name = sl_trace_keep (trace, sl_text (name));
    }
}

static void
list_track (SlSink *sink, uint32_t draft)
{
  SlTrace *trace = sink->trace;
  SlTrack track = sink->tracks.items[draft].info;

  sink->tracks.items[draft].final_index = (uint32_t) trace->tracks.len;
  track.parent = sl_final_track (sink, track.parent);
  track.process = sl_final_track (sink, track.process);
  track.thread = sl_final_track (sink, track.thread);
  give_name (sink, &track);
  *sl_array_add (&trace->tracks) = track;
}

/* `sorted` has siblings together, and `first_child` says where in it each track's start. */
static void
list_depth_first (SlSink *sink, const uint32_t *sorted, uint32_t n, const uint32_t *first_child)
{
  SlDraftTrack *tracks = sink->tracks.items;
  uint32_t next[SL_MAX_TRACK_DEPTH + 1] = { first_child[sink->tracks.len] }, open = SL_NONE;

  for (uint32_t depth = 0;;)
    if (next[depth] < n && tracks[sorted[next[depth]]].info.parent == open)
      {
        if (depth == SL_MAX_TRACK_DEPTH)
          {
            sl_sink_fail (sink,
                          g_error_new (SL_ERROR, SL_ERROR_LIMIT,
                                       _ ("its tracks nest deeper than the limit of %d levels"), SL_MAX_TRACK_DEPTH));
            return;
          }
        open = sorted[next[depth]++];
        list_track (sink, open);
        next[++depth] = first_child[open];
      }
    else if (depth-- > 0)
      {
        sink->trace->tracks.items[tracks[open].final_index].after = (uint32_t) sink->trace->tracks.len;
        open = tracks[open].info.parent;
      }
    else
      return;
}

void
sl_stage_tree (SlSink *sink)
{
  uint32_t n_drafts = (uint32_t) sink->tracks.len, n = 0;

  if (!sl_sink_reserve (sink, (uint64_t) n_drafts * 2 * sizeof (SlTrack)))
    return;

  sl_autofree int64_t *starts = sl_new (int64_t, n_drafts);
  sl_autofree uint32_t *sorted = sl_new (uint32_t, n_drafts);
  sl_autofree uint32_t *first_child
      = memset (sl_new (uint32_t, n_drafts + 1), 0xFF, (n_drafts + 1) * sizeof (uint32_t));

  mark_listed (sink, starts);
  for (uint32_t i = 0; i < n_drafts; i++)
    if (sink->tracks.items[i].is_listed)
      sorted[n++] = i;
  sl_sort_items (sorted, n, sizeof *sorted, compare_tracks, &(Sorting){ sink, starts });
  for (uint32_t i = n; i-- > 0;)
    first_child[MIN (sink->tracks.items[sorted[i]].info.parent, n_drafts)] = i;
  list_depth_first (sink, sorted, n, first_child);
  for (uint64_t i = 0; i < sink->trace->tallies.len; i++)
    sink->trace->tallies.items[i].process = sl_final_track (sink, sink->trace->tallies.items[i].process);
}
