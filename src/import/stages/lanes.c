/* Pairs async events within each id, and lays their spans out in lanes: one for each process and outermost name. */
#include "base/sort.h"
#include "import/stages/stages.h"

/* A lane's spans keep the depth that they have within their id, and `root` numbers their outermost span. */
typedef struct
{
  SlSink *sink;
  SlPairer *pairer;
  SlInterner *lane_index;
  SL_ARRAY (SlLooseArray) lane_spans;
  uint32_t n_roots;
  uint32_t *event_lanes; /* the lane of each event, or SL_NONE; only if flows need to know */

  /* Of the id at hand. */
  uint32_t route;
  SL_ARRAY (uint32_t) events, leftovers, span_lanes;
  SL_ARRAY (SlMark) marks;
  SlLooseArray spans;
} Lanes;

static const SlAsyncEvent *
event_at (const Lanes *lanes, uint32_t index)
{
  return &lanes->sink->async.items[index];
}

static uint32_t
process_of (const SlSink *sink, uint32_t thread)
{
  return sink->tracks.items[thread].info.process;
}

static uint32_t
lane_for (Lanes *lanes, uint32_t thread, SlLabel label)
{
  SlSink *sink = lanes->sink;
  gboolean routed = lanes->route != SL_NONE;
  const uint32_t key[] = { routed ? 0 : process_of (sink, thread),
                           routed ? 0 : sink->trace->names.items[sl_label_name (label)].name_text, lanes->route };
  uint32_t lane = sl_index_of (lanes->lane_index, key, G_N_ELEMENTS (key));

  if (lane == sink->lanes.len)
    {
      *sl_array_add (&sink->lanes) = (SlDraftLane){ key[0], key[1], key[2] };
      *sl_array_add (&lanes->lane_spans) = (SlLooseArray){ 0 };
    }
  return lane;
}

/* Of two spans with the same times, the one that is closed later in the file is the parent. That is the outer one of
 * nested pairs, and the later one of adjacent pairs. */
static void
add_span (Lanes *lanes, uint32_t begin_index, uint32_t end_index)
{
  const SlAsyncEvent *begin = event_at (lanes, begin_index);
  SlLoose loose = { .span = { begin->time, lanes->sink->end, begin->label | SL_UNFINISHED },
                    .cpu = -1,
                    .thread = begin->thread,
                    .rank = begin_index,
                    .closing = UINT32_MAX - begin_index };

  if (end_index != SL_NONE)
    {
      const SlAsyncEvent *end = event_at (lanes, end_index);
      uint32_t args = sl_sink_merge_args (lanes->sink, sl_label_args (begin->label), sl_label_args (end->label));

      loose.span.end = end->time;
      loose.span.label = sl_label (sl_label_name (begin->label), args) | (end->label & SL_UNFINISHED);
      loose.rank = UINT32_MAX - end_index;
    }
  if (sl_packed_unfinished (&loose.span))
    sl_sink_note (lanes->sink, SL_NOTE_UNFINISHED, sl_place_on_track (begin->thread, begin->time), NULL);
  *sl_array_add (&lanes->spans) = loose;
}

static uint32_t
begin_of (const SlLoose *span)
{
  return UINT32_MAX - span->closing;
}

/* SL_NONE if it has no end. */
static uint32_t
end_of (const SlLoose *span)
{
  return span->rank > INT32_MAX ? UINT32_MAX - span->rank : SL_NONE;
}

/* Unless this is their `last_chance`, events that find no partner become leftovers. */
static void
pair_events (Lanes *lanes, const uint32_t *events, uint32_t n, gboolean last_chance)
{
  lanes->marks.len = 0;
  for (uint32_t i = 0; i < n; i++)
    {
      const SlAsyncEvent *event = event_at (lanes, events[i]);
      *sl_array_add (&lanes->marks)
          = (SlMark){ event->time, sl_label_name (event->label), event->step == SL_ASYNC_END };
    }
  sl_pair_marks (lanes->pairer, lanes->marks.items, n, FALSE);

  for (uint32_t i = 0; i < n; i++)
    {
      const SlAsyncEvent *event = event_at (lanes, events[i]);
      uint32_t partner = lanes->pairer->partners.items[i];
      if (partner == SL_NONE && !last_chance)
        *sl_array_add (&lanes->leftovers) = events[i];
      else if (event->step == SL_ASYNC_BEGIN)
        add_span (lanes, events[i], partner == SL_NONE ? SL_NONE : events[partner]);
      else if (partner == SL_NONE)
        sl_sink_note (lanes->sink, SL_NOTE_UNMATCHED_END, sl_place_on_track (event->thread, event->time), NULL);
    }
}

static uint32_t
claimant (const Lanes *lanes, uint32_t event)
{
  return event_at (lanes, event)->crosses_processes ? 0 : process_of (lanes->sink, event_at (lanes, event)->thread);
}

static gint
compare_indexes (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const uint32_t *) a > *(const uint32_t *) b) - (*(const uint32_t *) a < *(const uint32_t *) b);
}

static gint
compare_claimants (gconstpointer a, gconstpointer b, gpointer data)
{
  uint32_t first = claimant (data, *(const uint32_t *) a), second = claimant (data, *(const uint32_t *) b);

  return first != second ? compare_indexes (&first, &second, NULL) : compare_indexes (a, b, NULL);
}

/* Flows that start or end at the event need to know. */
static void
record_lane (const Lanes *lanes, uint32_t event, uint32_t lane)
{
  if (lanes->event_lanes && event != SL_NONE)
    lanes->event_lanes[event] = lane;
}

static void
place_instant (Lanes *lanes, const SlAsyncEvent *event)
{
  const SlLoose *spans = lanes->spans.items;
  uint64_t low = 0, high = lanes->spans.len;
  SlPackedSpan instant = { event->time, event->time, event->label & ~SL_UNFINISHED };

  while (high - low > 1)
    {
      uint64_t middle = low + (high - low) / 2;
      *(spans[middle].span.start <= event->time ? &low : &high) = middle;
    }
  if (high > 0 && lanes->route == SL_NONE
      && lanes->sink->trace->names.items[sl_label_name (event->label)].name_text == 0)
    instant.label = sl_label (sl_packed_name (&spans[spans[low].span.end >= event->time ? low : spans[low].root].span),
                              sl_label_args (event->label));

  uint32_t lane = high > 0 ? lanes->span_lanes.items[low] : lane_for (lanes, event->thread, event->label);
  SlDraftRow *row = &lanes->sink->lanes.items[lane].instants;
  sl_draft_row_add (row, instant, -1);
  sl_draft_row_set_thread (row, event->thread);
  record_lane (lanes, (uint32_t) (event - lanes->sink->async.items), lane);
}

/* Nests the spans at hand among themselves, and hands each tree to the lane of its root. */
static void
assign_lanes (Lanes *lanes)
{
  SlLoose *spans = lanes->spans.items;

  sl_loose_sort (spans, lanes->spans.len);
  sl_nest (spans, lanes->spans.len, (SlNestRules){ 0 });
  lanes->span_lanes.len = 0;
  for (uint64_t i = 0; i < lanes->spans.len; i++)
    {
      uint32_t lane = spans[i].depth == 0 ? lane_for (lanes, spans[i].thread, spans[i].span.label)
                                          : lanes->span_lanes.items[spans[i].root];
      SlLoose *copy = sl_array_add (&lanes->lane_spans.items[lane]);
      *sl_array_add (&lanes->span_lanes) = lane;
      record_lane (lanes, begin_of (&spans[i]), lane);
      record_lane (lanes, end_of (&spans[i]), lane);
      *copy = spans[i];
      copy->root += lanes->n_roots;
    }
  lanes->n_roots += (uint32_t) lanes->spans.len;
}

static void
build_group (Lanes *lanes, const uint32_t *events, uint32_t n, gboolean last_chance)
{
  lanes->events.len = lanes->spans.len = 0;
  for (uint32_t i = 0; i < n; i++)
    if (event_at (lanes, events[i])->step != SL_ASYNC_INSTANT)
      *sl_array_add (&lanes->events) = events[i];
  pair_events (lanes, lanes->events.items, (uint32_t) lanes->events.len, last_chance);
  assign_lanes (lanes);
  for (uint32_t i = 0; i < n; i++)
    {
      if (event_at (lanes, events[i])->step != SL_ASYNC_INSTANT)
        continue;
      if (last_chance || lanes->spans.len > 0)
        place_instant (lanes, event_at (lanes, events[i]));
      else
        *sl_array_add (&lanes->leftovers) = events[i];
    }
}

/* Each process pairs what it can of an id's events. What is left over is then paired across processes. */
static void
build_id (Lanes *lanes, uint32_t *events, uint32_t n)
{
  uint32_t same = 1;

  while (same < n && claimant (lanes, events[same]) == claimant (lanes, events[0]))
    same++;
  if (same == n)
    {
      build_group (lanes, events, n, TRUE);
      return;
    }

  lanes->leftovers.len = 0;
  sl_sort_items (events, n, sizeof *events, compare_claimants, lanes);
  for (uint32_t from = 0, to = 1; from < n; to++)
    if (to == n || claimant (lanes, events[to]) != claimant (lanes, events[from]))
      {
        build_group (lanes, events + from, to - from, FALSE);
        from = to;
      }
  if (lanes->leftovers.len == 0)
    return;
  sl_sort_items (lanes->leftovers.items, lanes->leftovers.len, sizeof (uint32_t), compare_indexes, NULL);
  build_group (lanes, lanes->leftovers.items, (uint32_t) lanes->leftovers.len, TRUE);
}

/* A counting sort brings each id's events together, in file order. */
static void
build_ids (Lanes *lanes)
{
  uint32_t n = (uint32_t) lanes->sink->async.len, n_ids = 0;

  for (uint32_t i = 0; i < n; i++)
    n_ids = MAX (n_ids, event_at (lanes, i)->id + 1);

  sl_autofree uint32_t *ends = sl_new0 (uint32_t, n_ids + 1);
  sl_autofree uint32_t *events = sl_new (uint32_t, n);
  for (uint32_t i = 0; i < n; i++)
    ends[event_at (lanes, i)->id + 1]++;
  for (uint32_t id = 0; id < n_ids; id++)
    ends[id + 1] += ends[id];
  for (uint32_t i = 0; i < n; i++)
    events[ends[event_at (lanes, i)->id]++] = i;
  for (uint32_t id = 0, from = 0; id < n_ids && sl_stage_may_go_on (lanes->sink, id); from = ends[id++])
    if (from < ends[id])
      {
        lanes->route = id < lanes->sink->async_routes.len ? lanes->sink->async_routes.items[id] : SL_NONE;
        build_id (lanes, events + from, ends[id] - from);
      }
}

static gboolean
nests_by_time (const SlLooseArray *spans)
{
  SL_ARRAY (int64_t) open_ends = { 0 };
  gboolean nests = TRUE;

  for (uint64_t i = 0; i < spans->len && nests; i++)
    {
      while (open_ends.len > 0 && *sl_array_last (&open_ends) <= spans->items[i].span.start)
        open_ends.len--;
      nests = open_ends.len == 0 || spans->items[i].span.end <= *sl_array_last (&open_ends);
      *sl_array_add (&open_ends) = spans->items[i].span.end;
    }
  sl_array_clear (&open_ends);
  return nests;
}

static gint
compare_begins (gconstpointer a, gconstpointer b, gpointer data)
{
  return compare_indexes (&(uint32_t){ begin_of (a) }, &(uint32_t){ begin_of (b) }, NULL);
}

/* If the events form one stack as they stand in the file, that also places spans of no length, which times cannot. */
static gboolean
nest_as_written (SlLooseArray *spans)
{
  sl_autofree uint32_t *open = sl_new (uint32_t, spans->len), *depths = sl_new (uint32_t, spans->len);
  int64_t now = INT64_MIN;

  sl_sort_items (spans->items, spans->len, sizeof (SlLoose), compare_begins, NULL);
  for (uint32_t i = 0, n_open = 0; i < spans->len; i++)
    {
      const SlLoose *next = &spans->items[i];

      for (; n_open > 0 && end_of (&spans->items[open[n_open - 1]]) < begin_of (next); n_open--)
        now = MAX (now, spans->items[open[n_open - 1]].span.end);
      if (next->span.start < now || (n_open > 0 && next->span.end > spans->items[open[n_open - 1]].span.end))
        return FALSE;
      now = next->span.start;
      depths[i] = n_open;
      open[n_open++] = i;
    }
  for (uint32_t i = 0; i < spans->len; i++)
    {
      spans->items[i].stack = 0;
      spans->items[i].depth = depths[i];
    }
  return TRUE;
}

static void
lay_out (SlSink *sink, SlLooseArray *spans, gboolean is_routed, uint32_t *root_stacks)
{
  if (is_routed && spans->len > 0 && nest_as_written (spans))
    return;
  sl_loose_sort (spans->items, spans->len);
  if (sink->trace->producer->lanes_are_stacks || nests_by_time (spans))
    {
      if (sl_nest (spans->items, spans->len, (SlNestRules){ 0 }) > 1)
        sl_note_overlaps (sink, spans->items, spans->len);
      return;
    }

  SlPacker packer = { 0 };
  for (SlLoose *loose = spans->items; loose < spans->items + spans->len; loose++)
    if (loose->depth == 0)
      root_stacks[loose->root] = loose->stack = sl_packer_place (&packer, loose->span.start, loose->span.end);
    else
      loose->stack = root_stacks[loose->root];
  sl_packer_clear (&packer);
}

void
sl_stage_lanes (SlSink *sink, SlPairer *pairer)
{
  if (sink->async.len == 0 || !sl_sink_reserve (sink, sink->async.len * SL_BYTES_TO_NEST))
    return;

  g_autoptr (SlInterner) lane_index = sl_interner_new ();
  Lanes lanes = { sink, pairer, lane_index };

  if (sink->async_points.len > 0)
    lanes.event_lanes = memset (sl_new (uint32_t, sink->async.len), 0xFF, sink->async.len * sizeof (uint32_t));
  build_ids (&lanes);
  /* The lanes are about to become the next tracks. */
  for (uint64_t i = 0; i < sink->async_points.len; i++)
    {
      SlEventPoint point = sink->async_points.items[i];
      if (lanes.event_lanes[point.event] != SL_NONE)
        sink->flow_points.items[point.point].track = (uint32_t) sink->tracks.len + lanes.event_lanes[point.event];
    }
  sl_free (lanes.event_lanes);
  sl_array_clear (&sink->async);
  sl_array_clear (&lanes.events);
  sl_array_clear (&lanes.leftovers);
  sl_array_clear (&lanes.span_lanes);
  sl_array_clear (&lanes.marks);
  sl_array_clear (&lanes.spans);

  sl_autofree uint32_t *root_stacks = sl_new (uint32_t, lanes.n_roots);
  for (uint64_t lane = 0; lane < lanes.lane_spans.len; lane++)
    {
      SlLooseArray *spans = &lanes.lane_spans.items[lane];
      if (sl_sink_reserve (sink, spans->len * sizeof (SlLoose)))
        {
          lay_out (sink, spans, sink->lanes.items[lane].track != SL_NONE, root_stacks);
          sl_fill_stacks (sink, spans->items, spans->len, TRUE, &sink->lanes.items[lane].stacks);
        }
      sl_array_clear (spans);
    }
  sl_array_clear (&lanes.lane_spans);
}

void
sl_stage_lane_tracks (SlSink *sink)
{
  uint32_t first = (uint32_t) sink->tracks.len;

  if (!sl_sink_reserve (sink, 2 * sink->lanes.len * sizeof (SlDraftTrack)))
    return;
  for (uint32_t i = 0; i < sink->lanes.len; i++)
    {
      SlDraftLane *lane = &sink->lanes.items[i];

      sl_sink_add_track (sink, lane->track == SL_NONE ? lane->process : SL_NONE, SL_TRACK_LANE,
                         sl_interner_get (sink->trace->texts, lane->name_text), SL_TEXT (""));
      sl_sink_touch (sink, first + i);
      if (lane->track != SL_NONE)
        sl_sink_join (sink, first + i, sink->tracks.items[lane->track].owner);
      sl_array_last (&sink->tracks)->stacks = lane->stacks;
      sl_array_last (&sink->tracks)->instants = lane->instants;
    }
  sl_array_clear (&sink->lanes);
}
