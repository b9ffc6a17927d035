#include "timeline/layout/merged-track.h"

#include "base/parallel.h"
#include "timeline/layout/display-row-draft.h"

enum
{
  SPANS_PER_CHECK = 1 << 16,
  PREFETCH_AHEAD = 8,
  BYTES_PER_REF = 10, /* with its share of the index */
};

void
sl_bundles_add_single (SlBundles *bundles, uint32_t track)
{
  SlBundle *bundle = sl_array_add (bundles);

  *bundle = (SlBundle){ 0 };
  *sl_array_add (&bundle->sources) = track;
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlTrack *tracks = data;
  int64_t first = tracks[*(const uint32_t *) a].start, second = tracks[*(const uint32_t *) b].start;

  return (first > second) - (first < second);
}

/* A tree of minima over the times at which the bundles become free. Unused leaves are free from the start. */
static uint64_t
take_first_free (int64_t *tree, uint64_t n_leaves, const SlTrack *track)
{
  uint64_t node = 1;

  while (node < n_leaves)
    node = tree[2 * node] <= track->start ? 2 * node : 2 * node + 1;
  tree[node] = track->end;
  for (uint64_t parent = node / 2; parent > 0; parent /= 2)
    tree[parent] = MIN (tree[2 * parent], tree[2 * parent + 1]);
  return node - n_leaves;
}

void
sl_bundles_add_packed (SlBundles *bundles, const SlTrace *trace, uint32_t *tracks, uint32_t n_tracks)
{
  uint64_t first = bundles->len, n_leaves = UINT64_C (1) << g_bit_storage (n_tracks);
  g_autofree int64_t *tree = sl_new0 (int64_t, 2 * n_leaves);

  if (n_tracks > 1)
    g_qsort_with_data (tracks, (int) n_tracks, sizeof *tracks, compare_starts, trace->tracks.items);
  for (uint32_t i = 0; i < n_tracks; i++)
    {
      uint64_t index = first + take_first_free (tree, n_leaves, &trace->tracks.items[tracks[i]]);
      if (index == bundles->len)
        sl_bundles_add_single (bundles, tracks[i]);
      else
        *sl_array_add (&bundles->items[index].sources) = tracks[i];
    }
}

typedef struct
{
  SL_ARRAY (SlStripDraft) rows;
  SlStripDraft instants;
  uint64_t next_row; /* where a span that starts now goes */
  uint64_t n_used;   /* the rows that the current track has filled */
} Pile;

/* One row of the stack that is being walked. */
typedef struct
{
  const SlSpan *next, *end;
  SlSpanRef next_ref;
  int64_t latest_start; /* of a child of the open span above */
  uint8_t open_group;
} Cursor;

typedef struct
{
  const SlGrouping *grouping;
  const uint8_t *name_shades;
  SlJob *job;
  Pile piles[SL_MAX_GROUPS];
  SL_ARRAY (Cursor) cursors;
  uint64_t n_visited;
} Nesting;

static inline void
pile_up (Pile *pile, SlSpanRef ref, const SlSpan *span, SlTint tint)
{
  if (G_UNLIKELY (pile->next_row == pile->n_used) && pile->n_used++ == pile->rows.len)
    *sl_array_add (&pile->rows) = (SlStripDraft){ 0 };
  sl_strip_draft_add (&pile->rows.items[pile->next_row++], ref, span, tint);
}

/* Walks depth first. A span goes as deep as the number of open spans of its own group. */
static void
nest_stack (Nesting *nesting)
{
  Cursor *top = nesting->cursors.items, *at = top;
  const SlDye dye = { nesting->name_shades };

  for (top->latest_start = INT64_MAX;;)
    if (at->next < at->end && at->next->start <= at->latest_start)
      {
        __builtin_prefetch (at->next + PREFETCH_AHEAD);
        at->open_group = sl_grouping_of (nesting->grouping, at->next_ref, at->next);
        if (at->open_group != SL_NO_GROUP)
          pile_up (&nesting->piles[at->open_group], at->next_ref, at->next, sl_dye_tint (&dye, at->next_ref, at->next));
        at->next_ref++;
        at->next++;
        at[1].latest_start = at->next < at->end ? MIN (at->next->start - 1, at->latest_start) : at->latest_start;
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
      uint8_t group = sl_grouping_of (nesting->grouping, sl_span_ref (index, i), &row->spans[i]);
      if (group != SL_NO_GROUP)
        sl_strip_draft_add (&nesting->piles[group].instants, sl_span_ref (index, i), &row->spans[i],
                            sl_dye_tint (&(SlDye){ nesting->name_shades }, sl_span_ref (index, i), &row->spans[i]));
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
      *sl_array_add (&nesting->cursors) = (Cursor){ row->spans, row->spans + row->n_spans, sl_span_ref (index, 0) };
      if (sl_trace_row_has_children (trace, index))
        continue;

      *sl_array_add (&nesting->cursors) = (Cursor){ 0 }; /* the deepest spans' children */
      for (uint32_t group = 0; group <= nesting->grouping->n_named; group++)
        nesting->piles[group].next_row = nesting->piles[group].n_used;
      nest_stack (nesting);
      nesting->cursors.len = 0;
    }
}

static void
add_strip (SlBundle *bundle, const SlTrace *trace, const SlStripDraft *draft, uint8_t group)
{
  if (draft->refs.len > 0)
    *sl_array_add (&bundle->strips) = (SlGroupStrip){ sl_strip_from_draft (trace, draft), group };
}

static void
clear_strips (SlBundle *bundle)
{
  for (uint64_t i = 0; i < bundle->strips.len; i++)
    sl_strip_clear (&bundle->strips.items[i].strip);
  sl_array_clear (&bundle->strips);
}

static void
drop_strips_if_intact (SlBundle *bundle, const SlTrack *source)
{
  uint64_t n_spans = 0;

  for (uint64_t i = 0; i < bundle->strips.len; i++)
    if (bundle->strips.items[i].group == bundle->strips.items[0].group)
      n_spans += bundle->strips.items[i].strip.n_spans;
  if (bundle->sources.len > 1 || n_spans < source->n_spans || n_spans == 0)
    return;
  bundle->intact = TRUE;
  bundle->only_group = bundle->strips.items[0].group;
  clear_strips (bundle);
}

typedef struct
{
  SlBundles *bundles;
  const SlGrouping *grouping;
  const uint8_t *name_shades;
  SlJob *job;
} Regrouping;

static void
regroup_bundle (uint64_t index, uint32_t worker, gpointer data)
{
  const Regrouping *regrouping = data;
  const SlGrouping *grouping = regrouping->grouping;
  SlBundle *bundle = &regrouping->bundles->items[index];
  const SlTrack *tracks = grouping->trace->tracks.items, *first = &tracks[bundle->sources.items[0]];

  bundle->intact = bundle->sources.len == 1 && !grouping->only && (!grouping->values || first->type == SL_TRACK_TOTALS);
  if (bundle->intact || sl_job_cancelled (regrouping->job))
    return;

  Nesting nesting = { grouping, regrouping->name_shades, regrouping->job };
  for (uint64_t i = 0; i < bundle->sources.len; i++)
    nest_track (&nesting, &tracks[bundle->sources.items[i]]);
  for (uint32_t group = 0; group <= grouping->n_named; group++)
    {
      Pile *pile = &nesting.piles[group];
      for (uint64_t row = 0; row < pile->rows.len; row++)
        add_strip (bundle, grouping->trace, &pile->rows.items[row], (uint8_t) group);
      add_strip (bundle, grouping->trace, &pile->instants, (uint8_t) group);
      sl_array_clear (&pile->rows);
    }
  sl_array_clear (&nesting.cursors);
  drop_strips_if_intact (bundle, first);
}

static uint64_t
count_refs (const SlBundles *bundles, const SlGrouping *grouping)
{
  uint64_t count = 0;

  if (grouping->only)
    return sl_scope_count (grouping->only);
  for (const SlBundle *bundle = bundles->items; bundle != bundles->items + bundles->len; bundle++)
    for (uint64_t i = 0; i < bundle->sources.len && (grouping->values || bundle->sources.len > 1); i++)
      count += grouping->trace->tracks.items[bundle->sources.items[i]].n_spans;
  return count;
}

gboolean
sl_bundles_regroup (SlBundles *bundles, const SlGrouping *grouping, const uint8_t *name_shades, SlJob *job,
                    GError **error)
{
  if (bundles->len == 0)
    return TRUE;
  if (!sl_job_reserve (job, count_refs (bundles, grouping) * BYTES_PER_REF, error))
    return FALSE;
  sl_parallel_for (bundles->len, regroup_bundle, &(Regrouping){ bundles, grouping, name_shades, job });
  return sl_job_check (job, error);
}

void
sl_bundles_clear (SlBundles *bundles)
{
  for (uint64_t i = 0; i < bundles->len; i++)
    {
      clear_strips (&bundles->items[i]);
      sl_array_clear (&bundles->items[i].sources);
    }
  sl_array_clear (bundles);
}
