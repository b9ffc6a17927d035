#include "timeline/layout/merged-track.h"

#include "base/algorithms/line-packer.h"
#include "base/parallel.h"
#include "timeline/layout/display-row-draft.h"

enum
{
  SPANS_PER_CHECK = 1 << 16,
  BYTES_PER_REF = 10, /* with its share of the index */
};

void
sl_merged_tracks_add_single (SlMergedTracks *merged_tracks, uint32_t track)
{
  SlMergedTrack *merged = sl_array_add (merged_tracks);

  *merged = (SlMergedTrack){ 0 };
  *sl_array_add (&merged->sources) = track;
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlTrack *tracks = data;
  int64_t first = tracks[*(const uint32_t *) a].start, second = tracks[*(const uint32_t *) b].start;

  return (first > second) - (first < second);
}

void
sl_merged_tracks_add_packed (SlMergedTracks *merged_tracks, const SlTrace *trace, uint32_t *tracks, uint32_t n_tracks)
{
  uint64_t first = merged_tracks->len;
  g_auto (SlLinePacker) packer = sl_line_packer_new (n_tracks);

  if (n_tracks > 1)
    g_qsort_with_data (tracks, (int) n_tracks, sizeof *tracks, compare_starts, trace->tracks.items);
  for (uint32_t i = 0; i < n_tracks; i++)
    {
      const SlTrack *track = &trace->tracks.items[tracks[i]];
      uint64_t index = first + sl_line_packer_take (&packer, track->start, track->end);
      if (index == merged_tracks->len)
        sl_merged_tracks_add_single (merged_tracks, tracks[i]);
      else
        *sl_array_add (&merged_tracks->items[index].sources) = tracks[i];
    }
}

typedef struct
{
  SL_ARRAY (SlDisplayRowDraft) rows;
  SlDisplayRowDraft instants;
  uint64_t next_row; /* where a span that starts now goes */
  uint64_t n_used;   /* the rows that the current track has filled */
} Pile;

/* One row of the stack that is being walked. */
typedef struct
{
  SlCursor cursor;
  int64_t latest_start; /* of a child of the open span above */
  uint8_t open_group;
} Level;

typedef struct
{
  const SlGrouping *grouping;
  const uint8_t *name_shades;
  SlJob *job;
  Pile piles[SL_MAX_GROUPS];
  SL_ARRAY (Level) levels;
  uint64_t n_visited;
} Nesting;

static inline void
pile_up (Pile *pile, SlSpanRef ref, SlSpan span, SlTint tint)
{
  if (G_UNLIKELY (pile->next_row == pile->n_used) && pile->n_used++ == pile->rows.len)
    *sl_array_add (&pile->rows) = (SlDisplayRowDraft){ 0 };
  sl_display_row_draft_add (&pile->rows.items[pile->next_row++], ref, span, tint);
}

/* Walks depth first. A span goes as deep as the number of open spans of its own group. */
static void
nest_stack (Nesting *nesting)
{
  Level *top = nesting->levels.items, *at = top;
  const SlColoring coloring = { nesting->name_shades };

  for (top->latest_start = INT64_MAX;;)
    if (!sl_cursor_done (&at->cursor) && sl_cursor_peek_start (&at->cursor) <= at->latest_start)
      {
        SlSpanRef ref = sl_cursor_ref (&at->cursor);
        SlSpan span = sl_cursor_next (&at->cursor);

        sl_cursor_prefetch (&at->cursor);
        at->open_group = sl_grouping_of (nesting->grouping, ref, span);
        if (at->open_group != SL_NO_GROUP)
          pile_up (&nesting->piles[at->open_group], ref, span, sl_coloring_tint (&coloring, ref, span));
        at[1].latest_start = sl_cursor_done (&at->cursor)
                                 ? at->latest_start
                                 : MIN (sl_cursor_peek_start (&at->cursor) - 1, at->latest_start);
        at++;
        if (++nesting->n_visited % SPANS_PER_CHECK == 0 && sl_job_cancelled (nesting->job))
          return;
      }
    else if (at == top)
      return;
    else if ((--at)->open_group != SL_NO_GROUP)
      nesting->piles[at->open_group].next_row--;
}

static void
nest_instants (Nesting *nesting, uint32_t index)
{
  const SlRow *row = &nesting->grouping->trace->rows.items[index];

  for (uint64_t i = 0; i < row->n_spans && (i % SPANS_PER_CHECK != 0 || !sl_job_cancelled (nesting->job)); i++)
    {
      SlSpanRef ref = sl_span_ref (index, i);
      SlSpan span = sl_row_span (row, i);
      uint8_t group = sl_grouping_of (nesting->grouping, ref, span);
      if (group != SL_NO_GROUP)
        sl_display_row_draft_add (&nesting->piles[group].instants, ref, span,
                                  sl_coloring_tint (&(SlColoring){ nesting->name_shades }, ref, span));
    }
}

/* A track reuses the rows of those before it, which have ended. Each of its stacks goes below the last. */
static void
nest_track (Nesting *nesting, const SlTrack *track)
{
  const SlTrace *trace = nesting->grouping->trace;

  for (uint32_t group = 0; group <= nesting->grouping->n_named; group++)
    nesting->piles[group].n_used = 0;
  for (uint32_t index = track->first_row; index < track->first_row + track->n_rows; index++)
    {
      const SlRow *row = &trace->rows.items[index];
      if (row->kind == SL_KIND_INSTANT)
        {
          nest_instants (nesting, index);
          continue;
        }
      *sl_array_add (&nesting->levels) = (Level){ sl_row_cursor (row, sl_span_ref (index, 0), row->n_spans) };
      if (sl_trace_row_has_children (trace, index))
        continue;

      *sl_array_add (&nesting->levels) = (Level){ 0 }; /* the deepest spans' children */
      for (uint32_t group = 0; group <= nesting->grouping->n_named; group++)
        nesting->piles[group].next_row = nesting->piles[group].n_used;
      nest_stack (nesting);
      nesting->levels.len = 0;
    }
}

static void
add_display_row (SlMergedTrack *merged, const SlTrace *trace, const SlDisplayRowDraft *draft, uint8_t group)
{
  if (draft->refs.len > 0)
    *sl_array_add (&merged->display_rows) = (SlGroupDisplayRow){ sl_display_row_from_draft (trace, draft), group };
}

static void
clear_display_rows (SlMergedTrack *merged)
{
  for (uint64_t i = 0; i < merged->display_rows.len; i++)
    sl_display_row_clear (&merged->display_rows.items[i].display_row);
  sl_array_clear (&merged->display_rows);
}

static void
drop_display_rows_if_intact (SlMergedTrack *merged, const SlTrack *source)
{
  uint64_t n_spans = 0;

  for (uint64_t i = 0; i < merged->display_rows.len; i++)
    if (merged->display_rows.items[i].group == merged->display_rows.items[0].group)
      n_spans += merged->display_rows.items[i].display_row.n_spans;
  if (merged->sources.len > 1 || n_spans < source->n_spans || n_spans == 0)
    return;
  merged->intact = TRUE;
  merged->only_group = merged->display_rows.items[0].group;
  clear_display_rows (merged);
}

typedef struct
{
  SlMergedTracks *merged_tracks;
  const SlGrouping *grouping;
  const uint8_t *name_shades;
  SlJob *job;
} Regrouping;

static void
regroup_merged (uint64_t index, uint32_t worker, gpointer data)
{
  const Regrouping *regrouping = data;
  const SlGrouping *grouping = regrouping->grouping;
  SlMergedTrack *merged = &regrouping->merged_tracks->items[index];
  const SlTrack *tracks = grouping->trace->tracks.items, *first = &tracks[merged->sources.items[0]];

  merged->intact = merged->sources.len == 1 && !grouping->only && (!grouping->values || first->type == SL_TRACK_TOTALS);
  if (merged->intact || sl_job_cancelled (regrouping->job))
    return;

  Nesting nesting = { grouping, regrouping->name_shades, regrouping->job };
  for (uint64_t i = 0; i < merged->sources.len; i++)
    nest_track (&nesting, &tracks[merged->sources.items[i]]);
  for (uint32_t group = 0; group <= grouping->n_named; group++)
    {
      Pile *pile = &nesting.piles[group];
      for (uint64_t row = 0; row < pile->rows.len; row++)
        add_display_row (merged, grouping->trace, &pile->rows.items[row], (uint8_t) group);
      add_display_row (merged, grouping->trace, &pile->instants, (uint8_t) group);
      sl_array_clear (&pile->rows);
    }
  sl_array_clear (&nesting.levels);
  drop_display_rows_if_intact (merged, first);
}

static uint64_t
count_refs (const SlMergedTracks *merged_tracks, const SlGrouping *grouping)
{
  uint64_t count = 0;

  if (grouping->only)
    return sl_scope_count (grouping->only);
  for (const SlMergedTrack *merged = merged_tracks->items; merged != merged_tracks->items + merged_tracks->len;
       merged++)
    for (uint64_t i = 0; i < merged->sources.len && (grouping->values || merged->sources.len > 1); i++)
      count += grouping->trace->tracks.items[merged->sources.items[i]].n_spans;
  return count;
}

gboolean
sl_merged_tracks_regroup (SlMergedTracks *merged_tracks, const SlGrouping *grouping, const uint8_t *name_shades,
                          SlJob *job, GError **error)
{
  if (merged_tracks->len == 0)
    return TRUE;
  if (!sl_job_reserve (job, count_refs (merged_tracks, grouping) * BYTES_PER_REF, error))
    return FALSE;
  sl_parallel_for (merged_tracks->len, regroup_merged, &(Regrouping){ merged_tracks, grouping, name_shades, job });
  return sl_job_check (job, error);
}

void
sl_merged_tracks_clear (SlMergedTracks *merged_tracks)
{
  for (uint64_t i = 0; i < merged_tracks->len; i++)
    {
      clear_display_rows (&merged_tracks->items[i]);
      sl_array_clear (&merged_tracks->items[i].sources);
    }
  sl_array_clear (merged_tracks);
}
