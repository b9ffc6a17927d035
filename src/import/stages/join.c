/* Moves what tracks hold to the tracks that they join. */
#include "base/sort.h"
#include "import/stages/stages.h"

void
sl_stage_join_points (SlSink *sink)
{
  for (uint32_t index = 0; index < sink->tracks.len && sl_stage_may_go_on (sink, index); index++)
    {
      SlDraftTrack *track = &sink->tracks.items[index], *owner = &sink->tracks.items[track->owner];
      if (track == owner
          || !sl_sink_reserve (sink,
                               track->instants.spans.len * SL_BYTES_TO_NEST + track->readings.len * sizeof (SlReading)))
        continue;

      owner->is_listed |= track->is_listed;
      track->is_listed = FALSE;
      for (uint64_t i = 0; i < track->instants.spans.len; i++)
        sl_draft_row_copy (&owner->instants, &track->instants, i);
      for (uint64_t i = 0; i < track->readings.len; i++)
        *sl_array_add (&owner->readings) = track->readings.items[i];
      sl_draft_row_clear (&track->instants);
      sl_array_clear (&track->readings);
    }
}

typedef struct
{
  const SlStack *stack;
  uint64_t first_cursor;
  gboolean is_main; /* of its track, so nothing in it has been noted as crossing */
} Source;

typedef struct
{
  int64_t start;
  uint64_t index;
  uint32_t source;
} Root;

/* The outermost spans of several stacks, on their way to one track with all that is inside them. */
typedef struct
{
  SL_ARRAY (Source) sources;
  SL_ARRAY (uint64_t) cursors; /* the next span of each row of each source */
  SL_ARRAY (Root) roots;
} Trees;

static void
add_trees (Trees *trees, const SlStacks *stacks)
{
  for (const SlStack *stack = stacks->items; stack != NULL && stack < stacks->items + stacks->len; stack++)
    {
      for (uint64_t i = 0; stack->rows.len > 0 && i < stack->rows.items[0].spans.len; i++)
        *sl_array_add (&trees->roots)
            = (Root){ stack->rows.items[0].spans.items[i].start, i, (uint32_t) trees->sources.len };
      *sl_array_add (&trees->sources) = (Source){ stack, trees->cursors.len, stack == stacks->items };
      for (uint64_t depth = 0; depth < stack->rows.len; depth++)
        *sl_array_add (&trees->cursors) = 0;
    }
}

static gint
compare_roots (gconstpointer a, gconstpointer b, gpointer data)
{
  const Root *first = a, *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  if (first->source != second->source)
    return first->source < second->source ? -1 : 1;
  return (first->index > second->index) - (first->index < second->index);
}

static void
copy_tree (const Trees *trees, Root root, SlStack *target)
{
  const Source *source = &trees->sources.items[root.source];
  const SlDraftRow *rows = source->stack->rows.items;
  int64_t next_root = root.index + 1 < rows[0].spans.len ? rows[0].spans.items[root.index + 1].start : INT64_MAX;

  sl_draft_row_copy (sl_stack_row (target, 0), &rows[0], root.index);
  for (uint32_t depth = 1; depth < source->stack->rows.len; depth++)
    {
      uint64_t *next = &trees->cursors.items[source->first_cursor + depth], first = *next;

      for (; *next < rows[depth].spans.len && rows[depth].spans.items[*next].start < next_root; ++*next)
        sl_draft_row_copy (sl_stack_row (target, depth), &rows[depth], *next);
      if (*next == first)
        break;
    }
}

static SlStacks
pack_trees (SlSink *sink, Trees *trees, uint32_t owner)
{
  gboolean is_thread = sink->tracks.items[owner].info.type == SL_TRACK_THREAD;
  SlStacks packed = { 0 };
  SlPacker packer = { 0 };

  if (trees->roots.len > 0)
    sl_sort_items (trees->roots.items, trees->roots.len, sizeof (Root), compare_roots, NULL);
  for (uint64_t i = 0; i < trees->roots.len && sl_stage_may_go_on (sink, i); i++)
    {
      Root root = trees->roots.items[i];
      const Source *source = &trees->sources.items[root.source];
      uint32_t stack = sl_packer_place (&packer, root.start, source->stack->rows.items[0].spans.items[root.index].end);

      if (stack > 0 && is_thread && source->is_main)
        sl_sink_note (sink, SL_NOTE_OVERLAP, sl_place_on_track (owner, sink->start + root.start), NULL);
      copy_tree (trees, root, sl_stacks_at (&packed, stack));
    }
  sl_packer_clear (&packer);
  return packed;
}

/* `members` are tracks with stacks and one owner, which may be among them. */
static void
join_stacks (SlSink *sink, const uint32_t *members, uint64_t n)
{
  SlDraftTrack *tracks = sink->tracks.items;
  uint32_t owner = tracks[members[0]].owner;
  SlStacks joined = { 0 };
  Trees trees = { 0 };
  uint64_t n_spans = 0;

  for (uint64_t i = 0; i < n; i++)
    for (uint64_t stack = 0; stack < tracks[members[i]].stacks.len; stack++)
      n_spans += sl_stack_count (&tracks[members[i]].stacks.items[stack]);
  if (n == 1)
    {
      joined = tracks[members[0]].stacks;
      tracks[members[0]].stacks = (SlStacks){ 0 };
    }
  else if (sl_sink_reserve (sink, n_spans * (2 * sizeof (Root) + sizeof (SlPackedSpan))))
    {
      for (uint64_t i = 0; i < n; i++)
        add_trees (&trees, &tracks[members[i]].stacks);
      joined = pack_trees (sink, &trees, owner);
    }
  for (uint64_t i = 0; i < n; i++)
    sl_stacks_clear (&tracks[members[i]].stacks);
  tracks[owner].stacks = joined;
  sl_array_clear (&trees.sources);
  sl_array_clear (&trees.cursors);
  sl_array_clear (&trees.roots);
}

static gint
compare_owners (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlDraftTrack *tracks = data;
  uint32_t first = tracks[*(const uint32_t *) a].owner, second = tracks[*(const uint32_t *) b].owner;

  return (first > second) - (first < second);
}

void
sl_stage_join_stacks (SlSink *sink)
{
  const SlDraftTrack *tracks = sink->tracks.items;
  sl_autofree uint32_t *filled = sl_new (uint32_t, sink->tracks.len);
  uint32_t n = 0;

  for (uint32_t i = 0; i < sink->tracks.len; i++)
    if (tracks[i].stacks.len > 0)
      filled[n++] = i;
  sl_sort_items (filled, n, sizeof *filled, compare_owners, (gpointer) tracks);
  for (uint32_t from = 0, to = 1; from < n && !sink->failed; to++)
    if (to == n || tracks[filled[to]].owner != tracks[filled[from]].owner)
      {
        join_stacks (sink, filled + from, to - from);
        from = to;
      }
}
