#include "model/trace.h"

#include <sys/stat.h>

/* Gives an array that was copied by value items of its own. */
#define COPY_ITEMS(array)                                                                                              \
  ((array).items = copy_bytes ((array).items, ((array).capacity = (array).len) * sizeof *(array).items))

static gpointer
copy_bytes (gconstpointer bytes, uint64_t length)
{
  return length > 0 ? memcpy (sl_new (char, length), bytes, length) : NULL;
}

static SlCacheSlot *
new_cache (void)
{
  SlCacheSlot *slot = g_new0 (SlCacheSlot, 1);

  pthread_mutex_init (&slot->lock, NULL);
  return slot;
}

static void
free_cache (SlCacheSlot *slot)
{
  if (slot->data)
    slot->free_data (slot->data);
  pthread_mutex_destroy (&slot->lock);
  g_free (slot);
}

SlTrace *
sl_trace_new (void)
{
  SlTrace *trace = g_atomic_rc_box_new0 (SlTrace);

  trace->unit = "ns";
  trace->read_share = 1;
  trace->texts = sl_interner_new ();
  trace->arg_stores = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  trace->cache = new_cache ();
  trace->order_cache = new_cache ();
  trace->excerpt = SL_WHOLE_TRACE;
  return trace;
}

SlTrace *
sl_trace_ref (const SlTrace *trace)
{
  return g_atomic_rc_box_acquire ((SlTrace *) trace);
}

SlTrace *
sl_trace_new_sibling (const SlTrace *trace)
{
  SlTrace *sibling = g_atomic_rc_box_new (SlTrace);

  trace = sl_trace_plain (trace);
  *sibling = *trace;
  sibling->original = sl_trace_ref (trace->original ? trace->original : trace);
  sibling->transforms = NULL;
  sibling->sample_sums = NULL;
  sibling->metric_units = NULL;
  sibling->cache = new_cache ();
  sibling->order_cache = new_cache ();
  COPY_ITEMS (sibling->tracks);
  COPY_ITEMS (sibling->rows);
  COPY_ITEMS (sibling->edges);
  COPY_ITEMS (sibling->scales);
  COPY_ITEMS (sibling->notes);
  for (uint64_t i = 0; i < trace->notes.len; i++)
    sibling->notes.items[i].message = g_strdup (trace->notes.items[i].message);
  for (uint64_t i = 0; i < trace->rows.len; i++)
    if (sl_trace_sample_sums (trace, trace->rows.items[i].track))
      sibling->rows.items[i] = (SlRow){ .track = trace->rows.items[i].track };
  return sibling;
}

SlTrace *
sl_trace_new_extension (const SlTrace *plain)
{
  SlTrace *trace = g_atomic_rc_box_dup (sizeof *plain, (SlTrace *) plain);

  trace->plain = sl_trace_ref (plain);
  trace->texts = sl_interner_new ();
  trace->arg_stores = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  trace->cache = new_cache ();
  trace->order_cache = new_cache ();
  COPY_ITEMS (trace->tracks);
  COPY_ITEMS (trace->rows);
  COPY_ITEMS (trace->counters);
  COPY_ITEMS (trace->names);
  COPY_ITEMS (trace->arg_sets);
  return trace;
}

/* What both an extension and a loaded trace have of their own. */
static void
clear_contents (SlTrace *trace)
{
  for (uint64_t i = trace->plain ? trace->plain->counters.len : 0; i < trace->counters.len; i++)
    {
      sl_free (trace->counters.items[i].times);
      sl_free (trace->counters.items[i].values);
    }
  sl_array_clear (&trace->counters);
  sl_array_clear (&trace->names);
  sl_array_clear (&trace->arg_sets);
  g_ptr_array_unref (trace->arg_stores);
  sl_interner_free (trace->texts);
}

static void
clear_extension (SlTrace *trace)
{
  for (uint64_t i = trace->plain->rows.len; i < trace->rows.len; i++)
    sl_row_clear (&trace->rows.items[i]);
  sl_array_clear (&trace->tracks);
  sl_array_clear (&trace->rows);
  clear_contents (trace);
  sl_trace_unref (trace->plain);
}

/* What a sibling has of its own. */
static void
clear_derived (SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->rows.len; i++)
    if (!trace->original || sl_trace_sample_sums (trace, trace->rows.items[i].track))
      sl_row_clear (&trace->rows.items[i]);
  for (uint64_t i = 0; trace->sample_sums && i < trace->tracks.len; i++)
    sl_sample_sums_clear (&trace->sample_sums[i]);
  for (uint64_t i = 0; i < trace->notes.len; i++)
    g_free (trace->notes.items[i].message);
  sl_array_clear (&trace->notes);
  sl_free (trace->sample_sums);
  g_free (trace->transforms);
  sl_trace_unref (trace->metric_units);
  sl_array_clear (&trace->scales);
  sl_array_clear (&trace->tracks);
  sl_array_clear (&trace->rows);
  sl_array_clear (&trace->edges);
}

static void
clear_trace (gpointer data)
{
  SlTrace *trace = data;

  free_cache (trace->cache);
  free_cache (trace->order_cache);
  if (trace->plain)
    {
      clear_extension (trace);
      return;
    }
  clear_derived (trace);
  if (trace->original)
    {
      sl_trace_unref (trace->original);
      return;
    }

  clear_contents (trace);
  sl_profile_clear (&trace->profile);
  sl_array_clear (&trace->files);
  sl_array_clear (&trace->disk_files);
  sl_edges_clear (&trace->edges);
  sl_array_clear (&trace->tallies);
  sl_array_clear (&trace->runs);
  g_free (trace->metadata);
  g_free (trace->shared_state);
}

void
sl_trace_unref (SlTrace *trace)
{
  if (trace)
    g_atomic_rc_box_release_full (trace, clear_trace);
}

const SlTrack *
sl_trace_track (const SlTrace *trace, uint32_t track)
{
  static const SlTrack none = { .name = "",
                                .full_name = "",
                                .id = "",
                                .labels = "",
                                .unit = "",
                                .parent = SL_NONE,
                                .process = SL_NONE,
                                .thread = SL_NONE,
                                .counter = SL_NONE };

  return track < trace->tracks.len ? &trace->tracks.items[track] : &none;
}

void
sl_trace_count_spans (SlTrace *trace)
{
  memset (trace->span_counts, 0, sizeof trace->span_counts);
  for (SlTrack *track = trace->tracks.items; track && track < trace->tracks.items + trace->tracks.len; track++)
    {
      track->n_spans = 0;
      for (uint32_t i = 0; i < track->n_rows; i++)
        {
          const SlRow *row = &trace->rows.items[track->first_row + i];

          track->start = i == 0 ? sl_row_start (row, 0) : MIN (track->start, sl_row_start (row, 0));
          track->end = MAX (i == 0 ? 0 : track->end, sl_row_end (row, row->n_spans - 1));
          track->n_spans += row->n_spans;
          trace->span_counts[row->kind] += row->n_spans;
        }
    }
}

uint32_t
sl_trace_count_tracks (const SlTrace *trace, SlTrackType type)
{
  uint32_t count = 0;

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    count += trace->tracks.items[i].type == type;
  return count;
}

uint32_t
sl_trace_main_thread (const SlTrace *trace)
{
  const SlTrack *tracks = trace->tracks.items;
  uint32_t found = SL_NONE;

  for (const char *const *name = trace->producer->main_threads; name && *name && found == SL_NONE; name++)
    for (uint32_t i = 0; i < trace->tracks.len; i++)
      if (tracks[i].type == SL_TRACK_THREAD && g_str_equal (tracks[i].name, *name)
          && tracks[i].n_spans > sl_trace_track (trace, found)->n_spans)
        found = i;
  return found;
}

uint32_t
sl_trace_count_span_tracks (const SlTrace *trace)
{
  uint32_t count = 0;

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    count += trace->tracks.items[i].n_rows > 0;
  return count;
}

void
sl_trace_track_path (const SlTrace *trace, uint32_t track, GString *path)
{
  g_string_assign (path, trace->tracks.items[track].name);
  while ((track = trace->tracks.items[track].parent) != SL_NONE)
    g_string_prepend (g_string_prepend (path, " > "), trace->tracks.items[track].name);
}

gboolean
sl_trace_was_read_from (const SlTrace *trace, const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return FALSE;
  for (uint64_t i = 0; i < trace->disk_files.len; i++)
    if (trace->disk_files.items[i].device == status.st_dev && trace->disk_files.items[i].inode == status.st_ino)
      return TRUE;
  return FALSE;
}

SlSpanRef
sl_trace_parent (const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);

  if (row->depth == 0)
    return SL_NO_SPAN;
  return sl_span_ref (sl_span_ref_row (ref) - 1, sl_row_count_started (row - 1, sl_trace_span (trace, ref).start) - 1);
}

uint64_t
sl_trace_children (const SlTrace *trace, SlSpanRef ref, SlSpanRef *first)
{
  const SlRow *row = sl_trace_row (trace, ref);
  SlSpan span = sl_trace_span (trace, ref);

  *first = SL_NO_SPAN;
  if (!sl_trace_row_has_children (trace, sl_span_ref_row (ref)))
    return 0;

  gboolean is_last = sl_span_ref_index (ref) + 1 == row->n_spans;
  uint64_t from = sl_row_count_started (row + 1, span.start - 1);
  uint64_t to
      = is_last ? row[1].n_spans : sl_row_count_started (row + 1, sl_row_start (row, sl_span_ref_index (ref) + 1) - 1);
  if (from < to)
    *first = sl_span_ref (sl_span_ref_row (ref) + 1, from);
  return to - from;
}

GArray *
sl_sample_tracks_beside (const SlTrace *trace, SlSpanRef ref)
{
  const char *tid = sl_trace_track (trace, sl_trace_span_thread (trace, ref))->id;
  const SlSampleList *lists = trace->profile.lists.items;
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (gboolean takes_all = FALSE; takes_all <= TRUE && tracks->len == 0; takes_all++)
    for (uint64_t i = 0; i < trace->profile.lists.len; i++)
      if (takes_all || g_str_equal (sl_trace_track (trace, trace->tracks.items[lists[i].track].thread)->id, tid))
        g_array_append_val (tracks, lists[i].track);
  return tracks;
}

int64_t
sl_span_weight (const SlTrace *trace, SlSpanRef ref, SlRange range)
{
  const SlSampleSums *sums = sl_trace_sample_sums (trace, sl_trace_row (trace, ref)->track);
  SlSpan span = sl_trace_span (trace, ref);
  int64_t from = MAX (span.start, range.from), length = sl_range_overlap (range, span);

  return sums ? sl_samples_between (sums, FALSE, from, from + length + (span.start == span.end), &(uint64_t){ 0 })
              : length;
}

int64_t
sl_trace_self_time (const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);
  int64_t self = span.end - span.start;
  SlSpanRef first;
  uint64_t n_children = sl_trace_children (trace, ref, &first);

  for (uint64_t i = 0; i < n_children; i++)
    {
      SlSpan child = sl_trace_span (trace, first + i);
      self -= child.end - child.start;
    }
  return self;
}

/* `next` has, for each parent, the start of the span after it. */
static void
subtract_children (const SlRow *below, uint64_t first, uint64_t end, const int64_t *next, SlRange range, int64_t *times)
{
  SlSpan children[SL_BLOCK_SPANS];

  for (uint64_t parent = 0, n; (n = MIN (end - first, SL_BLOCK_SPANS)) > 0; first += n)
    {
      sl_row_read (below, first, n, children);
      for (uint64_t i = 0; i < n; i++)
        {
          /* NOLINTNEXTLINE(clang-analyzer-core.*): `next` ends with a time that nothing reaches */
          while (children[i].start >= next[parent])
            parent++;
          times[parent] -= sl_range_overlap (range, children[i]);
        }
    }
}

void
sl_self_times (const SlTrace *trace, SlSpanRef first, uint64_t n_spans, SlRange range, int64_t *times)
{
  const SlRow *row = sl_trace_row (trace, first);
  SlSpan spans[SL_BLOCK_SPANS];
  int64_t next[SL_BLOCK_SPANS];

  for (uint64_t at = sl_span_ref_index (first), end = at + n_spans, n; (n = MIN (end - at, SL_BLOCK_SPANS)) > 0;
       at += n, times += n)
    {
      sl_row_read (row, at, n, spans);
      for (uint64_t i = 0; i < n; i++)
        {
          times[i] = sl_range_overlap (range, spans[i]);
          next[i] = i + 1 < n ? spans[i + 1].start : at + n < row->n_spans ? sl_row_start (row, at + n) : INT64_MAX;
        }
      if (sl_trace_row_has_children (trace, sl_span_ref_row (first)))
        subtract_children (row + 1, sl_row_count_started (row + 1, spans[0].start - 1),
                           sl_row_count_started (row + 1, next[n - 1] - 1), next, range, times);
    }
}

SlSpanRef
sl_trace_enclosing (const SlTrace *trace, uint32_t top_row, int64_t time)
{
  SlSpanRef found = SL_NO_SPAN;
  int64_t parent_start = INT64_MIN;

  for (uint32_t index = top_row;; index++)
    {
      const SlRow *row = &trace->rows.items[index];
      uint64_t started = sl_row_count_started (row, time);

      if (started == 0 || sl_row_end (row, started - 1) < time || sl_row_start (row, started - 1) < parent_start)
        return found;
      found = sl_span_ref (index, started - 1);
      parent_start = sl_row_start (row, started - 1);
      if (!sl_trace_row_has_children (trace, index))
        return found;
    }
}

uint64_t
sl_counter_count_until (const SlCounter *counter, int64_t time, uint64_t known)
{
  uint64_t low = known, high = known;

  for (uint64_t step = 1; high < counter->n_samples && counter->times[high] <= time; step *= 2)
    {
      low = high + 1;
      high = MIN (high + step, counter->n_samples);
    }
  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (counter->times[middle] <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
