#include "app/document/carry.h"

#include <inttypes.h>

#include "query/view/addresses.h"
#include "query/view/state.h"

enum
{
  /* How many spans of a row that start together are compared. */
  MAX_CANDIDATES = 4096,
};

/* What tells a track from its siblings. A process or a thread may get its name later, so that has no part in it. */
static char *
identify (const SlTrace *trace, const SlTrack *track, uint32_t parent)
{
  gboolean has_number = *track->id && (track->type == SL_TRACK_PROCESS || track->type == SL_TRACK_THREAD);
  const char *file = track->file < trace->files.len ? trace->files.items[track->file].name : "";

  return g_strdup_printf ("%" PRIu32 " %d %s\n%s\n%s\n%s", parent, (int) track->type, file, track->id,
                          has_number ? "" : track->name, has_number ? "" : track->labels);
}

/* Gives the first track with each identity, and in `twins` the next for each track. */
static GHashTable *
index_tracks (const SlTrace *trace, uint32_t *twins)
{
  GHashTable *firsts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (uint32_t i = (uint32_t) trace->tracks.len; i-- > 0;)
    {
      char *identity = identify (trace, &trace->tracks.items[i], trace->tracks.items[i].parent);
      const SlTrack *twin = g_hash_table_lookup (firsts, identity);

      twins[i] = twin ? (uint32_t) (twin - trace->tracks.items) : SL_NONE;
      g_hash_table_insert (firsts, identity, &trace->tracks.items[i]);
    }
  return firsts;
}

/* Tracks that are alike pair up in order. */
static void
pair_tracks (SlCarry *carry)
{
  SlTrack *new_tracks = carry->to->tracks.items;
  g_autofree uint32_t *twins = g_new (uint32_t, carry->to->tracks.len + 1);
  g_autoptr (GHashTable) unpaired = index_tracks (carry->to, twins);

  for (uint32_t i = 0; i < carry->from->tracks.len; i++)
    {
      const SlTrack *track = &carry->from->tracks.items[i];
      uint32_t parent = track->parent == SL_NONE ? SL_NONE : carry->tracks[track->parent];
      g_autofree char *identity = identify (carry->from, track, parent);
      const SlTrack *found = g_hash_table_lookup (unpaired, identity);

      carry->tracks[i] = SL_NONE;
      if (!found || (parent == SL_NONE && track->parent != SL_NONE))
        continue;
      carry->tracks[i] = (uint32_t) (found - new_tracks);

      uint32_t twin = twins[carry->tracks[i]];
      g_hash_table_insert (unpaired, g_steal_pointer (&identity), twin == SL_NONE ? NULL : &new_tracks[twin]);
    }
}

SlCarry *
sl_carry_new (const SlTrace *from, const SlTrace *to)
{
  SlCarry *carry = g_new (SlCarry, 1);

  *carry = (SlCarry){ sl_trace_ref (from), sl_trace_ref (to), .tracks = g_new (uint32_t, from->tracks.len + 1) };
  sl_find_shift (from->origin, from->duration, to, &carry->shift);
  pair_tracks (carry);
  carry->is_same_run = (from->origin == to->origin && from->duration == to->duration) || from->unread != SL_UNREAD_NONE
                       || sl_carry_span (carry, sl_trace_witness (from)) != SL_NO_SPAN;
  return carry;
}

void
sl_carry_free (SlCarry *carry)
{
  sl_trace_unref (carry->from);
  sl_trace_unref (carry->to);
  g_free (carry->tracks);
  g_free (carry);
}

int64_t
sl_carry_time (const SlCarry *carry, int64_t time)
{
  return sl_shift_time (time, carry->shift);
}

SlRange
sl_carry_range (const SlCarry *carry, SlRange range)
{
  return (SlRange){ sl_carry_time (carry, range.from), sl_carry_time (carry, range.to) };
}

/* 0 for another span. Of those with the name, the same end counts most, then the depth, then the place in the row. */
static uint32_t
likeness (const SlCarry *carry, SlSpanRef old_ref, SlSpanRef new_ref)
{
  SlSpan old = sl_trace_span (carry->from, old_ref), new = sl_trace_span (carry->to, new_ref);
  const SlRow *old_row = sl_trace_row (carry->from, old_ref), *new_row = sl_trace_row (carry->to, new_ref);

  if (old_row->kind != new_row->kind
      || !g_str_equal (sl_trace_name (carry->from, old)->name, sl_trace_name (carry->to, new)->name))
    return 0;
  return 1U + (sl_carry_time (carry, old.end) == new.end ? 4 : 0) + (old_row->depth == new_row->depth ? 2 : 0)
         + (sl_span_ref_index (old_ref) == sl_span_ref_index (new_ref) ? 1 : 0);
}

SlSpanRef
sl_carry_span (const SlCarry *carry, SlSpanRef ref)
{
  uint32_t index = ref == SL_NO_SPAN ? SL_NONE : carry->tracks[sl_trace_row (carry->from, ref)->track];
  SlSpanRef best = SL_NO_SPAN;
  uint32_t best_likeness = 0;

  if (index == SL_NONE)
    return SL_NO_SPAN;

  const SlTrack *track = &carry->to->tracks.items[index];
  int64_t start = sl_carry_time (carry, sl_trace_span (carry->from, ref).start);
  for (uint32_t row = track->first_row; row < track->first_row + track->n_rows; row++)
    {
      const SlRow *spans = &carry->to->rows.items[row];
      uint64_t end = sl_row_count_started (spans, start);

      for (uint64_t i = end; i > 0 && end - i < MAX_CANDIDATES && sl_row_start (spans, i - 1) == start; i--)
        {
          uint32_t found = likeness (carry, ref, sl_span_ref (row, i - 1));

          if (found > best_likeness)
            best = sl_span_ref (row, i - 1);
          best_likeness = MAX (best_likeness, found);
        }
    }
  return best;
}

GArray *
sl_carry_tracks (const SlCarry *carry, const GArray *tracks)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (guint i = 0; i < tracks->len; i++)
    {
      uint32_t track = carry->tracks[g_array_index (tracks, uint32_t, i)];

      if (track != SL_NONE)
        g_array_append_val (found, track);
    }
  return found;
}
